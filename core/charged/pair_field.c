#include "core/charged/pair_field.h"

#include "core/charged/collapse_wall.h"
#include "core/charged/pair_term.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BREAKS_A_TERM = 4 };

/* All that acts between two types. */
typedef struct {
    int num_terms, num_breaks;
    MatTerm *terms;
    double *breaks;
    MatWall wall;
    double tail_energy, tail_virial;
    double mixed_parameters[2];
} Pair;

struct MatPairField {
    MatPairSettings settings;
    MatCoulomb coulomb;
    double range;
    int num_pairs;
    Pair *pairs;   /* by mat_pair_index */
    void **copies; /* what the settings point to */
    int num_copies;
};

static void *keep_copy(MatPairField *field, const void *source, size_t count, size_t size, MatError *error) {
    void *copy = field->copies[field->num_copies++] = mat_allocate(count, size, error);
    return copy && source ? memcpy(copy, source, count * size) : copy;
}

static bool copy_settings(MatPairField *field, const MatPairSettings *source, MatError *error) {
    MatPairSettings *settings = &field->settings;
    int num_types = source->num_types;
    *settings = *source;
    field->copies = (void **)mat_allocate((size_t)3 + num_types + source->num_terms, sizeof(void *), error);
    if (!field->copies)
        return false;
    const char **names = (const char **)keep_copy(field, NULL, num_types, sizeof *names, error);
    MatPairTerm *terms = keep_copy(field, source->terms, source->num_terms, sizeof *terms, error);
    settings->type_names = names;
    settings->terms = terms;
    settings->charges = keep_copy(field, source->charges, num_types, sizeof *source->charges, error);
    bool copied = names && terms && settings->charges;
    for (int type = 0; copied && type < num_types; type++) {
        names[type] = keep_copy(field, source->type_names[type], strlen(source->type_names[type]) + 1, 1, error);
        copied = names[type] != NULL;
    }
    for (int k = 0; copied && k < source->num_terms; k++) {
        terms[k].parameters = keep_copy(field, terms[k].parameters, terms[k].num_parameters, sizeof(double), error);
        copied = terms[k].parameters != NULL;
    }
    return copied;
}

static bool check_settings(const MatPairSettings *settings, MatError *error) {
    if (settings->num_types > MAT_MAX_TYPES)
        return mat_fail(error,
                        "The force has %d types, and the limit is %d. Particles that differ only in charge can share "
                        "a type.",
                        settings->num_types, MAT_MAX_TYPES);
    for (int k = 0; k < settings->num_terms; k++) {
        const MatPairTerm *term = &settings->terms[k];
        if ((unsigned)term->type1 >= (unsigned)settings->num_types ||
            (unsigned)term->type2 >= (unsigned)settings->num_types)
            return mat_fail(error, "Pair term %d has a type that is out of range.", k);
        if (!mat_pair_term_check(term, error))
            return false;
    }
    return true;
}

/* The terms arrive in an array with room for them. */
static bool add_term(MatPairField *field, const MatPairTerm *source, MatError *error) {
    Pair *pair = &field->pairs[mat_pair_index(source->type1, source->type2)];
    MatTerm *term = &pair->terms[pair->num_terms++];
    double energy = 0, virial = 0;
    MatError cause;
    if (!mat_term_create(term, source, field->settings.cutoff, &cause) ||
        (field->settings.tail_correction && !mat_term_tail(term, &energy, &virial, &cause)))
        return mat_fail(error, "The %s term between %s and %s cannot be used. %s", mat_pair_form_name(source->form),
                        field->settings.type_names[source->type1], field->settings.type_names[source->type2],
                        cause.message);
    pair->tail_energy += energy;
    pair->tail_virial += virial;
    return true;
}

static int count_form(const Pair *pair, MatPairForm form, const MatTerm **last) {
    int count = 0;
    for (int k = 0; k < pair->num_terms; k++)
        if (pair->terms[k].source.form == form) {
            *last = &pair->terms[k];
            count++;
        }
    return count;
}

static double mix_lengths(const MatPairField *field, double first, double second) {
    if (first == second)
        return first;
    return field->settings.mixing == MAT_MIXING_GEOMETRIC ? sqrt(first * second) : (first + second) / 2;
}

