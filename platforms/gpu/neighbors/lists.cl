/* Builds the neighbor lists, for one piece of one tile's halo at a time. */

#define WORD 32
#define ROUND (MAT_CHUNK * MAT_GROUP)

INLINE int take_highest(unsigned int *bits) {
    int bit = 31 - clz(*bits);
    *bits &= (1u << (bit & 31)) - 1;
    return bit;
}

/* The anchor of a halo's entry, in nm from the tile's center. */
INLINE void anchor_position(const Job *job, unsigned int entry, float position[3]) {
    real4 anchor = load_real4(job->anchors + atom_in(job, entry)), shift = shift_in(job, entry);
    real g[3] = {anchor.x, anchor.y, anchor.z}, x[3];
    bricks_to_nm(job, g, x);
    position[0] = x[0] + shift.x, position[1] = x[1] + shift.y, position[2] = x[2] + shift.z;
}

/* The span of atoms that one atom has exceptions with. No image of those is listed. */
typedef struct {
    int first, end, lowest, highest;
} Partners;

INLINE Partners find_partners(const Job *job, int atom, bool active) {
    Partners partners = {0, 0, job->frame.members, -1};
    if (EXCEPTIONS && active) {
        int particle = particle_of_atom(job, atom);
        partners.first = job->first_partner[particle], partners.end = job->first_partner[particle + 1];
        for (int k = partners.first; k < partners.end; k++)
            if (job->types[job->partners[k]] >= 0) {
                int other = job->atom_of[job->partners[k]];
                partners.lowest = min(partners.lowest, other), partners.highest = max(partners.highest, other);
            }
    }
    return partners;
}

INLINE int unless_partner(const Job *job, const MatTile *tile, const Partners *partners, int entry) {
    if (!EXCEPTIONS || partners->highest < 0 || entry < MAT_CHUNK)
        return entry;
    int atom = atom_in(job, halo_entry(job, tile, entry));
    if (atom < partners->lowest || atom > partners->highest)
        return entry;
    int particle = particle_of_atom(job, atom);
    for (int k = partners->first; k < partners->end; k++)
        if (job->partners[k] == particle)
            return entry % MAT_CHUNK;
    return entry;
}

/* Takes room for a group's lists. Returns its first chunk and their number, which is 0 if there is no room. */
INLINE int2 allocate_lists(const Job *job, const MatTile *tile, int group, int piece, int length,
                           LOCAL_ARG int *scratch) {
    GLOBAL MatBuildReport *report = &job->status->build;
    int most = (int)group_max(length, scratch), chunks = (most + MAT_CHUNK - 1) / MAT_CHUNK;
    if (LANE == 0 && group * MAT_GROUP < tile->count) {
        unsigned int first = atomic_add(&report->list_chunks, (unsigned int)chunks);
        bool fits = first + chunks <= job->build.list_room && most <= job->build.list_limit;
        raise_maximum(&report->longest_list, most);
        if (!fits)
            atomic_or(&report->trouble, MAT_LISTS_FAILED);
        *list_room(job, tile, group, piece) = make_int2(first, chunks);
        scratch[0] = first, scratch[1] = fits ? chunks : 0;
    }
    SYNC_GROUP
    int2 room = group * MAT_GROUP < tile->count ? make_int2(scratch[0], scratch[1]) : make_int2(0, 0);
    SYNC_GROUP
    return room;
}

/* A pass reads shared memory without conflicts if entry k of lane l is in bank (l + k) % 8. So a group
 * collects the candidates near it bank by bank, marks each atom's neighbors among them in words of bits, and then
 * deals those into the lists. */
typedef struct {
    unsigned short candidates[WORD];
    unsigned int marks[MAT_GROUP];
} Word;

typedef struct {
    int scratch[MAT_GROUP];
    int own_places[MAT_GROUP]; /* of the group's atoms among the candidates, or -1 if in another piece */
    int first_word[12];        /* of each bank */
} Workspace;

INLINE LOCAL_ARG Word *words_of(LOCAL_ARG Workspace *work) {
    return (LOCAL_ARG Word *)(work + 1);
}

