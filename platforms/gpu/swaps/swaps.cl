MAT_KERNEL(describe_sites) {
    if (GLOBAL_ID == 0)
        publish_status(job);
    int site = GLOBAL_ID;
    if (job->status->build.trouble || site >= job->frame.members)
        return;
    int particle = particle_of_atom(job, site);
    const MatSite start = {job->types[particle], site, job->can_swap[particle]};
    job->sites[site] = start;
    double x[3];
    get_position(job, job->slot_of[site], x);
    AXES(k)
        job->places[3 * (size_t)site + k] = x[k];
}

MAT_KERNEL(start_sites) {
    if ((int)GLOBAL_ID < count_cells(job))
        job->populations[GLOBAL_ID] = 0;
    if ((int)GLOBAL_ID < job->frame.members)
        start_site(job, GLOBAL_ID);
}

INLINE void place_of(const Job *job, int site, double x[3]) {
    AXES(k)
        x[k] = job->places[3 * (size_t)site + k];
}

MAT_KERNEL(bin_sites) {
    int site = GLOBAL_ID;
    if (site >= job->frame.members)
        return;
    double x[3];
    place_of(job, site, x);
    int cell = cell_at(job, x);
    cell = cell >= 0 && job->sites[site].can_swap ? cell : -1;
    job->turns[2 * site] = cell;
    if (cell >= 0)
        job->turns[2 * site + 1] = atomic_add(job->populations + cell, 1);
}

MAT_KERNEL(plan_trials) {
    const Team team = {(int)LOCAL_ID, shared};
    plan_sweep(job, &team);
}

MAT_KERNEL(scatter_sites) {
    int site = GLOBAL_ID;
    if (site < job->frame.members && job->turns[2 * site] >= 0)
        job->unsorted[job->starts[job->turns[2 * site]] + job->turns[2 * site + 1]] = particle_of_atom(job, site);
}

/* The turns and the numbering of sites depend on timing, and the draws must not. */
MAT_KERNEL(order_sites) {
    int site = GLOBAL_ID;
    if (site >= job->frame.members || job->turns[2 * site] < 0)
        return;
    int particle = particle_of_atom(job, site), cell = job->turns[2 * site], place = job->starts[cell];
    for (int k = job->starts[cell]; k < job->starts[cell + 1]; k++)
        place += job->unsorted[k] < particle;
    job->binned[place] = site;
}

MAT_KERNEL(run_trials) {
    const Team team = {(int)LOCAL_ID, shared};
    if ((int)GROUP_ID >= count_pairs(job->sweep->occupied_cells))
        return;
    run_pair(job, &team, GROUP_ID);
}

MAT_KERNEL(move_atoms) {
    int site = GLOBAL_ID;
    if (site >= job->frame.members || job->sites[site].occupant == site)
        return;
    double x[3];
    place_of(job, site, x);
    set_position(job, job->slot_of[job->sites[site].occupant], x);
}
