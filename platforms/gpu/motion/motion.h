/* Runs the tasks of core/motion on a GPU. */
#ifndef MAT_GPU_MOTION_H
#define MAT_GPU_MOTION_H

#include "core/motion/system.h"
#include "platforms/gpu/frame/frame.h"

typedef struct {
    MatMotionSettings settings;
    MatArray arrays[MAT_NUM_MOTION_ARRAYS];
} MatGpuMotion;

/* Runs it with the settings that `motion` has. It waits only if the task has sums, which it adds to `sums`. */
void mat_gpu_run_task(const MatGpuMotion *motion, MatGpuFrame *frame, int task, double sums[MAT_MOTION_SUMS]);

#endif
