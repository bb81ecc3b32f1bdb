/* Drives the CPU engine with plain threads, so that ThreadSanitizer sees all of it and none of OpenMM. Every SIMD
 * variant must agree with the Reference engine, and must give the same forces on any number of threads. */
#include "core/charged/charged_model.h"
#include "core/eam/eam_model.h"
#include "core/meam/meam_potential.h"
#include "platforms/cpu/cpu_engine.h"
#include "platforms/cpu/simd/builds.h"
#include "platforms/host/host_swaps.h"
#include "platforms/reference/reference_engine.h"
#include "tests/core/checks.h"
#include <pthread.h>

/* Large enough that every phase is worth the threads. */
enum { SIDE = 20, COUNT = SIDE * SIDE * SIDE, THREADS = 3, FRAMES = 4 };
#define SPACING 0.23

typedef struct {
    void (*task)(void *data, int thread);
    void *data;
    int thread;
} Call;

typedef struct {
    MatHostServices services;
    int wakings;
} Host;

typedef struct {
    double forces[COUNT][3], energies[COUNT], virials[COUNT][9];
    MatTotals totals;
} Result;

static MatError error;
static int types[COUNT];
static double charges[COUNT], positions[FRAMES][COUNT][3];
static MatBox boxes[FRAMES];

static void *call(void *data) {
    const Call *self = data;
    self->task(self->data, self->thread);
    return NULL;
}

static void run_on_threads(void *handle, void (*task)(void *data, int thread), void *data) {
    Host *host = handle;
    pthread_t threads[THREADS];
    Call calls[THREADS];
    const int count = host->services.num_threads;
    host->wakings++;
    for (int k = 0; k < count; k++) {
        calls[k] = (Call){task, data, k};
        CHECK(pthread_create(&threads[k], NULL, call, &calls[k]) == 0);
    }
    for (int k = 0; k < count; k++)
        CHECK(pthread_join(threads[k], NULL) == 0);
}

/* A rattled lattice in a tilted box. The second frame keeps the list, the third only the cells, and the last neither.
 */
static void make_frames(void) {
    static const double strains[FRAMES] = {1, 1.002, 1.002, 1.05}, waves[FRAMES] = {0, 0.005, 0.05, 0.3};
    for (int frame = 0; frame < FRAMES; frame++) {
        double edge = SIDE * SPACING * strains[frame];
        CHECK(mat_box_init(&boxes[frame],
                           (const double[3][3]){{edge, 0, 0}, {edge / 10, edge, 0}, {0, edge / 10, edge}},
                           (const bool[]){true, true, true}, &error));
        for (int i = 0; i < COUNT; i++) {
            int cell[3] = {i % SIDE, i / SIDE % SIDE, i / (SIDE * SIDE)};
            for (int a = 0; a < 3; a++)
                positions[frame][i][a] = (cell[a] * SPACING + 0.02 * sin(i * i * (a + 1.0))) * strains[frame];
            positions[frame][i][0] += waves[frame] * sin(2 * MAT_PI * cell[1] / SIDE);
            charges[i] = (cell[0] + cell[1] + cell[2]) % 2 ? 1 : -1;
        }
    }
}

/* Returns how often the threads were woken. */
static int evaluate_frames(const MatHostEngine *functions, int num_threads, const MatModel *model, Result *results) {
    Host host = {.services = {.host = &host, .num_threads = num_threads, .run = run_on_threads}};
    void *engine = functions->create(&host.services, &error);
    CHECK(engine && functions->set_model(engine, model, &error));
    memset(results, 0, FRAMES * sizeof *results);
    for (int frame = 0; frame < FRAMES; frame++) {
        Result *result = &results[frame];
        MatRequest request = {.forces = true, .dynamics = true};
        if (frame % 2)
            request = (MatRequest){true, true, true, .particle_energies = result->energies,
                                   .particle_virials = result->virials[0]};
        MatFrame state = {boxes[frame], (const double(*)[3])positions[frame], result->forces};
        CHECK(functions->evaluate(engine, &(MatEvaluation){model, &state, &request, &result->totals, &error}));
    }
    CHECK(functions != &mat_cpu_engine || functions->statistics(engine).list_builds == FRAMES - 1);
    functions->destroy(engine);
    return host.wakings;
}

