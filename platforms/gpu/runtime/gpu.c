#include "platforms/gpu/runtime/gpu.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_PLAIN_BLOCKS = 8 };

bool mat_gpu_check(MatGpu *gpu, bool succeeded) {
    gpu->failed |= !succeeded;
    return !gpu->failed;
}

void *mat_gpu_host_memory(MatGpu *gpu, size_t count, size_t size) {
    void *memory = gpu->failed ? NULL : mat_allocate(count, size, &gpu->error);
    mat_gpu_check(gpu, memory != NULL);
    return memory;
}

bool mat_gpu_reserve(MatGpu *gpu, MatArray *array, size_t bytes) {
    if (gpu->failed || (bytes <= array->bytes && array->bytes <= 2 * bytes + (1 << 20)))
        return false;
    gpu->bytes -= array->bytes;
    mat_gpu_check(gpu, gpu->device.allocate(gpu->device.owner, array, bytes, &gpu->error));
    gpu->bytes += array->bytes;
    return true;
}

void mat_gpu_upload(MatGpu *gpu, MatArray *array, const void *data, size_t bytes) {
    mat_gpu_reserve(gpu, array, bytes);
    if (!gpu->failed && bytes > 0)
        mat_gpu_check(gpu, gpu->device.upload(gpu->device.owner, *array, data, bytes, &gpu->error));
}

bool mat_gpu_download(MatGpu *gpu, const MatArray *array, void *data) {
    return !gpu->failed && mat_gpu_check(gpu, gpu->device.download(gpu->device.owner, *array, data, &gpu->error));
}

void mat_gpu_upload_reals(MatGpu *gpu, MatArray *array, const double *values, size_t count) {
    if (gpu->device.limits.double_precision) {
        mat_gpu_upload(gpu, array, values, count * sizeof *values);
        return;
    }
    float *rounded = mat_gpu_host_memory(gpu, count, sizeof *rounded);
    for (size_t k = 0; rounded && k < count; k++)
        rounded[k] = (float)values[k];
    mat_gpu_upload(gpu, array, rounded, count * sizeof *rounded);
    free(rounded);
}

void mat_gpu_download_reals(MatGpu *gpu, const MatArray *array, double *values, size_t count) {
    if (!mat_gpu_download(gpu, array, values))
        return;
    /* Floats are widened where they lie, from the end. Copying a block out first lets that loop use SIMD. */
    float block[1024];
    for (size_t end = gpu->device.limits.double_precision ? 0 : count; end > 0;) {
        size_t size = end < sizeof block / sizeof *block ? end : sizeof block / sizeof *block;
        end -= size;
        memcpy(block, (char *)values + end * sizeof *block, size * sizeof *block);
        for (size_t k = 0; k < size; k++)
            values[end + k] = block[k];
    }
}

MatLaunch mat_gpu_each(const MatGpu *gpu, size_t items) {
    int threads = mat_min(MAT_PLAIN_THREADS, gpu->device.limits.most_threads);
    return (MatLaunch){.blocks = mat_max(1, (int)((items + threads - 1) / threads)), .threads = threads};
}

MatLaunch mat_gpu_each_cached(const MatGpu *gpu, size_t items) {
    MatLaunch launch = mat_gpu_each(gpu, items);
    launch.cached_blocks = MOST_PLAIN_BLOCKS;
    return launch;
}

int mat_resident_blocks(const MatDeviceLimits *limits, size_t shared_bytes) {
    if (shared_bytes > limits->block_shared_bytes)
        return 0;
    size_t taken = shared_bytes + limits->reserved_shared_bytes;
    return (int)(limits->processor_shared_bytes / (taken > 0 ? taken : 1));
}

void mat_gpu_stream(MatGpu *gpu, MatStreamCommand command) {
    /* Even after a failure, OpenMM must get its own stream back. */
    MatError later;
    if (!gpu->failed || gpu->on_side_stream)
        mat_gpu_check(gpu, gpu->device.stream(gpu->device.owner, command, gpu->failed ? &later : &gpu->error));
    gpu->on_side_stream = command == MAT_STREAM_SIDE ? !gpu->failed : gpu->on_side_stream && command != MAT_STREAM_JOIN;
}

const struct MatMirror *mat_gpu_read_mirror(MatGpu *gpu, int serial) {
    const struct MatMirror *mirror = NULL;
    if (!gpu->failed)
        mat_gpu_check(gpu, gpu->device.read_mirror(gpu->device.owner, serial, &mirror, &gpu->error));
    return gpu->failed ? NULL : mirror;
}

static void stamp(MatGpu *gpu, MatPhase phase) {
    if (!gpu->failed && mat_gpu_check(gpu, gpu->device.stamp(gpu->device.owner, gpu->stamps, &gpu->error)))
        gpu->phases[gpu->stamps++] = phase;
}

static void collect_stamps(MatGpu *gpu) {
    double start = 0, end = 0;
    stamp(gpu, MAT_NUM_PHASES);
    for (int k = 1; k < gpu->stamps && !gpu->failed; k++, start = end)
        if (mat_gpu_check(gpu, gpu->device.read_stamp(gpu->device.owner, k, &end, &gpu->error)))
            gpu->seconds[gpu->phases[k - 1]] += end - start;
    gpu->stamps = 0;
}

void mat_gpu_enter_phase(MatGpu *gpu, MatPhase phase) {
    if (gpu->stamps == MAT_STAMPS - 1 || (gpu->stamps > 0 && phase == MAT_NUM_PHASES))
        collect_stamps(gpu);
    if (gpu->timing && phase != MAT_NUM_PHASES)
        stamp(gpu, phase);
}
