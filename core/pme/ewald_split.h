/* Splits 1/r into a short part that ends at the cutoff, and a smooth long part for the mesh.
 *
 * Ewald's own split smears each charge as a Gaussian. Its short part never quite ends, and what the cutoff drops can
 * put an oxide's pressure off by a GPa. Here the long part is (1/r) times the integral from 0 to r of a Kaiser-Bessel
 * window, I0(c sqrt(1 - (r/cutoff)^2)), normalized. It is exactly 1/r from the cutoff on, and its spectrum all but
 * ends at the wave number c/cutoff. pme_modes.h has that spectrum. */
#ifndef MAT_EWALD_SPLIT_H
#define MAT_EWALD_SPLIT_H

#include "core/common.h"

MAT_BEGIN_C

enum { MAT_EWALD_MOST_TERMS = 64 };

typedef struct {
    double cutoff;
    double bandwidth; /* c */
    double spacing;   /* of a mesh that meets the tolerance */
    int num_terms;
    double series[MAT_EWALD_MOST_TERMS]; /* of the long part, in powers of (r / cutoff)^2 */
} MatEwaldSplit;

MatEwaldSplit mat_ewald_split(double tolerance, double cutoff);

/* The long part for two unit charges, within the cutoff. */
MatSample mat_ewald_long_part(const MatEwaldSplit *split, double r);

/* The short part's integral over all space. A uniform background meets it. */
double mat_ewald_short_integral(const MatEwaldSplit *split);

MAT_END_C
#endif
