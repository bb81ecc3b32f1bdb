#include "platforms/common/gpu.h"

#include "kernel_sources.inc"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PLAIN_THREADS = 256, MOST_PLAIN_BLOCKS = 8, MOST_KERNELS = 12, MOST_PARTS = 8 };

struct MatCompiled {
    MatVariant variant;
    void *program;
    struct {
        const char *name;
        void *handle;
    } kernels[MOST_KERNELS];
    MatCompiled *next;
};

void mat_gpu_destroy(MatGpu *gpu) {
    while (gpu->compiled) {
        MatCompiled *next = gpu->compiled->next;
        free(gpu->compiled);
        gpu->compiled = next;
    }
}

bool mat_gpu_check(MatGpu *gpu, bool succeeded) {
    gpu->failed |= !succeeded;
    return !gpu->failed;
}

void *mat_gpu_host_memory(MatGpu *gpu, size_t count, size_t size) {
    void *memory = gpu->failed ? NULL : mat_allocate(count, size, &gpu->error);
    mat_gpu_check(gpu, memory != NULL);
    return memory;
}

bool mat_gpu_reserve(MatGpu *gpu, MatArray array, size_t bytes) {
    size_t held = gpu->bytes[array];
    if (gpu->failed || (bytes <= held && held <= 2 * bytes + (1 << 20)))
        return false;
    gpu->bytes[array] = 0;
    if (mat_gpu_check(gpu, gpu->device.allocate(gpu->device.owner, array, bytes, &gpu->error)))
        gpu->bytes[array] = bytes;
    return true;
}

void mat_gpu_upload(MatGpu *gpu, MatArray array, const void *data, size_t bytes) {
    mat_gpu_reserve(gpu, array, bytes);
    if (!gpu->failed && bytes > 0)
        mat_gpu_check(gpu, gpu->device.upload(gpu->device.owner, array, data, bytes, &gpu->error));
}

