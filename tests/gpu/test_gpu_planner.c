/* Plans lists and passes for many devices and densities. The stand-in checks that every launch fits its device. */
#include "tests/core/random.h"
#include "tests/gpu/models.h"
#include "tests/gpu/stand_in.h"

enum { MOST_ATOMS = 300000, TRIALS = 400 };

static int types[MOST_ATOMS];
static double charges[MOST_ATOMS];

static MatDeviceLimits limits_of(int multiprocessors, int most_threads, size_t block_kb, size_t processor_kb) {
    return (MatDeviceLimits){.multiprocessors = multiprocessors,
                             .most_threads = most_threads,
                             .most_undeclared_threads = most_threads,
                             .block_shared_bytes = block_kb << 10,
                             .processor_shared_bytes = processor_kb << 10,
                             .cache_bytes = 4 << 20};
}

static void run(StandIn *device, MatModel model, int atoms) {
    double side = cbrt(atoms / device->density);
    const MatGpuContext context = {.box = {{side, 0, 0}, {0, side, 0}, {0, 0, side}}};
    MatGpuEngine *engine = start(device, atoms);
    model = populate(model, atoms, types, charges);
    evaluate(engine, &context, &model, &(MatRequest){.forces = true, .energy = true, .virial = true});
    for (int k = 0; k < 2; k++) {
        mat_gpu_engine_reordered(engine);
        evaluate(engine, &context, &model, &step);
        evaluate(engine, &context, &model, &step);
    }
    mat_gpu_engine_destroy(engine);
}

static MatEamPotential *make_adp(const MatEamPotential *alloy) {
    MatEamTables tables = alloy->tables;
    MatError error;
    tables.format = MAT_EAM_ADP;
    double *zeros = tables.dipole = tables.quadrupole =
        mat_allocate(3 * (size_t)tables.r_count, sizeof(double), &error);
    MatEamPotential *adp = mat_eam_create(&tables, &error);
    free(zeros);
    return adp;
}

static int one_of(const int *choices, int count) {
    return choices[(int)uniform(0, count)];
}

static void test_every_plan_fits(const MatModel *models, int count) {
    static const int kilobytes[] = {32, 48, 64, 96, 100, 164, 228}, threads[] = {64, 256, 1024};
    int in_pieces = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        int processor = one_of(kilobytes, 7), block = mat_min(one_of(kilobytes, 7), processor);
        StandIn device = {limits_of((int)uniform(1, 150), one_of(threads, 3), block, processor),
                          .density = exp(uniform(log(2), log(1200))), .fills_capacity = trial % 3 == 0};
        device.limits.double_precision = uniform(0, 1) < 0.3;
        run(&device, models[trial % count], (int)exp(uniform(log(2), log(MOST_ATOMS))));
        CHECK(device.builds <= 12);
        in_pieces += device.pieces > 1;
    }
    CHECK(in_pieces > TRIALS / 10 && in_pieces < TRIALS * 9 / 10);
}

/* An oxide with a cutoff of 1 nm has halos that none of these can hold whole. */
static void test_small_devices_are_kept_busy(MatModel salt) {
    const MatDeviceLimits devices[] = {limits_of(40, 1024, 64, 64), limits_of(60, 256, 64, 64),
                                       limits_of(132, 1024, 48, 228)};
    for (int k = 0; k < 3; k++) {
        StandIn device = {devices[k], .density = 107};
        run(&device, salt, MOST_ATOMS);
        CHECK(device.pass_threads >= mat_min(devices[k].most_threads, 768) && device.build_threads >= 4 * MAT_GROUP);
    }
}

int main(void) {
    MatError error;
    MatEamPotential *alloy = mat_eam_zhou2004((const char *[]){"Cu", "Ni"}, 2, &error), *adp = make_adp(alloy);
    MatPairField *salt = make_salt(1);
    test_every_plan_fits(
        (MatModel[]){mat_eam_model(alloy), mat_eam_model(adp), mat_charged_model(salt), mat_eam_model(adp)}, 4);
    test_small_devices_are_kept_busy(mat_charged_model(salt));
    mat_pair_field_destroy(salt);
    mat_eam_destroy(adp);
    mat_eam_destroy(alloy);
    return 0;
}