/* Here the halo is staged bank after bank, and searched a round at a time. An odd length avoids conflicts. */
INLINE int count_rounds(const MatTile *tile) {
    return (MAT_CHUNK + tile->halo_count + ROUND - 1) / ROUND;
}

INLINE int bank_start(const MatTile *tile, int bank) {
    return bank * (count_rounds(tile) * MAT_GROUP + 1);
}

INLINE int staged_place(const MatTile *tile, unsigned int entry) {
    return bank_start(tile, entry % MAT_CHUNK) + entry / MAT_CHUNK;
}

INLINE float4 with_square(const float x[3]) {
    return make_float4(x[0], x[1], x[2], x[0] * x[0] + x[1] * x[1] + x[2] * x[2]);
}

/* Stages positions and their squares. Padding is far away. */
INLINE void stage_anchors(const Job *job, const MatTile *tile, LOCAL_ARG float4 *staged) {
    int entries = MAT_CHUNK + tile->halo_count, padding = count_rounds(tile) * ROUND - tile->halo_count;
    for (int k = LOCAL_ID; k < padding; k += LOCAL_SIZE)
        staged[staged_place(tile, k < MAT_CHUNK ? k : k + tile->halo_count)] = make_float4(1e18f, 0, 0, 1e37f);
    for (int first = MAT_CHUNK + LOCAL_ID; first < entries; first += 4 * LOCAL_SIZE) {
        float x[4][3];
        UNROLL
        for (int k = 0; k < 4; k++)
            anchor_position(job, halo_entry(job, tile, min(first + k * (int)LOCAL_SIZE, entries - 1)), x[k]);
        UNROLL
        for (int k = 0; k < 4; k++)
            if (first + k * (int)LOCAL_SIZE < entries)
                staged[staged_place(tile, first + k * LOCAL_SIZE)] = with_square(x[k]);
    }
}

/* Returns the number of words needed. Each lane's finds come from all over the halo, so few words will be empty. */
INLINE int collect_candidates(const Job *job, const MatTile *tile, LOCAL_ARG const float4 *staged, int first_own,
                              float4 own, LOCAL_ARG Workspace *work) {
    float x[3] = {own.x, own.y, own.z}, center[3], half_width[3], scale = 1 / job->build.radius;
    AXES(k) {
        float high = group_max(x[k], work->scratch), low = -group_max(-x[k], work->scratch);
        center[k] = (low + high) / 2, half_width[k] = fmax(high - center[k], center[k] - low) * scale * 1.000001f;
    }
    if (IN_PIECES) {
        work->own_places[LANE] = -1;
        SYNC_GROUP
    }
    LOCAL_ARG Word *words = words_of(work);
    unsigned int room = job->build.word_capacity * WORD, count = 0;
    for (int bank = 0; bank < MAT_CHUNK; bank++) {
        int first = count;
        for (int round = 0; round < count_rounds(tile); round += WORD) {
            LOCAL_ARG const float4 *others = staged + bank_start(tile, bank) + round * MAT_GROUP + LANE;
            unsigned int near = 0;
            UNROLL_4
            for (int step = min(count_rounds(tile) - round, WORD) - 1; step >= 0; step--) {
                float4 other = others[step * MAT_GROUP];
                float y[3] = {other.x, other.y, other.z}, excess = -1;
                AXES(k) {
                    float gap = fmax(fma(fabs(y[k] - center[k]), scale, -half_width[k]), 0.0f);
                    excess = fma(gap, gap, excess);
                }
                near = shift_in_sign(near, excess);
            }
            int found;
            unsigned int turn = count + group_scan(popcount(near), &found, work->scratch);
            count += found;
            for (; near != 0 && count <= room; turn++) {
                int entry = (round + take_highest(&near)) * ROUND + LANE * MAT_CHUNK + bank;
                words[turn / WORD].candidates[turn % WORD] = entry;
                unsigned int lane = place_in_halo(job, entry) - first_own;
                if (lane < MAT_GROUP)
                    work->own_places[lane] = turn;
            }
        }
        unsigned int end = (count + WORD - 1) / WORD * WORD;
        if (count + LANE < min(end, room))
            words[count / WORD].candidates[count % WORD + LANE] = bank;
        if (LANE == 0)
            work->first_word[bank] = first / WORD, work->first_word[bank + 1] = end / WORD;
        count = end;
    }
    SYNC_GROUP
    return count / WORD;
}

