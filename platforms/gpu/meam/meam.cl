#define LOADED_AT_ONCE 4

INLINE unsigned int tag_of(const Job *job, int atom, real label) {
    return atom * MAT_MEAM_MAX_ELEMENTS + read_only(job->elements_of + (int_in(label) & job->frame.type_mask));
}

INLINE void offer_list(const Job *job, const Team *team, int atom) {
    const real4 own = load_real4(job->atoms + atom);
    for (int piece = 0, before = 0; piece < count_pieces(job); piece++) {
        const AtomList list = list_of_atom(job, atom, piece);
        for (int first = team->lane; first < list.length; first += LOADED_AT_ONCE * TEAM) {
            Neighbor neighbors[LOADED_AT_ONCE];
            UNROLL
            for (int k = 0; k < LOADED_AT_ONCE; k++)
                neighbors[k] = neighbor_at(job, &list, first + k * TEAM, own);
            UNROLL
            for (int k = 0; k < LOADED_AT_ONCE; k++)
                if (!neighbors[k].is_padding)
                    offer_to_team(team, neighbors[k].d, tag_of(job, neighbors[k].atom, neighbors[k].label),
                                  before + first + k * TEAM);
        }
        before += list.length;
    }
}

/* Leaves the most neighbors that any atom has in the status's tally. */
MAT_KERNEL(evaluate_sites) {
    if (job->status->build.trouble)
        return;
    /* Teams past the end repeat the last atom, and give nothing. */
    int index = GLOBAL_ID / TEAM, atom = min(job->meam.first_atom + index, job->frame.members - 1);
    MatMeamSettings settings = job->meam;
    settings.elements = ELEMENTS, settings.averages_t = AVERAGES_T, settings.mixes_reference = MIXES_REFERENCE;
    Team team;
    team.settings = &settings;
    team.elements = (GLOBAL const Element *)job->constants;
    team.limits = (GLOBAL const Limits *)job->limits;
    team.pair_rows = (GLOBAL const Quad *)job->pair_rows;
    team.sink.job = job;
    team.sink.scratch = (LOCAL_ARG real *)shared + LOCAL_ID / TEAM * TEAM * MAT_MEAM_MOST_SUMS;
    team.tag = tag_of(job, atom, job->atoms[atom].w);
    team.lane = LOCAL_ID % TEAM, team.virial = VIRIAL;
#if IN_SHARED
    int scratch_bytes = HAS_WARPS ? 0 : LOCAL_SIZE * MAT_MEAM_MOST_SUMS * sizeof(real);
    start_team(&team, shared + scratch_bytes + LOCAL_ID / TEAM * settings.team_bytes);
#else
    start_team(&team, (GLOBAL char *)job->workspaces + (size_t)index * settings.team_bytes);
#endif
    offer_list(job, &team, atom);
    int neighbors = sort_neighbors(&team);
    if (team.lane == 0)
        raise_maximum(&job->status->tally, neighbors);
    for (int m = team.lane; m < team.count; m += TEAM) {
        if (team.near[m].w > team.range_squared * (2.0f / KEY_STEPS))
            break;
        if (team.near[m].w == 0)
            raise_fault(job, MAT_FAULT_COINCIDENT, particle_of_atom(job, atom),
                        particle_of_atom(job, team.tags[m] / MAT_MEAM_MAX_ELEMENTS), 0);
    }
    real sums[MAT_MEAM_MOST_SUMS], energy = find_energy(&team, sums);
    if (team.lane == 0 && job->frame.want_energy)
        job->energies[particle_of_atom(job, atom)] = energy;
#if SLOPES
    team.count = atom == job->meam.first_atom + index ? team.count : 0;
    give_forces(&team, sums);
#endif
}

/* Empties the tallies. They stand only if every team had room, and the host learns that here. */
MAT_KERNEL(deliver_tallies) {
    if (GLOBAL_ID == 0) {
        job->mirror->tally = job->status->tally;
        HOST_FENCE
        publish_status(job);
    }
    int atom = GLOBAL_ID;
    if (!SLOPES || job->status->build.trouble || atom >= job->frame.members)
        return;
    real values[TALLIES];
    UNROLL
    for (int k = 0; k < TALLIES; k++) {
        values[k] = (real)(mm_long)job->tallies[(size_t)atom * TALLIES + k] / TALLY_UNIT;
        job->tallies[(size_t)atom * TALLIES + k] = 0;
    }
    if (job->frame.want_forces && job->status->tally <= job->meam.capacity)
        add_force(job, job->slot_of[atom], values);
    UNROLL
    for (int k = 3; k < TALLIES; k++)
        job->virials[(size_t)particle_of_atom(job, atom) * 9 + k - 3] = values[k];
}

MAT_KERNEL(clear_tallies) {
    for (int k = 0; (int)GLOBAL_ID < job->frame.particles && k < TALLIES; k++)
        job->tallies[(size_t)GLOBAL_ID * TALLIES + k] = 0;
}
