MAT_KERNEL(judge_structure) {
    if (GLOBAL_ID == 0)
        publish_status(job);
    int atom = GLOBAL_ID;
    if (job->status->build.trouble || atom >= job->frame.members)
        return;
    Neighborhood near;
    start_neighborhood(&near, job->structure);
    real4 own = job->atoms[atom];
    for (int piece = 0; piece < count_pieces(job); piece++) {
        const AtomList list = list_of_atom(job, atom, piece);
        for (int place = 0; place < list.length; place++) {
            const Neighbor neighbor = neighbor_at(job, &list, place, own);
            if (!neighbor.is_padding)
                offer_neighbor(&near, job->structure, neighbor.d);
        }
    }
    job->energies[particle_of_atom(job, atom)] = judge_neighborhood(&near, job->structure);
}
