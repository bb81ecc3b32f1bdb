/* Pair forms, Coulomb methods and collapse walls, against their formulas. */
#include "core/charged/pair_field.h"
#include "tests/core/checks.h"

enum { TYPES = 40, SAMPLES = 401 };

#define TERM(name, ...)                                                                                                \
    ((MatPairTerm){.type2 = 1,                                                                                         \
                   .form = MAT_FORM_##name,                                                                            \
                   .num_parameters = sizeof((double[]){__VA_ARGS__}) / sizeof(double),                                 \
                   .parameters = (double[]){__VA_ARGS__},                                                              \
                   .switch_start = -1})
#define BKS_SI_O TERM(BUCKINGHAM, 18003.7572 * MAT_EV, 0.020520481, 133.5381e-6 * MAT_EV)
#define MG_O TERM(BUCKINGHAM, 1428.5 * MAT_EV, 0.02945, 0)

static MatError error;

/* The first two types have charges of 2.4 and -1.2. */
static MatPairSettings settings_for(MatCoulombMethod method, int num_terms, const MatPairTerm *terms) {
    static const char *names[TYPES];
    static const MatChargeRange charges[TYPES] = {{{2.4, 2.4}, {2.4, 2.4}}, {{-1.2, -1.2}, {-1.2, -1.2}}};
    for (int type = 0; type < TYPES; type++)
        names[type] = type ? "O" : "Si";
    return (MatPairSettings){TYPES,           names, 1,         method, 2,       1,    1e-5,
                             MAT_MIXING_NONE, false, num_terms, terms,  charges, false};
}

static MatPairField *create(MatPairSettings settings) {
    MatPairField *field = mat_pair_field_create(&settings, &error);
    CHECK_SAYS(field ? "created" : error.message, "created");
    return field;
}

static void check_refused(MatPairSettings settings, const char *cause) {
    CHECK(!mat_pair_field_create(&settings, &error));
    CHECK_SAYS(error.message, cause);
}

static MatSample whole(const MatPairField *field, double r) {
    MatSample terms = mat_pair_short_range(field, 1, 0, r), coulomb = mat_pair_coulomb(field, r);
    return (MatSample){terms.value - 2.88 * coulomb.value, terms.slope - 2.88 * coulomb.slope};
}

static void check_slope(const MatPairField *field, double r) {
    double step = 1e-6 * r, slope = whole(field, r).slope;
    CHECK_NEAR((whole(field, r + step).value - whole(field, r - step).value) / (2 * step), slope,
               1e-6 * (1 + fabs(slope)));
}

static void inverse_power(const void *power, double r, double derivatives[3]) {
    double n = *(const double *)power;
    derivatives[0] = pow(0.12 / r, n);
    derivatives[1] = -n * derivatives[0] / r;
    derivatives[2] = -(n + 1) * derivatives[1] / r;
}

static MatPairTerm power_law(const double *power) {
    return (MatPairTerm){.type2 = 1,
                         .form = MAT_FORM_EXPRESSION,
                         .switch_start = -1,
                         .expression = inverse_power,
                         .expression_data = power};
}

/* Morse(40, 15, 0.25), from 0.1 to 0.9. */
static MatPairTerm tabulated_morse(void) {
    static double parameters[2 + SAMPLES] = {0.1, 0.9};
    for (int k = 0; k < SAMPLES; k++) {
        double decay = exp(-15 * (0.1 + 0.002 * k - 0.25));
        parameters[2 + k] = 40 * decay * (decay - 2);
    }
    return (MatPairTerm){.type2 = 1,
                         .form = MAT_FORM_TABULATED,
                         .num_parameters = 2 + SAMPLES,
                         .parameters = parameters,
                         .switch_start = -1};
}

static void test_forms_and_endings(void) {
    const double twelve = 12, r = 0.3;
    const MatPairTerm terms[] = {TERM(LENNARD_JONES, 2, 0.3 / pow(2, 1.0 / 6)),
                                 TERM(BUCKINGHAM, 1e5, 0.03, 1e-3),
                                 TERM(BORN_MAYER_HUGGINS, 20, 0.03, 0.3, 1e-3, -1e-6),
                                 TERM(MORSE, 40, 15, 0.3),
                                 TERM(ZBL, 1, 1),
                                 tabulated_morse(),
                                 power_law(&twelve)};
    const double x = r / 0.023425, decay = exp(-0.75);
    const double expected[] = {-2,
                               1e5 * exp(-10) - 1e-3 / pow(r, 6),
                               20 - 1e-3 / pow(r, 6) - 1e-6 / pow(r, 8),
                               -40,
                               MAT_COULOMB / r *
                                   (0.18175 * exp(-3.1998 * x) + 0.50986 * exp(-0.94229 * x) +
                                    0.28022 * exp(-0.4029 * x) + 0.02817 * exp(-0.20162 * x)),
                               40 * decay * (decay - 2),
                               pow(0.4, 12)};
    for (int k = 0; k < 3 * 7; k++) {
        MatPairTerm term = terms[k / 3];
        term.cutoff = 0.5;
        term.shift = k % 3 == 1;
        term.switch_start = k % 3 == 2 ? 0.4 : -1;
        MatPairField *field = create(settings_for(MAT_COULOMB_NONE, 1, &term));
        MatSample end = whole(field, 0.5 - 1e-6), center = whole(field, 0);
        if (k % 3 == 0)
            CHECK_NEAR(whole(field, r).value, expected[k / 3], 1e-10);
        if (k % 3 == 1)
            CHECK_NEAR(end.value, -1e-6 * end.slope, 1e-9);
        if (k % 3 == 2)
            CHECK(fabs(end.value) < 1e-12 && fabs(end.slope) < 1e-7);
        for (int step = 0; step < 16; step++)
            check_slope(field, 0.0123 + 0.03 * step);
        CHECK(whole(field, 0.5).value == 0 && mat_pair_field_range(field) == 0.5);
        CHECK(isfinite(center.value) && isfinite(center.slope) && center.slope < 0);
        mat_pair_field_destroy(field);
    }
}

