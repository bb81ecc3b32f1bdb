/* The parts of an evaluation that need no neighbor list, in double, for every host engine. */
#ifndef MAT_HOST_TERMS_H
#define MAT_HOST_TERMS_H

#include "core/partners.h"
#include "platforms/reference/host_engine.h"

MAT_BEGIN_C

/* Two particles closer than this, in nm, differ by the rounding of a periodic shift at most. */
#define MAT_SAME_POINT 1e-12

/* The arguments of one evaluation. The functions below add to its forces, totals and per-particle arrays. */
typedef struct {
    const MatModel *model;
    const MatFrame *frame;
    const MatRequest *request;
    MatTotals *totals;
    MatError *error;
} MatEvaluation;

/* These add to a particle's share and to the total. */
void mat_add_energy(const MatEvaluation *evaluation, int particle, double energy);
void mat_add_virial(const MatEvaluation *evaluation, int particle, int a, int b, double virial);

/* Adds one pair: d = x_i - x_j, and `force` acts on i. Each particle gets half of the energy and the virial. */
void mat_add_pair(const MatEvaluation *evaluation, int i, int j, const double d[3], double energy,
                  const double force[3]);

/* Adds the full Coulomb and short-range interaction of one image of a pair, and raises its faults. */
bool mat_add_charged_pair(const MatEvaluation *evaluation, int i, int j, const double d[3]);

/* Adds exceptions begin to end, with all of their images. So a neighbor list leaves out every image of a pair of
 * partners, and it does not matter when another image becomes the nearest. Positions must be finite. */
bool mat_add_exceptions(const MatEvaluation *evaluation, int begin, int end);

/* Adds the Coulomb self energies, the tail correction and PME's background. Free when only forces are asked for. */
bool mat_add_self_and_volume_terms(const MatEvaluation *evaluation);

/* Adds PME's reciprocal part from OpenMM's serial sum in double. The method must be PME, and the positions finite. */
bool mat_add_reciprocal(const MatEvaluation *evaluation, const MatHostServices *services);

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