/* The RMS error over the RMS value, which counts as at least `least`. */
static double error_of(const void *actual, const void *expected, size_t bytes, double least) {
    const double *first = actual, *second = expected;
    size_t count = bytes / sizeof(double);
    double squares = 0, size = 0;
    for (size_t k = 0; k < count; k++) {
        squares += (first[k] - second[k]) * (first[k] - second[k]);
        size += second[k] * second[k];
    }
    return sqrt(squares / fmax(size, least * least * (double)count));
}

#define ERROR_OF(field, least) error_of(&actual->field, &expected->field, sizeof actual->field, least)

static void check_matches(const Result *actual, const Result *expected, double force_tolerance, double tolerance) {
    CHECK(ERROR_OF(forces, MAT_EV / MAT_ANGSTROM) <= force_tolerance);
    CHECK(ERROR_OF(energies, MAT_EV) <= tolerance);
    CHECK(ERROR_OF(virials, MAT_EV) <= tolerance);
}

static void test_model(MatModel *model) {
    model->num_particles = COUNT;
    model->types = types;
    memcpy(model->periodic, boxes[0].periodic, sizeof model->periodic);
    memcpy(model->default_box, boxes[0].vectors, sizeof model->default_box);
    static Result expected[FRAMES], alone[FRAMES], together[FRAMES];
    evaluate_frames(&mat_reference_engine, 1, model, expected);
    for (MatSimd simd = MAT_SIMD_BASELINE, chosen; simd <= mat_best_simd(); simd++) {
        CHECK(setenv("OPENMM_MATERIALS_SIMD", mat_simd_names[simd], 1) == 0);
        CHECK(mat_choose_simd(&chosen, &error) && chosen == simd);
        evaluate_frames(&mat_cpu_engine, 1, model, alone);
        CHECK(evaluate_frames(&mat_cpu_engine, THREADS, model, together) >= 3 * FRAMES);
        for (int frame = 0; frame < FRAMES; frame++) {
            const Result *actual = &together[frame];
            check_matches(actual, &expected[frame], 5e-5, 1e-4);
            check_matches(actual, &alone[frame], 0, 0);
            if (frame % 2)
                CHECK(error_of(&actual->totals, &expected[frame].totals, sizeof(MatTotals), COUNT * MAT_EV) <= 1e-4);
        }
    }
}

static void test_eam(MatEamFormat format, int num_elements) {
    MatEamPotential *metals = mat_eam_zhou2004((const char *[]){"Ni", "Co"}, 2, &error);
    CHECK(metals != NULL);
    MatEamTables tables = metals->tables;
    double *multipole = mat_allocate(3 * (size_t)tables.r_count, sizeof(double), &error), mixing[] = {1.05, -0.3, 0.5};
    CHECK(multipole != NULL);
    for (int k = 0; k < 3 * tables.r_count; k++)
        multipole[k] = 0.1 * pow(1 - (double)(k % tables.r_count) / tables.r_count, 3);
    tables.format = format;
    if (format == MAT_EAM_ADP)
        tables.dipole = tables.quadrupole = multipole;
    if (format == MAT_EAM_CD) {
        tables.mixing = mixing;
        tables.num_mixing = 3;
    }
    MatEamPotential *potential = mat_eam_create(&tables, &error);
    CHECK(potential != NULL);
    for (int i = 0; i < COUNT; i++)
        types[i] = i % 97 ? i % 7 % num_elements : MAT_NO_TYPE;
    MatModel model = mat_eam_model(potential);
    test_model(&model);
    mat_eam_destroy(potential);
    mat_eam_destroy(metals);
    free(multipole);
}