static void test_table(void) {
    MatPairTerm table = tabulated_morse(), formula = TERM(MORSE, 40, 15, 0.25);
    MatPairField *field = create(settings_for(MAT_COULOMB_CUTOFF, 1, &table));
    MatPairField *exact = create(settings_for(MAT_COULOMB_CUTOFF, 1, &formula));
    for (int k = 0; k < 1000; k++) {
        double r = 0.1 + 0.0008 * k, slope = mat_pair_short_range(exact, 0, 1, r).slope;
        CHECK_NEAR(mat_pair_short_range(field, 0, 1, r).slope, slope, 2e-5 * (fabs(slope) + 1000));
    }
    CHECK_NEAR(whole(field, 0.1 - 1e-12).value, whole(field, 0.1).value, 1e-6);
    CHECK(whole(field, 1e-3).slope < 0 && mat_pair_short_range(field, 0, 1, 0.9).value == 0);
    mat_pair_field_destroy(field);
    mat_pair_field_destroy(exact);
}

/* PME's long part at 1 nm: the integral of its window from 0 to r, over r, by Simpson's rule. */
static double long_part(double r) {
    const double c = mat_ewald_split(1e-5, 1).bandwidth;
    double integral = 0;
    for (int k = 0; k <= 2000; k++) {
        double x = r * k / 2000, window = 0;
        for (int angle = 0; angle < 64; angle++)
            window += exp(c * sqrt(1 - x * x) * cos(MAT_PI * (angle + 0.5) / 64)) / 64;
        integral += window * (k % 2000 == 0 ? 1 : k % 2 ? 4 : 2) / 6000;
    }
    return integral * c / sinh(c);
}

static void test_coulomb(void) {
    const double r = 0.3, g = erfc(2 * r) / r, end = erfc(2), end_force = end + 4 / sqrt(MAT_PI) * exp(-4);
    const double pair[] = {0, 1 / r, exp(-2 * r) / r, g - end, g - end + end_force * (r - 1), 1 / r - long_part(r)};
    const double self[] = {
        0, 0, 0, end / 2 + 2 / sqrt(MAT_PI), (end + end_force) / 2 + 2 / sqrt(MAT_PI), long_part(0) / 2};
    for (MatCoulombMethod method = MAT_COULOMB_NONE; method <= MAT_COULOMB_PME; method++) {
        MatPairSettings settings = settings_for(method, 0, NULL);
        settings.dielectric = 4;
        MatPairField *field = create(settings);
        double scaled = method < MAT_COULOMB_WOLF ? 0.25 * pair[method] : pair[method] - 0.75 / r, k = MAT_COULOMB / 4;
        CHECK_NEAR(mat_pair_coulomb(field, r).value, k * pair[method], 1e-11);
        CHECK_NEAR(mat_pair_scaled_coulomb(field, 0.25, r).value, k * scaled, 1e-11);
        CHECK_NEAR(mat_pair_scaled_coulomb(field, 0.25, 2).value, method == MAT_COULOMB_PME ? -k * 0.375 : 0, 1e-11);
        CHECK_NEAR(mat_pair_self_energy(field), -k * self[method], 1e-11);
        /* Opposite charges at one point, scaled away, are no charge at all. */
        CHECK_NEAR(mat_pair_scaled_coulomb(field, 0, 0).value, 2 * mat_pair_self_energy(field), 1e-4);
        CHECK(mat_pair_coulomb(field, 1).value == 0 && mat_pair_collapse_radius(field, 0, 1) == 0);
        for (int step = 0; step < 10; step++)
            check_slope(field, 0.001 * (1 << step));
        mat_pair_field_destroy(field);
    }
}

/* Returns the collapse radius, after checking that a wall joins the energy there and repels all the way in. */
static double wall_radius(MatCoulombMethod method, int num_terms, const MatPairTerm *terms) {
    MatPairField *field = create(settings_for(method, num_terms, terms));
    double radius = mat_pair_collapse_radius(field, 0, 1);
    if (radius > 0) {
        const double *breaks;
        CHECK(mat_pair_breaks(field, 1, 0, &breaks) == 2 && breaks[0] == radius && breaks[1] == 1);
        CHECK_NEAR(whole(field, radius * (1 - 1e-12)).value, whole(field, radius).value, 1e-5);
        for (int step = 1; step <= 200; step++)
            CHECK(whole(field, radius * pow(0.95, step)).slope < 0);
        check_slope(field, radius / 2);
    }
    CHECK(isfinite(whole(field, 0).value) && (radius == 0 || whole(field, 0).value > whole(field, radius).value));
    mat_pair_field_destroy(field);
    return radius;
}

