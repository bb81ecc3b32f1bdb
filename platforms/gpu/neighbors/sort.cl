/* Sorts the atoms by brick, subcell and slot.
 * Where a brick lands in memory depends on timing, but the order inside it does not, and only that reaches a result. */

MAT_KERNEL(clear_bricks) {
    for (size_t k = GLOBAL_ID; k < (size_t)job->build.table_size * STARTS; k += GLOBAL_SIZE)
        job->starts[k] = 0;
    for (int k = GLOBAL_ID; k < job->build.table_size; k += GLOBAL_SIZE)
        job->keys[k] = 0;
    if (GLOBAL_ID < sizeof(MatBuildReport) / sizeof(int))
        ((GLOBAL int *)&job->status->build)[GLOBAL_ID] = 0;
}

/* Updates a particle's mean position, and gives the way there from x. The amplitude is measured from the mean so far.
 */
INLINE void track_mean(const Job *job, int particle, const double x[3], float way[3]) {
    float4 last = job->means[particle];
    float mean[3] = {last.x, last.y, last.z};
    AXES(k)
        way[k] = 0;
    AXES(axis) {
        bool periodic = job->lists.per_period[axis] != 0;
        double unit = periodic ? job->lists.per_period[axis] : job->build.heights[axis];
        double now = brick_coordinate(job, x, axis) * unit;
        now -= periodic ? floor(now) : 0;
        float lag = job->build.mean_weight < 1 ? mean[axis] - (float)now : 0;
        lag -= periodic ? rint(lag) : 0;
        mean[axis] = (float)now + (1 - job->build.mean_weight) * lag;
        AXES(k)
            way[k] += lag / (float)unit * (float)job->lists.edges[axis][k];
    }
    job->means[particle] = make_float4(mean[0], mean[1], mean[2], 0);
    raise_maximum(&job->status->build.amplitude, float_bits(sqrt(way[0] * way[0] + way[1] * way[1] + way[2] * way[2])));
    AXES(k)
        way[k] *= 1 - job->build.mean_weight;
}

/* A list is valid for any anchor close enough to its atom. One placed ahead of a flying atom lasts up to twice as long,
 * and one at the center of a vibration can last for good. */
INLINE void choose_anchor(const Job *job, int slot, int particle, double x[3]) {
    float way[3] = {0, 0, 0};
    if (job->build.mean_weight > 0)
        track_mean(job, particle, x, way);
    if (!job->build.settled && job->frame.moving) {
        mixed4 velocity = job->velm[slot];
        float v[3] = {(float)velocity.x, (float)velocity.y, (float)velocity.z};
        float speed = velocity.w == 0 ? 0 : sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
        raise_maximum(&job->status->build.top_speed, float_bits(speed));
        AXES(k)
            way[k] = speed == 0 ? 0 : v[k] * job->build.lead_time;
    } else if (!job->build.settled) {
        return;
    }
    float length = sqrt(way[0] * way[0] + way[1] * way[1] + way[2] * way[2]);
    if (length > 0 && length < 1e18f)
        AXES(k)
            x[k] += way[k] * fmin(job->build.lead_limit / length, 1.0f);
}

INLINE bool can_locate(const Job *job, const double x[3]) {
    bool can = true;
    AXES(k)
        can &= fabs(brick_coordinate(job, x, k) * job->lists.per_period[k]) < job->build.most_boxes_out;
    return can;
}

/* Finds the brick that holds x, and x's place in it. Returns false if x is beyond the last brick of an open axis. */
INLINE bool locate(const Job *job, const double x[3], int brick[3], real g[3]) {
    AXES(k) {
        double coordinate = brick_coordinate(job, x, k), periods = coordinate * job->lists.per_period[k];
        if (job->lists.per_period[k] != 0)
            coordinate = (periods - floor(periods)) * job->lists.bricks[k];
        brick[k] = (int)fmin(fmax(coordinate + origin_brick(job, k), 0.0), job->lists.bricks[k] - 1.0);
        g[k] = (real)(coordinate - (brick[k] - origin_brick(job, k) + 0.5));
    }
    return fmax(fabs(g[0]), fmax(fabs(g[1]), fabs(g[2]))) < 1;
}

