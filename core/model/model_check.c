#include "core/model/model_check.h"

#include <limits.h>
#include <math.h>

bool mat_check_index(const char *what, int index, int count, MatError *error) {
    if (index >= 0 && index < count)
        return true;
    return mat_fail(error, "The %s index %d is out of range: there are %d.", what, index, count);
}

bool mat_check_finite(const char *what, double value, MatError *error) {
    return isfinite(value) || mat_fail(error, "The %s must be finite, but is %g.", what, value);
}

bool mat_check_positive(const char *what, double value, MatError *error) {
    if (isfinite(value) && value > 0)
        return true;
    return mat_fail(error, "The %s must be finite and positive, but is %g.", what, value);
}

bool mat_check_not_negative(const char *what, double value, MatError *error) {
    if (isfinite(value) && value >= 0)
        return true;
    return mat_fail(error, "The %s must be finite and not negative, but is %g.", what, value);
}

bool mat_check_count(const char *what, double value, MatError *error) {
    return (value >= 0 && value <= INT_MAX && value == floor(value)) ||
           mat_fail(error, "The %s must be a whole number that is not negative, and is %g.", what, value);
}

bool mat_check_integer(const char *what, double value, MatError *error) {
    return (value >= INT_MIN && value <= INT_MAX && value == floor(value)) ||
           mat_fail(error, "The %s must be a whole number, and is %g.", what, value);
}

bool mat_check_type_name(const char *name, MatError *error) {
    if (!name[0])
        return mat_fail(error, "A type name cannot be empty.");
    for (const char *c = name; *c; c++)
        if ((unsigned char)*c < ' ')
            return mat_fail(error, "The type name '%s' has a control character in it.", name);
    return true;
}

bool mat_check_charge(int particle, double charge, MatError *error) {
    return isfinite(charge) ||
           mat_fail(error, "The charge of particle %d must be finite, but is %g.", particle, charge);
}

bool mat_check_new_particles(int existing, const int *codes, const double *charges, int count, int num_names,
                             MatError *error) {
    if (count < 0)
        return mat_fail(error, "The number of particles to add cannot be negative, but is %d.", count);
    if (count > MAT_MAX_PARTICLES - existing)
        return mat_fail(error, "A force holds at most %d particles.", MAT_MAX_PARTICLES);
    for (int i = 0; i < count; i++) {
        if (codes[i] < MAT_NO_TYPE || codes[i] >= num_names)
            return mat_fail(error, "The name index %d of particle %d is out of range: there are %d names.", codes[i],
                            existing + i, num_names);
        if (charges && !mat_check_charge(existing + i, charges[i], error))
            return false;
    }
    return true;
}

bool mat_check_exception(const MatException *exception, int num_particles, MatError *error) {
    int first = exception->particle1, second = exception->particle2;
    if (first < 0 || first >= num_particles || second < 0 || second >= num_particles)
        return mat_fail(error,
                        "The exception for particles %d and %d has an index out of range: the force has %d particles. "
                        "Add particles before their exceptions.",
                        first, second, num_particles);
    if (first == second)
        return mat_fail(error, "An exception needs two different particles, but names particle %d with itself.", first);
    if (!isfinite(exception->coulomb_scale) || !isfinite(exception->pair_scale))
        return mat_fail(error, "The scales of the exception for particles %d and %d must be finite, but are %g and %g.",
                        first, second, exception->coulomb_scale, exception->pair_scale);
    return true;
}

bool mat_check_model(const MatModel *model, int system_particles, MatError *error) {
    if (model->num_particles != system_particles)
        return mat_fail(error,
                        "The %s has %d particles, but the System has %d. Add every particle to the force, with no "
                        "%s (None) for one that takes no part.",
                        model->family->force_name, model->num_particles, system_particles, model->family->type_word);
    return !model->family->check || model->family->check(model, error);
}
