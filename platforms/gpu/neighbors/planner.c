#include "platforms/gpu/neighbors/planner.h"

#include <math.h>
#include <string.h>

enum { MOST_BLOCKS = 4, SMALLEST_PIECE = 64, EXTRA_PIECES = 3 };

/* Positions are floats from a brick's center, and stay precise up to this width. */
static const double WIDEST = 8;

/* Along one axis, so that each brick of a periodic box has a 64-bit key of its own. */
static const double MOST_PERIODIC_BRICKS = 1 << 21;

/* Tiles vary, so the typical one should leave this share of a block's threads busy. */
static const double FILL = 0.9;

/* A build takes about this share of the time if a multiprocessor holds this many of its warps, and more with fewer. */
static const double BUILD_SHARE = 0.04, BUILD_WARPS = 12;

/* A typical tile. */
typedef struct {
    double atoms, halo, neighbors;
    double waves; /* tiles for each multiprocessor */
} Tile;

typedef struct {
    const MatDemand *demand;
    const MatDeviceLimits *limits;
    MatPlan best;
    double lowest; /* its cycles */
} Search;

double mat_lookup_cycles(int copies) {
    return copies == MAT_CHUNK ? 4 : copies >= 4 ? 5.5 : copies >= 2 ? 6.3 : copies == 1 ? 7 : 16;
}

/* A group's lists are padded to the longest, and then to whole chunks. */
double mat_cost_of_pieces(double neighbors, int pieces) {
    double padding = pieces * MAT_CHUNK + 1.5 * sqrt(neighbors * (pieces - 1));
    return (neighbors + padding) / (neighbors + MAT_CHUNK) * (pieces > 1 ? 1.08 : 1);
}

size_t mat_list_staged_bytes(int capacity) {
    const size_t round = (size_t)MAT_CHUNK * MAT_GROUP;
    return ((capacity + round - 1) / round * round + MAT_CHUNK) * sizeof(float[4]);
}

size_t mat_list_warp_bytes(int words) {
    return (MAT_LIST_SCRATCH + (size_t)words * MAT_LIST_WORD_INTS) * sizeof(int);
}

/* A table in global memory needs the L1 cache, which is the same memory. */
static double usable_bytes(const MatDeviceLimits *limits, int copies) {
    return (double)limits->processor_shared_bytes / (copies ? 1 : 2);
}

/* Two blocks hide each other's staging. More are only for devices that limit a block's threads or its memory. */
static int most_blocks(const Search *search, int copies) {
    const MatDeviceLimits *limits = search->limits;
    int for_threads = (search->demand->client.threads + limits->most_threads - 1) / limits->most_threads;
    int for_memory = (int)(usable_bytes(limits, copies) / (double)limits->block_shared_bytes);
    return mat_min(mat_max(mat_max(for_threads, for_memory), copies ? 2 : 1), MOST_BLOCKS);
}

/* The atoms that a piece may be planned to have, which leaves some room for more. */
static double piece_room(const Search *search, const MatPlan *plan) {
    const MatDeviceLimits *limits = search->limits;
    const MatListClient *client = &search->demand->client;
    double bytes = fmin(usable_bytes(limits, plan->copies) / plan->blocks - (double)limits->reserved_shared_bytes,
                        (double)limits->block_shared_bytes);
    bytes -= MAT_SHARED_HEADER + (double)client->table_bytes * plan->copies;
    return (bytes / (double)client->atom_bytes - 4 * MAT_CHUNK) / 1.05;
}

/* What a shortage of shared memory for the list build multiplies the whole time by. */
static double cost_of_builds(const Search *search, const Tile *tile, int pieces) {
    const MatDeviceLimits *limits = search->limits;
    size_t staged = mat_list_staged_bytes((int)(1.05 * tile->halo / pieces));
    size_t warp = mat_list_warp_bytes((int)(search->demand->words / pieces) + MAT_CHUNK);
    if (staged + warp > limits->block_shared_bytes)
        return INFINITY;
    int warps = mat_min((int)((limits->block_shared_bytes - staged) / warp), (int)(tile->atoms / MAT_GROUP) + 1);
    double resident = warps * mat_resident_blocks(limits, staged + warps * warp);
    double wanted = fmin(BUILD_WARPS, tile->waves * tile->atoms / MAT_GROUP);
    return 1 + BUILD_SHARE * fmax(wanted / resident - 1, 0);
}

