/* The work that the forces do between a barostat's trials, on all that the particles move besides the strain. */

MAT_KERNEL(clear_trial_forces) {
    if ((int)GLOBAL_ID < job->frame.padded_particles)
        AXES(k)
            job->trial_forces[GLOBAL_ID + k * (size_t)job->frame.padded_particles] = 0;
}

INLINE double work_since(const Job *job, GLOBAL const double *last, const double x[3], const double force[3]) {
    double move[3], work = 0;
    AXES(a)
        move[a] =
            x[a] - (job->trial.map[a][0] * last[0] + job->trial.map[a][1] * last[1] + job->trial.map[a][2] * last[2]);
    wrap_displacement(job, move);
    AXES(a)
        work += last[3 + a] * move[a] +
                force[a] * (job->trial.inverse[a][0] * move[0] + job->trial.inverse[a][1] * move[1] +
                            job->trial.inverse[a][2] * move[2]);
    return work / 2;
}

MAT_KERNEL(sum_trial_work) {
    double sums[MAT_SUMS] = {0};
    for (int slot = GLOBAL_ID; slot < job->frame.particles; slot += GLOBAL_SIZE) {
        GLOBAL double *last = job->last_trial + 6 * (size_t)job->particle_of[slot];
        double x[3], force[3];
        read_position(job, slot, x);
        AXES(k) {
            size_t index = slot + k * (size_t)job->frame.padded_particles;
            force[k] = (mm_long)job->trial_forces[index] / 4294967296.0;
            if (job->frame.want_forces)
                job->forces[index] += job->trial_forces[index];
        }
        sums[MAT_SUM_WORK] += work_since(job, last, x, force);
        AXES(k)
            last[k] = x[k], last[3 + k] = force[k];
    }
    report_sums(job, sums, (LOCAL_ARG double *)shared);
}
