/* One pass over the neighbor lists, for either force. A block stages a tile's halo in shared memory, and each thread
 * walks one atom's list. */

#define FAR 1e9f
#define STAGED_AT_ONCE 5
#define CHUNK_VECTORS (WIDE ? 2 : 1)

typedef struct {
    LOCAL_ARG slab *rows, *staged;
    LOCAL_ARG real *forces; /* of each thread, under SPLIT */
    MatTile tile;
} Stage;

typedef struct {
    uint4 vectors[CHUNK_VECTORS];
} Chunk;

INLINE Chunk read_chunk(GLOBAL const uint4 *at) {
    Chunk chunk;
    UNROLL
    for (int k = 0; k < CHUNK_VECTORS; k++)
        chunk.vectors[k] = read_once(at + k);
    return chunk;
}

/* Entry k of a chunk. If it is staged, this is its offset in bytes, which takes one instruction to unpack. */
#define PER_ENTRY (WIDE ? 1 : 16)
INLINE int chunk_offset(const Chunk *chunk, int k) {
    uint4 vector = chunk->vectors[WIDE ? k / 4 : 0];
    int index = WIDE ? k % 4 : k / 2;
    unsigned int word = index == 0 ? vector.x : index == 1 ? vector.y : index == 2 ? vector.z : vector.w;
    return WIDE ? word : half_times(word, k % 2, 16, 0);
}

INLINE unsigned int halo_entry(const Job *job, const Stage *stage, int entry) {
    return read_only(job->halo + stage->tile.halo_first + (entry - MAT_CHUNK));
}

/* Plane 0 of an atom is its position, from the tile's center, and its parameter. */
INLINE real4 fetch_plane(const Job *job, unsigned int entry, int plane) {
    int atom = atom_in(job, entry);
    if (plane > 0)
        return load_real4(job->extras + (size_t)(FIRST_EXTRA + plane - 1) * job->s.members + atom);
    real4 own = load_real4((PASS == PASS_FORCES && !CHARGED ? job->embedded : job->atoms) + atom);
    real4 shift = shift_in(job, entry);
    return make_real4(own.x + shift.x, own.y + shift.y, own.z + shift.z, own.w);
}

INLINE real4 padding_plane(int plane) {
    return plane == 0 ? make_real4(FAR, FAR, FAR, 0) : make_real4(0, 0, 0, 0);
}

#define staged_plane(plane) (stage->staged + (plane)*SLABS * job->s.halo_capacity)

