/* A device, with the arrays and kernels that the engine has made on it. */
#ifndef MAT_GPU_H
#define MAT_GPU_H

#include "core/model.h"
#include "platforms/common/device.h"

typedef enum {
    MAT_PROGRAM_SORT,
    MAT_PROGRAM_LISTS,
    MAT_PROGRAM_PASS,
    MAT_PROGRAM_EXCEPTIONS,
    MAT_PROGRAM_PME,
} MatProgram;

/* What a program is compiled for. Leave at 0 what it does not read, so that it is compiled less often. */
typedef struct {
    MatProgram program;
    int most_threads, fewest_blocks;
    int types, type_mask, charged, folded, host_density, helium, adp, cd;
    int wide, exceptions, pass, observe, split, hold_forces;
    int fast_rows, fast_bits, first_curve, curves, copies;
} MatVariant;

typedef struct MatCompiled MatCompiled;

/* After a failure every function here does nothing, so a caller need only look at `failed` before using a result. */
typedef struct {
    MatDevice device;
    MatSettings settings;
    size_t bytes[MAT_NUM_ARRAYS];
    MatCompiled *compiled;
    bool failed;
    MatError error;
    bool aside; /* work is being put aside */
    bool timing;
    int stamps;
    MatPhase phases[MAT_STAMPS]; /* that began at each stamp */
    double seconds[MAT_NUM_PHASES];
} MatGpu;

void mat_gpu_destroy(MatGpu *gpu);

/* Takes the result of a call that was given &gpu->error. Returns whether all is still well. */
bool mat_gpu_check(MatGpu *gpu, bool succeeded);

/* Zeroed host memory, or NULL after a failure. */
void *mat_gpu_host_memory(MatGpu *gpu, size_t count, size_t size);

/* Makes the array at least this large, and not wastefully larger. Returns true if that dropped its contents. */
bool mat_gpu_reserve(MatGpu *gpu, MatArray array, size_t bytes);
void mat_gpu_upload(MatGpu *gpu, MatArray array, const void *data, size_t bytes);

/* These two convert between doubles and the device's precision. */
void mat_gpu_upload_reals(MatGpu *gpu, MatArray array, const double *values, size_t count);
void mat_gpu_download_reals(MatGpu *gpu, MatArray array, double *values, size_t count);

void mat_gpu_launch(MatGpu *gpu, const MatVariant *variant, const char *kernel, MatLaunch launch);

/* A variant, and a launch with a thread an item, for the kernels that need no tuning. */
MatVariant mat_gpu_plain_variant(MatProgram program);
MatLaunch mat_gpu_each(const MatGpu *gpu, size_t items);

/* The same with all the L1 cache, for scattered reads. Such a kernel cannot run beside one that needs shared memory. */
MatLaunch mat_gpu_each_cached(const MatGpu *gpu, size_t items);

/* How many blocks with this much shared memory fit on a multiprocessor. */
int mat_gpu_resident_blocks(const MatGpu *gpu, size_t shared_bytes);

void mat_gpu_steer(MatGpu *gpu, MatQueueStep step);

/* See MatDevice.read_mirror. NULL after a failure. */
const MatMirror *mat_gpu_read_mirror(MatGpu *gpu, int serial);

/* While timing is on, charges the work that follows to this phase. MAT_NUM_PHASES ends that, and waits for it. */
void mat_gpu_enter_phase(MatGpu *gpu, MatPhase phase);

static inline size_t mat_gpu_real_size(const MatGpu *gpu) {
    return gpu->device.limits.double_precision ? sizeof(double) : sizeof(float);
}

static inline MatReal mat_real(double value) {
    return (MatReal){value, (float)value, 0};
}

static inline int mat_min(int a, int b) {
    return a < b ? a : b;
}

static inline int mat_max(int a, int b) {
    return a < b ? b : a;
}

#endif
