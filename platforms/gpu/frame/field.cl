/* A uniform electric field. */

MAT_KERNEL(add_electric_field) {
    int slot = GLOBAL_ID;
    if (slot >= job->frame.particles)
        return;
    int particle = job->particle_of[slot];
    double charge = job->charges[particle], x[3];
    if (charge == 0)
        return;
    real force[3];
    AXES(k)
        force[k] = (real)(charge * job->frame.electric_field[k]);
    if (job->frame.want_forces)
        add_force(job, slot, force);
    if (job->frame.want_field_energy) {
        read_position(job, slot, x);
        job->energies[particle] -=
            (real)(charge * (job->frame.electric_field[0] * x[0] + job->frame.electric_field[1] * x[1] +
                             job->frame.electric_field[2] * x[2]));
    }
}
