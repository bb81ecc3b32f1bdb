/* One pass over the neighbor lists. A block stages a tile's halo in shared memory, and each thread walks one atom's
 * list.
 *
 * The family's source comes before this, and defines:
 *   Sums             for one atom, with a PairSums called `pairs`
 *   load_plane       an atom's data. Plane 0 is its position from its brick's center, and a label
 *   add_neighbor     returns false, having added nothing, if it met an unusable fast row
 *   has_collapsed    for two types at a distance
 *   finish_atom      unless the pass is over forces */

#define FAR 1e9f
#define STAGED_AT_ONCE 5

typedef struct {
    LOCAL_ARG slab *rows, *staged;
    LOCAL_ARG real *forces; /* of each thread, under SPLIT */
    MatTile tile;
} Stage;

#define PER_ENTRY 16 /* bytes */

INLINE real4 fetch_plane(const Job *job, unsigned int entry, int plane) {
    real4 own = load_plane(job, atom_in(job, entry), plane);
    if (plane > 0)
        return own;
    real4 shift = shift_in(job, entry);
    return make_real4(own.x + shift.x, own.y + shift.y, own.z + shift.z, own.w);
}

INLINE real4 padding_plane(int plane) {
    return plane == 0 ? make_real4(FAR, FAR, FAR, 0) : make_real4(0, 0, 0, 0);
}

#define staged_plane(plane) (stage->staged + (plane)*SLABS * job->lists.piece_capacity)

INLINE void stage_halo(const Job *job, const Stage *stage) {
    int entries = MAT_CHUNK + stage->tile.halo_count;
    for (int first = MAT_CHUNK + LOCAL_ID; first < entries; first += STAGED_AT_ONCE * LOCAL_SIZE) {
        /* Clamping rather than branching lets all the loads go out together. */
        unsigned int from[STAGED_AT_ONCE];
        real4 planes[STAGED_AT_ONCE];
        UNROLL
        for (int k = 0; k < STAGED_AT_ONCE; k++)
            from[k] = halo_entry(job, &stage->tile, min(first + k * (int)LOCAL_SIZE, entries - 1));
        UNROLL
        for (int plane = 0; plane <= EXTRAS; plane++) {
            UNROLL
            for (int k = 0; k < STAGED_AT_ONCE; k++)
                planes[k] = fetch_plane(job, from[k], plane);
            UNROLL
            for (int k = 0; k < STAGED_AT_ONCE; k++)
                if (first + k * (int)LOCAL_SIZE < entries)
                    store_slabs(staged_plane(plane) + first + k * LOCAL_SIZE, job->lists.piece_capacity, planes[k]);
        }
    }
}

/* Each of up to eight copies of the rows lies in a bank of its own, so that lanes do not collide. */
INLINE void stage_constants(const Job *job, const Stage *stage) {
#if COPIES
    UNROLL_4
    for (int k = LOCAL_ID; k < TABLE_SLABS; k += LOCAL_SIZE)
        store_slabs(stage->rows + k, TABLE_SLABS, load_real4(job->fast_rows + FIRST_CURVE * FAST_ROWS + k / COPIES));
#endif
    UNROLL
    for (int plane = 0; plane <= EXTRAS; plane++)
        if (LOCAL_ID < MAT_CHUNK)
            store_slabs(staged_plane(plane) + LOCAL_ID, job->lists.piece_capacity, padding_plane(plane));
}

INLINE real4 read_plane(const Job *job, const Stage *stage, int offset, int plane) {
    return load_slabs((LOCAL_ARG const slab *)((LOCAL_ARG const char *)staged_plane(plane) + offset),
                      job->lists.piece_capacity);
}

INLINE int particle_at(const Job *job, const Stage *stage, int offset) {
    return particle_of_atom(job, atom_in(job, halo_entry(job, &stage->tile, offset / PER_ENTRY)));
}

INLINE Atom read_atom(const Job *job, const Stage *stage, int offset) {
    real4 first = read_plane(job, stage, offset, 0);
    Atom atom = {{first.x, first.y, first.z}, first.w, int_in(first.w) & TYPE_MASK};
    if (TYPES > 1 && !TYPE_MASK && offset >= MAT_CHUNK * PER_ENTRY)
        atom.type = type_of_particle(job, particle_at(job, stage, offset));
    UNROLL
    for (int plane = 0; plane < EXTRAS; plane++)
        atom.extra[plane] = read_plane(job, stage, offset, plane + 1);
    return atom;
}

INLINE real separate(const Atom *self, const Atom *other, real d[3]) {
    AXES(k)
        d[k] = self->x[k] - other->x[k];
    return d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
}

