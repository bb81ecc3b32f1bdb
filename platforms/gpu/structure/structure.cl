MAT_KERNEL(judge_structure) {
    if (GLOBAL_ID == 0)
        publish_status(job);
    int atom = GLOBAL_ID;
    if (job->status->build.trouble || atom >= job->frame.members)
        return;
    Neighborhood near;
    start_neighborhood(&near, job->structure);
    real4 own = job->atoms[atom];
    unsigned int neighbor;
    for (Walk walk = start_walk(job, atom); next_neighbor(job, &walk, &neighbor);) {
        real d[3];
        separation_from(job, own, neighbor, d);
        offer_neighbor(&near, job->structure, d);
    }
    job->energies[particle_of_atom(job, atom)] = judge_neighborhood(&near, job->structure);
}
