/* Turns OpenMM's positions into points, and measures displacements. The compiler vectorizes these loops. */
#include "platforms/cpu/neighbors/neighbors.h"
#include "platforms/cpu/simd/simd.h"

/* Adding this leaves a number's nearest integer in the low bits of a double. */
#define ROUNDER 0x1.8p52

/* This many boxes away, a position is too coarse to measure a move by, and the cells must judge it afresh. */
#define FARTHEST_SHIFT 1e9F

INLINE double nearest_integer(double x) {
    return (x + ROUNDER) - ROUNDER;
}

/* `periods` is a coordinate over the period of fixed point. */
INLINE uint32_t to_fixed(double periods) {
    double shifted = (periods - nearest_integer(periods)) * 0x1p32 + ROUNDER;
    uint64_t word;
    memcpy(&word, &shifted, sizeof word);
    return (uint32_t)word;
}

static void find_two_largest(const float *values, int count, float largest[2]) {
    float found[2] = {0, 0};
    for (int k = 0; k < count; k++)
        mat_cpu_keep_two_largest(found, values[k]);
    memcpy(largest, found, sizeof found);
}

static void write_images(const MatCpuNeighbors *neighbors, const MatCpuChunk *chunk) {
    MatCpuPoint *points = neighbors->points.data;
    MatCpuImage *first = (MatCpuImage *)neighbors->images.data + chunk->first_image, *end = first + chunk->num_images;
    double per_period = 0x1p-32 / neighbors->unit;
    for (MatCpuImage *image = first; neighbors->box_changed && image < end; image++) {
        double shift[3], offset[3] = {0, 0, 0};
        for (int axis = 0; axis < 3; axis++)
            shift[axis] = neighbors->cells.shift[image->point][axis] - neighbors->cells.shift[image->home][axis];
        mat_box_translate(&neighbors->frame->box, offset, shift, offset);
        for (int a = 0; a < 3; a++)
            image->offset[a] = to_fixed(offset[a] * per_period);
    }
    for (const MatCpuImage *image = first; image < end; image++) {
        uint32_t __attribute__((vector_size(16))) point, offset;
        memcpy(&point, &points[image->home], sizeof point);
        memcpy(&offset, image->offset, sizeof offset);
        point += offset;
        memcpy(&points[image->point], &point, sizeof point);
    }
}

void VARIANT_NAME(mat_cpu_track)(const MatCpuNeighbors *neighbors, MatCpuChunk *chunk) {
    const int count = chunk->num_atoms;
    double x[3][MAT_CPU_CHUNK];
    int types[MAT_CPU_CHUNK];
    for (int atom = 0; atom < count; atom++) {
        for (int a = 0; a < 3; a++)
            x[a][atom] = neighbors->frame->positions[chunk->particles[atom]][a];
        types[atom] = neighbors->model->types[chunk->particles[atom]];
    }

    /* Each atom is taken at the image nearest its anchor, so wrapping it into the box does not count as a move. */
    const MatBox box = neighbors->frame->box, cells_box = neighbors->cells_box;
    const double per_period = 0x1p-32 / neighbors->unit;
    double unstrain[3][3];
    memcpy(unstrain, neighbors->unstrain, sizeof unstrain);
    uint32_t fixed[3][MAT_CPU_CHUNK];
    float drifted[MAT_CPU_CHUNK] = {0}, moved[MAT_CPU_CHUNK] = {0};
    for (int atom = 0; atom < count; atom++) {
        double position[3] = {x[0][atom], x[1][atom], x[2][atom]}, drift[3], shift[3];
        for (int a = 0; a < 3; a++)
            drift[a] = mat_dot(unstrain[a], position) - chunk->anchors[a][atom];
        for (int axis = 0; axis < 3; axis++)
            shift[axis] = -nearest_integer(mat_dot(cells_box.duals[axis], drift));
        mat_box_translate(&cells_box, drift, shift, drift);
        mat_box_translate(&box, position, shift, position);
        bool lost = (float)mat_dot(shift, shift) > FARTHEST_SHIFT * FARTHEST_SHIFT;
        drifted[atom] = moved[atom] = lost ? INFINITY : 0;
        for (int a = 0; a < 3; a++) {
            float since_cells = (float)drift[a], since_list = since_cells - chunk->listed_drift[a][atom];
            chunk->drift[a][atom] = since_cells;
            drifted[atom] += since_cells * since_cells;
            moved[atom] += since_list * since_list;
            fixed[a][atom] = to_fixed(position[a] * per_period);
        }
    }
    find_two_largest(drifted, count, chunk->drifted);
    find_two_largest(moved, count, chunk->moved);

    char *points = neighbors->points.data;
    const int *compact_types = neighbors->compact_types;
    for (int atom = 0; atom < count; atom++)
        *(MatCpuPoint *)(points + chunk->offsets[atom]) =
            (MatCpuPoint){{fixed[0][atom], fixed[1][atom], fixed[2][atom]}, compact_types[types[atom]]};
    write_images(neighbors, chunk);
}
