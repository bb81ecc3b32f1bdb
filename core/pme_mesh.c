#include "core/pme_mesh.h"

#include "core/box.h"
#include "core/faults.h"
#include <math.h>

enum { SMALLEST_GRID = 6 };
static const double GROWTH = 1.1;

/* NonbondedForce's rule, on the vector's whole length so that a tilt does not coarsen the mesh. */
static double points_needed(const MatPairField *field, const double vector[3]) {
    double tolerance = mat_pair_field_settings(field)->ewald_tolerance;
    return 2 * mat_pair_alpha(field) * sqrt(mat_dot(vector, vector)) / (3 * pow(tolerance, 0.2));
}

static bool store_grid(const double sizes[3], int grid[3], MatError *error) {
    double points = sizes[0] * sizes[1] * sizes[2];
    if (!isfinite(points))
        return mat_fault_box(error);
    if (points > MAT_PME_MAX_POINTS)
        return mat_fail(
            error,
            "PME would need a mesh of %.0f x %.0f x %.0f points, and the limit is %.0e in all. Use a longer "
            "cutoff, a looser Ewald tolerance or a smaller box. Lengths are in nm.",
            sizes[0], sizes[1], sizes[2], MAT_PME_MAX_POINTS);
    for (int axis = 0; axis < 3; axis++)
        grid[axis] = (int)sizes[axis];
    return true;
}

bool mat_pme_choose_grid(const MatPairField *field, const double box[3][3], int grid[3], MatError *error) {
    double sizes[3];
    for (int axis = 0; axis < 3; axis++) {
        double needed = ceil(points_needed(field, box[axis]));
        sizes[axis] = needed < SMALLEST_GRID ? SMALLEST_GRID : needed;
    }
    return store_grid(sizes, grid, error);
}

static bool has_only_small_factors(int size) {
    for (int factor = 2; factor <= 7; factor++)
        while (size % factor == 0)
            size /= factor;
    return size == 1;
}

bool mat_pme_grid_for_box(const MatPairField *field, const int default_grid[3], const double box[3][3], int grid[3],
                          MatError *error) {
    double sizes[3];
    for (int axis = 0; axis < 3; axis++) {
        double excess = points_needed(field, box[axis]) / default_grid[axis];
        double steps = excess <= GROWTH ? 0 : ceil(log(excess) / log(GROWTH));
        sizes[axis] = ceil(default_grid[axis] * pow(GROWTH, steps));
    }
    if (!store_grid(sizes, grid, error))
        return false;
    for (int axis = 0; axis < 3; axis++)
        while (!has_only_small_factors(grid[axis]))
            grid[axis]++;
    return true;
}

void mat_pme_moduli(int size, double *moduli) {
    /* The B-spline is 1/24, 11/24, 11/24, 1/24 at the knots, so its transform is real about its center. */
    _Static_assert(MAT_PME_ORDER == 5, "the knot values are those of order 5");
    for (int k = 0; k < size; k++) {
        double half_angle = MAT_PI * k / size, sum = (11 * cos(half_angle) + cos(3 * half_angle)) / 12;
        moduli[k] = sum * sum;
    }
    if (size % 2 == 0)
        moduli[size / 2] = moduli[size / 2 - 1];
}
