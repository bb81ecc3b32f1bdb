/* The metals of Zhou, Johnson and Wadley, Phys. Rev. B 69, 144113 (2004), with the chromium of Lin, Johnson and
 * Zhigilei, Phys. Rev. B 77, 214108 (2008). Lengths are in Å and energies in eV. */
#include "core/eam/eam_potential.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { SAMPLES = 2000 };
static const double SHORTEST_R = 0.5;

/* The papers' symbols. F has three branches, which meet at low * rho_e and high * rho_e. */
typedef struct {
    const char *name;
    int atomic_number;
    double mass, re, fe, rho_e, rho_s;
    double alpha, beta, A, B, kappa, lambda;
    double Fn[4], F[3];
    double F3_below, F3_above, eta, Fe, beta_f, lambda_f, low, high;
} Metal;

// clang-format off
static const Metal METALS[] = {
    {"Cu", 29, 63.546, 2.556162, 1.554485, 21.175871, 21.175395,
     8.12762, 4.334731, 0.39662, 0.548085, 0.308782, 0.756515,
     {-2.170269, -0.263788, 1.088878, -0.817603}, {-2.19, 0.0, 0.56183},
     -2.100595, -2.100595, 0.31049, -2.186568, 4.334731, 0.756515, 0.85, 1.15},
    {"Ag", 47, 107.8682, 2.891814, 1.106232, 14.6041, 14.604144,
     9.13201, 4.870405, 0.277758, 0.419611, 0.33971, 0.750758,
     {-1.729364, -0.255882, 0.91205, -0.561432}, {-1.75, 0.0, 0.744561},
     -1.15065, -1.15065, 0.783924, -1.748423, 4.870405, 0.750758, 0.85, 1.15},
    {"Au", 79, 196.96654, 2.885034, 1.529021, 19.991632, 19.991509,
     9.516052, 5.075228, 0.229762, 0.356666, 0.35657, 0.748798,
     {-2.937772, -0.500288, 1.601954, -0.83553}, {-2.98, 0.0, 1.706587},
     -1.134778, -1.134778, 1.021095, -2.978815, 5.075228, 0.748798, 0.85, 1.15},
    {"Ni", 28, 58.6934, 2.488746, 2.007018, 27.562015, 27.562031,
     8.383453, 4.471175, 0.429046, 0.633531, 0.443599, 0.820658,
     {-2.693513, -0.076445, 0.241442, -2.375626}, {-2.7, 0.0, 0.26539},
     -0.152856, -0.152856, 0.44547, -2.7, 4.471175, 0.820658, 0.85, 1.15},
    {"Pd", 46, 106.42, 2.750897, 1.595417, 21.335246, 21.940073,
     8.697397, 4.638612, 0.406763, 0.59888, 0.397263, 0.754799,
     {-2.321006, -0.473983, 1.615343, -0.231681}, {-2.36, 0.0, 1.481742},
     -1.675615, -1.675615, 1.13, -2.352753, 4.638612, 0.754799, 0.85, 1.15},
    {"Pt", 78, 195.08, 2.771916, 2.336509, 33.367564, 35.205357,
     7.105782, 3.78975, 0.556398, 0.696037, 0.385255, 0.77051,
     {-1.455568, -2.149952, 0.528491, 1.222875}, {-4.17, 0.0, 3.010561},
     -2.420128, -2.420128, 1.45, -4.145597, 3.78975, 0.77051, 0.25, 1.15},
    {"Al", 13, 26.981539, 2.863924, 1.403115, 20.418205, 23.19574,
     6.613165, 3.527021, 0.314873, 0.365551, 0.379846, 0.759692,
     {-2.807602, -0.301435, 1.258562, -1.247604}, {-2.83, 0.0, 0.622245},
     -2.488244, -2.488244, 0.785902, -2.824528, 3.527021, 0.759692, 0.85, 1.15},
    {"Pb", 82, 207.2, 3.499723, 0.647872, 8.450154, 8.450063,
     9.121799, 5.212457, 0.161219, 0.236884, 0.250805, 0.764955,
     {-1.42237, -0.210107, 0.682886, -0.529378}, {-1.44, 0.0, 0.702726},
     -0.538766, -0.538766, 0.93538, -1.439436, 5.212457, 0.764955, 0.85, 1.15},
    {"Fe", 26, 55.847, 2.481987, 1.885957, 20.041463, 20.041463,
     9.81827, 5.236411, 0.392811, 0.646243, 0.170306, 0.340613,
     {-2.534992, -0.059605, 0.193065, -2.282322}, {-2.54, 0.0, 0.200269},
     -0.14877, -0.14877, 0.39175, -2.539945, 5.236411, 0.340613, 0.85, 1.15},
    {"Mo", 42, 95.94, 2.7281, 2.72371, 29.354065, 29.354065,
     8.393531, 4.47655, 0.708787, 1.120373, 0.13764, 0.27528,
     {-3.692913, -0.178812, 0.38045, -3.13365}, {-3.71, 0.0, 0.875874},
     0.776222, 0.776222, 0.790879, -3.712093, 4.47655, 0.27528, 0.85, 1.15},
    {"Ta", 73, 180.9479, 2.860082, 3.086341, 33.787168, 33.787168,
     8.489528, 4.527748, 0.611679, 1.032101, 0.176977, 0.353954,
     {-5.103845, -0.405524, 1.112997, -3.585325}, {-5.14, 0.0, 1.640098},
     0.221375, 0.221375, 0.848843, -5.141526, 4.527748, 0.353954, 0.85, 1.15},
    {"W", 74, 183.84, 2.74084, 3.48734, 37.234847, 37.234847,
     8.900114, 4.746728, 0.882435, 1.394592, 0.139209, 0.278417,
     {-4.946281, -0.148818, 0.365057, -4.432406}, {-4.96, 0.0, 0.661935},
     0.348147, 0.348147, 0.582714, -4.961306, 4.746728, 0.278417, 0.85, 1.15},
    {"Mg", 12, 24.305, 3.196291, 0.544323, 7.1326, 7.1326,
     10.228708, 5.455311, 0.137518, 0.22593, 0.5, 1.0,
     {-0.896473, -0.044291, 0.162232, -0.68995}, {-0.9, 0.0, 0.122838},
     -0.22601, -0.22601, 0.431425, -0.899702, 5.455311, 1.0, 0.85, 1.15},
    {"Co", 27, 58.9332, 2.505979, 1.975299, 27.206789, 27.206789,
     8.679625, 4.629134, 0.421378, 0.640107, 0.5, 1.0,
     {-2.541799, -0.219415, 0.733381, -1.589003}, {-2.56, 0.0, 0.705845},
     -0.68714, -0.68714, 0.694608, -2.559307, 4.629134, 1.0, 0.85, 1.15},
    {"Ti", 22, 47.88, 2.933872, 1.8632, 25.565138, 25.565138,
     8.775431, 4.68023, 0.373601, 0.570968, 0.5, 1.0,
     {-3.203773, -0.198262, 0.683779, -2.321732}, {-3.22, 0.0, 0.608587},
     -0.75071, -0.75071, 0.558572, -3.219176, 4.68023, 1.0, 0.85, 1.15},
    {"Zr", 40, 91.224, 3.199978, 2.230909, 30.879991, 30.879991,
     8.55919, 4.564902, 0.424667, 0.640054, 0.5, 1.0,
     {-4.485793, -0.293129, 0.990148, -3.202516}, {-4.51, 0.0, 0.928602},
     -0.98187, -0.98187, 0.597133, -4.509025, 4.564902, 1.0, 0.85, 1.15},
    {"Cr", 24, 51.9961, 2.493879, 1.793835, 17.641302, 19.60545,
     8.604593, 7.170494, 1.551848, 1.827556, 0.18533, 0.277995,
     {-2.022754, 0.039608, -0.183611, -2.245972}, {-2.02, 0.0, -0.056517},
     0.439144, 0.439144, 0.456, -2.020038, 7.170494, 0.277995, 0.85, 1.15},
};
// clang-format on
enum { NUM_METALS = sizeof METALS / sizeof *METALS };

