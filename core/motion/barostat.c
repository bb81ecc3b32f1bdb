#include "core/motion/barostat.h"

#include "core/model/model_check.h"
#include "core/random.h"
#include <math.h>
#include <stdint.h>
#include <string.h>

enum { N = MAT_COMPONENTS, UPDATES_A_STIFFNESS = 256 };

/* The part of the way to its targets that an update takes a box, and the largest strain that it makes for that. */
static const double SHARE = 0.4, LARGEST_STRAIN = 0.01;

/* The strain, either way, with which the stiffness is measured. */
static const double PROBE = 2.5e-3;

#define AT(member) offsetof(MatBarostatSettings, member)

const MatSetting mat_barostat_settings[] = {
    {"Temperature", "temperature", "temperature", MAT_SETTING_NUMBER, AT(temperature), .check = mat_check_not_negative},
    {"Frequency", "frequency", "frequency", MAT_SETTING_NUMBER, AT(frequency), .check = mat_check_count, .initial = 20,
     .keeps_tables = true},
    {"RandomNumberSeed", "randomSeed", "random number seed", MAT_SETTING_NUMBER, AT(seed), .check = mat_check_integer},
    {0},
};

const char *const mat_barostat_names[MAT_BAROSTAT_NUMBERS] = {
    "Temperature", "Seed",     "Modes",    "XX",       "YY",       "ZZ",       "XY",      "XZ",  "YZ",
    "LengthXX",    "LengthYY", "LengthZZ", "LengthXY", "LengthXZ", "LengthYZ", "C11",     "C22", "C33",
    "C12",         "C13",      "C23",      "C66",      "C55",      "C44",      "Updates", "Time"};

void mat_barostat_load(MatBarostat *barostat, const MatLoading *loading) {
    double modes = 0;
    for (int c = 0; c < N; c++) {
        modes = 10 * modes + loading->modes[c];
        barostat->values[c] = loading->values[c];
        if (loading->modes[c] >= MAT_LOAD_TARGET)
            barostat->lengths[c] = 0;
    }
    if (modes != barostat->modes)
        barostat->updates = 0;
    barostat->modes = modes;
}

MatLoading mat_barostat_loading(const MatBarostat *barostat) {
    MatLoading loading;
    double modes = barostat->modes;
    for (int c = N - 1; c >= 0; c--, modes = floor(modes / 10))
        loading.modes[c] = (int)fmod(modes, 10), loading.values[c] = barostat->values[c];
    return loading;
}

/* What a pressure's component c falls by under a strain's component d. Shears are taken not to couple. */
static double stiffness_at(const MatBarostat *barostat, int c, int d) {
    if (c < 3 && d < 3)
        return barostat->stiffness[c == d ? c : 2 + c + d];
    return c == d ? barostat->stiffness[3 + c] : 0;
}

/* The fall in pressure for a unit of this strain, with the velocities left as they are. */
static void probe(MatSystem *system, const MatFreedoms *wanted, const double direction[N], double fall[N]) {
    const MatSnapshot start = mat_system_save(system, MAT_PLACE_KEPT);
    memset(fall, 0, sizeof(double[N]));
    for (int sign = -1; sign <= 1; sign += 2) {
        double strain[N], map[3][3], pressure[N];
        for (int c = 0; c < N; c++)
            strain[c] = sign * PROBE * direction[c];
        mat_strain_map(strain, map);
        mat_system_strain(system, map, false);
        const MatPressureParts parts = mat_measure_parts(system, wanted);
        mat_sum_pressure(system, &parts, pressure);
        for (int c = 0; c < N; c++)
            fall[c] -= sign * pressure[c] / (2 * PROBE);
        mat_system_restore(system, &start);
    }
}

/* Probes only what add_response uses: how each freedom answers the freedoms and the rates. `kinetic` is that part of
 * the pressure. An update scales the velocities too, which adds it to the stiffness. */
