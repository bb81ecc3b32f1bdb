/* A kernel for each task of core/motion. */

INLINE int count_items(const Job *job, int task) {
    return task <= MAT_TASK_STRAIN_BODIES && job->motion.bodies > 0 ? job->motion.bodies : job->motion.particles;
}

INLINE void run_one(const Job *job, int task) {
    double unused[MAT_MOTION_SUMS];
    if ((int)GLOBAL_ID < count_items(job, task))
        run_task(job, task, GLOBAL_ID, unused);
}

/* The first thread alone keeps each of the block's maxima, so that summing leaves them as they are. */
INLINE void run_and_sum(const Job *job, int task, LOCAL_ARG char *shared) {
    if (GLOBAL_ID == 0)
        publish_status(job);
    double sums[MAT_MOTION_SUMS] = {0};
    for (int item = GLOBAL_ID; item < count_items(job, task); item += GLOBAL_SIZE)
        run_task(job, task, item, sums);
    LOCAL_ARG int *largest = (LOCAL_ARG int *)shared;
    if (LOCAL_ID < 2)
        largest[LOCAL_ID] = 0;
    SYNC_THREADS
    atomic_max(largest, float_bits((float)sums[MAT_LARGEST_FORCE]));
    atomic_max(largest + 1, float_bits((float)sums[MAT_LARGEST_STEP]));
    SYNC_THREADS
    sums[MAT_LARGEST_FORCE] = LOCAL_ID == 0 ? bits_float(largest[0]) : 0;
    sums[MAT_LARGEST_STEP] = LOCAL_ID == 0 ? bits_float(largest[1]) : 0;
    SYNC_THREADS
    report_row(job, 2 * GROUP_ID, sums, (LOCAL_ARG double *)shared);
    SYNC_THREADS
    report_row(job, 2 * GROUP_ID + 1, sums + MAT_SUMS, (LOCAL_ARG double *)shared);
}

MAT_KERNEL(sum_bodies) {
    run_and_sum(job, MAT_TASK_SUM_BODIES, shared);
}

MAT_KERNEL(strain_bodies) {
    run_one(job, MAT_TASK_STRAIN_BODIES);
}

MAT_KERNEL(save_positions) {
    run_one(job, MAT_TASK_SAVE);
}

MAT_KERNEL(restore_positions) {
    run_one(job, MAT_TASK_RESTORE);
}

MAT_KERNEL(forces_to_velocities) {
    run_one(job, MAT_TASK_FORCES_TO_VELOCITIES);
}

MAT_KERNEL(move_particles) {
    run_one(job, MAT_TASK_MOVE);
}

MAT_KERNEL(measure_particles) {
    run_and_sum(job, MAT_TASK_MEASURE, shared);
}

MAT_KERNEL(sum_heat_fluxes) {
    run_and_sum(job, MAT_TASK_SUM_HEAT_FLUX, shared);
}
