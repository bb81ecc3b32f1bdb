/* One-dimensional Fourier transforms of four lines at a time. OpenMM exports no FFT on the host. */
#ifndef MAT_CPU_PME_FFT_H
#define MAT_CPU_PME_FFT_H

#include "core/common.h"

enum { MAT_FFT_LINES = 4 };

typedef float MatFftLanes __attribute__((vector_size(MAT_FFT_LINES * sizeof(float)), aligned(4), may_alias));

typedef struct {
    MatFftLanes re, im;
} MatFftPoint;

typedef struct {
    int size;
    float (*roots)[2]; /* exp(-2 pi i k / size) */
} MatFft;

/* `size` is a product of 2, 3, 5 and 7. */
bool mat_fft_create(MatFft *fft, int size, MatError *error);
void mat_fft_destroy(MatFft *fft);

/* Transforms the first half of `work`, which has room for 2 size points, without normalizing. Returns the half that
 * holds the result. The inverse is the same transform with re and im exchanged, before and after. */
MatFftPoint *mat_fft_run(const MatFft *fft, MatFftPoint *work);

#endif
