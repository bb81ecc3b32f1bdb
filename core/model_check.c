#include "core/model_check.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>

/* A barrier moves by a few percent when a charge changes by this much, in e. */
#define CHARGE_LEEWAY 0.25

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

bool mat_check_ewald_tolerance(double tolerance, MatError *error) {
    if (tolerance > 0 && tolerance < 0.5)
        return true;
    return mat_fail(error, "The Ewald error tolerance must be finite and between 0 and 0.5, but is %g.", tolerance);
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
                        model->eam ? "EAMForce" : "ChargedPairForce", model->num_particles, system_particles,
                        model->eam ? "element" : "type");
    if (!model->pair)
        return true;
    const MatPairSettings *settings = mat_pair_field_settings(model->pair);
    for (int axis = 0; axis < 3; axis++) {
        if (model->periodic[axis])
            continue;
        if (settings->method == MAT_COULOMB_PME)
            return mat_fail(error,
                            "PME sums over images along all three axes, so it cannot be used while the %c axis is "
                            "open. Make every axis periodic and leave a vacuum gap, or use DSF.",
                            'x' + axis);
        if (settings->tail_correction)
            return mat_fail(error,
                            "The tail correction assumes a uniform density in a box that is periodic along all three "
                            "axes, so it cannot be used while the %c axis is open.",
                            'x' + axis);
    }
    return true;
}

bool mat_check_uncharged(const MatModel *model, MatError *error) {
    for (int i = 0; i < model->num_particles; i++)
        if (model->charges[i] != 0)
            return mat_fail(error,
                            "Particle %d has a charge, but the ChargedPairForce has no Coulomb method. Call "
                            "setCoulombMethod() with PME, DSF, Wolf, Debye or Cutoff, or with NoCoulomb to ignore the "
                            "charges.",
                            i);
    return true;
}

static bool same_but_for_case_and_spaces(const char *a, const char *b) {
    for (;; a++, b++) {
        while (*a == ' ')
            a++;
        while (*b == ' ')
            b++;
        if (!*a || tolower((unsigned char)*a) != tolower((unsigned char)*b))
            return !*a && !*b;
    }
}

static bool check_some_term_applies(const MatPairSettings *settings, const bool *has_particle, MatError *error) {
    for (int i = 0; i < settings->num_terms; i++)
        if (has_particle[settings->terms[i].type1] && has_particle[settings->terms[i].type2])
            return true;
    char present[400] = "";
    size_t length = 0;
    for (int type = 0; type < settings->num_types && length < sizeof present; type++)
        if (has_particle[type])
            length += (size_t)snprintf(present + length, sizeof present - length, "%s%s", length ? ", " : "",
                                       settings->type_names[type]);
    return settings->num_terms == 0 || length == 0 ||
           mat_fail(error,
                    "None of the pair terms applies to any particle: the first is between '%s' and '%s', and the "
                    "particles' types are %s. Name the types alike in both.",
                    settings->type_names[settings->terms->type1], settings->type_names[settings->terms->type2],
                    present);
}

bool mat_check_term_types(const MatModel *model, MatError *error) {
    const MatPairSettings *settings = mat_pair_field_settings(model->pair);
    const char *const *names = settings->type_names;
    bool has_particle[MAT_MAX_PAIR_TYPES] = {false}, has_term[MAT_MAX_PAIR_TYPES] = {false};
    for (int i = 0; i < model->num_particles; i++)
        if (model->types[i] != MAT_NO_TYPE)
            has_particle[model->types[i]] = true;
    for (int i = 0; i < settings->num_terms; i++)
        has_term[settings->terms[i].type1] = has_term[settings->terms[i].type2] = true;
    for (int a = 0; a < settings->num_types; a++)
        for (int b = 0; b < settings->num_types; b++)
            if (has_term[a] && !has_particle[a] && has_particle[b] && !has_term[b] &&
                same_but_for_case_and_spaces(names[a], names[b]))
                return mat_fail(error,
                                "A pair term names the type '%s', which no particle has, while particles of the type "
                                "'%s' have no term. Spell the two alike.",
                                names[a], names[b]);
    return check_some_term_applies(settings, has_particle, error);
}

void mat_prepare_charges(const int *types, double *charges, int num_particles, int num_types, double *lowest,
                         double *highest) {
    for (int type = 0; type < num_types; type++) {
        lowest[type] = INFINITY;
        highest[type] = -INFINITY;
    }
    for (int i = 0; i < num_particles; i++) {
        int type = types[i];
        double charge = charges[i];
        if (type == MAT_NO_TYPE) {
            charges[i] = 0;
        } else if (charge < lowest[type] || charge > highest[type]) {
            lowest[type] = fmin(lowest[type], charge);
            highest[type] = fmax(highest[type], charge);
        }
    }
    for (int type = 0; type < num_types; type++)
        if (lowest[type] > highest[type])
            lowest[type] = highest[type] = 0;
}

bool mat_field_suits_charges(const MatPairField *field, const double *lowest, const double *highest) {
    const MatPairSettings *settings = mat_pair_field_settings(field);
    if (settings->method == MAT_COULOMB_NONE)
        return true;
    for (int i = 0; i < settings->num_terms; i++) {
        const MatPairTerm *term = &settings->terms[i];
        if (term->form != MAT_FORM_BUCKINGHAM && term->form != MAT_FORM_BORN_MAYER_HUGGINS)
            continue;
        const int types[2] = {term->type1, term->type2};
        for (int k = 0; k < 2; k++)
            if (fabs(lowest[types[k]] - settings->lowest_charge[types[k]]) > CHARGE_LEEWAY ||
                fabs(highest[types[k]] - settings->highest_charge[types[k]]) > CHARGE_LEEWAY)
                return false;
    }
    return true;
}