/* Gives unlike types a Lennard-Jones term from their own two, unless they have one. Cutoffs mix as sigma does. */
static bool add_mixed_term(MatPairField *field, int a, int b, MatError *error) {
    Pair *pair = &field->pairs[mat_pair_index(a, b)];
    const MatTerm *first = NULL, *second = NULL, *own = NULL;
    int combinations = count_form(&field->pairs[mat_pair_index(a, a)], MAT_FORM_LENNARD_JONES, &first) *
                       count_form(&field->pairs[mat_pair_index(b, b)], MAT_FORM_LENNARD_JONES, &second);
    if (!first || !second || count_form(pair, MAT_FORM_LENNARD_JONES, &own))
        return true;
    const MatPairTerm *p = &first->source, *q = &second->source;
    const char *obstacle = NULL;
    if (combinations > 1)
        obstacle = "one of them has several";
    else if (p->parameters[0] < 0 || q->parameters[0] < 0)
        obstacle = "an epsilon is negative";
    else if (p->parameters[0] == 0 || q->parameters[0] == 0)
        return true;
    else if ((p->switch_start < 0) != (q->switch_start < 0) || (p->switch_start < 0 && p->shift != q->shift))
        obstacle = "only one of them is shifted or switched";
    if (obstacle)
        return mat_fail(error, "The Lennard-Jones terms of %s and %s cannot be mixed: %s. Give the pair its own term.",
                        field->settings.type_names[b], field->settings.type_names[a], obstacle);
    pair->mixed_parameters[0] = sqrt(p->parameters[0] * q->parameters[0]);
    pair->mixed_parameters[1] = mix_lengths(field, p->parameters[1], q->parameters[1]);
    MatPairTerm mixed = *p;
    mixed.type2 = b;
    mixed.parameters = pair->mixed_parameters;
    mixed.cutoff = mix_lengths(field, first->cutoff, second->cutoff);
    mixed.switch_start = p->switch_start < 0 ? -1 : mix_lengths(field, p->switch_start, q->switch_start);
    return add_term(field, &mixed, error);
}

static void add_break(Pair *pair, double r) {
    int place = 0;
    while (place < pair->num_breaks && pair->breaks[place] < r)
        place++;
    if (r <= 0 || r < pair->wall.radius || (place < pair->num_breaks && pair->breaks[place] == r))
        return;
    memmove(pair->breaks + place + 1, pair->breaks + place, (pair->num_breaks++ - place) * sizeof(double));
    pair->breaks[place] = r;
}

static bool list_breaks(Pair *pair, MatError *error) {
    pair->breaks = mat_allocate((size_t)BREAKS_A_TERM * pair->num_terms, sizeof(double), error);
    if (!pair->breaks)
        return false;
    add_break(pair, pair->wall.radius);
    for (const MatTerm *term = pair->terms; term < pair->terms + pair->num_terms; term++) {
        add_break(pair, term->cutoff);
        add_break(pair, term->source.switch_start);
        if (term->source.form == MAT_FORM_TABULATED)
            add_break(pair, fmin(term->source.parameters[0], term->cutoff));
    }
    return true;
}

static bool allocate_pairs(MatPairField *field, MatError *error) {
    const MatPairSettings *settings = &field->settings;
    int num_pairs = mat_pair_index(settings->num_types, 0);
    int *counts = mat_allocate(num_pairs, sizeof *counts, error);
    field->pairs = mat_allocate(num_pairs, sizeof(Pair), error);
    bool allocated = counts && field->pairs;
    for (int k = 0; allocated && k < settings->num_terms; k++)
        counts[mat_pair_index(settings->terms[k].type1, settings->terms[k].type2)]++;
    for (; allocated && field->num_pairs < num_pairs; field->num_pairs++) {
        Pair *pair = &field->pairs[field->num_pairs];
        pair->terms = mat_allocate(counts[field->num_pairs] + 1, sizeof(MatTerm), error); /* one may be mixed */
        allocated = pair->terms != NULL;
    }
    free(counts);
    return allocated;
}

