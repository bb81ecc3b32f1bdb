/* What an atom's sums over its neighbors make of it, in every embedded-atom format. */
#ifndef MAT_EAM_SITE_H
#define MAT_EAM_SITE_H

#include "core/eam/eam_potential.h"

MAT_BEGIN_C

/* What the first EAM pass sums for one atom, with d = x_i - x_j. */
typedef struct {
    double rho;
    double rho_second;   /* cd: the part of rho that comes from the file's second element */
    double mixed_pairs;  /* cd: the sum of the unscaled phi over this atom's A-B pairs */
    double mu[3];        /* adp: the sum of u d */
    double lambda[3][3]; /* adp: the sum of w d⊗d */
} MatEamSums;

/* What the second pass needs. The density that j gives i is weighted by by_rho, plus by_rho_second if j is of the
 * second element. An A-B pair term is scaled by the mean of its atoms' pair_scale. */
typedef struct {
    double energy; /* the embedding and adp terms */
    double by_rho, by_rho_second;
    double pair_scale; /* cd's h(x); NAN if the density is 0, which leaves the pair unscaled; otherwise 1 */
} MatEamSite;

MatEamSite mat_eam_site(const MatEamPotential *potential, int element, const MatEamSums *sums);

MAT_END_C
#endif
