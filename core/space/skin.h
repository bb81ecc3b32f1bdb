/* When a neighbor list is still good, and what its skin costs. A list holds the pairs within the range plus a skin, and
 * is built again once atoms may have crossed that skin. */
#ifndef MAT_SKIN_H
#define MAT_SKIN_H

#include "core/common.h"

MAT_BEGIN_C

/* Gives the linear map that takes the vectors `from` to the vectors `to`, and returns an upper bound on what it can
 * multiply a length by. Vectors are rows, and may be zero, as a MatBox's open ones are. */
double mat_largest_stretch(const double from[3][3], const double from_duals[3][3], const double to[3][3],
                           double map[3][3]);

/* The cost of a step, in arbitrary units, if a build costs as much as `build_cost` steps and lasts `lifetime` steps. */
double mat_step_cost(double range, double skin, double build_cost, double lifetime);

/* The skin that makes that least, if atoms use up `skin_per_step` of it in a step. */
double mat_cheapest_skin(double range, double build_cost, double skin_per_step);

MAT_END_C
#endif
