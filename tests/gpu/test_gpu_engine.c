/* Runs the GPU engine's host side on a stand-in device, and compiles each kernel that it asks for. */
#include "core/meam/meam_potential.h"
#include "core/structure/structure_model.h"
#include "core/swaps/swap_model.h"
#include "tests/gpu/models.h"
#include "tests/gpu/stand_in.h"

#ifdef HAS_NVRTC
#include <nvrtc.h>
#endif

enum { ATOMS = 512, SKIPPED = 77 };

/* What OpenMM puts before a kernel's source. */
#define PREAMBLE(real, mixed, more)                                                                                    \
    "typedef " real " real; typedef " real "2 real2; typedef " real "4 real4; typedef " mixed "4 mixed4;\n"            \
    "typedef " mixed " mixed;\n#define make_mixed4 make_" mixed "4\n"                                                  \
    "#define make_real2 make_" real "2\n#define make_real4 make_" real "4\n" more                                      \
    "typedef long long mm_long; typedef unsigned long long mm_ulong;\n"                                                \
    "#define realToFixedPoint(x) (mm_long)((x) * 4294967296.0f)\n#define RSQRT rsqrt\n#define EXP exp\n"               \
    "#define KERNEL extern \"C\" __global__\n#define GLOBAL\n#define LOCAL_ARG\n"                                      \
    "#define SYNC_THREADS __syncthreads();\n#define LOCAL_ID threadIdx.x\n#define LOCAL_SIZE blockDim.x\n"             \
    "#define GROUP_ID blockIdx.x\n#define NUM_GROUPS gridDim.x\n"                                                      \
    "#define GLOBAL_ID (GROUP_ID * LOCAL_SIZE + LOCAL_ID)\n#define GLOBAL_SIZE (NUM_GROUPS * LOCAL_SIZE)\n"            \
    "#include \"source\"\n"

static const char *preamble; /* NULL leaves the kernels uncompiled */

static bool compile_with_nvrtc(const char *source, MatError *error) {
#ifdef HAS_NVRTC
    static const char *const architectures[] = {"-arch=compute_60", "-arch=compute_90"};
    for (int k = 0; preamble && k < 2; k++) {
        const char *name = "source", *options[] = {architectures[k], "--use_fast_math", "-w"};
        nvrtcProgram compiled;
        CHECK(nvrtcCreateProgram(&compiled, preamble, NULL, 1, &source, &name) == NVRTC_SUCCESS);
        bool succeeded = nvrtcCompileProgram(compiled, 3, options) == NVRTC_SUCCESS;
        size_t size;
        nvrtcGetProgramLogSize(compiled, &size);
        char *log = calloc(size, 1);
        nvrtcGetProgramLog(compiled, log);
        mat_fail(error, "%s", log);
        free(log);
        nvrtcDestroyProgram(&compiled);
        if (!succeeded)
            return false;
    }
#endif
    return *source || mat_fail(error, "The source is empty.");
}

static StandIn small_gpu(double density) {
    return (StandIn){.limits = {.has_warps = true,
                                .multiprocessors = 40,
                                .most_threads = 1024,
                                .most_undeclared_threads = 1024,
                                .block_shared_bytes = 64 << 10,
                                .processor_shared_bytes = 64 << 10},
                     .density = density,
                     .compile = compile_with_nvrtc};
}

static const MatGpuContext context = {.box = {{2, 0, 0}, {0, 2, 0}, {0, 0, 2}}};

typedef struct {
    int types[ATOMS];
    double charges[ATOMS];
    MatModel model;
} Particles;

/* Every charge is different unless `scatter` is 0. */
static const MatModel *fill(Particles *particles, const MatPairField *field, int first_type, double scatter) {
    particles->model = populate(mat_charged_model(field), ATOMS, particles->types, particles->charges);
    for (int i = 0; i < ATOMS; i++) {
        particles->types[i] = (first_type + i) % 2;
        particles->charges[i] = 1 - 2 * particles->types[i] + scatter * i / ATOMS;
    }
    return &particles->model;
}

/* Returns how many arrays that uploaded, besides the types and the charges. */
static int update(MatGpuEngine *engine, const StandIn *device, const MatModel *model) {
    int before = device->uploads;
    evaluate(engine, &context, model, &step);
    return device->uploads - before - 2;
}

static void test_updates_keep_the_tables_and_the_lists(void) {
    StandIn device = small_gpu(64);
    MatGpuEngine *engine = start(&device, ATOMS);
    MatPairField *field = make_salt(0.7);
    Particles versions[2];
    for (int k = 0; k < 3; k++)
        CHECK((update(engine, &device, fill(&versions[k % 2], field, 0, 0)) > 0) == (k == 0));
    int builds = device.builds;
    CHECK(update(engine, &device, fill(&versions[1], field, 1, 0)) == 0);
    for (int k = 0; k < 5; k++)
        CHECK(update(engine, &device, fill(&versions[k % 2], field, k, 0.01 * (k + 1))) == (k == 0));
    CHECK(device.builds == builds);

    /* A step moves nothing between the host and the device. */
    int uploads = device.uploads;
    MatTotals totals;
    MatError error;
    CHECK(mat_gpu_engine_evaluate(engine, &context, &step, &totals, &error) && device.uploads == uploads);
    mat_gpu_engine_destroy(engine);
    mat_pair_field_destroy(field);
}

