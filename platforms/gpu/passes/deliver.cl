/* If OpenMM's order is random, one scattered read here is cheaper than three scattered additions in the pass. */

MAT_KERNEL(deliver_forces) {
    int slot = GLOBAL_ID;
    if (slot >= job->frame.particles || job->status->build.trouble || !takes_part(job, job->particle_of[slot]))
        return;
    real4 held = load_real4(job->held_forces + job->atom_of[job->particle_of[slot]]);
    real force[3] = {held.x, held.y, held.z};
    add_force(job, slot, force);
}

MAT_KERNEL(repeat_forces) {
    if (job->pass.publishes && GLOBAL_ID == 0)
        publish_status(job);
    int atom = GLOBAL_ID;
    if (atom >= job->frame.members || job->status->build.trouble)
        return;
    real4 held = load_real4(job->held_forces + atom);
    real force[3] = {held.x, held.y, held.z};
    add_force(job, job->slot_of[atom], force);
}
