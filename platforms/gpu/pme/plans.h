/* Readies a GPU for a PME mesh of some size: its arrays, its Fourier transforms and its corrections. */
#ifndef MAT_GPU_PME_PLANS_H
#define MAT_GPU_PME_PLANS_H

#include "platforms/gpu/pme/pme.h"

static inline size_t mat_count_points(const int size[3]) {
    return (size_t)size[0] * size[1] * size[2];
}

/* A real mesh needs only half of its modes. */
static inline size_t mat_count_modes(const int size[3]) {
    return (size_t)size[0] * size[1] * (size[2] / 2 + 1);
}

/* Puts this mesh, or a finer one in the same cell, into the settings. */
void mat_pme_use_mesh(MatPme *pme, MatGpu *gpu, const MatPmeMesh *mesh);

/* From the mesh of charges to the spectrum, or from there to the mesh. */
void mat_pme_transform(const MatPme *pme, MatGpu *gpu, bool forward);

#endif
