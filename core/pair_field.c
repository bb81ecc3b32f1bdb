#include "core/pair_field.h"

#include "core/coulomb.h"
#include "core/eam_potential.h"
#include "core/pair_term.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BREAKS_A_TERM = 4 };

/* A pair whose energy at the center is below this (about -100 eV) is falling without end. */
static const double BOTTOMLESS = -1e4;

/* The wall pushes at least this hard, so that a minimizer leaves it and does not come to rest on top of the barrier. */
static const double WALL_FORCE = 1e4, WALL_STIFFNESS = 1e6;

typedef struct {
    double radius;     /* 0 if there is no wall */
    MatSample edge;    /* the value and the slope just inside the radius */
    double attraction; /* the strongest Coulomb attraction between the two types is -attraction / r */
} Wall;

/* All that acts between two types. */
typedef struct {
    int num_terms, num_breaks;
    MatTerm *terms;
    double *breaks;
    Wall wall;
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
    field->copies = (void **)mat_allocate((size_t)4 + num_types + source->num_terms, sizeof(void *), error);
    if (!field->copies)
        return false;
    const char **names = (const char **)keep_copy(field, NULL, num_types, sizeof *names, error);
    MatPairTerm *terms = keep_copy(field, source->terms, source->num_terms, sizeof *terms, error);
    settings->type_names = names;
    settings->terms = terms;
    settings->lowest_charge = keep_copy(field, source->lowest_charge, num_types, sizeof(double), error);
    settings->highest_charge = keep_copy(field, source->highest_charge, num_types, sizeof(double), error);
    bool copied = names && terms && settings->lowest_charge && settings->highest_charge;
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
    if (!isfinite(settings->cutoff) || settings->cutoff <= 0)
        return mat_fail(error, "The cutoff must be finite and positive, and is %g.", settings->cutoff);
    if (settings->num_types > MAT_MAX_PAIR_TYPES)
        return mat_fail(error,
                        "The force has %d types, and the limit is %d. Particles that differ only in charge can share "
                        "a type.",
                        settings->num_types, MAT_MAX_PAIR_TYPES);
    if ((unsigned)settings->mixing > MAT_MIXING_GEOMETRIC)
        return mat_fail(error, "There is no mixing rule number %d.", (int)settings->mixing);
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

static MatSample sum_terms(const Pair *pair, double r) {
    MatSample sum = {0, 0};
    for (int k = 0; k < pair->num_terms; k++) {
        MatSample term = mat_term_at(&pair->terms[k], r);
        sum.value += term.value;
        sum.slope += term.slope;
    }
    return sum;
}

/* The whole energy of two particles, as it would be with no wall. */
typedef struct {
    const Pair *pair;
    const MatCoulomb *coulomb;
    double charge_product;
} Approach;

static MatSample approach_at(const Approach *approach, double r) {
    MatSample terms = sum_terms(approach->pair, r), coulomb = mat_coulomb_at(approach->coulomb, 1, r);
    return (MatSample){terms.value + approach->charge_product * coulomb.value,
                       terms.slope + approach->charge_product * coulomb.slope};
}

static bool repels(MatSample sample) {
    return sample.slope < -1e-6;
}

static bool has_bottom(MatSample sample) {
    return sample.value >= BOTTOMLESS;
}

/* The least distance below `end` at which a condition holds, or 0. */
static double first_distance(const Approach *approach, bool (*holds)(MatSample), double end) {
    const double step = 1.02;
    double inner = MAT_PAIR_MIN_DISTANCE;
    for (; inner * step < end && !holds(approach_at(approach, inner * step));)
        inner *= step;
    double outer = inner * step;
    if (outer >= end)
        return 0;
    while (outer - inner > 1e-12 * outer) {
        double middle = (inner + outer) / 2;
        *(holds(approach_at(approach, middle)) ? &outer : &inner) = middle;
    }
    return outer;
}

static double lowest_charge_product(const MatPairSettings *settings, int a, int b) {
    const double *low = settings->lowest_charge, *high = settings->highest_charge;
    double product = fmin(fmin(low[a] * low[b], low[a] * high[b]), fmin(high[a] * low[b], high[a] * high[b]));
    return isfinite(product) ? product : 0;
}

/* A pair collapses if its energy falls without end toward r = 0. The wall stands on the innermost barrier. */
static void place_wall(const MatPairField *field, Pair *pair, double charge_product) {
    const MatTerm *term = NULL;
    bool exponential_core =
        count_form(pair, MAT_FORM_BUCKINGHAM, &term) || count_form(pair, MAT_FORM_BORN_MAYER_HUGGINS, &term);
    Approach whole = {pair, &field->coulomb, charge_product}, uncharged = {pair, &field->coulomb, 0};
    /* Any other form is taken at its word unless it falls by itself, as a typed or tabulated Buckingham does. */
    if (has_bottom(approach_at(&whole, 0)) || (!exponential_core && has_bottom(approach_at(&uncharged, 0))))
        return;
    double end = 0;
    for (int k = 0; k < pair->num_terms; k++)
        end = fmax(end, pair->terms[k].cutoff);

    /* Like charges alone make no core: their barrier can lie far out, where another force keeps the pair apart. */
    double radius = first_distance(&uncharged, repels, end) > 0 ? first_distance(&whole, repels, end) : 0;
    if (radius == 0 && exponential_core)
        radius = first_distance(&whole, has_bottom, end);
    if (radius == 0)
        return;
    double coulomb_slope = charge_product * mat_coulomb_at(&field->coulomb, 1, radius).slope;
    pair->wall = (Wall){radius,
                        {sum_terms(pair, radius).value, -coulomb_slope - WALL_FORCE},
                        field->coulomb.constant * fmax(-charge_product, 0)};
}

/* A parabola, plus twice what the Coulomb attraction gains over its tangent at the edge. */
static MatSample wall_at(const Wall *wall, double r) {
    r = fmax(r, MAT_PAIR_MIN_DISTANCE);
    double depth = wall->radius - r, counter = 2 * wall->attraction / (wall->radius * wall->radius);
    return (MatSample){wall->edge.value + depth * (depth * (WALL_STIFFNESS + counter / r) - wall->edge.slope),
                       wall->edge.slope - depth * (2 * WALL_STIFFNESS + counter * (wall->radius + r) / (r * r))};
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
            place_wall(field, pair, lowest_charge_product(settings, a, b));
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
    if (field && mat_coulomb_init(&field->coulomb, settings, error) && copy_settings(field, settings, error) &&
        allocate_pairs(field, error) && build_pairs(field, error))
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
    return r < pair->wall.radius ? wall_at(&pair->wall, r) : sum_terms(pair, r);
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

double mat_pair_alpha(const MatPairField *field) {
    return field->coulomb.alpha;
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
                                  ? -coulomb->constant * MAT_PI * net_charge / (2 * coulomb->alpha * coulomb->alpha)
                                  : 0;
    terms->virial_by_charge = terms->energy_by_charge;
}
