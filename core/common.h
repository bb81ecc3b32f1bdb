/* Units and error reporting for all of core. Quantities are in nm, kJ/mol and e unless a comment says otherwise. */
#ifndef MAT_COMMON_H
#define MAT_COMMON_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
#define MAT_BEGIN_C extern "C" {
#define MAT_END_C }
#else
#define MAT_BEGIN_C
#define MAT_END_C
#endif

MAT_BEGIN_C

#define MAT_EV 96.48533212331
#define MAT_ANGSTROM 0.1
#define MAT_COULOMB 138.93545764438
#define MAT_BAR 0.0602214076 /* in kJ/mol/nm^3 */
#define MAT_BOLTZMANN 0.00831446261815324
#define MAT_PI 3.14159265358979323846

/* A function that can fail takes one of these last, and returns false or NULL after filling it. */
typedef struct {
    char message[1024];
} MatError;

/* Writes the message and returns false, so that a caller can `return mat_fail(...)`. */
bool mat_fail(MatError *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* calloc that reports failure. A count of zero succeeds. */
void *mat_allocate(size_t count, size_t size, MatError *error);

/* A function of one variable, and its derivative, at one point. */
typedef struct {
    double value, slope;
} MatSample;

MAT_END_C
#endif
