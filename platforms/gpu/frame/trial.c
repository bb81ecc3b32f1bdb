#include "platforms/gpu/frame/trial.h"

#include <string.h>

static MatProgram trial_program(const MatGpuTrial *trial, const MatGpuFrame *frame) {
    MatProgram program = mat_frame_program(frame);
    MAT_ADD_PART(&program, trial, MatTrialSettings, MAT_TRIAL_ARRAYS, trial);
    mat_add_source(&program, MAT_SOURCE_trial);
    return program;
}

void mat_trial_begin(MatGpuTrial *trial, MatGpuFrame *frame) {
    MatGpu *gpu = frame->gpu;
    size_t slots = frame->settings.padded_particles;
    memcpy(trial->settings.map, frame->request->trial->map, sizeof trial->settings.map);
    memcpy(trial->settings.inverse, frame->request->trial->inverse, sizeof trial->settings.inverse);
    mat_gpu_reserve(gpu, &trial->arrays.trial_forces, slots * sizeof(mm_ulong[3]));
    mat_gpu_reserve(gpu, &trial->arrays.last_trial, slots * sizeof(double[6]));
    const MatProgram program = trial_program(trial, frame);
    mat_launch(gpu, &program, "clear_trial_forces", mat_gpu_each(gpu, slots));
    trial->context_forces = frame->arrays.forces;
    frame->arrays.forces = trial->arrays.trial_forces;
    frame->settings.want_forces = true;
}

void mat_trial_end(MatGpuTrial *trial, MatGpuFrame *frame) {
    frame->arrays.forces = trial->context_forces;
    frame->settings.want_forces = frame->request->forces;
    const MatProgram program = trial_program(trial, frame);
    mat_launch(frame->gpu, &program, "sum_trial_work", mat_frame_summing(frame, frame->settings.particles / 2));
}
