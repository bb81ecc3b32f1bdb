/* The choice of a PME mesh, and its B-splines. */
#ifndef MAT_PME_MESH_H
#define MAT_PME_MESH_H

#include "core/pair_field.h"

MAT_BEGIN_C

#define MAT_PME_ORDER 5

/* The smallest mesh that meets the field's tolerance in this box. A platform rounds it up for its FFT. */
bool mat_pme_choose_grid(const MatPairField *field, const double box[3][3], int grid[3], MatError *error);

/* The squared modulus of the B-spline's Fourier coefficients along an axis of `size` points, with zeros smoothed. */
void mat_pme_moduli(int size, double *moduli);

MAT_END_C
#endif
