#include "core/charged/charged_check.h"

#include "core/charged/charged_model.h"
#include <ctype.h>
#include <stdio.h>

bool mat_check_ewald_tolerance(const char *what, double tolerance, MatError *error) {
    if (tolerance > 0 && tolerance < 0.5)
        return true;
    return mat_fail(error, "The %s must be finite and between 0 and 0.5, but is %g.", what, tolerance);
}

static bool check_axes(const MatModel *model, MatError *error) {
    const MatPairSettings *settings = mat_settings_of(model);
    int open_axes = !model->periodic[0] + !model->periodic[1] + !model->periodic[2];
    if (open_axes > 1 && settings->method == MAT_COULOMB_PME)
        return mat_fail(error,
                        "PME needs at least two periodic axes, and %d are open. For a wire or a cluster, use DSF.",
                        open_axes);
    if (open_axes > 0 && settings->tail_correction)
        return mat_fail(error,
                        "The tail correction assumes a uniform density in a box that is periodic along all three "
                        "axes, so it cannot be used while the %c axis is open.",
                        !model->periodic[0]   ? 'x'
                        : !model->periodic[1] ? 'y'
                                              : 'z');
    return true;
}

static bool check_mesh(const MatModel *model, MatError *error) {
    MatPmeSource source = mat_pme_source(model);
    MatBox box;
    MatPmeMeshes meshes;
    return !source.split || (mat_box_init(&box, model->default_box, model->periodic, error) &&
                             mat_pme_choose_meshes(&source, &box, 0, &(MatRequest){0}, &meshes, error));
}

bool mat_check_uncharged(const double *charges, int count, MatError *error) {
    for (int i = 0; i < count; i++)
        if (charges[i] != 0)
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

static bool check_term_types(const MatModel *model, MatError *error) {
    const MatPairSettings *settings = mat_settings_of(model);
    const char *const *names = settings->type_names;
    bool has_particle[MAT_MAX_TYPES] = {false}, has_term[MAT_MAX_TYPES] = {false};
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

bool mat_check_charged_model(const MatModel *model, MatError *error) {
    return check_axes(model, error) && check_mesh(model, error) && check_term_types(model, error);
}