/* Faults are looked for only among exact rows: the fast rows at such distances are marked unusable. */
INLINE bool visit(const Job *job, const Stage *stage, const Atom *self, int offset, bool exact, Sums *sums) {
    Atom other = read_atom(job, stage, offset);
    real d[3], r2 = separate(self, &other, d);
    if (exact) {
        if (r2 >= job->pass.range_squared.in_real)
            return true;
        if (r2 == 0) {
            sums->pairs.too_close = offset;
            return true;
        }
        if (!sums->pairs.too_close && has_collapsed(job, pair_function(self->type, other.type), r2))
            sums->pairs.too_close = offset;
    }
    Distance at = locate_distance(job, stage->rows + (COPIES ? LOCAL_ID & (COPIES - 1) : 0), r2, exact);
    return add_neighbor(job, &at, self, &other, d, sums);
}

/* This waits until the list has been walked, since that loop has no registers to spare. */
INLINE void report_pair(const Job *job, const Stage *stage, int atom, const Atom *self, int offset) {
    Atom other = read_atom(job, stage, offset);
    real d[3], r2 = separate(self, &other, d);
    raise_fault(job, r2 == 0 ? MAT_FAULT_COINCIDENT : MAT_FAULT_COLLAPSE, particle_of_atom(job, atom),
                particle_at(job, stage, offset), sqrt(r2));
}

#if FORCES
INLINE void finish_atom(const Job *job, int atom, const Atom *self, const Sums *sums) {
    int slot = job->slot_of[atom];
    if (HOLD_FORCES || KEEP_FORCES)
        job->held_forces[atom] = make_real4(sums->pairs.force[0], sums->pairs.force[1], sums->pairs.force[2], 0);
    if (!HOLD_FORCES && job->frame.want_forces)
        add_force(job, slot, sums->pairs.force);
    if (OBSERVE) {
        GLOBAL real *virial = job->virials + (size_t)job->particle_of[slot] * 9;
        AXES(a)
            AXES(b)
                virial[3 * a + b] = virial_component(&sums->pairs, a, b);
    }
}
#endif

/* A lane's share of a list, with its first chunks already on the way. When a tile has few atoms and long lists, SPLIT
 * shares each list among several warps. */
typedef struct {
    GLOBAL const uint4 *at;
    int own, chunks;
    uint4 current, next;
} List;

INLINE int padded_count(const MatTile *tile) {
    return (tile->count + MAT_GROUP - 1) / MAT_GROUP * MAT_GROUP;
}

INLINE int count_shares(const MatTile *tile) {
    return SPLIT ? max(min((int)LOCAL_SIZE / padded_count(tile), 8), 1) : 1;
}

INLINE int share_of(const MatTile *tile, int thread) {
    return SPLIT ? min(thread / padded_count(tile), count_shares(tile) - 1) : 0;
}

/* Which of the tile's atoms a thread works for. */
INLINE int own_place(const MatTile *tile, int thread) {
    return thread - share_of(tile, thread) * padded_count(tile);
}

INLINE List open_list(const Job *job, const MatTile *tile, int piece, int thread) {
    int shares = count_shares(tile), share = share_of(tile, thread), own = own_place(tile, thread);
    int2 room = read_only(list_room(job, tile, min(own, tile->count - 1) / MAT_GROUP, piece));
    int first = room.y * share / shares;
    List list = {job->chunks + (size_t)(room.x + first) * MAT_GROUP + LANE, own, room.y * (share + 1) / shares - first};
    list.current = read_once(list.at);
    list.next = read_once(list.at + MAT_GROUP);
    return list;
}

INLINE void walk_list(const Job *job, const Stage *stage, const Atom *self, List *list, Sums *sums) {
    for (int left = list->chunks; left > 0; left--) {
        unsigned int missed = 0;
        UNROLL
        for (int k = 0; k < MAT_CHUNK; k++) {
            if (!visit(job, stage, self, chunk_entry(list->current, k, PER_ENTRY), !FAST_ROWS, sums))
                missed |= 1 << k;
        }
        while (missed) {
            int k = 31 - clz(missed);
            missed ^= 1 << k;
            visit(job, stage, self, chunk_entry(list->current, k, PER_ENTRY), true, sums);
        }
        /* Loading here, rather than at the top, keeps the compiler from putting it off to save registers. */
        list->current = list->next;
        list->at += MAT_GROUP;
        if (left > 2)
            list->next = read_once(list->at + MAT_GROUP);
    }
    if (sums->pairs.too_close)
        report_pair(job, stage, stage->tile.first + list->own, self, sums->pairs.too_close);
    sums->pairs.too_close = 0;
}

/* Adds the other shares' forces to the first's. */
INLINE void join_shares(const Stage *stage, PairSums *sums) {
    AXES(k)
        stage->forces[k * LOCAL_SIZE + LOCAL_ID] = sums->force[k];
    SYNC_THREADS
    int stride = padded_count(&stage->tile);
    for (int share = (int)LOCAL_ID < stride ? count_shares(&stage->tile) - 1 : 0; share > 0; share--)
        AXES(k)
            sums->force[k] += stage->forces[k * LOCAL_SIZE + LOCAL_ID + share * stride];
}

