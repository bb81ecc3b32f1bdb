#include "platforms/cpu/pme/pme_fft.h"

#include <math.h>
#include <stdlib.h>

#define UNROLLED _Pragma("GCC unroll 7")

enum { LARGEST_RADIX = 7 };

bool mat_fft_create(MatFft *fft, int size, MatError *error) {
    *fft = (MatFft){size, mat_allocate(size, sizeof *fft->roots, error)};
    for (int k = 0; fft->roots && k < size; k++) {
        fft->roots[k][0] = (float)cos(2 * MAT_PI * k / size);
        fft->roots[k][1] = (float)-sin(2 * MAT_PI * k / size);
    }
    return fft->roots != NULL;
}

void mat_fft_destroy(MatFft *fft) {
    free(fft->roots);
    fft->roots = NULL;
}

/* A transform of `radix` points. Inputs r and radix - r share their cosines and sines, and so do outputs. */
static inline __attribute__((always_inline)) void butterfly(int radix, const float roots[][2], const MatFftPoint *in,
                                                            ptrdiff_t stride, MatFftPoint *out) {
    UNROLLED for (int t = 0; 2 * t <= radix; t++) {
        MatFftPoint even = in[0], odd = {{0}, {0}};
        UNROLLED for (int r = 1; 2 * r < radix; r++) {
            MatFftPoint a = in[r * stride], b = in[(radix - r) * stride];
            int turn = r * t % radix;
            float cosine = turn ? roots[turn][0] : 1;
            even.re += cosine * (a.re + b.re);
            even.im += cosine * (a.im + b.im);
            if (2 * turn % radix) {
                odd.re -= roots[turn][1] * (a.im - b.im);
                odd.im += roots[turn][1] * (a.re - b.re);
            }
        }
        if (radix % 2 == 0) {
            float sign = t % 2 ? -1 : 1;
            even.re += sign * in[radix / 2 * stride].re;
            even.im += sign * in[radix / 2 * stride].im;
        }
        out[t] = (MatFftPoint){even.re + odd.re, even.im + odd.im};
        if (2 * t % radix)
            out[radix - t] = (MatFftPoint){even.re - odd.re, even.im - odd.im};
    }
}

/* One pass of Stockham's algorithm, after passes whose radices multiply to `done`. */
static inline __attribute__((always_inline)) void pass(const MatFft *fft, int radix, ptrdiff_t done,
                                                       const MatFftPoint *from, MatFftPoint *to) {
    ptrdiff_t stride = fft->size / radix;
    float roots[LARGEST_RADIX][2];
    for (int r = 0; r < radix; r++)
        for (int part = 0; part < 2; part++)
            roots[r][part] = fft->roots[r * stride][part];
    for (ptrdiff_t group = 0; group < stride; group += done)
        for (ptrdiff_t k = 0; k < done; k++) {
            MatFftPoint sums[LARGEST_RADIX], *out = to + radix * group + k;
            butterfly(radix, roots, from + group + k, stride, sums);
            out[0] = sums[0];
            UNROLLED for (int t = 1; t < radix; t++) {
                const float *w = fft->roots[group * t];
                out[t * done] =
                    (MatFftPoint){w[0] * sums[t].re - w[1] * sums[t].im, w[0] * sums[t].im + w[1] * sums[t].re};
            }
        }
}

MatFftPoint *mat_fft_run(const MatFft *fft, MatFftPoint *work) {
    MatFftPoint *from = work, *to = work + fft->size;
    for (int done = 1, radix; done < fft->size; done *= radix) {
        int left = fft->size / done;
        if (left % 4 == 0)
            pass(fft, radix = 4, done, from, to);
        else if (left % 2 == 0)
            pass(fft, radix = 2, done, from, to);
        else if (left % 3 == 0)
            pass(fft, radix = 3, done, from, to);
        else if (left % 5 == 0)
            pass(fft, radix = 5, done, from, to);
        else
            pass(fft, radix = 7, done, from, to);
        MatFftPoint *result = to;
        to = from;
        from = result;
    }
    return from;
}