static double decay(double x, double amplitude, double rate, double onset) {
    return amplitude * exp(-rate * (x - 1)) / (1 + pow(x - onset, 20));
}

static double density(const Metal *m, double r) {
    return decay(r / m->re, m->fe, m->beta_f, m->lambda_f);
}

static double like_pair(const Metal *m, double r) {
    return decay(r / m->re, m->A, m->alpha, m->kappa) - decay(r / m->re, m->B, m->beta, m->lambda);
}

static double pair(const Metal *a, const Metal *b, double r) {
    double ratio = density(b, r) / density(a, r);
    return (ratio * like_pair(a, r) + like_pair(b, r) / ratio) / 2;
}

static double embedding(const Metal *m, double rho) {
    if (rho == 0)
        return 0;
    if (rho < m->low * m->rho_e) {
        double x = rho / (m->low * m->rho_e) - 1;
        return m->Fn[0] + x * (m->Fn[1] + x * (m->Fn[2] + x * m->Fn[3]));
    }
    if (rho < m->high * m->rho_e) {
        double x = rho / m->rho_e - 1;
        return m->F[0] + x * (m->F[1] + x * (m->F[2] + x * (x < 0 ? m->F3_below : m->F3_above)));
    }
    return m->Fe * (1 - m->eta * log(rho / m->rho_s)) * pow(rho / m->rho_s, m->eta);
}