INLINE void conclude_atom(const Job *job, const Stage *stage, int thread, const Atom *self, Sums *sums) {
    if (SPLIT)
        join_shares(stage, &sums->pairs);
    if (thread < stage->tile.count)
        finish_atom(job, stage->tile.first + thread, self, sums);
}

#if IN_PIECES

/* An atom may not be in the piece that is staged. */
INLINE Atom fetch_own_atom(const Job *job, int atom) {
    real4 first = load_plane(job, atom, 0);
    Atom own = {{first.x, first.y, first.z}, first.w, int_in(first.w) & TYPE_MASK};
    if (TYPES > 1 && !TYPE_MASK)
        own.type = type_of_particle(job, particle_of_atom(job, atom));
    UNROLL
    for (int plane = 0; plane < EXTRAS; plane++)
        own.extra[plane] = load_plane(job, atom, plane + 1);
    return own;
}

INLINE void run_turn(const Job *job, Stage *stage, int index, int thread) {
    Atom self = fetch_own_atom(job, stage->tile.first + min(own_place(&stage->tile, thread), stage->tile.count - 1));
    Sums sums = {0};
    for (int piece = 0; piece < job->lists.pieces; piece++) {
        stage->tile = tile_in_piece(job, job->tiles[index], piece);
        List list = open_list(job, &stage->tile, piece, thread);
        SYNC_THREADS
        stage_halo(job, stage);
        SYNC_THREADS
        if (list.own < stage->tile.count)
            walk_list(job, stage, &self, &list, &sums);
    }
    conclude_atom(job, stage, thread, &self, &sums);
}

INLINE void run_tiles(const Job *job, Stage *stage, int tiles, LOCAL_ARG int *next) {
    for (int index = GROUP_ID; index < tiles; index = *next) {
        int ticket = LOCAL_ID == 0 ? atomic_add(job->status->next_tile + PASS, 1) : 0;
        stage->tile = job->tiles[index];
        for (int first = 0; first < stage->tile.count; first += LOCAL_SIZE)
            run_turn(job, stage, index, first + LOCAL_ID);
        if (LOCAL_ID == 0)
            *next = NUM_GROUPS + ticket;
        SYNC_THREADS
    }
}

#else

INLINE void run_tile(const Job *job, const Stage *stage, List *list) {
    for (int first = 0; first < stage->tile.count; first += LOCAL_SIZE) {
        if (first > 0)
            *list = open_list(job, &stage->tile, 0, first + LOCAL_ID);
        Atom self =
            read_atom(job, stage, (MAT_CHUNK + stage->tile.self + min(list->own, stage->tile.count - 1)) * PER_ENTRY);
        Sums sums = {0};
        if (list->own < stage->tile.count)
            walk_list(job, stage, &self, list, &sums);
        conclude_atom(job, stage, first + LOCAL_ID, &self, &sums);
    }
}

INLINE void run_tiles(const Job *job, Stage *stage, int tiles, LOCAL_ARG int *next) {
    int index;
    List list = open_list(job, &stage->tile, 0, LOCAL_ID);
    do {
        int ticket = LOCAL_ID == 0 ? atomic_add(job->status->next_tile + PASS, 1) : 0;
        stage_halo(job, stage);
        if (LOCAL_ID == 0)
            *next = NUM_GROUPS + ticket;
        SYNC_THREADS
        index = *next;
        run_tile(job, stage, &list);
        /* A warp that is done early starts on the next tile's loads. */
        if (index < tiles) {
            stage->tile = job->tiles[index];
            list = open_list(job, &stage->tile, 0, LOCAL_ID);
        }
        SYNC_THREADS
    } while (index < tiles);
}

#endif

/* Each block starts on a tile of its own, and then takes the next that is free. */
MAT_KERNEL(run_pass) {
    if (job->pass.publishes && GLOBAL_ID == LOCAL_SIZE - 1)
        publish_status(job);
    int tiles = job->status->build.trouble ? 0 : job->status->build.tiles;
    Stage stage;
    stage.rows = (LOCAL_ARG slab *)(shared + MAT_SHARED_HEADER);
    stage.staged = stage.rows + TABLE_SLABS * SLABS;
    stage.forces = (LOCAL_ARG real *)(stage.staged + (1 + EXTRAS) * SLABS * job->lists.piece_capacity);
    stage.tile = job->tiles[GROUP_ID];
    stage_constants(job, &stage);
    if ((int)GROUP_ID < tiles)
        run_tiles(job, &stage, tiles, (LOCAL_ARG int *)shared);
}