void mat_gpu_upload_reals(MatGpu *gpu, MatArray array, const double *values, size_t count) {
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

void mat_gpu_download_reals(MatGpu *gpu, MatArray array, double *values, size_t count) {
    if (gpu->failed || !mat_gpu_check(gpu, gpu->device.download(gpu->device.owner, array, values, &gpu->error)))
        return;
    /* Floats are widened where they lie, from the end. Setting a block aside first lets that loop use SIMD. */
    float block[1024];
    for (size_t end = gpu->device.limits.double_precision ? 0 : count; end > 0;) {
        size_t size = end < sizeof block / sizeof *block ? end : sizeof block / sizeof *block;
        end -= size;
        memcpy(block, (char *)values + end * sizeof *block, size * sizeof *block);
        for (size_t k = 0; k < size; k++)
            values[end + k] = block[k];
    }
}

static char *assemble_source(MatGpu *gpu, const MatVariant *v) {
    const char *force = v->charged ? SOURCE_charged : SOURCE_eam;
    const char *const parts[][MOST_PARTS] = {
        [MAT_PROGRAM_SORT] = {SOURCE_bricks, SOURCE_sort, SOURCE_halo, SOURCE_totals},
        [MAT_PROGRAM_LISTS] = {SOURCE_bricks, SOURCE_lists},
        [MAT_PROGRAM_PASS] = {SOURCE_radial, SOURCE_sums, force, SOURCE_passes},
        [MAT_PROGRAM_EXCEPTIONS] = {SOURCE_radial, SOURCE_sums, SOURCE_exceptions},
        [MAT_PROGRAM_PME] = {SOURCE_bricks, SOURCE_pme},
    };
    char *source = NULL;
    size_t size;
    FILE *text = open_memstream(&source, &size);
    if (!mat_gpu_check(gpu, text || mat_fail(&gpu->error, "Out of memory while assembling a kernel.")))
        return NULL;
#define DEFINE(name, value) fprintf(text, "#define " #name " %d\n", value)
    DEFINE(MOST_THREADS, v->most_threads), DEFINE(FEWEST_BLOCKS, v->fewest_blocks);
    DEFINE(TYPES, v->types), DEFINE(TYPE_MASK, v->type_mask), DEFINE(CHARGED, v->charged), DEFINE(FOLDED, v->folded);
    DEFINE(HOST_DENSITY, v->host_density), DEFINE(HELIUM, v->helium), DEFINE(ADP, v->adp), DEFINE(CD, v->cd);
    DEFINE(WIDE, v->wide), DEFINE(EXCEPTIONS, v->exceptions), DEFINE(PASS, v->pass), DEFINE(OBSERVE, v->observe);
    DEFINE(FAST_ROWS, v->fast_rows), DEFINE(FAST_BITS, v->fast_bits), DEFINE(FIRST_CURVE, v->first_curve);
    DEFINE(HOLD_FORCES, v->hold_forces), DEFINE(SPLIT, v->split), DEFINE(CURVES, v->curves), DEFINE(COPIES, v->copies);
    fputs(SOURCE_job, text), fputs(SOURCE_portable, text), fputs(SOURCE_shared, text);
    for (const char *const *part = parts[v->program]; *part; part++)
        fputs(*part, text);
    mat_gpu_check(gpu, fclose(text) == 0 || mat_fail(&gpu->error, "Out of memory while assembling a kernel."));
    return source;
}

static MatCompiled *find_program(MatGpu *gpu, const MatVariant *variant) {
    for (MatCompiled *compiled = gpu->compiled; compiled; compiled = compiled->next)
        if (memcmp(&compiled->variant, variant, sizeof *variant) == 0)
            return compiled;
    MatCompiled *compiled = mat_gpu_host_memory(gpu, 1, sizeof *compiled);
    char *source = compiled ? assemble_source(gpu, variant) : NULL;
    bool built = compiled && !gpu->failed &&
                 mat_gpu_check(gpu, gpu->device.compile(gpu->device.owner, source, &compiled->program, &gpu->error));
    free(source);
    if (!built) {
        free(compiled);
        return NULL;
    }
    compiled->variant = *variant;
    compiled->next = gpu->compiled;
    return gpu->compiled = compiled;
}

void mat_gpu_launch(MatGpu *gpu, const MatVariant *variant, const char *kernel, MatLaunch launch) {
    MatCompiled *compiled = gpu->failed ? NULL : find_program(gpu, variant);
    if (!compiled)
        return;
    const MatDevice *device = &gpu->device;
    int k = 0;
    while (compiled->kernels[k].name && strcmp(compiled->kernels[k].name, kernel) != 0)
        k++;
    void **handle = &compiled->kernels[k].handle;
    if (!compiled->kernels[k].name &&
        !mat_gpu_check(gpu, device->find_kernel(device->owner, compiled->program, kernel, handle, &gpu->error)))
        return;
    compiled->kernels[k].name = kernel;
    mat_gpu_check(gpu, device->launch(device->owner, *handle, &gpu->settings, &launch, &gpu->error));
}

MatVariant mat_gpu_plain_variant(MatProgram program) {
    return (MatVariant){
        .program = program, .most_threads = PLAIN_THREADS, .fewest_blocks = program == MAT_PROGRAM_SORT ? 6 : 1};
}

MatLaunch mat_gpu_each(const MatGpu *gpu, size_t items) {
    int threads = mat_min(PLAIN_THREADS, gpu->device.limits.most_threads);
    return (MatLaunch){.blocks = mat_max(1, (int)((items + threads - 1) / threads)), .threads = threads};
}

MatLaunch mat_gpu_each_cached(const MatGpu *gpu, size_t items) {
    MatLaunch launch = mat_gpu_each(gpu, items);
    launch.cached_blocks = MOST_PLAIN_BLOCKS;
    return launch;
}

int mat_gpu_resident_blocks(const MatGpu *gpu, size_t shared_bytes) {
    const MatDeviceLimits *limits = &gpu->device.limits;
    if (shared_bytes > limits->block_shared_bytes)
        return 0;
    return (int)(limits->processor_shared_bytes / (shared_bytes + limits->reserved_shared_bytes));
}

void mat_gpu_steer(MatGpu *gpu, MatQueueStep step) {
    /* Even after a failure, OpenMM must get its own queue back. */
    MatError later;
    if (!gpu->failed || gpu->aside)
        mat_gpu_check(gpu, gpu->device.steer(gpu->device.owner, step, gpu->failed ? &later : &gpu->error));
    gpu->aside = step == MAT_QUEUE_ASIDE ? !gpu->failed : gpu->aside && step != MAT_QUEUE_JOIN;
}

const MatMirror *mat_gpu_read_mirror(MatGpu *gpu, int serial) {
    const MatMirror *mirror = NULL;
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