static void test_collapse(void) {
    const double core = 24;
    for (MatCoulombMethod method = MAT_COULOMB_CUTOFF; method <= MAT_COULOMB_PME; method++) {
        CHECK_NEAR(wall_radius(method, 1, &BKS_SI_O), 0.119, 0.002);
        CHECK(wall_radius(method, 2, (MatPairTerm[]){BKS_SI_O, power_law(&core)}) == 0);
        CHECK_NEAR(wall_radius(method, 1, &MG_O), 0.011, 0.001);
        CHECK(wall_radius(method, 2, (MatPairTerm[]){MG_O, TERM(ZBL, 12, 8)}) == 0);
    }
    CHECK(wall_radius(MAT_COULOMB_NONE, 1, &MG_O) == 0);
    CHECK(wall_radius(MAT_COULOMB_DSF, 1, &TERM(LENNARD_JONES, 1, 0.3)) == 0);
    /* ZBL grows as 1/r, so against -C/r^6 it only moves the barrier in. */
    double screened = wall_radius(MAT_COULOMB_PME, 2, (MatPairTerm[]){BKS_SI_O, TERM(ZBL, 14, 8)});
    CHECK(screened > 0.05 && screened < 0.115);
    /* With no barrier at all, the fall still ends on a wall. */
    CHECK_NEAR(wall_radius(MAT_COULOMB_NONE, 1, &TERM(BUCKINGHAM, 0, 0.03, 1e-2)), 0.08, 1e-9);
}

static void test_mixing_and_tail(void) {
    double parameters[TYPES][2];
    MatPairTerm terms[TYPES + 1] = {[TYPES] = TERM(LENNARD_JONES, 7, 0.2)};
    for (int type = 0; type < TYPES; type++) {
        parameters[type][0] = 1 + type;
        parameters[type][1] = 0.2 + 0.005 * type;
        terms[type] = (MatPairTerm){type, type, MAT_FORM_LENNARD_JONES, 2, parameters[type], 0, false, -1, NULL, NULL};
    }
    for (MatMixingRule rule = MAT_MIXING_NONE; rule <= MAT_MIXING_GEOMETRIC; rule++) {
        MatPairSettings settings = settings_for(MAT_COULOMB_NONE, TYPES + 1, terms);
        settings.mixing = rule;
        settings.tail_correction = true;
        MatPairField *field = create(settings);
        double sigma = rule == MAT_MIXING_GEOMETRIC ? sqrt(0.215 * 0.395) : 0.305, epsilon = rule ? sqrt(4 * 40) : 0;
        CHECK_NEAR(mat_pair_short_range(field, 3, 39, sigma * pow(2, 1.0 / 6)).value, -epsilon, 1e-12);
        CHECK_NEAR(mat_pair_short_range(field, 0, 1, 0.2 * pow(2, 1.0 / 6)).value, -7, 1e-12);
        double energies[TYPES], virials[TYPES], s6 = pow(sigma, 6);
        MatVolumeTerms volume = {energies, virials, 0, 0};
        mat_pair_volume_terms(field, (int[TYPES]){[39] = 10}, 0, &volume);
        CHECK_NEAR(energies[3], 80 * MAT_PI * epsilon * (s6 * s6 / 9 - s6 / 3), 1e-10);
        CHECK_NEAR(virials[3], 80 * MAT_PI * epsilon * (4 * s6 * s6 / 9 - 2 * s6 / 3), 1e-10);
        mat_pair_field_destroy(field);
    }
}

static void test_refusals(void) {
    const double slow = 3;
    MatPairTerm term = power_law(&slow);
    MatPairSettings settings = settings_for(MAT_COULOMB_NONE, 1, &term);
    settings.tail_correction = true;
    check_refused(settings, "between Si and O cannot be used. The tail correction needs");
    term.switch_start = 1;
    check_refused(settings, "switch must start below its cutoff");
    term = TERM(BUCKINGHAM, 1, 0, 1);
    check_refused(settings, "rho must be finite and positive");
    term = TERM(MORSE, NAN, 1, 1);
    check_refused(settings, "D must be finite");
    term = TERM(MORSE, 1, 1e4, 1);
    check_refused(settings, "not finite at");
    term = TERM(ZBL, 1);
    check_refused(settings, "takes 2 parameters");
    term = tabulated_morse();
    term.cutoff = 1;
    check_refused(settings, "past the end of its table");
    settings.num_types = MAT_MAX_TYPES + 1;
    check_refused(settings, "the limit is 256");
}

int main(void) {
    test_forms_and_endings();
    test_table();
    test_coulomb();
    test_collapse();
    test_mixing_and_tail();
    test_refusals();
    return 0;
}