static void measure_stiffness(MatBarostat *barostat, MatSystem *system, const MatLoading *loading,
                              const MatFreedoms *freedoms, double kinetic) {
    double falls[N][N] = {{0}}, fall[N];
    for (int k = 0; k < freedoms->count; k++) {
        const double *strain = freedoms->strains[k];
        probe(system, freedoms, strain, fall);
        for (int c = 0; c < N; c++)
            for (int d = 0; strain[c] != 0 && d < N; d++)
                falls[c][d] = fall[d] / mat_strain_dot(strain, strain);
    }
    for (int c = 0; c < 3; c++) {
        if (loading->modes[c] != MAT_LOAD_RATE)
            continue;
        probe(system, freedoms, mat_every_component.strains[c], falls[c]);
        for (int d = 0; d < 3; d++)
            falls[d][c] = falls[c][d];
    }
    for (int axis = 0; axis < 3; axis++) {
        const int *pair = mat_component_axes[3 + axis];
        barostat->stiffness[axis] = falls[axis][axis] + 2 * kinetic;
        barostat->stiffness[3 + axis] = (falls[pair[0]][pair[1]] + falls[pair[1]][pair[0]]) / 2;
        barostat->stiffness[6 + axis] = falls[3 + axis][3 + axis] + kinetic;
    }
}

/* Often at first, since a run may start far from its equilibrium. */
static bool stiffness_is_due(double updates) {
    return updates == 1 || updates == 4 || updates == 16 || updates == 64 || fmod(updates, UPDATES_A_STIFFNESS) == 0;
}

static double stiffness_between(const MatBarostat *barostat, const double first[N], const double second[N]) {
    double sum = 0;
    for (int c = 0; c < N; c++)
        for (int d = 0; d < N; d++)
            sum += first[c] * stiffness_at(barostat, c, d) * second[d];
    return sum;
}

/* Cholesky's factor of a matrix with `shift` added to its diagonal. Returns false unless that is positive definite. */
static bool factor(const double matrix[N][N], int count, double shift, double lower[N][N]) {
    for (int i = 0; i < count; i++)
        for (int j = 0; j <= i; j++) {
            double rest = matrix[i][j] + (i == j ? shift : 0);
            for (int k = 0; k < j; k++)
                rest -= lower[i][k] * lower[j][k];
            if (i == j && !(rest > 0))
                return false;
            lower[i][j] = i == j ? sqrt(rest) : rest / lower[j][j];
        }
    return true;
}

/* Factors the stiffness of the freedoms. A gas, or a solid that is yielding, may have none, and is given some. */
static bool factor_stiffness(const MatBarostat *barostat, const MatFreedoms *freedoms, double lower[N][N]) {
    double matrix[N][N], least = MAT_BAR, shift = 0;
    for (int i = 0; i < freedoms->count; i++) {
        for (int j = 0; j < freedoms->count; j++)
            matrix[i][j] = stiffness_between(barostat, freedoms->strains[i], freedoms->strains[j]);
        least = fmax(least, 0.02 * fabs(matrix[i][i]));
    }
    while (!factor(matrix, freedoms->count, shift - least, lower) && isfinite(shift))
        shift = 2 * shift + least;
    return factor(matrix, freedoms->count, shift, lower);
}

/* A function of the seed and the step alone, so that a checkpoint need hold no generator. */
static double gaussian(double seed, long long step, int index) {
    uint64_t bits = mat_random_bits(mat_random_bits((uint64_t)(int64_t)seed, 0), N * step + index + 1);
    return sqrt(-2 * log(((double)(bits >> 32) + 0.5) * 0x1p-32)) * cos(2 * MAT_PI * (double)(uint32_t)bits * 0x1p-32);
}