/* A candidate is staged at `start` plus twice its entry, in bytes. */
INLINE unsigned int mark_half_word(LOCAL_ARG const float4 *staged, int start,
                                   LOCAL_ARG const unsigned short *candidates, float4 own, unsigned int bits) {
    uint4 low = ((LOCAL_ARG const uint4 *)candidates)[0], high = ((LOCAL_ARG const uint4 *)candidates)[1];
    unsigned int pairs[8] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
    UNROLL
    for (int k = WORD / 2 - 1; k >= 0; k--) {
        float4 other =
            *(LOCAL_ARG const float4 *)((LOCAL_ARG const char *)staged + half_times(pairs[k / 2], k % 2, 2, start));
        bits = shift_in_sign(bits, fma(own.x, other.x, fma(own.y, other.y, fma(own.z, other.z, other.w + own.w))));
    }
    return bits;
}

INLINE void mark_neighbors(const Job *job, const MatTile *tile, LOCAL_ARG const float4 *staged, float4 own,
                           LOCAL_ARG Workspace *work) {
    /* |x - y|^2 is expanded around the staged |y|^2. The margin covers the rounding that this adds. */
    float squared = job->build.radius * job->build.radius;
    own = make_float4(-2 * own.x, -2 * own.y, -2 * own.z, own.w - squared - 2e-6f * (own.w + squared));
    for (int bank = 0, index = 0; bank < MAT_CHUNK; bank++) {
        int start = 16 * bank_start(tile, bank) - 2 * bank;
        for (int end = work->first_word[bank + 1]; index < end; index++) {
            LOCAL_ARG Word *word = words_of(work) + index;
            unsigned int bits = 0;
            if (index + 1 < end || word->candidates[WORD / 2] != bank)
                bits = mark_half_word(staged, start, word->candidates + WORD / 2, own, bits);
            word->marks[LANE] = mark_half_word(staged, start, word->candidates, own, bits);
        }
    }
}

/* Walks one bank's neighbors without a branch, so that a lane's eight cursors can run side by side. The price is that
 * an empty word before the last takes up an entry. */
typedef struct {
    LOCAL_ARG const Word *word;
    unsigned int bits;
    int count; /* of entries */
} Cursor;

INLINE Cursor open_cursor(LOCAL_ARG Workspace *work, int bank, bool active, int *neighbors) {
    Cursor cursor = {words_of(work) + work->first_word[bank] - 1, 0, 0};
    int words = active ? work->first_word[bank + 1] - work->first_word[bank] : 0, length = 0;
    NO_UNROLL
    for (int k = 1; k <= words; k++) {
        int marked = popcount(cursor.word[k].marks[LANE]);
        length += max(marked, 1);
        *neighbors += marked;
        cursor.count = marked > 0 ? length : cursor.count;
    }
    return cursor;
}

INLINE int next_entry(Cursor *cursor, bool wanted, int padding) {
    if (cursor->bits == 0 && wanted)
        cursor->bits = (++cursor->word)->marks[LANE];
    int bit = take_highest(&cursor->bits);
    return bit < 0 ? padding : cursor->word->candidates[bit];
}

INLINE void deal_entries(const Job *job, const MatTile *tile, const Partners *partners, Cursor cursors[MAT_CHUNK],
                         int2 room) {
    GLOBAL uint4 *list = job->chunks + (size_t)room.x * MAT_GROUP + LANE;
    for (int chunk = 0; chunk < room.y; chunk++) {
        unsigned int e[MAT_CHUNK];
        UNROLL
        for (int k = 0; k < MAT_CHUNK; k++)
            e[k] = unless_partner(job, tile, partners,
                                  next_entry(&cursors[k], chunk < cursors[k].count, (LANE + k) % MAT_CHUNK));
        list[chunk * MAT_GROUP] = new_uint4(e[0] | e[1] << 16, e[2] | e[3] << 16, e[4] | e[5] << 16, e[6] | e[7] << 16);
    }
    /* A bank with too many fills the others' holes, the last chunk's first, which keeps the conflicts together. */
    int chunk = room.y;
    unsigned int holes = 0;
    UNROLL
    for (int k = 0; k < MAT_CHUNK; k++) {
        for (int left = cursors[k].count - room.y; left > 0; left--) {
            while (holes == 0) {
                chunk--;
                UNROLL
                for (int j = 0; j < MAT_CHUNK; j++)
                    holes |= cursors[j].count <= chunk ? 1 << j : 0;
            }
            int hole = take_highest(&holes);
            ((GLOBAL unsigned short *)(list + chunk * MAT_GROUP))[hole] =
                unless_partner(job, tile, partners, next_entry(&cursors[k], true, 0));
        }
    }
}

