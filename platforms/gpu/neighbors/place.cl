/* Copies the positions into the sorted order, and checks that the lists still hold. It runs at every evaluation. */

INLINE real atom_label(const Job *job, int atom) {
    if (!job->frame.type_mask && !job->frame.has_charges)
        return 0;
    if (job->frame.relabeled) {
        int particle = particle_of_atom(job, atom);
        real charge = job->frame.has_charges ? (real)job->charges[particle] : 0;
        job->labels[atom] = with_type(job, charge, type_of_particle(job, particle));
    }
    return job->labels[atom];
}

MAT_KERNEL(place_atoms) {
    if (job->frame.rebuilt && job->status->build.trouble)
        return;
    if (GLOBAL_ID == 0 && !job->frame.expects_no_move) {
        AXES(k)
            job->status->next_tile[k] = 0;
        job->status->tally = 0;
    }
    real g[3], moved[3], x[3];
    for (int image = GLOBAL_ID; image < job->lists.images; image += GLOBAL_SIZE) {
        int offset[3];
        image_offset(job, image, offset);
        AXES(k)
            g[k] = offset[k];
        bricks_to_nm(job, g, x);
        job->shifts[image] = make_real4(x[0], x[1], x[2], 0);
    }
    int atom = GLOBAL_ID;
    if (atom >= job->frame.members)
        return;
    follow_atom(job, atom, g, moved);
    bricks_to_nm(job, moved, x);
    if (!(x[0] * x[0] + x[1] * x[1] + x[2] * x[2] <= job->build.allowed_squared) && !job->frame.rebuilt)
        job->status->build.trouble = MAT_STALE;
    bricks_to_nm(job, g, x);
    if (job->frame.expects_no_move &&
        (job->atoms[atom].x != x[0] || job->atoms[atom].y != x[1] || job->atoms[atom].z != x[2]))
        job->status->build.trouble = MAT_STALE;
    job->atoms[atom] = make_real4(x[0], x[1], x[2], atom_label(job, atom));
}