static bool build_pairs(MatPairField *field, MatError *error) {
    const MatPairSettings *settings = &field->settings;
    for (int k = 0; k < settings->num_terms; k++)
        if (!add_term(field, &settings->terms[k], error))
            return false;
    for (int a = 0; a < settings->num_types; a++)
        for (int b = 0; b <= a; b++) {
            Pair *pair = &field->pairs[mat_pair_index(a, b)];
            if (a != b && settings->mixing != MAT_MIXING_NONE && !add_mixed_term(field, a, b, error))
                return false;
            pair->wall = mat_place_wall(settings, &field->coulomb, a, b, pair->terms, pair->num_terms);
            if (!list_breaks(pair, error))
                return false;
            if (pair->num_breaks)
                field->range = fmax(field->range, pair->breaks[pair->num_breaks - 1]);
        }
    if (settings->method != MAT_COULOMB_NONE || field->range == 0)
        field->range = fmax(field->range, settings->cutoff);
    return true;
}

MatPairField *mat_pair_field_create(const MatPairSettings *settings, MatError *error) {
    MatPairField *field = check_settings(settings, error) ? mat_allocate(1, sizeof *field, error) : NULL;
    if (field)
        mat_coulomb_init(&field->coulomb, settings);
    if (field && copy_settings(field, settings, error) && allocate_pairs(field, error) && build_pairs(field, error))
        return field;
    mat_pair_field_destroy(field);
    return NULL;
}

void mat_pair_field_destroy(MatPairField *field) {
    if (!field)
        return;
    for (int index = 0; index < field->num_pairs; index++) {
        Pair *pair = &field->pairs[index];
        for (int k = 0; k < pair->num_terms; k++)
            mat_term_destroy(&pair->terms[k]);
        free(pair->terms);
        free(pair->breaks);
    }
    for (int k = 0; k < field->num_copies; k++)
        free(field->copies[k]);
    free((void *)field->copies);
    free(field->pairs);
    free(field);
}

const MatPairSettings *mat_pair_field_settings(const MatPairField *field) {
    return &field->settings;
}

double mat_pair_field_range(const MatPairField *field) {
    return field->range;
}

MatSample mat_pair_short_range(const MatPairField *field, int a, int b, double r) {
    const Pair *pair = &field->pairs[mat_pair_index(a, b)];
    return r < pair->wall.radius ? mat_wall_at(&pair->wall, r) : mat_sum_terms(pair->terms, pair->num_terms, r);
}

double mat_pair_collapse_radius(const MatPairField *field, int a, int b) {
    return field->pairs[mat_pair_index(a, b)].wall.radius;
}

int mat_pair_breaks(const MatPairField *field, int a, int b, const double **breaks) {
    const Pair *pair = &field->pairs[mat_pair_index(a, b)];
    *breaks = pair->breaks;
    return pair->num_breaks;
}

MatSample mat_pair_coulomb(const MatPairField *field, double r) {
    return mat_coulomb_at(&field->coulomb, 1, r);
}

MatSample mat_pair_scaled_coulomb(const MatPairField *field, double scale, double r) {
    return mat_coulomb_at(&field->coulomb, scale, r);
}

const MatEwaldSplit *mat_pair_ewald_split(const MatPairField *field) {
    return field->settings.method == MAT_COULOMB_PME ? &field->coulomb.split : NULL;
}

double mat_pair_self_energy(const MatPairField *field) {
    return field->coulomb.self_energy;
}

void mat_pair_volume_terms(const MatPairField *field, const int *type_counts, double net_charge,
                           MatVolumeTerms *terms) {
    for (int a = 0; a < field->settings.num_types; a++) {
        terms->energy_by_type[a] = terms->virial_by_type[a] = 0;
        for (int b = 0; b < field->settings.num_types; b++) {
            const Pair *pair = &field->pairs[mat_pair_index(a, b)];
            terms->energy_by_type[a] += type_counts[b] * pair->tail_energy;
            terms->virial_by_type[a] += type_counts[b] * pair->tail_virial;
        }
    }
    const MatCoulomb *coulomb = &field->coulomb;
    terms->energy_by_charge = coulomb->method == MAT_COULOMB_PME
                                  ? -coulomb->constant * net_charge * mat_ewald_short_integral(&coulomb->split) / 2
                                  : 0;
    terms->virial_by_charge = terms->energy_by_charge;
}