static const Metal *find_metal(const char *name, MatError *error) {
    char known[4 * NUM_METALS] = "";
    size_t length = 0;
    for (int i = 0; i < NUM_METALS; i++) {
        if (name && strcmp(name, METALS[i].name) == 0)
            return &METALS[i];
        length += (size_t)snprintf(known + length, sizeof known - length, "%s%s", i ? ", " : "", METALS[i].name);
    }
    mat_fail(error, "There is no built-in metal '%.100s'. The built-in metals are %s.", name ? name : "", known);
    return NULL;
}

static void tabulate(MatEamTables *tables, const Metal *const *metals) {
    for (int a = 0; a < tables->num_elements; a++) {
        snprintf(tables->names[a], MAT_EAM_MAX_NAME + 1, "%s", metals[a]->name);
        tables->atomic_numbers[a] = metals[a]->atomic_number;
        tables->masses[a] = metals[a]->mass;
        for (int k = 0; k < SAMPLES; k++) {
            double r = fmax(k * tables->r_spacing, SHORTEST_R);
            tables->embedding[a * SAMPLES + k] = embedding(metals[a], k * tables->rho_spacing);
            tables->density[a * SAMPLES + k] = density(metals[a], r);
            for (int b = 0; b <= a; b++)
                tables->r_phi[mat_pair_index(a, b) * SAMPLES + k] = r * pair(metals[a], metals[b], r);
        }
    }
}

MatEamPotential *mat_eam_zhou2004(const char *const *names, int num_names, MatError *error) {
    if (num_names < 1 || num_names > NUM_METALS) {
        mat_fail(error, "Name between 1 and %d built-in metals, not %d.", NUM_METALS, num_names);
        return NULL;
    }
    const Metal *metals[NUM_METALS] = {0};
    MatEamTables tables = {
        .format = MAT_EAM_ALLOY, .num_elements = num_names, .rho_count = SAMPLES, .r_count = SAMPLES, .rho_max = 100};
    for (int i = 0; i < num_names; i++) {
        metals[i] = find_metal(names[i], error);
        if (!metals[i])
            return NULL;
        tables.cutoff = fmax(tables.cutoff, sqrt(5) * metals[i]->re);
        tables.rho_max = fmax(tables.rho_max, fmax(2 * metals[i]->rho_e, density(metals[i], SHORTEST_R)));
    }
    tables.r_spacing = tables.cutoff / (SAMPLES - 1);
    tables.rho_spacing = tables.rho_max / (SAMPLES - 1);
    tables.rho_max = (SAMPLES - 1) * tables.rho_spacing; /* to the bit what a reader of the written file computes */

    MatEamPotential *potential = NULL;
    if (mat_eam_tables_allocate(&tables, error)) {
        tabulate(&tables, metals);
        potential = mat_eam_create(&tables, error);
    }
    mat_eam_tables_free(&tables);
    if (potential)
        snprintf(potential->remarks.comment, sizeof potential->remarks.comment,
                 "Zhou, Johnson and Wadley, Phys. Rev. B 69, 144113 (2004); "
                 "Cr from Lin, Johnson and Zhigilei, Phys. Rev. B 77, 214108 (2008)");
    return potential;
}
