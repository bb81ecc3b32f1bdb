#include "platforms/cpu/neighbors/neighbors.h"

#include "core/space/skin.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The list's skin in nm, and the most that it may be as a fraction of the range. */
#define FIRST_SKIN 0.07
#define THINNEST_SKIN 0.03
#define THICKEST_SKIN 0.25

/* The cells' skin in list skins, and the most that it may be as a fraction of the range. Cells are built by one thread,
 * so a system large enough for many thickens it. A small one would pay for that in images. */
#define CELL_SKINS 4.0
#define THICKEST_CELL_SKIN 0.5
#define LARGE_SYSTEM_THICKENING 1.5

/* What a list build and its share of the cells cost, in evaluations of the forces. */
#define BUILD_COST 3.0

/* Past this strain the cells are rebuilt, which keeps listed pairs well inside the period of fixed point. */
#define LARGEST_STRETCH 1.1
#define PERIOD_IN_REACHES 10.0

/* Covers the rounding of the float arithmetic that measures and searches. */
#define SAFETY (1 + 1e-5)

enum { LONG_LIFE = 200, LARGE_SYSTEM = 20000, MOST_POINTS = 1 << 27 };

/* Rough costs in nanoseconds, which decide only whether threads are worth waking. */
enum { TRACKING_COST = 4, PLANNING_COST = 30, LISTING_COST = 60 };

MAT_SIMD_BUILDS(MatCpuTrackKernel, mat_cpu_track);
MAT_SIMD_BUILDS(MatCpuListKernel, mat_cpu_list);

bool mat_cpu_neighbors_create(MatCpuNeighbors *neighbors, const MatCpuWorkers *workers, MatError *error) {
    *neighbors = (MatCpuNeighbors){.workers = workers, .skin = FIRST_SKIN};
    neighbors->scratch = mat_allocate(workers->services->num_threads, sizeof(MatCpuBuffer), error);
    return neighbors->scratch != NULL;
}

static void free_chunks(MatCpuNeighbors *neighbors) {
    for (int k = 0; k < neighbors->chunk_capacity; k++) {
        free(neighbors->chunks[k].groups.data);
        free(neighbors->chunks[k].list.data);
    }
    free(neighbors->chunks);
    neighbors->chunks = NULL;
    neighbors->num_chunks = neighbors->chunk_capacity = 0;
}

void mat_cpu_neighbors_destroy(MatCpuNeighbors *neighbors) {
    for (int thread = 0; neighbors->scratch && thread < neighbors->workers->services->num_threads; thread++)
        free(neighbors->scratch[thread].data);
    free(neighbors->scratch);
    free_chunks(neighbors);
    free(neighbors->points.data);
    free(neighbors->images.data);
    free(neighbors->home_chunks.data);
    mat_cells_destroy(&neighbors->cells);
}

size_t mat_cpu_neighbors_bytes(const MatCpuNeighbors *neighbors) {
    size_t bytes =
        neighbors->cells.bytes + neighbors->points.bytes + neighbors->images.bytes + neighbors->home_chunks.bytes;
    for (int k = 0; k < neighbors->chunk_capacity; k++)
        bytes += sizeof(MatCpuChunk) + neighbors->chunks[k].groups.bytes + neighbors->chunks[k].list.bytes;
    for (int thread = 0; thread < neighbors->workers->services->num_threads; thread++)
        bytes += neighbors->scratch[thread].bytes;
    return bytes;
}

bool mat_cpu_chunks_failed(MatCpuNeighbors *neighbors, MatError *error) {
    bool failed = false;
    for (MatCpuChunk *chunk = neighbors->chunks; chunk < neighbors->chunks + neighbors->num_chunks; chunk++) {
        if (chunk->failed && !failed)
            *error = chunk->error;
        failed |= chunk->failed;
        chunk->failed = false;
    }
    return failed;
}

