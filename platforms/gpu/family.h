/* What a family supplies to run on a GPU. */
#ifndef MAT_GPU_FAMILY_H
#define MAT_GPU_FAMILY_H

#include "platforms/gpu/neighbors/neighbors.h"

/* What has changed since the family was last given a model. The frame has the new one, and has uploaded its particles.
 */
typedef struct {
    bool needs_tables;           /* the potential is new, or a type has come into use */
    const MatPartners *partners; /* NULL unless the exceptions are new */
} MatGpuUpdate;

/* None of these returns an error: see MatGpu. */
typedef struct {
    size_t state_bytes; /* the state starts as all zeros. With none, only `queue` is needed */
    /* After a failure it is called again, with at least the same changes. */
    void (*set_model)(void *state, MatGpuFrame *frame, const MatGpuUpdate *update);
    /* Queues all that the frame's settings want. It must write the energy, or the virial, of every member. */
    void (*queue)(void *state, MatGpuFrame *frame, MatNeighbors *neighbors);
    /* Adds whatever needs no positions to the results. May be NULL. */
    void (*add_on_host)(const void *state, const MatGpuFrame *frame, MatTotals *totals);
    void (*add_statistics)(const void *state, const MatStatus *status, MatStatistics *statistics);
} MatGpuFamily;

extern const MatGpuFamily mat_gpu_eam, mat_gpu_charged, mat_gpu_meam, mat_gpu_structure, mat_gpu_swaps;

#endif
