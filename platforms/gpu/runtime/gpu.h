/* A device, with its arrays, streams and timers. */
#ifndef MAT_GPU_H
#define MAT_GPU_H

#include "core/model/model.h"
#include "platforms/gpu/runtime/device.h"

typedef struct MatCompiled MatCompiled;

/* After a failure every function here does nothing, so a caller need only look at `failed` before using a result. */
typedef struct {
    MatDevice device;
    size_t bytes; /* of all arrays */
    MatCompiled *compiled;
    bool failed;
    MatError error;
    bool on_side_stream;
    bool timing;
    int stamps;
    MatPhase phases[MAT_STAMPS]; /* that began at each stamp */
    double seconds[MAT_NUM_PHASES];
} MatGpu;

/* Takes the result of a call that was given &gpu->error. Returns whether all is still well. */
bool mat_gpu_check(MatGpu *gpu, bool succeeded);

/* Zeroed host memory, or NULL after a failure. */
void *mat_gpu_host_memory(MatGpu *gpu, size_t count, size_t size);

/* Makes the array at least this large, and not wastefully larger. Returns true if that dropped its contents. */
bool mat_gpu_reserve(MatGpu *gpu, MatArray *array, size_t bytes);
void mat_gpu_upload(MatGpu *gpu, MatArray *array, const void *data, size_t bytes);

/* Reads all of an array. Returns false after a failure. */
bool mat_gpu_download(MatGpu *gpu, const MatArray *array, void *data);

/* These two convert between doubles and the device's precision. */
void mat_gpu_upload_reals(MatGpu *gpu, MatArray *array, const double *values, size_t count);
void mat_gpu_download_reals(MatGpu *gpu, const MatArray *array, double *values, size_t count);

/* A launch with a thread an item, for the kernels that need no tuning. */
enum { MAT_PLAIN_THREADS = 256 };
MatLaunch mat_gpu_each(const MatGpu *gpu, size_t items);

/* The same with all the L1 cache, for scattered reads. Such a kernel cannot run beside one that needs shared memory. */
MatLaunch mat_gpu_each_cached(const MatGpu *gpu, size_t items);

/* How many blocks with this much shared memory fit on a multiprocessor. */
int mat_resident_blocks(const MatDeviceLimits *limits, size_t shared_bytes);

void mat_gpu_stream(MatGpu *gpu, MatStreamCommand command);

/* See MatDevice.read_mirror. NULL after a failure. */
const struct MatMirror *mat_gpu_read_mirror(MatGpu *gpu, int serial);

/* While timing is on, charges the work that follows to this phase. MAT_NUM_PHASES ends that, and waits for it. */
void mat_gpu_enter_phase(MatGpu *gpu, MatPhase phase);

static inline size_t mat_gpu_real_size(const MatGpu *gpu) {
    return gpu->device.limits.double_precision ? sizeof(double) : sizeof(float);
}

static inline int mat_min(int a, int b) {
    return a < b ? a : b;
}

static inline int mat_max(int a, int b) {
    return a < b ? b : a;
}

#endif
