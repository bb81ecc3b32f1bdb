/* Parallel loops on the host's threads. */
#ifndef MAT_CPU_WORKERS_H
#define MAT_CPU_WORKERS_H

#include "core/model/faults.h"
#include "platforms/cpu/simd/builds.h"
#include "platforms/host/host_engine.h"

typedef struct {
    const MatHostServices *services;
    MatSimd simd;
    struct MatCpuShare *shares;
} MatCpuWorkers;

bool mat_cpu_workers_create(MatCpuWorkers *workers, const MatHostServices *services, MatError *error);
void mat_cpu_workers_destroy(MatCpuWorkers *workers);

/* Calls body(data, item, thread) once for each item. Any thread may get any item, so a result must not depend on which.
 * A loop too short to repay waking the threads, going by its estimated `nanoseconds`, stays on the calling one. */
void mat_cpu_for_each(const MatCpuWorkers *workers, int count, double nanoseconds,
                      void (*body)(void *data, int item, int thread), void *data);

/* Each item sums into totals of its own, and those are then added in order. */
static inline void mat_cpu_add_totals(MatTotals *totals, const MatTotals *part) {
    totals->energy += part->energy;
    for (int k = 0; k < 9; k++)
        totals->virial[k / 3][k % 3] += part->virial[k / 3][k % 3];
    mat_merge_hazards(&totals->hazards, &part->hazards);
}

/* Memory on a cache line that only ever grows. Start from all zeros. */
typedef struct {
    void *data;
    size_t bytes;
} MatCpuBuffer;

/* Makes room for `bytes`, keeping the first `kept` of them. */
bool mat_cpu_reserve(MatCpuBuffer *buffer, size_t bytes, size_t kept, MatError *error);

#endif
