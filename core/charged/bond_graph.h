/* Finds the pairs of particles that one, two or three bonds separate. */
#ifndef MAT_BOND_GRAPH_H
#define MAT_BOND_GRAPH_H

#include "core/model/model.h"

MAT_BEGIN_C

/* Gives each such pair one exception, with the scales of its shortest path. `bonds` holds two particles a bond.
 * The caller frees the result. */
MatException *mat_exceptions_from_bonds(int num_particles, const int *bonds, int num_bonds,
                                        const double coulomb_scales[3], const double pair_scales[3], int *count,
                                        MatError *error);

MAT_END_C
#endif
