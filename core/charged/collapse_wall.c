#include "core/charged/collapse_wall.h"

#include <math.h>
#include <stdlib.h>

/* A pair whose energy at the center is below this (about -100 eV) is falling without end. */
static const double BOTTOMLESS = -1e4;

/* The wall pushes at least this hard, so that a minimizer leaves it and does not come to rest on top of the barrier. */
static const double WALL_FORCE = 1e4, WALL_STIFFNESS = 1e6;

/* In nm: shorter than any bond between ions. */
static const double NO_BOND = 0.08;

/* If another force supplies a repulsive core, a pair does not get to where it attracts more strongly than this. */
static const double STRONGEST_HELD = 300 * MAT_EV / MAT_ANGSTROM;

/* A barrier moves by a few percent when a charge changes by this much, in e. */
static const double CHARGE_LEEWAY = 0.25;

/* The whole energy of two particles, as it would be with no wall. */
typedef struct {
    const MatTerm *terms;
    int num_terms;
    const MatCoulomb *coulomb;
    double charges; /* their product */
    double held;    /* the attraction that counts as none */
} Approach;

static MatSample approach_at(const Approach *approach, double r) {
    MatSample terms = mat_sum_terms(approach->terms, approach->num_terms, r);
    MatSample coulomb = mat_coulomb_at(approach->coulomb, 1, r);
    return (MatSample){terms.value + approach->charges * coulomb.value,
                       terms.slope + approach->charges * coulomb.slope};
}

static bool repels(const Approach *approach, double r) {
    return approach_at(approach, r).slope < approach->held - 1e-6;
}

static bool has_bottom(const Approach *approach, double r) {
    return approach_at(approach, r).value >= BOTTOMLESS;
}

/* The least distance within the terms' cutoffs at which a condition holds, or 0. */
static double first_distance(const Approach *approach, bool (*holds)(const Approach *, double)) {
    const double step = 1.02;
    double inner = MAT_PAIR_MIN_DISTANCE, end = 0;
    for (int k = 0; k < approach->num_terms; k++)
        end = fmax(end, approach->terms[k].cutoff);
    while (inner * step < end && !holds(approach, inner * step))
        inner *= step;
    double outer = inner * step;
    if (outer >= end)
        return 0;
    while (outer - inner > 1e-12 * outer) {
        double middle = (inner + outer) / 2;
        *(holds(approach, middle) ? &outer : &inner) = middle;
    }
    return outer;
}

static bool is_exponential(MatPairForm form) {
    return form == MAT_FORM_BUCKINGHAM || form == MAT_FORM_BORN_MAYER_HUGGINS;
}

/* The innermost barrier of a pair that falls without end, or 0. */
static double find_barrier(Approach whole) {
    bool exponential_core = false;
    for (int k = 0; k < whole.num_terms; k++)
        exponential_core |= is_exponential(whole.terms[k].source.form);
    Approach uncharged = {whole.terms, whole.num_terms, whole.coulomb, 0, 0};
    /* Any other form is taken at its word unless it falls by itself, as a typed or tabulated Buckingham does. */
    if (has_bottom(&whole, 0) || (!exponential_core && has_bottom(&uncharged, 0)))
        return 0;
    /* Like charges alone make no core: their barrier can lie far out, where another force keeps the pair apart. */
    Approach alone = whole;
    alone.held = 0;
    if (first_distance(&uncharged, repels) > 0 && first_distance(&alone, repels) > 0)
        return first_distance(&whole, repels);
    if (!exponential_core)
        return 0;
    double fallen = first_distance(&whole, has_bottom);
    return fallen > 0 ? fmin(fallen, NO_BOND) : NO_BOND;
}

/* The least or, with a sign of -1, the greatest product of two ranges. */
static double extreme_product(const double a[2], const double b[2], double sign) {
    return sign * fmin(fmin(sign * a[0] * b[0], sign * a[0] * b[1]), fmin(sign * a[1] * b[0], sign * a[1] * b[1]));
}

