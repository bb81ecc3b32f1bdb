/* The contract between OpenMM's host platforms (HostKernel) and an engine written in C. */
#ifndef MAT_HOST_ENGINE_H
#define MAT_HOST_ENGINE_H

#include "platforms/host/evaluation.h"

MAT_BEGIN_C

/* What OpenMM lends an engine. It outlives the engine. */
typedef struct MatHostServices {
    void *host;
    int num_threads;
    /* Calls task(data, thread) once for each thread, all at the same time, and returns when all have finished. */
    void (*run)(void *host, void (*task)(void *data, int thread), void *data);
} MatHostServices;

/* For a task whose threads take the next free item until there is none. A short one stays on the calling thread. */
static inline void mat_host_run_if_worthwhile(const MatHostServices *services, double microseconds,
                                              void (*task)(void *data, int thread), void *data) {
    if (microseconds < 200)
        task(data, 0);
    else
        services->run(services->host, task, data);
}

typedef struct {
    void *(*create)(const MatHostServices *services, MatError *error);
    void (*destroy)(void *engine);
    /* The engine may keep the pointer (see MatModel). On failure the last model must stay in use. */
    bool (*set_model)(void *engine, const MatModel *model, MatError *error);
    /* Adds what acts between the particles. The totals and the per-particle arrays arrive zeroed. */
    bool (*evaluate)(void *engine, const MatEvaluation *evaluation);
    MatStatistics (*statistics)(const void *engine);
    /* Turning timing on also zeroes the times. */
    void (*set_timing)(void *engine, bool enabled);
} MatHostEngine;

/* The particles at a barostat's last trial. Start from all zeros, and free it at the end. */
typedef struct {
    double (*positions)[3], (*forces)[3], (*new_forces)[3];
} MatHostTrial;

/* Does all that a request asks for: the engine's part, a barostat's work and the electric field. */
bool mat_host_evaluate(const MatHostEngine *functions, void *engine, MatHostTrial *trial,
                       const MatEvaluation *evaluation);
void mat_host_trial_destroy(MatHostTrial *trial);

MAT_END_C
#endif
