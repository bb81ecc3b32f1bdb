/* OpenMM wraps the positions along all three axes when a stock force has a periodic cutoff. That tears a system along
 * an open axis, and changes its energy in an electric field, so the kernels can undo it. */
#ifndef MAT_GPU_WRAPPING_H
#define MAT_GPU_WRAPPING_H

#include "platforms/gpu/frame/context.h"
#include "platforms/gpu/runtime/gpu.h"

/* A copy of what was last uploaded, since OpenMM can change it without notice. */
typedef struct {
    int (*cell_offsets)[4];
    int *particle_of;
} MatWrapping;

/* Brings the offsets of `count` particles up to date in an array. */
void mat_wrapping_update(MatWrapping *wrapping, MatGpu *gpu, const MatGpuContext *context, size_t count,
                         MatArray *array);
void mat_wrapping_destroy(MatWrapping *wrapping);

#endif
