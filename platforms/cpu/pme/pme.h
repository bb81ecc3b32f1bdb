/* PME's reciprocal part on the Context's threads, in float with double sums. OpenMM's own threaded PME has no virial,
 * and starts threads of its own whatever the Threads property says. */
#ifndef MAT_CPU_PME_H
#define MAT_CPU_PME_H

#include "platforms/cpu/pme/pme_grid.h"
#include "platforms/cpu/workers.h"

/* Start from all zeros. It holds no memory until it is used. */
typedef struct {
    MatPmeGrid grids[MAT_PME_MAX_MESHES];
    MatCpuBuffer sites, thread_totals;
} MatCpuPme;

void mat_cpu_pme_destroy(MatCpuPme *pme);
size_t mat_cpu_pme_bytes(const MatCpuPme *pme);

/* Adds the reciprocal sum to all that the evaluation asks for. */
bool mat_cpu_pme_add(MatCpuPme *pme, const MatPmeMeshes *meshes, const MatHostServices *services,
                     const MatEvaluation *evaluation);

#endif
