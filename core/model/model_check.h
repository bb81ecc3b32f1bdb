/* The checks on what a user gives a force, worded once for C, C++ and Python. */
#ifndef MAT_MODEL_CHECK_H
#define MAT_MODEL_CHECK_H

#include "core/model/model.h"

MAT_BEGIN_C

#define MAT_MAX_PARTICLES 1000000000

/* `what` names the thing indexed, in the singular. */
bool mat_check_index(const char *what, int index, int count, MatError *error);
bool mat_check_finite(const char *what, double value, MatError *error);
bool mat_check_positive(const char *what, double value, MatError *error);
bool mat_check_not_negative(const char *what, double value, MatError *error);
bool mat_check_count(const char *what, double value, MatError *error);
bool mat_check_integer(const char *what, double value, MatError *error);
bool mat_check_type_name(const char *name, MatError *error);

/* Particles about to follow `existing` others. Each code is below num_names or is MAT_NO_TYPE. Charges may be NULL. */
bool mat_check_new_particles(int existing, const int *codes, const double *charges, int count, int num_names,
                             MatError *error);
bool mat_check_charge(int particle, double charge, MatError *error);
bool mat_check_exception(const MatException *exception, int num_particles, MatError *error);

/* What can be judged only when a force meets its System. */
bool mat_check_model(const MatModel *model, int system_particles, MatError *error);

MAT_END_C
#endif
