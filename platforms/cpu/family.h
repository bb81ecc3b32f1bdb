/* What a family supplies to run on the CPU platform. */
#ifndef MAT_CPU_FAMILY_H
#define MAT_CPU_FAMILY_H

#include "core/model/model_changes.h"
#include "platforms/cpu/neighbors/neighbors.h"

typedef struct {
    const MatModel *model;
    MatChanges changes;
    const MatTypesInUse *types;
    bool needs_tables; /* the potential is new, or a type has come into use */
} MatCpuUpdate;

/* One evaluation, with its neighbor lists up to date. */
typedef struct {
    const MatEvaluation *evaluation;
    const MatCpuWorkers *workers;
    MatCpuNeighbors *neighbors;
    MatStopwatch *stopwatch;
} MatCpuJob;

typedef struct {
    size_t state_bytes; /* the state starts as all zeros. With none, only `evaluate` is needed */
    void (*destroy)(void *state);
    /* On failure the state must still serve the last model. */
    bool (*set_model)(void *state, const MatCpuUpdate *update, MatError *error);
    bool (*evaluate)(void *state, const MatCpuJob *job);
    void (*add_statistics)(const void *state, MatStatistics *statistics);
} MatCpuFamily;

extern const MatCpuFamily mat_cpu_eam, mat_cpu_charged, mat_cpu_meam, mat_cpu_structure;

#endif
