/* A ChargedPairForce's terms that do not depend on the positions: self energies, the tail correction, and PME's
 * neutralizing background. The last two need all three axes periodic. */
#ifndef MAT_PARTICLE_CENSUS_H
#define MAT_PARTICLE_CENSUS_H

#include "core/model/model.h"

MAT_BEGIN_C

/* It holds for as long as the model does. */
typedef struct {
    int type_counts[MAT_MAX_TYPES];
    double net_charge, sum_of_squared_charges;
} MatCensus;

void mat_census_take(MatCensus *census, const MatModel *model);

/* Adds to the totals and to the request's per-particle arrays. Only those arrays take time in proportion to N. */
void mat_census_add_terms(const MatModel *model, const MatCensus *census, double volume, const MatRequest *request,
                          MatTotals *totals);

/* The heat flux needs only the sum of a particle's energy and its isotropic virial. That is a term by type, and terms
 * by its charge and by the square of that. */
void mat_census_enthalpies(const MatModel *model, const MatCensus *census, double volume, double *by_type,
                           double by_charge[2]);

MAT_END_C
#endif
