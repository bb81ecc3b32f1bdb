/* Computes the exceptions on several threads, in double. */
#ifndef MAT_CPU_EXCEPTIONS_H
#define MAT_CPU_EXCEPTIONS_H

#include "platforms/cpu/workers.h"
#include "platforms/host/charged_terms.h"

/* A model's exceptions, cut into stretches that share no particle, as whole molecules in order do. Exceptions that
 * cannot be cut so stay in one stretch. */
typedef struct {
    struct MatCpuStretch *stretches;
    int num_stretches;
} MatCpuExceptions;

/* They serve any model that excepts the same pairs in the same order. Destroy them even if this fails. */
bool mat_cpu_exceptions_create(MatCpuExceptions *exceptions, const MatModel *model, MatError *error);
void mat_cpu_exceptions_destroy(MatCpuExceptions *exceptions);

bool mat_cpu_exceptions_add(const MatCpuExceptions *exceptions, const MatCpuWorkers *workers,
                            const MatEvaluation *evaluation);

#endif