MatWall mat_place_wall(const MatPairSettings *settings, const MatCoulomb *coulomb, int a, int b, const MatTerm *terms,
                       int num_terms) {
    /* With the mesh, PME is plain Coulomb. */
    const MatCoulomb plain = {.method = MAT_COULOMB_CUTOFF, .constant = coulomb->constant, .cutoff = INFINITY};
    const MatChargeRange *first = &settings->charges[a], *second = &settings->charges[b];
    Approach strongest = {terms, num_terms, coulomb->method == MAT_COULOMB_PME ? &plain : coulomb,
                          extreme_product(first->own, second->own, 1), settings->has_other_forces ? STRONGEST_HELD : 0};
    Approach weakest = strongest;
    weakest.charges = extreme_product(first->own_or_net, second->own_or_net, -1);

    double radius = fmax(find_barrier(weakest), fmin(find_barrier(strongest), NO_BOND));
    if (radius == 0)
        return (MatWall){0};
    double coulomb_slope = strongest.charges * mat_coulomb_at(strongest.coulomb, 1, radius).slope;
    return (MatWall){radius,
                     {mat_sum_terms(terms, num_terms, radius).value, -coulomb_slope - WALL_FORCE},
                     coulomb->constant * fmax(-strongest.charges, 0)};
}

/* A parabola, plus twice what the Coulomb attraction gains over its tangent at the edge. */
MatSample mat_wall_at(const MatWall *wall, double r) {
    r = fmax(r, MAT_PAIR_MIN_DISTANCE);
    double depth = wall->radius - r, counter = 2 * wall->attraction / (wall->radius * wall->radius);
    return (MatSample){wall->edge.value + depth * (depth * (WALL_STIFFNESS + counter / r) - wall->edge.slope),
                       wall->edge.slope - depth * (2 * WALL_STIFFNESS + counter * (wall->radius + r) / (r * r))};
}

static void widen(double range[2], double charge) {
    range[0] = charge < range[0] ? charge : range[0];
    range[1] = charge > range[1] ? charge : range[1];
}

bool mat_prepare_charges(const MatModel *model, double *charges, MatChargeRange *ranges, MatError *error) {
    double *screening = model->num_exceptions ? mat_allocate(model->num_particles, sizeof *screening, error) : NULL;
    if (model->num_exceptions && !screening)
        return false;
    for (int i = 0; i < model->num_particles; i++)
        charges[i] = model->types[i] == MAT_NO_TYPE ? 0 : charges[i];
    for (const MatException *pair = model->exceptions; screening && pair < model->exceptions + model->num_exceptions;
         pair++)
        if (pair->coulomb_scale < 1) {
            screening[pair->particle1] += charges[pair->particle2];
            screening[pair->particle2] += charges[pair->particle1];
        }
    for (int type = 0; type < model->num_types; type++)
        ranges[type] = (MatChargeRange){{INFINITY, -INFINITY}, {INFINITY, -INFINITY}};
    for (int i = 0; i < model->num_particles; i++)
        if (model->types[i] != MAT_NO_TYPE) {
            MatChargeRange *range = &ranges[model->types[i]];
            widen(range->own, charges[i]);
            widen(range->own_or_net, charges[i]);
            if (screening)
                widen(range->own_or_net, charges[i] + screening[i]);
        }
    for (int type = 0; type < model->num_types; type++)
        if (ranges[type].own[0] > ranges[type].own[1])
            ranges[type] = (MatChargeRange){{0, 0}, {0, 0}};
    free(screening);
    return true;
}

static bool is_close(const MatChargeRange *a, const MatChargeRange *b) {
    bool close = true;
    for (int k = 0; k < 2; k++)
        close &=
            fabs(a->own[k] - b->own[k]) <= CHARGE_LEEWAY && fabs(a->own_or_net[k] - b->own_or_net[k]) <= CHARGE_LEEWAY;
    return close;
}

bool mat_walls_suit_charges(const MatPairField *field, const MatChargeRange *ranges) {
    const MatPairSettings *settings = mat_pair_field_settings(field);
    for (int k = 0; settings->method != MAT_COULOMB_NONE && k < settings->num_terms; k++) {
        int a = settings->terms[k].type1, b = settings->terms[k].type2;
        bool has_wall = is_exponential(settings->terms[k].form) || mat_pair_collapse_radius(field, a, b) > 0;
        if (has_wall && !(is_close(&ranges[a], &settings->charges[a]) && is_close(&ranges[b], &settings->charges[b])))
            return false;
    }
    return true;
}
