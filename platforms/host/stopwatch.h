/* Times the phases of an evaluation. */
#ifndef MAT_HOST_STOPWATCH_H
#define MAT_HOST_STOPWATCH_H

#include "core/model/model.h"
#include <time.h>

typedef struct {
    bool enabled;
    struct timespec last;
    double seconds[MAT_NUM_PHASES];
} MatStopwatch;

/* Starting zeroes the times. */
static inline void mat_stopwatch_enable(MatStopwatch *stopwatch, bool enabled) {
    if (enabled)
        *stopwatch = (MatStopwatch){0};
    stopwatch->enabled = enabled;
}

static inline void mat_stopwatch_start(MatStopwatch *stopwatch) {
    if (stopwatch->enabled)
        clock_gettime(CLOCK_MONOTONIC, &stopwatch->last);
}

/* Gives a phase the time since the start or the last lap. */
static inline void mat_stopwatch_lap(MatStopwatch *stopwatch, MatPhase phase) {
    struct timespec before = stopwatch->last;
    mat_stopwatch_start(stopwatch);
    stopwatch->seconds[phase] +=
        (double)(stopwatch->last.tv_sec - before.tv_sec) + 1e-9 * (double)(stopwatch->last.tv_nsec - before.tv_nsec);
}

#endif
