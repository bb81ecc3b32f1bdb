/* Measures the work between a barostat's trials, for which this force's own forces must be kept apart. */
#ifndef MAT_GPU_TRIAL_H
#define MAT_GPU_TRIAL_H

#include "platforms/gpu/frame/frame.h"
#include "platforms/gpu/frame/trial_job.h"

typedef struct {
    MAT_PART_MEMBERS(MatTrialSettings, MAT_TRIAL_ARRAYS);
    MatArray context_forces;
} MatGpuTrial;

/* The forces of whatever is queued between these two count toward the work. */
void mat_trial_begin(MatGpuTrial *trial, MatGpuFrame *frame);
void mat_trial_end(MatGpuTrial *trial, MatGpuFrame *frame);

#endif
