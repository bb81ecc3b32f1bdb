/* The contract between OpenMM's host platforms (HostKernel) and an engine written in C. */
#ifndef MAT_HOST_ENGINE_H
#define MAT_HOST_ENGINE_H

#include "core/box.h"
#include "core/model.h"

MAT_BEGIN_C

/* One reciprocal Ewald sum, for a dielectric of 1. */
typedef struct {
    int num_particles;
    const double (*positions)[3];
    const double *charges;
    double box[3][3]; /* lower triangular */
    double alpha;
    int grid[3];
    double (*forces)[3]; /* added to, or NULL */
    double *potentials;  /* [N] to fill with the derivative of the energy by each charge, or NULL */
    double *energy;      /* to fill, or NULL */
} MatReciprocalSum;

/* What OpenMM lends an engine. It outlives the engine. */
typedef struct MatHostServices {
    void *host;
    int num_threads;
    /* Calls task(data, thread) once for each thread, all at the same time, and returns when all have finished. */
    void (*run)(void *host, void (*task)(void *data, int thread), void *data);
    /* Not to be called from inside a task. */
    bool (*reciprocal_sum)(void *host, const MatReciprocalSum *sum, MatError *error);
} MatHostServices;

/* One configuration, in the user's order. The box is already checked; the positions are not. */
typedef struct {
    MatBox box;
    const double (*positions)[3];
    double (*forces)[3]; /* added to; NULL unless request.forces */
} MatFrame;

typedef struct {
    void *(*create)(const MatHostServices *services, MatError *error);
    void (*destroy)(void *engine);
    /* The engine may keep the pointer (see MatModel). On failure the last model must stay in use. */
    bool (*set_model)(void *engine, const MatModel *model, MatError *error);
    /* `totals` and the request's per-particle arrays arrive zeroed. */
    bool (*evaluate)(void *engine, const MatFrame *frame, const MatRequest *request, MatTotals *totals,
                     MatError *error);
    MatStatistics (*statistics)(const void *engine);
    /* Turning timing on also zeroes the times. */
    void (*set_timing)(void *engine, bool enabled);
} MatHostEngine;

MAT_END_C
#endif
