/* Runs the tasks of core/motion on the host's threads. */
#ifndef MAT_HOST_MOTION_H
#define MAT_HOST_MOTION_H

#include "core/motion/system.h"
#include "platforms/host/host_engine.h"

MAT_BEGIN_C

typedef struct {
    double (*positions)[3], (*velocities)[3];
    const double (*forces)[3], *masses;
    const double *energies, *virials; /* for the heat flux */
    void *arrays[MAT_NUM_MOTION_ARRAYS];
} MatHostParticles;

/* Adds to the sums. They do not depend on the number of threads. */
void mat_host_run_task(const MatHostServices *services, const MatHostParticles *particles, int task,
                       const MatMotionSettings *settings, double sums[MAT_MOTION_SUMS]);

MAT_END_C
#endif
