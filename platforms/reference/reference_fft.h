/* A plain Fourier transform in double. OpenMM exports none on the host. */
#ifndef MAT_REFERENCE_FFT_H
#define MAT_REFERENCE_FFT_H

#include "core/common.h"
#include <complex.h>

/* Transforms values[x][y][z] in place, with exp(sign i k x) and no normalization. */
bool mat_reference_fft(double complex *values, const int size[3], int sign, MatError *error);

#endif