MAT_KERNEL(bin_atoms) {
    int slot = GLOBAL_ID;
    if (slot >= job->frame.particles)
        return;
    int particle = job->particle_of[slot], place = -1, brick[3];
    double x[3];
    real g[3];
    read_position(job, slot, x);
    if (!can_locate(job, x)) {
        raise_fault(job, MAT_FAULT_COORDINATE, particle, 0, 0);
    } else if (!takes_part(job, particle)) {
        job->bins[slot] = make_int2(-1, 0);
        return;
    } else {
        choose_anchor(job, slot, particle, x);
        /* Floats cannot place an atom out there, which does no harm while it is alone. */
        if (!locate(job, x, brick, g) && atomic_add(&job->status->build.far_out, 1) > 0)
            raise_fault(job, MAT_FAULT_FAR_OUT, particle, 0, 0);
        place = find_brick(job, brick, true);
    }
    if (place < 0) {
        atomic_or(&job->status->build.trouble, MAT_SORT_FAILED);
        return;
    }
    int cell = place * STARTS + subcell_at(job, g), turn = atomic_add(job->starts + cell, 1);
    job->bins[slot] = make_int2(cell, turn);
    AXES(k)
        if (turn == 0)
            job->starts[place * STARTS + MAT_SUBCELLS + 1 + k] = brick[k];
    job->atoms[slot] = make_real4(g[0], g[1], g[2], 0); /* until order_atoms */
}

/* Gives each occupied brick a tile and a range of atoms, and turns its counts into starts. */
MAT_KERNEL(allocate_tiles) {
    const int share = MAT_SUBCELLS / MAT_THREADS_PER_BRICK;
    GLOBAL MatBuildReport *report = &job->status->build;
    LOCAL_ARG int *bases = (LOCAL_ARG int *)shared, *scratch = bases + 4;
    int place = GLOBAL_ID / MAT_THREADS_PER_BRICK, part = GLOBAL_ID % MAT_THREADS_PER_BRICK;
    mm_ulong key = place < job->build.table_size ? job->keys[place] : 0;
    GLOBAL int *starts = job->starts + (size_t)place * STARTS + part * share;
    int counts[MAT_SUBCELLS / MAT_THREADS_PER_BRICK], count = 0, largest = 0, atoms, tiles;
    UNROLL
    for (int k = 0; k < share; k++) {
        counts[k] = key ? starts[k] : 0;
        count += counts[k];
        largest = max(largest, counts[k]);
    }
    bool last = key && part == MAT_THREADS_PER_BRICK - 1;
    int end = block_scan(count, scratch, &atoms), index = block_scan(last, scratch, &tiles);
    scratch[LOCAL_ID] = end;
    if (LOCAL_ID == 0) {
        bases[0] = atomic_add(&report->sorted, atoms);
        bases[1] = atomic_add(&report->tiles, tiles);
    }
    SYNC_THREADS
    int first = bases[0] + scratch[LOCAL_ID - part];
    end += bases[0], index += bases[1];
    UNROLL
    for (int k = 0; k < share; k++)
        if (key)
            starts[k] = end, end += counts[k];
    raise_maximum(&report->largest_subcell, largest);
    if (largest > job->build.neighbor_limit)
        atomic_or(&report->trouble, MAT_OVERCROWDED);
    if (last) {
        GLOBAL MatTile *tile = job->tiles + index;
        AXES(k) {
            int brick = tile->brick[k] = starts[share + 1 + k];
            raise_maximum(report->bricks_below + k, brick + 1);
            raise_maximum(report->bricks_above + k, job->lists.bricks[k] - brick);
        }
        tile->first = first, tile->count = end - first;
        starts[share] = end;
        job->tile_of[place] = index;
        atom_add(&report->squared_counts, (mm_ulong)(end - first) * (end - first));
    }
}

MAT_KERNEL(scatter_atoms) {
    int slot = GLOBAL_ID;
    if (slot >= job->frame.particles || job->status->build.trouble)
        return;
    int2 bin = job->bins[slot];
    if (bin.x < 0)
        return;
    int first = job->starts[bin.x];
    job->unordered[first + bin.y] = slot;
    int next = slot % MAT_SAMPLE_STRIDE == 0 && slot + 1 < job->frame.particles ? job->bins[slot + 1].x : -1;
    if (next >= 0 && abs(job->starts[next] - first) > job->build.far_apart)
        atomic_add(&job->status->build.scattered, 1);
}

MAT_KERNEL(order_atoms) {
    if ((int)GLOBAL_ID >= job->frame.members || job->status->build.trouble)
        return;
    int slot = job->unordered[GLOBAL_ID], cell = job->bins[slot].x;
    real4 anchor = job->atoms[slot];
    int first = job->starts[cell], end = job->starts[cell + 1], atom = first;
    for (int other = first; other < end; other++)
        atom += job->unordered[other] < slot;
    anchor.w = real_holding(job->tile_of[cell / STARTS]);
    job->anchors[atom] = anchor;
    job->slot_of[atom] = slot;
    if (job->build.wants_atom_of)
        job->atom_of[job->particle_of[slot]] = atom;
}