INLINE void stage_halo(const Job *job, const Stage *stage) {
    int entries = MAT_CHUNK + stage->tile.halo_count;
    for (int first = MAT_CHUNK + LOCAL_ID; first < entries; first += STAGED_AT_ONCE * LOCAL_SIZE) {
        /* Clamping rather than branching lets all the loads go out together. */
        unsigned int from[STAGED_AT_ONCE];
        real4 planes[STAGED_AT_ONCE];
        UNROLL
        for (int k = 0; k < STAGED_AT_ONCE; k++)
            from[k] = halo_entry(job, stage, min(first + k * (int)LOCAL_SIZE, entries - 1));
        UNROLL
        for (int plane = 0; plane <= EXTRAS; plane++) {
            UNROLL
            for (int k = 0; k < STAGED_AT_ONCE; k++)
                planes[k] = fetch_plane(job, from[k], plane);
            UNROLL
            for (int k = 0; k < STAGED_AT_ONCE; k++)
                if (first + k * (int)LOCAL_SIZE < entries)
                    store_slabs(staged_plane(plane) + first + k * LOCAL_SIZE, job->s.halo_capacity, planes[k]);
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
        if (!WIDE && LOCAL_ID < MAT_CHUNK)
            store_slabs(staged_plane(plane) + LOCAL_ID, job->s.halo_capacity, padding_plane(plane));
}

INLINE real4 read_plane(const Job *job, const Stage *stage, int offset, int plane) {
    if (WIDE)
        return offset < MAT_CHUNK ? padding_plane(plane) : fetch_plane(job, halo_entry(job, stage, offset), plane);
    return load_slabs((LOCAL_ARG const slab *)((LOCAL_ARG const char *)staged_plane(plane) + offset),
                      job->s.halo_capacity);
}

INLINE int particle_at(const Job *job, const Stage *stage, int offset) {
    return particle_of_atom(job, atom_in(job, halo_entry(job, stage, offset / PER_ENTRY)));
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
        if (r2 >= job->s.range_squared.in_real)
            return true;
        if (r2 == 0) {
            sums->too_close = offset;
            return true;
        }
#if CHARGED
        if (!sums->too_close && has_collapsed(job, pair_function(self->type, other.type), r2))
            sums->too_close = offset;
#endif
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

#if PASS == PASS_FORCES
INLINE void finish_atom(const Job *job, int atom, const Atom *self, const Sums *sums) {
    int slot = job->slot_of[atom];
    if (HOLD_FORCES)
        job->held_forces[atom] = make_real4(sums->force[0], sums->force[1], sums->force[2], 0);
    else if (job->s.want_forces)
        add_force(job, slot, sums->force);
    if (OBSERVE) {
        GLOBAL real *virial = job->virials + (size_t)job->particle_of[slot] * 9;
        AXES(a)
            AXES(b)
                virial[3 * a + b] = virial_component(sums, a, b);
    }
}
#endif

/* A lane's share of a list, with its first chunks already on the way. When a tile has few atoms and long lists, SPLIT
 * shares each list among several warps. */
typedef struct {
    GLOBAL const uint4 *at;
    int own, chunks;
    Chunk current, next;
} List;

#define CHUNK_STRIDE (MAT_GROUP * CHUNK_VECTORS)

INLINE int padded_count(const MatTile *tile) {
    return (tile->count + MAT_GROUP - 1) / MAT_GROUP * MAT_GROUP;
}

INLINE int count_shares(const MatTile *tile) {
    return SPLIT ? max(min((int)LOCAL_SIZE / padded_count(tile), 8), 1) : 1;
}

INLINE List open_list(const Job *job, const MatTile *tile, int thread) {
    int shares = count_shares(tile), share = SPLIT ? min(thread / padded_count(tile), shares - 1) : 0;
    int own = thread - share * padded_count(tile);
    int2 room = read_only(job->groups + tile->first + min(own, tile->count - 1) / MAT_GROUP);
    int first = room.y * share / shares;
    List list = {job->lists + (size_t)(room.x + first) * CHUNK_STRIDE + LANE * CHUNK_VECTORS, own,
                 room.y * (share + 1) / shares - first};
    list.current = read_chunk(list.at);
    list.next = read_chunk(list.at + CHUNK_STRIDE);
    return list;
}

INLINE void walk_list(const Job *job, const Stage *stage, const Atom *self, List *list, Sums *sums) {
    for (int left = list->chunks; left > 0; left--) {
        unsigned int missed = 0;
        UNROLL
        for (int k = 0; k < MAT_CHUNK; k++) {
            if (!visit(job, stage, self, chunk_offset(&list->current, k), !FAST_ROWS, sums))
                missed |= 1 << k;
        }
        while (missed) {
            int k = 31 - clz(missed);
            missed ^= 1 << k;
            visit(job, stage, self, chunk_offset(&list->current, k), true, sums);
        }
        /* Loading here, rather than at the top, keeps the compiler from putting it off to save registers. */
        list->current = list->next;
        list->at += CHUNK_STRIDE;
        if (left > 2)
            list->next = read_chunk(list->at + CHUNK_STRIDE);
    }
    if (sums->too_close)
        report_pair(job, stage, stage->tile.first + list->own, self, sums->too_close);
}

/* Adds the other shares' forces to the first's. */
INLINE void join_shares(const Stage *stage, Sums *sums) {
    AXES(k)
        stage->forces[k * LOCAL_SIZE + LOCAL_ID] = sums->force[k];
    SYNC_THREADS
    int stride = padded_count(&stage->tile);
    for (int share = (int)LOCAL_ID < stride ? count_shares(&stage->tile) - 1 : 0; share > 0; share--)
        AXES(k)
            sums->force[k] += stage->forces[k * LOCAL_SIZE + LOCAL_ID + share * stride];
}

INLINE void run_tile(const Job *job, const Stage *stage, List *list) {
    for (int first = 0; first < stage->tile.count; first += LOCAL_SIZE) {
        if (first > 0)
            *list = open_list(job, &stage->tile, first + LOCAL_ID);
        Atom self =
            read_atom(job, stage, (MAT_CHUNK + stage->tile.self + min(list->own, stage->tile.count - 1)) * PER_ENTRY);
        Sums sums = {0};
        if (list->own < stage->tile.count)
            walk_list(job, stage, &self, list, &sums);
        if (SPLIT)
            join_shares(stage, &sums);
        if (first + (int)LOCAL_ID < stage->tile.count)
            finish_atom(job, stage->tile.first + list->own, &self, &sums);
    }
}

MAT_KERNEL(run_pass) {
    if (job->s.publish && GLOBAL_ID == LOCAL_SIZE - 1)
        publish_status(job);
    int tiles = job->status->build.trouble ? 0 : job->status->build.tiles, index = GROUP_ID;
    LOCAL_ARG int *next = (LOCAL_ARG int *)shared;
    Stage stage;
    stage.rows = (LOCAL_ARG slab *)(shared + MAT_SHARED_HEADER);
    stage.staged = stage.rows + TABLE_SLABS * SLABS;
    stage.forces = (LOCAL_ARG real *)(stage.staged + (WIDE ? 0 : (1 + EXTRAS) * SLABS * job->s.halo_capacity));
    stage.tile = job->tiles[index];
    stage_constants(job, &stage);
    if (index >= tiles)
        return;
    List list = open_list(job, &stage.tile, LOCAL_ID);
    do {
        int ticket = LOCAL_ID == 0 ? atomic_add(job->status->next_tile + PASS, 1) : 0;
        if (!WIDE)
            stage_halo(job, &stage);
        if (LOCAL_ID == 0)
            *next = NUM_GROUPS + ticket;
        SYNC_THREADS
        index = *next;
        run_tile(job, &stage, &list);
        /* A warp that is done early starts on the next tile's loads. */
        if (index < tiles) {
            stage.tile = job->tiles[index];
            list = open_list(job, &stage.tile, LOCAL_ID);
        }
        SYNC_THREADS
    } while (index < tiles);
}
