/* Builds a chunk's list. Each group first keeps the points near its bounding box, and each atom then searches those. */
#include "platforms/cpu/neighbors/neighbors.h"
#include "platforms/cpu/simd/simd.h"

#define FAR_AWAY 1e15F

/* Distances here are in units of fixed point, and coordinates are relative to the group's first atom. */
typedef struct {
    const MatCpuNeighbors *neighbors;
    MatCpuChunk *chunk;
    float radius2;
    size_t capacity; /* of each array below */
    float *x[3];
    uint32_t *offsets;
    int num_candidates;
    uint32_t *found; /* the neighbors of each atom of the present block */
    size_t list_length;
} Search;

INLINE const MatCpuPoint *point_at(const Search *search, uint32_t offset) {
    return (const MatCpuPoint *)((const char *)search->neighbors->points.data + offset);
}

static void collect_candidates(Search *search, const MatCpuGroup *group, int first_atom, float own[][3]) {
    const MatCpuPoint *points = search->neighbors->points.data;
    const MatCpuPoint origin = *point_at(search, search->chunk->offsets[first_atom]);
    Floats middle[3], half[3];
    for (int a = 0; a < 3; a++) {
        float low = 0, high = 0;
        for (int k = 0; k < group->num_atoms; k++) {
            float x = (float)(int32_t)(point_at(search, search->chunk->offsets[first_atom + k])->x[a] - origin.x[a]);
            low = x < low ? x : low;
            high = x > high ? x : high;
            own[k][a] = x;
        }
        middle[a] = splat((high + low) / 2);
        half[a] = splat((high - low) / 2);
    }
    const Search to = *search;
    size_t count = 0;
    for (const MatRun *run = group->runs; run < group->runs + group->num_runs; run++)
        for (int p = run->begin, end = run->end; p < end; p += LANES) {
            Floats x[4], gap2 = {0};
            load4(&points[p], x);
            for (int a = 0; a < 3; a++) {
                x[a] = to_floats((Words)x[a] - origin.x[a]);
                Floats gap = larger(magnitude(x[a] - middle[a]) - half[a], splat(0));
                gap2 += gap * gap;
            }
            Words numbers = record_numbers() + p;
            Mask near = less(gap2, splat(to.radius2)) & below(numbers, splat_word(end));
            for (int a = 0; a < 3; a++)
                pack(to.x[a] + count, near, (Words)x[a]);
            pack(to.offsets + count, near, numbers * (uint32_t)sizeof(MatCpuPoint));
            count += count_lanes(near);
        }
    for (int a = 0; a < 3; a++)
        store(to.x[a] + count, (Words)splat(FAR_AWAY));
    store(to.offsets + count, splat_word(0));
    search->num_candidates = (int)count;
}

static uint32_t find_neighbors(const Search *search, const float own[3], uint32_t own_offset, uint32_t *found) {
    const Search from = *search;
    const Floats x[3] = {splat(own[0]), splat(own[1]), splat(own[2])};
    size_t count = 0;
    for (int k = 0; k < from.num_candidates; k += LANES) {
        Floats r2 = {0};
        for (int a = 0; a < 3; a++) {
            Floats d = (Floats)load(from.x[a] + k) - x[a];
            r2 += d * d;
        }
        Words offsets = load(from.offsets + k);
        Mask near = less(r2, splat(from.radius2)) & differ(offsets, splat_word(own_offset));
        pack(found + count, near, offsets);
        count += count_lanes(near);
    }
    return (uint32_t)count;
}

static uint32_t drop_partners(const MatCpuNeighbors *neighbors, int particle, uint32_t *found, uint32_t count) {
    const MatPartners *partners = neighbors->partners;
    if (!partners->first || partners->first[particle] == partners->first[particle + 1])
        return count;
    unsigned lowest = partners->partners[partners->first[particle]];
    unsigned span = partners->partners[partners->first[particle + 1] - 1] - lowest;
    uint32_t kept = 0;
    for (uint32_t k = 0; k < count; k++) {
        int other = neighbors->cells.particle[found[k] / sizeof(MatCpuPoint)];
        if (other - lowest > span || !mat_are_partners(partners, particle, other))
            found[kept++] = found[k];
    }
    return kept;
}

/* Interleaves the block's neighbors onto the end of the list. An atom that runs out lists itself. */
static bool append_block(Search *search, int block) {
    MatCpuChunk *chunk = search->chunk;
    const size_t first = (size_t)block * LANES;
    uint32_t depth = 0, starts[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        depth = chunk->counts[first + lane] > depth ? chunk->counts[first + lane] : depth;
        chunk->num_listed += chunk->counts[first + lane];
        starts[lane] = (uint32_t)(lane * search->capacity);
    }
    size_t length = search->list_length + depth + 3;
    if (length * sizeof(Words) > chunk->list.bytes) {
        /* Expect the remaining blocks to be like those so far. */
        size_t expected = (length - 3) * ((chunk->num_atoms + LANES - 1) / LANES) / (block + 1) + 3;
        if (!mat_cpu_reserve(&chunk->list, expected * sizeof(Words), search->list_length * sizeof(Words),
                             &chunk->error))
            return false;
    }
    Floats *list = (Floats *)chunk->list.data + search->list_length;
    const uint32_t *found = search->found;
    Words counts = load(chunk->counts + first), own = load(chunk->offsets + first);
    for (uint32_t k = 0; k < depth; k += 4) {
        Floats entries[4];
        gather4(found + k, starts, sizeof(uint32_t), entries);
        for (uint32_t n = 0; n < 4; n++)
            list[k + n] = choose(below(splat_word(k + n), counts), entries[n], (Floats)own);
    }
    chunk->depths[block] = (int)depth;
    search->list_length += depth;
    return true;
}

bool VARIANT_NAME(mat_cpu_list)(const MatCpuNeighbors *neighbors, MatCpuChunk *chunk, MatCpuBuffer *scratch) {
    /* An odd number of cache lines, so that the arrays do not compete for the same few. */
    size_t capacity = ((chunk->most_candidates / 16 + 2) | 1) * 16;
    if (!mat_cpu_reserve(scratch, (4 + LANES) * capacity * sizeof(float), 0, &chunk->error))
        return false;
    float *arrays = scratch->data, radius = (float)(neighbors->search_radius / neighbors->unit);
    Search search = {.neighbors = neighbors,
                     .chunk = chunk,
                     .radius2 = radius * radius,
                     .capacity = capacity,
                     .x = {arrays, arrays + capacity, arrays + 2 * capacity},
                     .offsets = (uint32_t *)scratch->data + 3 * capacity,
                     .found = (uint32_t *)scratch->data + 4 * capacity};
    memcpy(chunk->listed_drift, chunk->drift, sizeof chunk->drift);
    memset(chunk->counts, 0, sizeof chunk->counts);
    chunk->num_listed = 0;
    const MatCpuGroup *group = chunk->groups.data;
    for (int atom = 0; atom < chunk->num_atoms; group++) {
        float own[MAT_CPU_GROUP][3];
        collect_candidates(&search, group, atom, own);
        for (int k = 0; k < group->num_atoms; k++, atom++) {
            uint32_t *found = search.found + atom % LANES * capacity;
            uint32_t count = find_neighbors(&search, own[k], chunk->offsets[atom], found);
            chunk->counts[atom] = drop_partners(neighbors, chunk->particles[atom], found, count);
            if (((atom + 1) % LANES == 0 || atom + 1 == chunk->num_atoms) && !append_block(&search, atom / LANES))
                return false;
        }
    }
    return true;
}