INLINE int build_group(const Job *job, const MatTile *tile, int group, int piece, LOCAL_ARG float4 *staged,
                       LOCAL_ARG int *scratch) {
    LOCAL_ARG Workspace *work = (LOCAL_ARG Workspace *)scratch;
    int own = group * MAT_GROUP + LANE, neighbors = 0, length = 0;
    float x[3];
    anchor_position(job, own_halo_entry(job, tile->first + min(own, tile->count - 1)), x);
    float4 self = with_square(x);
    int words = collect_candidates(job, tile, staged, tile->self + group * MAT_GROUP, self, work);
    bool active = own < tile->count && words <= job->build.word_capacity;
    if (LANE == 0 && own < tile->count) {
        raise_maximum(&job->status->build.most_words, words);
        if (!active)
            atomic_or(&job->status->build.trouble, MAT_LISTS_FAILED);
    }
    /* A system that will be refused may have very many pairs. */
    if (IN_PIECES && *(volatile GLOBAL int *)&job->status->build.longest_list > job->build.list_limit)
        active = false;
    if (active) {
        mark_neighbors(job, tile, staged, self, work);
        if (work->own_places[LANE] >= 0)
            words_of(work)[work->own_places[LANE] / WORD].marks[LANE] &= ~(1u << work->own_places[LANE] % WORD);
    }
    Cursor cursors[MAT_CHUNK];
    UNROLL
    for (int k = 0; k < MAT_CHUNK; k++) {
        cursors[k] = open_cursor(work, (LANE + k) % MAT_CHUNK, active, &neighbors);
        length += cursors[k].count;
    }
    Partners partners = find_partners(job, tile->first + own, active);
    int2 room = allocate_lists(job, tile, group, piece, length, scratch);
    if (room.y > 0)
        deal_entries(job, tile, &partners, cursors, room);
    SYNC_GROUP
    return neighbors;
}

MAT_KERNEL(build_lists) {
    GLOBAL MatBuildReport *report = &job->status->build;
    int warp = LOCAL_ID / MAT_GROUP, warps = LOCAL_SIZE / MAT_GROUP;
    int warp_ints = MAT_LIST_SCRATCH + job->build.word_capacity * MAT_LIST_WORD_INTS;
    LOCAL_ARG float4 *staged = (LOCAL_ARG float4 *)shared;
    LOCAL_ARG int *scratch = (LOCAL_ARG int *)(staged + job->build.staged_anchors) + warp * warp_ints;
    int tiles = report->trouble & ~MAT_LISTS_FAILED ? 0 : report->tiles;
    int neighbors = 0;
    for (int index = GROUP_ID; index < tiles; index += NUM_GROUPS) {
        for (int piece = 0; piece < count_pieces(job); piece++) {
            MatTile tile = tile_in_piece(job, job->tiles[index], piece);
            SYNC_THREADS
            stage_anchors(job, &tile, staged);
            SYNC_THREADS
            for (int first = 0; first * MAT_GROUP < tile.count; first += warps)
                if (!HAS_WARPS || (first + warp) * MAT_GROUP < tile.count)
                    neighbors += build_group(job, &tile, first + warp, piece, staged, scratch);
        }
    }
    scratch[LANE] = neighbors;
    SYNC_GROUP
    if (LANE == 0) {
        mm_ulong total = 0;
        UNROLL
        for (int lane = 0; lane < MAT_GROUP; lane++)
            total += scratch[lane];
        atom_add(&report->neighbors, total);
    }
}