static void test_meam(void) {
    const char library[] = "A fcc 12 28 58.7 5 2.6 1.5 5.5 1.7 3.5 4.4 0.95 1 3.1 1.8 4.3 1 3\n"
                           "B sc 6 26 55.8 5.2 4.1 1.1 1.3 0.9 2.4 4.2 0.6 1 2.5 1.6 -3 1.2 3";
    MatMeamPotential *potential = calloc(1, sizeof *potential);
    CHECK(mat_meam_create(potential, (MatMeamText){"", library, sizeof library - 1}, (MatMeamText){"", "", 0}, NULL, 0,
                          &error));
    for (int i = 0; i < COUNT; i++)
        types[i] = i % 97 ? i % 7 % 2 : MAT_NO_TYPE;
    MatModel model = mat_meam_model(potential);
    test_model(&model);
    mat_meam_destroy(potential);
    free(potential);
}

static void test_swaps_do_not_depend_on_the_threads(void) {
    static const double box[3][3] = {{5.2, 0, 0}, {0, 5.2, 0}, {0, 0, 5.2}};
    static double swapped[2][COUNT][3];
    static int particles[COUNT];
    MatEamPotential *potential = mat_eam_zhou2004((const char *[]){"Ni", "Co"}, 2, &error);
    MatModel eam = mat_eam_model(potential);
    eam.num_particles = COUNT, eam.types = types, eam.periodic[0] = eam.periodic[1] = true;
    for (int i = 0; i < COUNT; i++)
        types[i] = i % 7 % 2, particles[i] = i;
    MatSwapModel *model = mat_swap_model_create(&eam, particles, COUNT, &error);
    for (int k = 0; k < 2; k++) {
        Host host = {{&host, k ? THREADS : 1, run_on_threads}, 0};
        MatSwapRun run = {.trials = 3000, .temperature = 1000, .stream = 1};
        for (int i = 0; i < COUNT; i++)
            for (int a = 0, rest = i; a < 3; a++, rest /= SIDE)
                swapped[k][i][a] = 0.26 * (rest % SIDE);
        CHECK(mat_host_swap(&host.services, &model->model, box, swapped[k], &run, &error));
        CHECK(run.counts.accepted > 100 && host.wakings > 3);
    }
    CHECK(error_of(swapped[0], swapped[1], sizeof swapped[0], 1) == 0);
    mat_swap_model_destroy(model);
    mat_eam_destroy(potential);
}

static void test_charged(MatCoulombMethod method) {
    MatPairTerm term = {.type2 = 1,
                        .form = MAT_FORM_MORSE,
                        .num_parameters = 3,
                        .parameters = (const double[]){50, 15, SPACING},
                        .cutoff = 0.4,
                        .switch_start = -1};
    const MatChargeRange ranges[] = {{{-1, -1}, {-1, -1}}, {{1, 1}, {1, 1}}};
    MatPairSettings settings = {.num_types = 2,
                                .type_names = (const char *[]){"A", "B"},
                                .cutoff = 0.6,
                                .method = method,
                                .damping = 3,
                                .dielectric = 1,
                                .ewald_tolerance = 1e-2,
                                .num_terms = 1,
                                .terms = &term,
                                .charges = ranges};
    MatPairField *field = mat_pair_field_create(&settings, &error);
    CHECK(field != NULL);
    static MatException exceptions[COUNT / 2];
    for (int i = 0; i < COUNT; i++)
        types[i] = charges[i] > 0;
    /* Chains of five exceptions, so that not every place is one where threads may divide them. */
    for (int k = 0; k < COUNT / 2; k++)
        exceptions[k] = (MatException){k + k / 5, k + k / 5 + 1, 0.5, k % 2};
    MatModel model = mat_charged_model(field);
    model.charges = charges, model.num_exceptions = COUNT / 2, model.exceptions = exceptions;
    test_model(&model);
    mat_pair_field_destroy(field);
}

int main(void) {
    make_frames();
    test_eam(MAT_EAM_ALLOY, 1);
    test_eam(MAT_EAM_ALLOY, 2);
    test_eam(MAT_EAM_CD, 2);
    test_eam(MAT_EAM_ADP, 2);
    test_meam();
    test_swaps_do_not_depend_on_the_threads();
    test_charged(MAT_COULOMB_CUTOFF);
    test_charged(MAT_COULOMB_PME);
    return 0;
}
