/* The host adds these terms to what it reads, but the heat flux is summed on the device. */
MAT_KERNEL(add_enthalpies) {
    int particle = GLOBAL_ID;
    if (particle >= job->frame.particles || !takes_part(job, particle))
        return;
    double q = job->charges[particle];
    job->energies[particle] +=
        (real)(job->enthalpy_by_type[job->types[particle]] +
               q * (job->charged.enthalpy_by_charge[0] + q * job->charged.enthalpy_by_charge[1]));
}