static bool reserve_chunks(MatCpuNeighbors *neighbors, MatError *error) {
    const MatCells *cells = &neighbors->cells;
    if (cells->num_points > MOST_POINTS)
        return mat_fail(error, "The CPU platform allows %d particles and periodic images, and this system has %d.",
                        MOST_POINTS, cells->num_points);
    int num_chunks = (cells->num_homes + MAT_CPU_CHUNK - 1) / MAT_CPU_CHUNK;
    if (num_chunks > neighbors->chunk_capacity) {
        free_chunks(neighbors);
        if (!(neighbors->chunks = mat_allocate(num_chunks, sizeof(MatCpuChunk), error)))
            return false;
        neighbors->chunk_capacity = num_chunks;
    }
    neighbors->num_chunks = num_chunks;
    size_t points = cells->num_points, padding = MAT_CELLS_PADDING * sizeof(MatCpuPoint);
    if (!mat_cpu_reserve(&neighbors->points, points * sizeof(MatCpuPoint) + padding, 0, error) ||
        !mat_cpu_reserve(&neighbors->images, (points - cells->num_homes) * sizeof(MatCpuImage), 0, error) ||
        !mat_cpu_reserve(&neighbors->home_chunks, points * sizeof(int), 0, error))
        return false;
    memset((MatCpuPoint *)neighbors->points.data + points, 0, padding);
    return true;
}

/* Gives each chunk its home points, and the images of those, so that one thread writes every copy of an atom. */
static void deal_points(MatCpuNeighbors *neighbors) {
    const MatCells *cells = &neighbors->cells;
    MatCpuChunk *chunks = neighbors->chunks;
    MatCpuImage *images = neighbors->images.data;
    int *home_chunks = neighbors->home_chunks.data;
    for (int k = 0; k < neighbors->num_chunks; k++)
        chunks[k].num_atoms = chunks[k].num_images = 0;
    for (int p = 0, atom = 0; p < cells->num_points; p++)
        if (cells->home[p] == p) {
            MatCpuChunk *chunk = &chunks[home_chunks[p] = atom++ / MAT_CPU_CHUNK];
            chunk->offsets[chunk->num_atoms++] = p * sizeof(MatCpuPoint);
        }
    for (int p = 0; p < cells->num_points; p++)
        if (cells->home[p] != p)
            chunks[home_chunks[cells->home[p]]].num_images++;
    for (int k = 0, first = 0; k < neighbors->num_chunks; k++) {
        chunks[k].first_image = first;
        first += chunks[k].num_images;
        chunks[k].num_images = 0;
    }
    for (int p = 0; p < cells->num_points; p++)
        if (cells->home[p] != p) {
            MatCpuChunk *chunk = &chunks[home_chunks[cells->home[p]]];
            images[chunk->first_image + chunk->num_images++] = (MatCpuImage){.point = p, .home = cells->home[p]};
        }
}

static int point_of(const MatCpuChunk *chunk, int atom) {
    return (int)(chunk->offsets[atom] / sizeof(MatCpuPoint));
}

static int compare_point_to_row(const void *point, const void *row) {
    int p = *(const int *)point;
    return (p >= ((const MatRow *)row)->end) - (p < ((const MatRow *)row)->begin);
}

static bool add_group(MatCpuChunk *chunk, const MatScan *scan, int num_atoms) {
    size_t used = chunk->num_groups * sizeof(MatCpuGroup), candidates = 0;
    if (!mat_cpu_reserve(&chunk->groups, used + sizeof(MatCpuGroup), used, &chunk->error))
        return false;
    MatCpuGroup *group = (MatCpuGroup *)chunk->groups.data + chunk->num_groups++;
    group->num_atoms = num_atoms;
    group->num_runs = 0;
    for (const MatRun *run = scan->runs; run < scan->runs + scan->num_runs; run++)
        if (run->end > run->begin) {
            group->runs[group->num_runs++] = *run;
            candidates += run->end - run->begin;
        }
    if (candidates > chunk->most_candidates)
        chunk->most_candidates = candidates;
    return true;
}

