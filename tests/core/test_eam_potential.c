#include "tests/core/potential_checks.h"

static void test_spline(void) {
    double samples[12];
    for (int k = 0; k < 12; k++)
        samples[k] = pow(0.5 * k, 3);
    MatSpline spline;
    MatError error;
    CHECK(mat_spline_create(&spline, samples, 12, 0.5, 2, &error));
    MatSample inside = mat_spline_at(&spline, 2.3), past = mat_spline_at(&spline, 1e300);
    CHECK_NEAR(inside.value, 2 * pow(2.3, 3), 1e-12); /* five-point slopes are exact for a cubic */
    CHECK_NEAR(inside.slope, 6 * pow(2.3, 2), 1e-12);
    CHECK_NEAR(past.value, 2 * samples[11], 1e-12);
    CHECK_NEAR(past.slope, 2 * (samples[11] - samples[10]) / 0.5, 1e-12);
    CHECK_NEAR(mat_spline_at(&spline, 0.5).slope, 2 * samples[2], 1e-12);
    CHECK_NEAR(mat_spline_at(&spline, -0.5).value, 2 * (-0.125 - 0.375 - 0.375), 1e-12);
    CHECK(isnan(mat_spline_at(&spline, NAN).value));
    mat_spline_destroy(&spline);
    CHECK(!mat_spline_create(&spline, samples, 1, 0.5, 1, &error));
    CHECK(!mat_spline_create(&spline, samples, 12, 0, 1, &error));
}

static void test_embedding_beyond_the_table(void) {
    MatEamPotential *p = parse(COMMENTS "1 He\n" GRID " 1.5\n2 4.0\n7 1 4 9 16 25\n" TABLE(2) TABLE(3));
    /* On the second interval y = 1 - 1.5 t + 89/12 t^2 - 35/12 t^3, which eam/he extends back to t = -1. */
    double start = (1 + 1.5 + 89.0 / 12 + 35.0 / 12) * MAT_EV, slope = (-1.5 - 89.0 / 6 - 35.0 / 4) * MAT_EV / 0.5;
    CHECK_NEAR(mat_eam_embedding(p, 0, -1).value, start, 1e-10);
    CHECK_NEAR(mat_eam_embedding(p, 0, -3).value, start - 2 * slope, 1e-10);
    CHECK_NEAR(mat_eam_embedding(p, 0, -3).slope, slope, 1e-10);
    CHECK_NEAR(mat_eam_embedding(p, 0, 2.5).value, (25 + 18) * MAT_EV, 1e-10);
    CHECK(mat_eam_is_past_table(p, -1.1) && !mat_eam_is_past_table(p, 0) && mat_eam_is_past_table(p, 1.6));
    mat_eam_destroy(p);
}

static void test_built_in_copper(void) {
    MatError error;
    const char *names[] = {"Cu", "Xx"};
    MatEamPotential *p = mat_eam_zhou2004(names, 1, &error);
    static const int fcc_shells[] = {12, 6, 24, 12};
    double rho = 0, energy = 0;
    for (int shell = 0; shell < 4; shell++) {
        double r = 0.3615 * sqrt((shell + 1) / 2.0);
        rho += fcc_shells[shell] * mat_eam_density(p, 0, 0, r).value;
        energy += fcc_shells[shell] * mat_eam_pair(p, 0, 0, r).value / 2;
    }
    CHECK_NEAR((energy + mat_eam_embedding(p, 0, rho).value) / MAT_EV, -3.54, 1e-3);
    double difference = (mat_eam_pair(p, 0, 0, 0.250001).value - mat_eam_pair(p, 0, 0, 0.249999).value) / 2e-6;
    CHECK_NEAR(mat_eam_pair(p, 0, 0, 0.25).slope / difference, 1, 1e-7);
    CHECK(mat_eam_find_element(p, "Ni", &error) == -1);
    CHECK_SAYS(error.message, "Its elements are Cu.");
    mat_eam_destroy(p);
    CHECK(!mat_eam_zhou2004(names, 2, &error));
    CHECK_SAYS(error.message,
               "'Xx'. The built-in metals are Cu, Ag, Au, Ni, Pd, Pt, Al, Pb, Fe, Mo, Ta, W, Mg, Co, Ti, Zr, Cr.");
}

static void check_invalid(MatEamTables tables, const char *message) {
    MatError error;
    CHECK(!mat_eam_create(&tables, &error));
    CHECK_SAYS(error.message, message);
}

#define CHECK_INVALID(change, message)                                                                                 \
    do {                                                                                                               \
        MatEamTables t = valid->tables;                                                                                \
        (change);                                                                                                      \
        check_invalid(t, message);                                                                                     \
    } while (0)

static void test_invalid_tables(void) {
    MatEamPotential *valid = parse(SETFL);
    char *twins[] = {"Cu", "Cu"}, *spaced[] = {"Cu", "N i"};
    double masses[] = {1, NAN}, embedding[12] = {[8] = INFINITY};
    CHECK_INVALID(t.num_elements = 0, "0 elements");
    CHECK_INVALID(t.r_count = 4, "4 points");
    CHECK_INVALID(t.cutoff = INFINITY, "cutoff");
    CHECK_INVALID(t.rho_min = -1, "must start at 0");
    CHECK_INVALID(t.rho_max = 99, "the table ends at 2.5");
    CHECK_INVALID(t.names = twins, "both named 'Cu'");
    CHECK_INVALID(t.names = spaced, "'N i' cannot name");
    CHECK_INVALID(t.masses = masses, "mass of Cu");
    CHECK_INVALID(t.embedding = embedding, "Value 2 of embedding table 1");
    CHECK_INVALID(t.format = MAT_EAM_ADP, "dipole tables are missing");
    CHECK_INVALID(t.format = MAT_EAM_CD, "coefficients of h(x)");
    mat_eam_destroy(valid);
}

int main(void) {
    test_spline();
    test_embedding_beyond_the_table();
    test_built_in_copper();
    test_invalid_tables();
    return 0;
}
