/* The neighbor service: full lists over core's cells, kept for as long as no pair can have been missed.
 *
 * The cells, with a wide skin, fix the order of the points and which stretches of them each atom must search. The list,
 * with a narrow skin, is rebuilt from those stretches several times before the cells are.
 *
 * A point's coordinates are 32-bit fixed point, and wrap around every few reaches. Only nearby points are ever
 * subtracted, so a displacement is exact to about 1e-8 of the reach, however large the system is. */
#ifndef MAT_CPU_NEIGHBORS_H
#define MAT_CPU_NEIGHBORS_H

#include "core/model/partners.h"
#include "core/space/cells.h"
#include "platforms/cpu/workers.h"
#include "platforms/host/stopwatch.h"
#include <math.h>

/* The atoms in one item of parallel work, and the most that share one search. */
enum { MAT_CPU_CHUNK = 256, MAT_CPU_GROUP = 16 };

/* Lists name a point by its offset in bytes. */
typedef struct {
    uint32_t x[3];
    uint32_t type; /* compact: see MatTypesInUse */
} MatCpuPoint;

typedef struct {
    int point, home;
    uint32_t offset[4]; /* from the home point; the last is 0 */
} MatCpuImage;

/* Consecutive atoms that lie close together in one row of the cells. */
typedef struct {
    int num_atoms, num_runs;
    MatRun runs[MAT_CELLS_MAX_RUNS];
} MatCpuGroup;

/* Consecutive home points, their images and their lists. */
typedef struct MatCpuChunk {
    int num_atoms;
    int first_image, num_images;
    int num_groups;
    size_t most_candidates; /* of any group */
    MatCpuBuffer groups;

    /* A block is as many atoms as a vector has lanes. Its list is `depth` vectors, and the k-th holds each atom's k-th
     * neighbor. The blocks' lists follow one another. */
    MatCpuBuffer list;
    int depths[MAT_CPU_CHUNK / 4];
    long long num_listed;

    /* The two largest squared displacements since the cells were built, and since the list was. */
    float drifted[2], moved[2];
    bool failed;

    /* Past num_atoms, these repeat the last atom with no neighbors. */
    uint32_t offsets[MAT_CPU_CHUNK];
    int particles[MAT_CPU_CHUNK];
    uint32_t counts[MAT_CPU_CHUNK];
    double anchors[3][MAT_CPU_CHUNK];     /* where the cells have the atom */
    float drift[3][MAT_CPU_CHUNK];        /* from the anchor, with the box's strain removed */
    float listed_drift[3][MAT_CPU_CHUNK]; /* the drift when the list was built */

    MatError error;
} MatCpuChunk;

typedef struct MatCpuNeighbors {
    const MatCpuWorkers *workers;
    MatCpuBuffer *scratch; /* one a thread */

    /* Of the present evaluation. */
    const MatModel *model;
    const MatPartners *partners;
    const int *compact_types;
    const MatFrame *frame;
    double unstrain[3][3]; /* takes a position to the cells' box */
    bool box_changed;      /* since the images' offsets were computed */
    double search_radius;

    bool valid; /* clear it when the particles that take part, their exceptions or the range change */
    MatCells cells;
    MatBox cells_box, images_box;
    double unit; /* of fixed point, in nm */
    MatCpuBuffer points, images, home_chunks;
    MatCpuChunk *chunks;
    int num_chunks, chunk_capacity;

    double skin;
    double covered; /* the list holds every pair that was this close, measured in the cells' box */
    int age;        /* of the list, in evaluations of the forces */
    long long num_builds, num_listed;
} MatCpuNeighbors;

/* Writes a chunk's points and their images, and measures how far its atoms have gone. */
typedef void MatCpuTrackKernel(const MatCpuNeighbors *neighbors, MatCpuChunk *chunk);

/* Lists the points within the search radius of each of a chunk's atoms. Fails only for lack of memory. */
typedef bool MatCpuListKernel(const MatCpuNeighbors *neighbors, MatCpuChunk *chunk, MatCpuBuffer *scratch);

bool mat_cpu_neighbors_create(MatCpuNeighbors *neighbors, const MatCpuWorkers *workers, MatError *error);
void mat_cpu_neighbors_destroy(MatCpuNeighbors *neighbors);

/* Brings the points up to date, and the list too if it could be missing a pair. */
bool mat_cpu_neighbors_update(MatCpuNeighbors *neighbors, const MatEvaluation *evaluation, const MatPartners *partners,
                              const int *compact_types, MatStopwatch *stopwatch);

/* Whether any chunk's work failed. Takes the first one's error, and clears them all. */
bool mat_cpu_chunks_failed(MatCpuNeighbors *neighbors, MatError *error);

size_t mat_cpu_neighbors_bytes(const MatCpuNeighbors *neighbors);

/* One atom's neighbors, for code that takes the atoms one at a time. */
typedef struct {
    const uint32_t *offsets;
    size_t count, stride;
} MatCpuList;

static inline MatCpuList mat_cpu_list_of(const MatCpuNeighbors *neighbors, const MatCpuChunk *chunk, int atom) {
    size_t lanes = mat_simd_lanes(neighbors->workers->simd), depth = 0;
    for (size_t block = 0; block < atom / lanes; block++)
        depth += chunk->depths[block];
    return (MatCpuList){(const uint32_t *)chunk->list.data + depth * lanes + atom % lanes, chunk->counts[atom], lanes};
}

/* The first point less the second, in nm. They must be near each other. */
static inline void mat_cpu_separation(const MatCpuNeighbors *neighbors, uint32_t first, uint32_t second, double d[3]) {
    const MatCpuPoint *points = neighbors->points.data;
    for (int a = 0; a < 3; a++)
        d[a] = (int32_t)(points[first / sizeof *points].x[a] - points[second / sizeof *points].x[a]) * neighbors->unit;
}

/* NaN counts as infinity. */
static inline void mat_cpu_keep_two_largest(float largest[2], float value) {
    if (value <= largest[1])
        return;
    value = isnan(value) ? INFINITY : value;
    largest[1] = value < largest[0] ? value : largest[0];
    largest[0] = value < largest[0] ? largest[0] : value;
}

#endif
