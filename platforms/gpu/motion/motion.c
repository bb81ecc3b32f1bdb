#include "platforms/gpu/motion/motion.h"

_Static_assert(MAT_MOTION_SUMS == 2 * MAT_SUMS, "a block leaves its sums as two rows");

void mat_gpu_run_task(const MatGpuMotion *motion, MatGpuFrame *frame, int task, double sums[MAT_MOTION_SUMS]) {
    static const char *const kernels[] = {"sum_bodies",        "strain_bodies",        "save_positions",
                                          "restore_positions", "forces_to_velocities", "move_particles",
                                          "measure_particles", "sum_heat_fluxes"};
    MatGpu *gpu = frame->gpu;
    MatProgram program = mat_frame_program(frame);
    MAT_ADD_PART(&program, motion, MatMotionSettings, MAT_MOTION_ARRAYS, motion);
    mat_add_source(&program, MAT_SOURCE_particles);
    mat_add_source(&program, MAT_SOURCE_motion_tasks);
    mat_add_source(&program, MAT_SOURCE_motion);
    size_t items = mat_task_items(task, &motion->settings);
    if (!mat_task_has_sums(task)) {
        mat_launch(gpu, &program, kernels[task], mat_gpu_each_cached(gpu, items));
        return;
    }
    MatLaunch launch = mat_frame_summing(frame, items);
    launch.cached_blocks = 2;
    mat_launch(gpu, &program, kernels[task], launch);
    const MatMirror *mirror = mat_frame_await(frame, -1);
    for (int block = 0; mirror && block < launch.blocks; block++)
        mat_merge_motion_sums(sums, (const double *)mirror->sums + MAT_MOTION_SUMS * block);
}