/* A multiprocessor's cycles for all the passes over its share of the tiles. */
static double estimate_cycles(const Search *search, const Tile *tile, const MatPlan *plan) {
    const MatListClient *client = &search->demand->client;
    double best_lookup = mat_lookup_cycles(client->table_bytes ? MAT_CHUNK : 0), read = mat_lookup_cycles(MAT_CHUNK);
    double slowness = (client->reads * read + client->lookups * mat_lookup_cycles(plan->copies)) /
                      (client->reads * read + client->lookups * best_lookup);
    double entries = (tile->neighbors + MAT_CHUNK) * mat_cost_of_pieces(tile->neighbors, plan->pieces);
    double cycles = 0.9 * (tile->atoms + MAT_GROUP / 2.0) * entries * slowness + 0.8 * tile->halo + 2000 * plan->pieces;

    /* Warps idle while others take a second turn, and few warps cannot hide each
     * other's waits. A CPU device's small blocks are planned for as a GPU's, so that it takes the same paths. */
    double threads =
        fmin((double)client->threads / plan->blocks, fmax(search->limits->most_threads, MAT_PLAIN_THREADS));
    double turns = tile->atoms / (FILL * threads);
    double warps = fmin(plan->blocks, ceil(tile->waves)) * ceil(fmin(tile->atoms, threads) / MAT_GROUP);
    cycles *= (turns > 1 ? 1 + 0.5 * turns : 1) * (1 + 5 / warps);
    return cycles * (tile->waves < 8 ? ceil(tile->waves) : tile->waves + 0.5);
}

/* Tries the fewest pieces that fit, and a few more, which leave the list build more room. */
static void try_pieces(Search *search, const Tile *tile, MatPlan plan) {
    double room = piece_room(search, &plan);
    if (room < SMALLEST_PIECE || tile->halo > 1e6 * room)
        return;
    int fewest = (int)ceil(fmax(tile->halo / room, 1));
    for (int extra = 0; extra <= EXTRA_PIECES; extra++) {
        plan.pieces = fewest + extra * (1 + fewest / 4);
        double cycles = estimate_cycles(search, tile, &plan);
        if (cycles >= search->lowest)
            return;
        cycles *= cost_of_builds(search, tile, plan.pieces);
        if (cycles < search->lowest)
            search->lowest = cycles, search->best = plan;
    }
}

static void try_bricks(Search *search, MatBrickSize size, const double heights[3], double shape) {
    const MatDemand *demand = search->demand;
    double bricks = (double)size.counts[0] * size.counts[1] * size.counts[2];
    Tile tile = {.atoms = fmin(demand->density * shape * heights[0] * heights[1] * heights[2], demand->members),
                 .halo = demand->halo_density * shape * mat_rounded_box_volume(heights, demand->radius),
                 .neighbors = demand->density * 4 * MAT_PI / 3 * demand->radius * demand->radius * demand->radius};
    double tiles = demand->members / fmax(tile.atoms, 1);
    tile.waves = (tiles > 0.9 * bricks ? bricks : tiles) / search->limits->multiprocessors;
    static const int choices[] = {MAT_CHUNK, 1, 0};
    for (int k = demand->client.table_bytes ? 0 : 2; k < 3; k++)
        for (int blocks = most_blocks(search, choices[k]); blocks > 0; blocks--)
            try_pieces(search, &tile, (MatPlan){size, blocks, .copies = choices[k]});
}

MatPlan mat_plan(const MatBox *box, const MatDemand *demand, const MatDeviceLimits *limits) {
    Search search = {demand, limits, .lowest = INFINITY};
    const MatLattice cell = mat_lattice(box, &(MatBrickSize){{1, 1, 1}, 1});
    bool periodic = box->periodic[0] && box->periodic[1] && box->periodic[2];
    /* No narrower than the radius, so that a halo comes from the adjoining bricks alone. */
    double narrowest = 1.001 * demand->radius, width = narrowest;
    int steps = (int)(log(fmax(WIDEST / demand->radius, 1)) / log(1.03)), last[8][3] = {{0}};
    for (int step = 0; step <= steps; step++, width *= 1.03)
        for (int rounding = 0; rounding < 8; rounding++) { /* a bit for each axis: up or down */
            MatBrickSize size = {{0}, width};
            double heights[3];
            for (int k = 0; k < 3; k++) {
                double count = floor(cell.heights[k] / width) + (rounding >> k & 1);
                count = fmax(fmin(count, floor(cell.heights[k] / narrowest)), 1);
                size.counts[k] = box->periodic[k] ? (int)fmin(count, MOST_PERIODIC_BRICKS) : MAT_OPEN_BRICKS;
                heights[k] = box->periodic[k] ? cell.heights[k] / size.counts[k] : width;
            }
            if (step == 0 && rounding == 0)
                search.best = (MatPlan){size, .blocks = 1, .pieces = 1};
            if (!periodic || memcmp(last[rounding], size.counts, sizeof size.counts) != 0)
                try_bricks(&search, size, heights, mat_volume_over_heights(&cell));
            memcpy(last[rounding], size.counts, sizeof size.counts);
        }
    return search.best;
}
