/* What PME needs to weigh a mesh's Fourier modes. This file is compiled as C, as CUDA and as OpenCL. */
#ifndef MAT_PME_WAVES_H
#define MAT_PME_WAVES_H

#define MAT_PME_ORDER 5 /* the mesh points along each axis that a charge is spread to */

/* How much of a B-spline's second derivative is added to it: see pme_window.h. */
#define MAT_PME_SHARPENING 0.028

/* Lengths are in cutoffs. */
typedef struct {
    double steps[3][3]; /* the wave vector of the first mode along each axis */
    double bandwidth;
    double scale;                  /* a mode's weight is this, times the split's spectrum, over k^2 */
    double normal[3], half_height; /* of the mesh along an open axis */
    int open_axis, unused;         /* -1 if there is none */
} MatPmeWaves;

#endif