static void test_the_engine_outlives_a_lack_of_memory(void) {
    StandIn device = small_gpu(64), untroubled = device;
    MatGpuEngine *engine = start(&device, ATOMS), *other = start(&untroubled, ATOMS);
    MatPairField *field = make_salt(0.7);
    Particles particles;
    MatTotals totals;
    MatError error;
    evaluate(other, &context, fill(&particles, field, 0, 0), &step);
    mat_gpu_engine_set_model(engine, &particles.model);
    device.out_of_memory = true;
    CHECK(!mat_gpu_engine_evaluate(engine, &context, &step, &totals, &error));
    CHECK_SAYS(error.message, "Out of GPU memory");
    device.out_of_memory = false;
    CHECK(mat_gpu_engine_evaluate(engine, &context, &step, &totals, &error) && device.uploads == untroubled.uploads);
    mat_gpu_engine_destroy(engine);
    mat_gpu_engine_destroy(other);
    mat_pair_field_destroy(field);
}

static void test_every_family_compiles(bool double_precision, bool in_pieces) {
    static double virials[ATOMS][9];
    const MatRequest everything = {.forces = true,
                                   .energy = true,
                                   .particle_virials = &virials[0][0],
                                   .trial = &(MatStrain){.map = {{0}}},
                                   .heat_flux = true};
    const MatException exception = {0, 1, 0, 0};
    MatError error;
    MatEamPotential *alloy = mat_eam_zhou2004((const char *[]){"Cu", "Ni"}, 2, &error);
    MatPairField *field = make_salt(0.7);
    Particles metal, salt;
    metal.model = populate(mat_eam_model(alloy), ATOMS, metal.types, metal.charges);
    fill(&salt, field, 0, 0), salt.model.num_exceptions = 1, salt.model.exceptions = &exception;
    for (int k = 0; k < 2; k++) {
        StandIn device = small_gpu(in_pieces ? 1000 : 30);
        device.limits.double_precision = double_precision;
        MatGpuEngine *engine = start(&device, ATOMS);
        evaluate(engine, &context, k ? &salt.model : &metal.model, &step);
        evaluate(engine, &context, k ? &salt.model : &metal.model, &everything);
        double sums[MAT_MOTION_SUMS] = {0};
        CHECK(k || mat_gpu_engine_run_task(engine, &context, MAT_TASK_MEASURE, &(MatMotionSettings){.particles = ATOMS},
                                           sums, &error));
        CHECK(device.programs >= 6 && (device.pieces > 1) == in_pieces);
        mat_gpu_engine_destroy(engine);
    }
    StandIn device = small_gpu(in_pieces ? 1000 : 30);
    device.limits.double_precision = double_precision;
    MatGpuEngine *engine = start(&device, ATOMS);
    const MatStructureSettings structure = {.range_squared = 0.2};
    metal.model = populate(mat_structure_model(&structure), ATOMS, metal.types, metal.charges);
    evaluate(engine, &context, &metal.model, &(MatRequest){.energy = true});
    mat_gpu_engine_destroy(engine);

    const char library[] = "Ni fcc 12 28 58.7 5 2.6 1.5 5.5 1.7 3.52 4.4 0.95 1 3.1 1.8 4.3 1 3";
    MatMeamPotential *meam = calloc(1, sizeof *meam);
    CHECK(mat_meam_create(meam, (MatMeamText){"", library, sizeof library - 1}, (MatMeamText){"", "", 0}, NULL, 0,
                          &error));
    engine = start(&device, ATOMS);
    metal.model = populate(mat_meam_model(meam), ATOMS, metal.types, metal.charges);
    evaluate(engine, &context, &metal.model, &step);
    evaluate(engine, &context, &metal.model, &(MatRequest){.particle_virials = &virials[0][0]});
    mat_gpu_engine_destroy(engine);
    mat_meam_destroy(meam), free(meam);

    metal.model = populate(mat_eam_model(alloy), ATOMS, metal.types, metal.charges);
    MatSwapModel *swaps = mat_swap_model_create(&metal.model, (int[]){0, 1}, 2, &error);
    engine = start(&device, ATOMS);
    evaluate(engine, &context, &swaps->model, &(MatRequest){.swaps = &(MatSwapRun){.trials = 10}});
    mat_gpu_engine_destroy(engine);
    mat_swap_model_destroy(swaps);
    mat_pair_field_destroy(field);
    mat_eam_destroy(alloy);
}

int main(int argc, char **argv) {
    bool compiles = argc > 1 && strcmp(argv[1], "compiles") == 0;
#ifndef HAS_NVRTC
    if (compiles) {
        puts("skipped: this build has no NVRTC 12. To get it: pip install nvidia-cuda-nvrtc-cu12");
        return SKIPPED;
    }
#endif
    test_updates_keep_the_tables_and_the_lists();
    test_the_engine_outlives_a_lack_of_memory();
    preamble = compiles ? PREAMBLE("float", "float", "") : NULL;
    test_every_family_compiles(false, false);
    preamble = compiles ? PREAMBLE("float", "double", "#define USE_MIXED_PRECISION\n") : NULL;
    test_every_family_compiles(false, true);
    preamble = compiles ? PREAMBLE("double", "double", "#define USE_DOUBLE_PRECISION\n") : NULL;
    test_every_family_compiles(true, false);
    return 0;
}