/* Anchors a chunk's atoms and divides them into groups. */
static void plan_chunk(void *data, int index, int thread) {
    (void)thread;
    const MatCpuNeighbors *neighbors = data;
    const MatCells *cells = &neighbors->cells;
    MatCpuChunk *chunk = &neighbors->chunks[index];
    for (int atom = 0; atom < MAT_CPU_CHUNK; atom++) {
        if (atom >= chunk->num_atoms)
            chunk->offsets[atom] = chunk->offsets[atom - 1];
        int p = point_of(chunk, atom);
        chunk->particles[atom] = cells->particle[p];
        chunk->anchors[0][atom] = cells->x[p];
        chunk->anchors[1][atom] = cells->y[p];
        chunk->anchors[2][atom] = cells->z[p];
    }
    chunk->num_groups = 0;
    chunk->most_candidates = 0;
    MatScan scan;
    int row_end = 0;
    for (int atom = 0, end; atom < chunk->num_atoms && !chunk->failed; atom = end) {
        int first = point_of(chunk, atom);
        if (first >= row_end) {
            const MatRow *row = bsearch(&first, cells->rows, cells->num_rows, sizeof(MatRow), compare_point_to_row);
            mat_scan_start(&scan, cells, (int)(row - cells->rows));
            row_end = row->end;
        }
        for (end = atom + 1; end < chunk->num_atoms && end - atom < MAT_CPU_GROUP; end++)
            if (point_of(chunk, end) >= row_end || chunk->anchors[0][end] - chunk->anchors[0][atom] > 2 * cells->reach)
                break;
        mat_scan_advance(&scan, cells, first, point_of(chunk, end - 1));
        chunk->failed = !add_group(chunk, &scan, end - atom);
    }
}

static void track_chunk(void *data, int index, int thread) {
    (void)thread;
    const MatCpuNeighbors *neighbors = data;
    mat_cpu_track[neighbors->workers->simd](neighbors, &neighbors->chunks[index]);
}

static void list_chunk(void *data, int index, int thread) {
    const MatCpuNeighbors *neighbors = data;
    MatCpuChunk *chunk = &neighbors->chunks[index];
    chunk->failed = !mat_cpu_list[neighbors->workers->simd](neighbors, chunk, &neighbors->scratch[thread]);
}

/* What has changed since the cells and the list were built. */
typedef struct {
    double shrinkage, expansion; /* the box's strain has divided, or multiplied, no distance by more than these */
    double drifted, moved;       /* no pair has come closer by more than this since the cells, or since the list */
} Change;

static bool same_vectors(const MatBox *first, const MatBox *second) {
    for (int k = 0; k < 9; k++)
        if (first->vectors[k / 3][k % 3] != second->vectors[k / 3][k % 3])
            return false;
    return true;
}

static Change track(MatCpuNeighbors *neighbors) {
    const MatBox *box = &neighbors->frame->box;
    const MatBox *cells_box = &neighbors->cells_box;
    double strain[3][3];
    Change change = {.shrinkage =
                         mat_largest_stretch(box->vectors, box->duals, cells_box->vectors, neighbors->unstrain),
                     .expansion = mat_largest_stretch(cells_box->vectors, cells_box->duals, box->vectors, strain)};
    neighbors->box_changed = !neighbors->valid || !same_vectors(box, &neighbors->images_box);
    neighbors->images_box = *box;
    mat_cpu_for_each(neighbors->workers, neighbors->num_chunks, (double)neighbors->cells.num_points * TRACKING_COST,
                     track_chunk, neighbors);
    float drifted[2] = {0, 0}, moved[2] = {0, 0};
    for (const MatCpuChunk *chunk = neighbors->chunks; chunk < neighbors->chunks + neighbors->num_chunks; chunk++)
        for (int k = 0; k < 2; k++) {
            mat_cpu_keep_two_largest(drifted, chunk->drifted[k]);
            mat_cpu_keep_two_largest(moved, chunk->moved[k]);
        }
    change.drifted = sqrtf(drifted[0]) + sqrtf(drifted[1]);
    change.moved = sqrtf(moved[0]) + sqrtf(moved[1]);
    return change;
}

