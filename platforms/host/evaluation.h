/* One evaluation on the host, and what every host engine adds its results to. All of it is in double. */
#ifndef MAT_HOST_EVALUATION_H
#define MAT_HOST_EVALUATION_H

#include "core/model/model.h"
#include "core/space/box.h"

MAT_BEGIN_C

/* Two particles closer than this, in nm, differ by the rounding of a periodic shift at most. */
#define MAT_SAME_POINT 1e-12

/* One configuration, in the user's order. The box is already checked; the positions are not. */
typedef struct {
    MatBox box;
    const double (*positions)[3];
    double (*forces)[3]; /* added to; NULL unless request.forces */
} MatFrame;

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

MAT_END_C
#endif
