/* The checks on a ChargedPairForce as a whole. */
#ifndef MAT_CHARGED_CHECK_H
#define MAT_CHARGED_CHECK_H

#include "core/charged/pair_field.h"

MAT_BEGIN_C

bool mat_check_ewald_tolerance(const char *what, double tolerance, MatError *error);

/* PME and the tail correction need periodic axes. A term may name a type that no particle has; but some term must
 * apply, and none may name what is surely a misspelling of a type that has particles and no term. */
bool mat_check_charged_model(const MatModel *model, MatError *error);

/* For a force whose Coulomb method was never chosen: ignoring its charges would be a silent mistake. */
bool mat_check_uncharged(const double *charges, int count, MatError *error);

MAT_END_C
#endif