/* Adds the freedoms' strain to that which the rates impose, whose effect on the pressure it makes up for at once. */
static void add_response(MatBarostat *barostat, const MatFreedoms *freedoms, const double pressure[N], double volume,
                         long long step, double strain[N]) {
    double lower[N][N] = {{0}}, drift[N] = {0}, noise[N] = {0}, largest = 0;
    if (!factor_stiffness(barostat, freedoms, lower))
        return;
    for (int i = 0; i < freedoms->count; i++) {
        drift[i] = SHARE * mat_excess_pressure(freedoms, i, pressure) -
                   stiffness_between(barostat, freedoms->strains[i], strain);
        for (int k = 0; k < i; k++)
            drift[i] -= lower[i][k] * drift[k];
        drift[i] /= lower[i][i];
        noise[i] = sqrt(SHARE * (2 - SHARE) * MAT_BOLTZMANN * barostat->temperature / volume) *
                   gaussian(barostat->seed, step, i);
    }
    for (int i = freedoms->count - 1; i >= 0; i--) {
        for (int k = i + 1; k < freedoms->count; k++)
            drift[i] -= lower[k][i] * drift[k], noise[i] -= lower[k][i] * noise[k];
        drift[i] /= lower[i][i], noise[i] /= lower[i][i];
    }
    /* A System of a few atoms, or a thin gas, truly fluctuates by more than the limit. */
    double limit = LARGEST_STRAIN;
    for (int i = 0; i < freedoms->count; i++) {
        largest = fmax(largest, fabs(drift[i]));
        limit = fmax(limit, 3 * sqrt(MAT_BOLTZMANN * barostat->temperature / volume) / lower[i][i]);
    }
    limit = fmin(limit, 10 * LARGEST_STRAIN);
    if (largest > limit)
        barostat->updates = 0;
    for (int i = 0; i < freedoms->count; i++)
        for (int c = 0; c < N; c++)
            strain[c] +=
                freedoms->strains[i][c] * (drift[i] * fmin(limit / largest, 1) + fmax(fmin(noise[i], limit), -limit));
}

static void impose_rates(MatBarostat *barostat, const MatSystem *system, const MatLoading *loading, double elapsed,
                         double strain[N]) {
    for (int c = 0; c < N; c++) {
        if (loading->modes[c] != MAT_LOAD_RATE)
            continue;
        int across = mat_component_axes[c][1];
        if (barostat->lengths[c] == 0)
            barostat->lengths[c] = system->box[across][across];
        double change = loading->values[c] * elapsed * barostat->lengths[c] / system->box[across][across];
        strain[c] = c < 3 ? log1p(change) : change;
    }
}

void mat_barostat_update(MatBarostat *barostat, MatSystem *system, long long step, double time, double interval) {
    const MatLoading loading = mat_barostat_loading(barostat);
    const MatFreedoms freedoms = mat_find_freedoms(&loading, system->periodic);
    /* The step may vary, but the user may also have set the clock. */
    double elapsed = time - barostat->last_time, strain[N] = {0}, map[3][3];
    impose_rates(barostat, system, &loading, elapsed > 0 && elapsed < 10 * interval ? elapsed : interval, strain);
    barostat->last_time = time;
    if (freedoms.count > 0) {
        double pressure[N], volume = mat_system_volume(system);
        const MatPressureParts parts = mat_measure_parts(system, &freedoms);
        mat_sum_pressure(system, &parts, pressure);
        if (stiffness_is_due(barostat->updates++))
            measure_stiffness(barostat, system, &loading, &freedoms,
                              (parts.kinetic[0] + parts.kinetic[1] + parts.kinetic[2]) / (3 * volume));
        add_response(barostat, &freedoms, pressure, volume, step, strain);
    }
    for (int c = 0; c < N; c++)
        if (!isfinite(strain[c]))
            system->fail(system, "The barostat cannot go on: the pressure is not finite, or a strain rate has shrunk "
                                 "the box to nothing.");
    mat_strain_map(strain, map);
    mat_system_strain(system, map, true);
    system->reduce_box(system);
}
