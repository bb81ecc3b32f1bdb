#include "platforms/gpu/frame/wrapping.h"

#include <stdlib.h>
#include <string.h>

void mat_wrapping_destroy(MatWrapping *wrapping) {
    free(wrapping->cell_offsets);
    free(wrapping->particle_of);
    *wrapping = (MatWrapping){0};
}

static bool is_current(const MatWrapping *wrapping, const MatGpuContext *context, size_t count) {
    return wrapping->cell_offsets &&
           (context->offsets_are_ahead ||
            (memcmp(wrapping->cell_offsets, context->cell_offsets, count * sizeof *context->cell_offsets) == 0 &&
             memcmp(wrapping->particle_of, context->particle_of, count * sizeof *context->particle_of) == 0));
}

void mat_wrapping_update(MatWrapping *wrapping, MatGpu *gpu, const MatGpuContext *context, size_t count,
                         MatArray *array) {
    if (is_current(wrapping, context, count))
        return;
    mat_wrapping_destroy(wrapping);
    int(*offsets)[4] = wrapping->cell_offsets = mat_gpu_host_memory(gpu, count, sizeof *offsets);
    wrapping->particle_of = mat_gpu_host_memory(gpu, count, sizeof *wrapping->particle_of);
    for (size_t slot = 0; !gpu->failed && slot < count; slot++)
        memcpy(offsets[context->particle_of[slot]], context->cell_offsets[slot], sizeof *offsets);
    mat_gpu_upload(gpu, array, offsets, count * sizeof *offsets);
    if (gpu->failed) {
        mat_wrapping_destroy(wrapping);
        return;
    }
    memcpy(offsets, context->cell_offsets, count * sizeof *offsets);
    memcpy(wrapping->particle_of, context->particle_of, count * sizeof *wrapping->particle_of);
}
