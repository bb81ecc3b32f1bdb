/* The choice of a PME mesh, and its B-splines. */
#ifndef MAT_PME_MESH_H
#define MAT_PME_MESH_H

#include "core/pair_field.h"

MAT_BEGIN_C

#define MAT_PME_ORDER 5
#define MAT_PME_MAX_POINTS 1e9

/* The smallest mesh that meets the field's tolerance in this box. A platform rounds it up for its FFT. */
bool mat_pme_choose_grid(const MatPairField *field, const double box[3][3], int grid[3], MatError *error);

/* The mesh for a Context's current box: `default_grid` until an axis outgrows it by a tenth, and then larger in steps
 * of a tenth. So a barostat seldom changes the mesh, and a box far from the System's default still meets the tolerance.
 * Each size is rounded up to a product of 2, 3, 5 and 7. */
bool mat_pme_grid_for_box(const MatPairField *field, const int default_grid[3], const double box[3][3], int grid[3],
                          MatError *error);

/* The squared modulus of the B-spline's Fourier coefficients along an axis of `size` points, with zeros smoothed. */
void mat_pme_moduli(int size, double *moduli);

MAT_END_C
#endif
