/* Runs the GPU engine's host side on a device that computes nothing, and reports every build as a success. */
#include "platforms/common/engine.h"
#include "tests/core/checks.h"

#ifdef HAS_NVRTC
#include <nvrtc.h>
#endif

enum { ATOMS = 512, SKIPPED = 77 };

typedef struct {
    const char *preamble; /* NULL leaves the kernels uncompiled */
    size_t bytes[MAT_NUM_ARRAYS];
    int uploads[MAT_NUM_ARRAYS], programs, halo;
    MatMirror mirror;
    bool out_of_memory;
} StandIn;

/* What OpenMM puts before a kernel's source. */
#define PREAMBLE(real, mixed, more)                                                                                    \
    "typedef " real " real; typedef " real "2 real2; typedef " real "4 real4; typedef " mixed "4 mixed4;\n"            \
    "#define make_real2 make_" real "2\n#define make_real4 make_" real "4\n" more                                      \
    "typedef long long mm_long; typedef unsigned long long mm_ulong;\n"                                                \
    "#define realToFixedPoint(x) (mm_long)((x) * 4294967296.0f)\n#define RSQRT rsqrt\n#define EXP exp\n"               \
    "#define KERNEL extern \"C\" __global__\n#define GLOBAL\n#define LOCAL_ARG\n"                                      \
    "#define SYNC_THREADS __syncthreads();\n#define LOCAL_ID threadIdx.x\n#define LOCAL_SIZE blockDim.x\n"             \
    "#define GROUP_ID blockIdx.x\n#define NUM_GROUPS gridDim.x\n"                                                      \
    "#define GLOBAL_ID (GROUP_ID * LOCAL_SIZE + LOCAL_ID)\n#define GLOBAL_SIZE (NUM_GROUPS * LOCAL_SIZE)\n"            \
    "#include \"source\"\n"

static bool allocate(void *owner, MatArray array, size_t bytes, MatError *error) {
    StandIn *device = owner;
    device->bytes[array] = device->out_of_memory ? 0 : bytes;
    return !device->out_of_memory || mat_fail(error, "Out of GPU memory.");
}

