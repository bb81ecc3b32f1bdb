/* Finds each tile's halo: every image of an atom whose anchor is within the list radius of the tile's brick. */

#define PARTS 4 /* into which a column of subcells is divided among threads */

/* Gives how far a point of a nearby brick lies beyond the central one's faces, in list radii. */
typedef struct {
    float slope[3], base[3];
} Gap;

INLINE Gap gap_to(const Job *job, const int offset[3]) {
    Gap gap;
    AXES(k) {
        float scale = offset[k] == 0 ? 0 : job->build.heights[k] / job->build.radius;
        gap.slope[k] = offset[k] < 0 ? -scale : scale;
        gap.base[k] = (abs(offset[k]) - 0.5f) * scale;
    }
    return gap;
}

INLINE bool is_near(const Job *job, const Gap *gap, real4 anchor) {
    float g[3] = {(float)anchor.x, (float)anchor.y, (float)anchor.z};
    AXES(k)
        g[k] = saturate(fma(g[k], gap->slope[k], gap->base[k]));
    return fmax(g[0], fmax(g[1], g[2])) < 1 && g[0] * g[0] + g[1] * g[1] + g[2] * g[2] < job->build.skew;
}

/* The run of subcells in one column of a nearby brick that can hold part of the halo. */
INLINE int2 near_subcells(const Job *job, const Gap *gap, int column) {
    int columns = job->build.columns, slices = subcell_divisions(job, 2), x = column / columns,
        y = column - x * columns;
    int steps[2] = {x, x % 2 ? columns - 1 - y : y};
    float room = job->build.skew;
    UNROLL
    for (int k = 0; k < 2; k++) {
        float side = (float)(steps[k] + (gap->slope[k] < 0)) / columns - 0.5f;
        float across = saturate(fma(side, gap->slope[k], gap->base[k]));
        room = across < 1 ? room - across * across : 0;
    }
    int count = room > 0 ? slices : 0;
    if (count > 0 && gap->slope[2] != 0)
        count = (int)ceil(slices * saturate((fmin(sqrt(room), 1.0f) - gap->base[2]) / fabs(gap->slope[2]) + 0.5f));
    int first = column * slices + ((gap->slope[2] < 0) == (column % 2 == 1) ? 0 : slices - count);
    return make_int2(first, first + count);
}

INLINE int find_image(const Job *job, const int center[3], const int offset[3]) {
    int brick[3];
    AXES(k) {
        brick[k] = center[k] + offset[k];
        if (brick[k] < 0 || brick[k] >= job->lists.bricks[k]) {
            if (job->lists.per_period[k] == 0)
                return -1;
            brick[k] = (brick[k] % job->lists.bricks[k] + job->lists.bricks[k]) % job->lists.bricks[k];
        }
    }
    return find_brick(job, brick, false);
}

/* Counts this thread's share of the halo, or writes it from place `count` on. The first two words of
 * answers are kept from counting to writing. */
INLINE int walk_halo(const Job *job, GLOBAL MatTile *tile, mm_ulong *answers, bool write, GLOBAL unsigned int *halo,
                     int count) {
    int per_image = job->build.columns * job->build.columns * PARTS, items = job->lists.images * per_image;
    int share = (items + LOCAL_SIZE - 1) / LOCAL_SIZE, asked = 0;
    int center[3] = {tile->brick[0], tile->brick[1], tile->brick[2]};
    for (int item = LOCAL_ID * share, end = min(items, item + share); item < end; item++) {
        int image = item / per_image, offset[3];
        image_offset(job, image, offset);
        Gap gap = gap_to(job, offset);
        int2 subcells = near_subcells(job, &gap, (item - image * per_image) / PARTS);
        int place = subcells.x < subcells.y ? find_image(job, center, offset) : -1;
        if (write && item == job->lists.images / 2 * per_image)
            tile->self = count;
        if (place < 0)
            continue;
        GLOBAL const int *starts = job->starts + (size_t)place * STARTS;
        int length = starts[subcells.y] - starts[subcells.x], part = item % PARTS;
        int last = starts[subcells.x] + length * (part + 1) / PARTS;
        for (int first = starts[subcells.x] + length * part / PARTS; first < last; first += 32, asked++) {
            unsigned int near = (unsigned int)(*answers >> 32 * (asked % 2));
            if (!write || asked >= 2) {
                near = 0;
                UNROLL_4
                for (int k = min(last - first, 32) - 1; k >= 0; k--)
                    near = 2 * near + is_near(job, &gap, load_real4(job->anchors + first + k));
            }
            if (!write && asked < 2)
                *answers |= (mm_ulong)near << 32 * asked;
            if (!write)
                count += popcount(near);
            for (; write && near; near &= near - 1)
                halo[count++] = (unsigned int)image << job->lists.index_bits | (first + 31 - clz(near & -near));
        }
    }
    return count;
}

MAT_KERNEL(find_halos) {
    GLOBAL MatBuildReport *report = &job->status->build;
    LOCAL_ARG unsigned int *first = (LOCAL_ARG unsigned int *)shared;
    int tiles = report->trouble & ~MAT_HALO_FAILED ? 0 : report->tiles;
    for (int index = GROUP_ID; index < tiles; index += NUM_GROUPS) {
        GLOBAL MatTile *tile = job->tiles + index;
        mm_ulong answers = 0;
        int total, before = walk_halo(job, tile, &answers, false, job->halo, 0);
        /* The scan's barriers also protect *first. One at the end of this loop would crash PoCL 5. */
        before = block_scan(before, (LOCAL_ARG int *)shared + 4, &total);
        if (LOCAL_ID == 0) {
            tile->halo_first = *first = atomic_add(&report->halo_entries, (unsigned int)total);
            tile->halo_count = total;
            raise_maximum(&report->largest_halo, total);
        }
        SYNC_THREADS
        if (piece_length(total, job->lists.pieces, 0) + MAT_CHUNK <= job->lists.piece_capacity &&
            *first + total <= job->build.halo_room)
            walk_halo(job, tile, &answers, true, job->halo + *first, before);
        else if (LOCAL_ID == 0)
            atomic_or(&report->trouble, MAT_HALO_FAILED);
    }
}
