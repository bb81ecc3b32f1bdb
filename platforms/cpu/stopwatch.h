/* Times the phases of an evaluation. */
#ifndef MAT_CPU_STOPWATCH_H
#define MAT_CPU_STOPWATCH_H

#include "core/model.h"
#include <time.h>

typedef struct {
    bool enabled;
    struct timespec last;
    double seconds[MAT_NUM_PHASES];
} MatCpuStopwatch;

static inline void mat_cpu_stopwatch_start(MatCpuStopwatch *stopwatch) {
    if (stopwatch->enabled)
        clock_gettime(CLOCK_MONOTONIC, &stopwatch->last);
}

/* Gives a phase the time since the start or the last lap. */
static inline void mat_cpu_stopwatch_lap(MatCpuStopwatch *stopwatch, MatPhase phase) {
    struct timespec before = stopwatch->last;
    mat_cpu_stopwatch_start(stopwatch);
    stopwatch->seconds[phase] +=
        (double)(stopwatch->last.tv_sec - before.tv_sec) + 1e-9 * (double)(stopwatch->last.tv_nsec - before.tv_nsec);
}

#endif