static bool compile(void *owner, const char *source, void **program, MatError *error) {
    StandIn *device = owner;
    device->programs++;
    *program = device;
#ifdef HAS_NVRTC
    static const char *const architectures[] = {"-arch=compute_60", "-arch=compute_90"};
    for (int k = 0; device->preamble && k < 2; k++) {
        const char *name = "source", *options[] = {architectures[k], "--use_fast_math", "-w"};
        nvrtcProgram compiled;
        CHECK(nvrtcCreateProgram(&compiled, device->preamble, NULL, 1, &source, &name) == NVRTC_SUCCESS);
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
    return strstr(source, "MAT_KERNEL") || mat_fail(error, "The source has no kernel.");
}

static bool find_kernel(void *owner, void *program, const char *name, void **kernel, MatError *error) {
    (void)owner, (void)name, (void)error;
    *kernel = program;
    return true;
}

static bool launch(void *owner, void *kernel, const MatSettings *settings, const MatLaunch *size, MatError *error) {
    (void)kernel, (void)error;
    StandIn *device = owner;
    CHECK(size->blocks > 0 && size->threads > 0 && size->threads <= 1024 && size->shared_bytes <= 64 << 10);
    device->mirror.signal = device->halo < settings->halo_capacity ? 0 : MAT_SIGNAL_TROUBLE;
    device->mirror.build = (MatBuildReport){.squared_counts = (mm_ulong)ATOMS * ATOMS / 8,
                                            .trouble = device->mirror.signal ? MAT_HALO_FAILED : 0,
                                            .tiles = 8,
                                            .largest_halo = device->halo};
    return true;
}

static bool transform(void *owner, const int mesh[3], bool forward, MatError *error) {
    (void)forward, (void)error;
    return ((StandIn *)owner)->bytes[MAT_ARRAY_mesh] >= sizeof(float) * mesh[0] * mesh[1] * mesh[2];
}

static bool steer(void *owner, MatQueueStep step, MatError *error) {
    (void)owner, (void)step, (void)error;
    return true;
}

static bool upload(void *owner, MatArray array, const void *data, size_t bytes, MatError *error) {
    (void)error;
    StandIn *device = owner;
    CHECK(data && bytes <= device->bytes[array]);
    device->uploads[array]++;
    return true;
}

static bool download(void *owner, MatArray array, void *data, MatError *error) {
    (void)error;
    memset(data, 0, ((StandIn *)owner)->bytes[array]);
    return true;
}

static bool read_mirror(void *owner, int serial, const MatMirror **mirror, MatError *error) {
    (void)serial, (void)error;
    *mirror = &((StandIn *)owner)->mirror;
    return true;
}

static MatGpuEngine *start(StandIn *stand_in, bool double_precision) {
    MatDevice device = {.owner = stand_in,
                        .limits = {.double_precision = double_precision,
                                   .multiprocessors = 40,
                                   .most_threads = 1024,
                                   .block_shared_bytes = 64 << 10,
                                   .processor_shared_bytes = 64 << 10},
                        .allocate = allocate,
                        .compile = compile,
                        .find_kernel = find_kernel,
                        .launch = launch,
                        .transform = transform,
                        .steer = steer,
                        .upload = upload,
                        .download = download,
                        .read_mirror = read_mirror};
    MatError error;
    return mat_gpu_engine_create(&device, ATOMS, ATOMS, &error);
}

static const MatGpuFrame frame = {.box = {{2, 0, 0}, {0, 2, 0}, {0, 0, 2}}};
static const MatRequest step = {.forces = true, .dynamics = true};

static void evaluate(MatGpuEngine *engine, const MatModel *model, const MatRequest *request) {
    MatError error = {""};
    MatTotals totals;
    mat_gpu_engine_set_model(engine, model);
    check(mat_gpu_engine_evaluate(engine, &frame, request, &totals, &error), "evaluating", error.message, __FILE__,
          __LINE__);
}

static MatPairField *make_salt(void) {
    const char *names[] = {"Na", "Cl"};
    const double morse[] = {50, 15, 0.28}, charges[] = {1, -1};
    MatPairTerm term = {0, 1, MAT_FORM_MORSE, 3, morse, .switch_start = -1};
    MatPairSettings settings = {2,
                                names,
                                0.7,
                                MAT_COULOMB_PME,
                                .dielectric = 1,
                                .ewald_tolerance = 5e-4,
                                .num_terms = 1,
                                .terms = &term,
                                .lowest_charge = charges,
                                .highest_charge = charges};
    MatError error;
    return mat_pair_field_create(&settings, &error);
}

typedef struct {
    int types[ATOMS];
    double charges[ATOMS];
    MatModel model;
} Particles;

/* Every charge is different unless `scatter` is 0. */
static const MatModel *fill(Particles *particles, const MatPairField *field, int first_type, double scatter) {
    for (int i = 0; i < ATOMS; i++) {
        particles->types[i] = (first_type + i) % 2;
        particles->charges[i] = 1 - 2 * particles->types[i] + scatter * i / ATOMS;
    }
    particles->model = (MatModel){.pair = field,
                                  .periodic = {true, true, true},
                                  .num_particles = ATOMS,
                                  .types = particles->types,
                                  .charges = particles->charges,
                                  .pme_grid = {20, 20, 20}};
    return &particles->model;
}

static void test_updates_keep_the_tables_and_the_lists(void) {
    StandIn device = {.halo = 500};
    MatGpuEngine *engine = start(&device, false);
    MatPairField *field = make_salt();
    Particles versions[2];
    MatStatistics before, after;
    MatError error;
    for (int k = 0; k < 3; k++)
        evaluate(engine, fill(&versions[k % 2], field, 0, 0), &step);
    CHECK(mat_gpu_engine_statistics(engine, &before, &error));
    evaluate(engine, fill(&versions[1], field, 1, 0), &step);
    CHECK(device.uploads[MAT_ARRAY_fast_rows] == 1);
    for (int k = 0; k < 5; k++)
        evaluate(engine, fill(&versions[k % 2], field, k, 0.01 * (k + 1)), &step);
    CHECK(device.uploads[MAT_ARRAY_fast_rows] == 2 && device.uploads[MAT_ARRAY_exact_rows] == 1);
    CHECK(mat_gpu_engine_statistics(engine, &after, &error) && after.list_builds == before.list_builds);

    /* A step moves nothing between the host and the device. */
    StandIn earlier = device;
    MatTotals totals;
    CHECK(mat_gpu_engine_evaluate(engine, &frame, &step, &totals, &error));
    CHECK(memcmp(earlier.uploads, device.uploads, sizeof device.uploads) == 0);
    mat_gpu_engine_destroy(engine);
    mat_pair_field_destroy(field);
}

static void test_the_engine_outlives_a_lack_of_memory(void) {
    StandIn device = {.halo = 500};
    MatGpuEngine *engine = start(&device, false);
    MatPairField *field = make_salt();
    Particles particles;
    MatTotals totals;
    MatError error;
    mat_gpu_engine_set_model(engine, fill(&particles, field, 0, 0));
    device.out_of_memory = true;
    CHECK(!mat_gpu_engine_evaluate(engine, &frame, &step, &totals, &error));
    CHECK_SAYS(error.message, "Out of GPU memory");
    device.out_of_memory = false;
    CHECK(mat_gpu_engine_evaluate(engine, &frame, &step, &totals, &error));
    CHECK(device.uploads[MAT_ARRAY_exact_rows] == 1 && device.uploads[MAT_ARRAY_types] == 1);
    mat_gpu_engine_destroy(engine);
    mat_pair_field_destroy(field);
}

static void test_both_forces_compile(const char *preamble, bool double_precision, int halo) {
    static double virials[ATOMS][9];
    const MatRequest everything = {.forces = true, .energy = true, .particle_virials = &virials[0][0]};
    const MatException exception = {0, 1, 0, 0};
    MatError error;
    MatEamPotential *alloy = mat_eam_zhou2004((const char *[]){"Cu", "Ni"}, 2, &error);
    MatPairField *field = make_salt();
    Particles metal, salt;
    fill(&metal, NULL, 0, 0), metal.model.eam = alloy;
    fill(&salt, field, 0, 0), salt.model.num_exceptions = 1, salt.model.exceptions = &exception;
    for (int k = 0; k < 2; k++) {
        StandIn device = {.preamble = preamble, .halo = halo};
        MatGpuEngine *engine = start(&device, double_precision);
        evaluate(engine, k ? &salt.model : &metal.model, &step);
        evaluate(engine, k ? &salt.model : &metal.model, &everything);
        CHECK(device.programs >= 6);
        mat_gpu_engine_destroy(engine);
    }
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
    test_both_forces_compile(compiles ? PREAMBLE("float", "float", "") : NULL, false, 500);
    test_both_forces_compile(compiles ? PREAMBLE("float", "double", "#define USE_MIXED_PRECISION\n") : NULL, false,
                             9000);
    test_both_forces_compile(compiles ? PREAMBLE("double", "double", "#define USE_DOUBLE_PRECISION\n") : NULL, true,
                             500);
    return 0;
}
