#include "platforms/reference/reference_fft.h"

#include <stdlib.h>

/* Lines that are transformed together. */
enum { WIDTH = 16 };

/* The operator is several times slower, since it looks after infinities. */
static double complex product(double complex a, double complex b) {
    return __builtin_complex(creal(a) * creal(b) - cimag(a) * cimag(b), creal(a) * cimag(b) + cimag(a) * creal(b));
}

/* Stockham's algorithm, on `width` sequences that lie side by side. Returns the array that holds the result. */
static double complex *transform(double complex *from, double complex *to, size_t size, size_t width,
                                 const double complex *roots) {
    for (size_t done = 1, factor; done < size; done *= factor) {
        for (factor = 2; size / done % factor;)
            factor++;
        size_t stride = size / factor, run = done * width;
        for (size_t group = 0; group < stride; group += done)
            for (size_t out = 0; out < factor; out++) {
                double complex *sums = to + (factor * group + out * done) * width;
                for (size_t in = 0; in < factor; in++) {
                    const double complex root = roots[(in * stride + group) * out % size];
                    const double complex *terms = from + (group + in * stride) * width;
                    for (size_t k = 0; k < run; k++)
                        sums[k] = (in ? sums[k] : 0) + product(root, terms[k]);
                }
            }
        double complex *result = to;
        to = from, from = result;
    }
    return from;
}

bool mat_reference_fft(double complex *values, const int size[3], int sign, MatError *error) {
    size_t total = (size_t)size[0] * size[1] * size[2];
    for (int axis = 0; axis < 3; axis++) {
        size_t length = size[axis], lines = total / length,
               stride = (size_t)(axis < 1 ? size[1] : 1) * (axis < 2 ? size[2] : 1);
        double complex *roots = mat_allocate((1 + 2 * WIDTH) * length, sizeof *roots, error);
        if (!roots)
            return false;
        double complex *work = roots + length;
        for (size_t k = 0; k < length; k++)
            roots[k] = cexp(sign * 2 * MAT_PI * I * (double)k / (double)length);
        for (size_t first = 0; first < lines; first += WIDTH) {
            size_t width = lines - first < WIDTH ? lines - first : WIDTH, starts[WIDTH];
            for (size_t line = 0; line < width; line++)
                starts[line] = (first + line) / stride * stride * length + (first + line) % stride;
            for (size_t k = 0; k < length; k++)
                for (size_t line = 0; line < width; line++)
                    work[k * width + line] = values[starts[line] + k * stride];
            const double complex *result = transform(work, work + WIDTH * length, length, width, roots);
            for (size_t k = 0; k < length; k++)
                for (size_t line = 0; line < width; line++)
                    values[starts[line] + k * stride] = result[k * width + line];
        }
        free(roots);
    }
    return true;
}
