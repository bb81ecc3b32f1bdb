/* Sums over all particles, in double and in a fixed order. The host adds up the blocks. */

MAT_KERNEL(publish) {
    if (GLOBAL_ID == 0)
        publish_status(job);
}

MAT_KERNEL(sum_observables) {
    if (GLOBAL_ID == 0)
        publish_status(job);
    if (GLOBAL_ID < MAT_HAZARD_KINDS) {
        job->mirror->hazards[GLOBAL_ID] = job->status->hazards[GLOBAL_ID];
        job->status->hazards[GLOBAL_ID].kind = 0;
    }
    double sums[MAT_SUMS] = {0};
    int particles = job->frame.want_energy || job->frame.want_virial ? job->frame.particles : 0;
    for (int particle = GLOBAL_ID; particle < particles; particle += GLOBAL_SIZE) {
        if (!takes_part(job, particle))
            continue;
        if (job->frame.want_energy)
            sums[0] += job->energies[particle];
        UNROLL
        for (int k = 0; k < 9; k++)
            if (job->frame.want_virial)
                sums[MAT_SUM_VIRIAL + k] += job->virials[(size_t)particle * 9 + k];
    }
    report_sums(job, sums, (LOCAL_ARG double *)shared);
}
