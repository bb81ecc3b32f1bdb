/* A device that computes nothing. It reports what a build would find in uniform matter, and checks every launch against
 * its limits. */
#ifndef MAT_TEST_STAND_IN_H
#define MAT_TEST_STAND_IN_H

#include "platforms/gpu/engine.h"
#include "platforms/gpu/neighbors/planner.h"
#include "tests/core/checks.h"

typedef struct {
    MatDeviceLimits limits;
    double density;
    bool fills_capacity; /* each halo is as large as the build has room for */
    bool out_of_memory;
    bool (*compile)(const char *source, MatError *error); /* may be NULL */

    int uploads, programs, builds, pieces;
    int piece_entries;               /* in the largest piece */
    int pass_threads, build_threads; /* that were last resident on a multiprocessor */
    MatMirror mirror;
} StandIn;

static bool allocate(void *owner, MatArray *array, size_t bytes, MatError *error) {
    StandIn *device = owner;
    *array = device->out_of_memory ? (MatArray){0} : (MatArray){1, bytes};
    return !device->out_of_memory || mat_fail(error, "Out of GPU memory.");
}

static bool upload(void *owner, MatArray array, const void *data, size_t bytes, MatError *error) {
    (void)error;
    CHECK(data && bytes <= array.bytes);
    ((StandIn *)owner)->uploads++;
    return true;
}

static bool download(void *owner, MatArray array, void *data, MatError *error) {
    (void)owner, (void)error;
    memset(data, 0, array.bytes);
    return true;
}

static bool compile(void *owner, const char *source, int threads, void **program, MatError *error) {
    StandIn *device = *program = owner;
    CHECK(threads > 0 && strstr(source, "MAT_KERNEL"));
    device->programs++;
    return !device->compile || device->compile(source, error);
}

static bool find_kernel(void *owner, void *program, const char *name, void **kernel, MatError *error) {
    (void)owner, (void)program, (void)error;
    *kernel = (void *)name;
    return true;
}

/* The settings that a build's arguments start with. */
typedef struct {
    MatFrameSettings frame;
    MatListSettings lists;
    MatBuildSettings build;
} BuildArguments;

static void pretend_to_build(StandIn *device, const BuildArguments *job) {
    const double heights[3] = {job->build.heights[0], job->build.heights[1], job->build.heights[2]};
    const double atoms = device->density * heights[0] * heights[1] * heights[2], pieces = job->lists.pieces;
    const double reach = job->build.radius + cbrt(MAT_GROUP / device->density),
                 room = job->lists.piece_capacity - MAT_CHUNK;
    double halo = device->density * mat_rounded_box_volume(heights, job->build.radius);
    if (device->fills_capacity && halo <= room * pieces)
        halo = room * pieces;
    int words = (int)(fmin(device->density * 4 * reach * reach * reach, halo) / 32 / pieces) + MAT_CHUNK;
    device->builds++;
    device->pieces = job->lists.pieces, device->piece_entries = (int)ceil(halo / pieces);
    int trouble = device->piece_entries > room       ? MAT_HALO_FAILED
                  : words > job->build.word_capacity ? MAT_LISTS_FAILED
                                                     : 0;
    device->mirror.signal = trouble ? MAT_SIGNAL_TROUBLE : 0;
    device->mirror.build = (MatBuildReport){.squared_counts = (mm_ulong)(job->frame.members * atoms),
                                            .trouble = trouble,
                                            .tiles = (int)ceil(job->frame.members / atoms),
                                            .largest_halo = (int)halo,
                                            .most_words = trouble == MAT_HALO_FAILED ? 0 : words};
}

static bool launch(void *owner, void *kernel, const MatArguments *arguments, const MatLaunch *size, MatError *error) {
    (void)error;
    StandIn *device = owner;
    CHECK(size->blocks > 0 && size->threads > 0 && size->threads <= device->limits.most_threads &&
          size->threads % MAT_GROUP == 0);
    CHECK(size->shared_bytes <= device->limits.block_shared_bytes);
    int threads = size->threads * mat_resident_blocks(&device->limits, size->shared_bytes);
    if (strcmp(kernel, "build_lists") == 0) {
        BuildArguments job;
        memcpy(&job, arguments->data, sizeof job);
        pretend_to_build(device, &job);
        device->build_threads = threads;
    } else if (strcmp(kernel, "run_pass") == 0 && !device->mirror.signal) {
        CHECK(size->shared_bytes >= (device->piece_entries + MAT_CHUNK) * sizeof(float[4]));
        device->pass_threads = threads;
    }
    return true;
}

static bool plan_fft(void *owner, int plan, const int size[3], MatError *error) {
    (void)owner, (void)error;
    return plan < MAT_FFT_PLANS && size[0] > 0;
}

static bool run_fft(void *owner, int plan, MatArray from, MatArray to, bool forward, MatError *error) {
    (void)owner, (void)plan, (void)forward, (void)error;
    return from.bytes > 0 && to.bytes > 0;
}

static bool stream(void *owner, MatStreamCommand command, MatError *error) {
    (void)owner, (void)command, (void)error;
    return true;
}

static bool read_mirror(void *owner, int serial, const MatMirror **mirror, MatError *error) {
    (void)serial, (void)error;
    *mirror = &((StandIn *)owner)->mirror;
    return true;
}

static MatGpuEngine *start(StandIn *stand_in, int atoms) {
    MatDevice device = {stand_in,
                        stand_in->limits,
                        1,
                        allocate,
                        upload,
                        download,
                        compile,
                        find_kernel,
                        launch,
                        plan_fft,
                        run_fft,
                        stream,
                        .read_mirror = read_mirror};
    MatError error;
    return mat_gpu_engine_create(&device, atoms, atoms, &error);
}

static void evaluate(MatGpuEngine *engine, const MatGpuContext *context, const MatModel *model,
                     const MatRequest *request) {
    MatError error = {""};
    MatTotals totals;
    mat_gpu_engine_set_model(engine, model);
    check(mat_gpu_engine_evaluate(engine, context, request, &totals, &error), "evaluating", error.message, __FILE__,
          __LINE__);
}

#endif
