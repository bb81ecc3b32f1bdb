/* OpenMM wraps the positions along all three axes when a stock force has a periodic cutoff. That tears a system along
 * an open axis, so the kernels undo it. */
#ifndef MAT_GPU_WRAPPING_H
#define MAT_GPU_WRAPPING_H

#include "core/box.h"
#include "platforms/common/engine.h"
#include "platforms/common/gpu.h"

/* A copy of what was last uploaded, since OpenMM can change it without notice. */
typedef struct {
    int (*cell_offsets)[4];
    int *particle_of;
} MatWrapping;

void mat_wrapping_update(MatWrapping *wrapping, MatGpu *gpu, const MatGpuFrame *frame, const MatBox *box);
void mat_wrapping_destroy(MatWrapping *wrapping);

#endif