static bool build_cells(MatCpuNeighbors *neighbors, MatError *error) {
    const MatFrame *frame = neighbors->frame;
    double range = neighbors->model->range;
    double thickening = neighbors->model->num_particles >= LARGE_SYSTEM ? LARGE_SYSTEM_THICKENING : 1;
    double reach = range + thickening * fmin(CELL_SKINS * neighbors->skin, THICKEST_CELL_SKIN * range);
    if (!mat_cells_build(&neighbors->cells, neighbors->model, &frame->box, frame->positions, reach, MAT_IMAGES_ALL,
                         error) ||
        !reserve_chunks(neighbors, error))
        return false;
    neighbors->cells_box = frame->box;
    neighbors->unit = PERIOD_IN_REACHES * reach * 0x1p-32;
    deal_points(neighbors);
    mat_cpu_for_each(neighbors->workers, neighbors->num_chunks, (double)neighbors->cells.num_homes * PLANNING_COST,
                     plan_chunk, neighbors);
    return !mat_cpu_chunks_failed(neighbors, error);
}

static bool build_list(MatCpuNeighbors *neighbors, const Change *change, MatError *error) {
    neighbors->covered = neighbors->model->range * change->shrinkage + neighbors->skin;
    neighbors->search_radius = neighbors->covered * change->expansion * SAFETY;
    mat_cpu_for_each(neighbors->workers, neighbors->num_chunks, (double)neighbors->cells.num_homes * LISTING_COST,
                     list_chunk, neighbors);
    neighbors->age = 0;
    neighbors->num_builds++;
    neighbors->num_listed = 0;
    for (int k = 0; k < neighbors->num_chunks; k++)
        neighbors->num_listed += neighbors->chunks[k].num_listed;
    return !mat_cpu_chunks_failed(neighbors, error);
}

/* Moves halfway to the cheapest skin. It counts steps rather than time, so that a run is repeatable. */
static void adapt_skin(MatCpuNeighbors *neighbors, double moved) {
    double range = neighbors->model->range;
    if (moved < range) /* a longer jump was no step, but new positions */
        neighbors->skin = (neighbors->skin + mat_cheapest_skin(range, BUILD_COST, moved / fmax(neighbors->age, 1))) / 2;
}

bool mat_cpu_neighbors_update(MatCpuNeighbors *neighbors, const MatEvaluation *evaluation, const MatPartners *partners,
                              const int *compact_types, MatStopwatch *stopwatch) {
    neighbors->model = evaluation->model;
    neighbors->frame = evaluation->frame;
    neighbors->partners = partners;
    neighbors->compact_types = compact_types;
    neighbors->age += evaluation->request->forces && neighbors->age <= LONG_LIFE;
    double range = neighbors->model->range;
    Change change = {.drifted = INFINITY};
    if (neighbors->valid) {
        change = track(neighbors);
        mat_stopwatch_lap(stopwatch, MAT_PHASE_CHECK);
        if (fmax(change.shrinkage, change.expansion) > LARGEST_STRETCH)
            change.drifted = INFINITY;
        else if ((range * change.shrinkage + change.moved) * SAFETY > neighbors->covered)
            adapt_skin(neighbors, change.moved);
        else if (neighbors->age > LONG_LIFE && neighbors->skin > 1.5 * FIRST_SKIN)
            neighbors->skin = FIRST_SKIN; /* whatever called for a thick skin has passed */
        else
            return true;
    }
    neighbors->valid = false;
    neighbors->skin = fmin(fmax(neighbors->skin, THINNEST_SKIN), THICKEST_SKIN * range);
    if ((range * change.shrinkage + neighbors->skin + change.drifted) * SAFETY > neighbors->cells.reach) {
        if (!build_cells(neighbors, evaluation->error))
            return false;
        change = track(neighbors);
        mat_stopwatch_lap(stopwatch, MAT_PHASE_SORT);
    }
    neighbors->valid = build_list(neighbors, &change, evaluation->error);
    mat_stopwatch_lap(stopwatch, MAT_PHASE_LIST_BUILD);
    return neighbors->valid;
}
