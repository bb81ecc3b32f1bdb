/* What the GPU engine is told of a Context at each evaluation. */
#ifndef MAT_GPU_CONTEXT_H
#define MAT_GPU_CONTEXT_H

#include "platforms/gpu/runtime/device.h"

typedef struct {
    uint64_t posq, posq_correction, velm, atom_index, forces; /* the addresses of its arrays */
    double box[3][3];
    /* If OpenMM wraps the positions, and otherwise NULL: by slot of the user's Context, which may not be ours. */
    const int (*cell_offsets)[4];
    const int *particle_of;
    bool offsets_are_ahead; /* that Context has taken a step since it gave ours the positions */
} MatGpuContext;

#endif
