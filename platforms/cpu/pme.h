/* PME's reciprocal part on the Context's threads, in float with double sums. OpenMM's own threaded PME has no virial,
 * and starts threads of its own whatever the Threads property says. */
#ifndef MAT_CPU_PME_H
#define MAT_CPU_PME_H

#include "platforms/reference/host_terms.h"

typedef struct MatCpuPme MatCpuPme;

/* It holds almost no memory until it is used. */
MatCpuPme *mat_cpu_pme_create(const MatHostServices *services, MatError *error);
void mat_cpu_pme_destroy(MatCpuPme *pme);

/* Adds the reciprocal sum to all that the evaluation asks for, or nothing under another Coulomb method. */
bool mat_cpu_pme_add(MatCpuPme *pme, const MatEvaluation *evaluation);

size_t mat_cpu_pme_bytes(const MatCpuPme *pme);

#endif
