#include "platforms/common/wrapping.h"

#include <stdlib.h>
#include <string.h>

void mat_wrapping_destroy(MatWrapping *wrapping) {
    free(wrapping->cell_offsets);
    free(wrapping->particle_of);
    *wrapping = (MatWrapping){0};
}

static bool is_current(const MatWrapping *wrapping, const MatGpuFrame *frame, size_t count) {
    return wrapping->cell_offsets &&
           (frame->offsets_are_ahead ||
            (memcmp(wrapping->cell_offsets, frame->cell_offsets, count * sizeof *frame->cell_offsets) == 0 &&
             memcmp(wrapping->particle_of, frame->particle_of, count * sizeof *frame->particle_of) == 0));
}

void mat_wrapping_update(MatWrapping *wrapping, MatGpu *gpu, const MatGpuFrame *frame, const MatBox *box) {
    size_t count = gpu->settings.particles;
    gpu->settings.unwrap = frame->cell_offsets && !(box->periodic[0] && box->periodic[1] && box->periodic[2]);
    if (!gpu->settings.unwrap || is_current(wrapping, frame, count))
        return;
    mat_wrapping_destroy(wrapping);
    int(*offsets)[4] = wrapping->cell_offsets = mat_gpu_host_memory(gpu, count, sizeof *offsets);
    wrapping->particle_of = mat_gpu_host_memory(gpu, count, sizeof *wrapping->particle_of);
    for (size_t slot = 0; !gpu->failed && slot < count; slot++)
        memcpy(offsets[frame->particle_of[slot]], frame->cell_offsets[slot], sizeof *offsets);
    mat_gpu_upload(gpu, MAT_ARRAY_cell_offsets, offsets, count * sizeof *offsets);
    if (gpu->failed) {
        mat_wrapping_destroy(wrapping);
        return;
    }
    memcpy(offsets, frame->cell_offsets, count * sizeof *offsets);
    memcpy(wrapping->particle_of, frame->particle_of, count * sizeof *wrapping->particle_of);
}
