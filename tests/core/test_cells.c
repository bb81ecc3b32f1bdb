/* Boxes and cell lists, against sums over all pairs and images. */
#include "core/space/cells.h"
#include "tests/core/checks.h"
#include "tests/core/random.h"

enum { MOST_PARTICLES = 40, CROWD = 30000 };

static const double CUBE[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
static const int ALL_THE_SAME_TYPE[CROWD];
static const MatFamily FAMILY = {.force_name = "EAMForce"};

/* Any mix of periodic and open axes, tilted as far as OpenMM allows, with sides from 0.25 to 2.5. */
static MatBox random_box(int periodic_bits) {
    double a = uniform(0.25, 2.5), b = uniform(0.25, 2.5), c = uniform(0.25, 2.5);
    const double vectors[3][3] = {{a, 0, 0}, {uniform(-a, a) / 2, b, 0}, {uniform(-a, a) / 2, uniform(-b, b) / 2, c}};
    MatBox box;
    MatError error;
    CHECK(mat_box_init(&box, vectors, (bool[]){periodic_bits & 1, periodic_bits & 2, periodic_bits & 4}, &error));
    return box;
}

/* A count, and a sum that tells which images were counted. */
typedef struct {
    int count;
    double sum, shortest;
} Images;

static void count_image(Images *images, const double d[3], double range) {
    double r = sqrt(mat_dot(d, d));
    if (r > 0 && r < range) {
        images->shortest = images->count++ ? fmin(images->shortest, r) : r;
        images->sum += r + d[0] * d[1] + d[1] * d[2];
    }
}

static Images all_images(const MatBox *box, const double x[3], const double y[3], double range) {
    double d[3] = {x[0] - y[0], x[1] - y[1], x[2] - y[2]}, center[3];
    int span[3];
    for (int axis = 0; axis < 3; axis++) {
        center[axis] = -round(mat_dot(box->duals[axis], d));
        span[axis] = box->periodic[axis] ? (int)(range / box->thinnest) + 1 : 0;
    }
    Images images = {0, 0, 0};
    for (int a = -span[0]; a <= span[0]; a++)
        for (int b = -span[1]; b <= span[1]; b++)
            for (int c = -span[2]; c <= span[2]; c++) {
                double image[3];
                mat_box_translate(box, d, (double[]){center[0] + a, center[1] + b, center[2] + c}, image);
                count_image(&images, image, range);
            }
    return images;
}

static void scan_point(const MatCells *cells, const MatScan *scan, int p, MatImages kind, double range,
                       Images found[][MOST_PARTICLES]) {
    for (int k = 0; k < scan->num_runs; k++)
        for (int q = scan->runs[k].begin; q < scan->runs[k].end; q++) {
            double d[3] = {cells->x[p] - cells->x[q], cells->y[p] - cells->y[q], cells->z[p] - cells->z[q]};
            CHECK(k == scan->own_run || (k < scan->own_run) == (q < p));
            if (kind == MAT_IMAGES_HALF && q <= p && cells->home[q] == q)
                continue;
            count_image(&found[cells->particle[p]][cells->particle[q]], d, range);
            if (kind == MAT_IMAGES_HALF)
                count_image(&found[cells->particle[q]][cells->particle[p]], d, range);
        }
}

static void check_against_all_pairs(MatCells *cells, const MatModel *model, const MatBox *box,
                                    const double (*positions)[3], MatImages kind) {
    double range = model->range;
    MatError error;
    CHECK(mat_cells_build(cells, model, box, positions, range, kind, &error));
    Images found[MOST_PARTICLES][MOST_PARTICLES] = {0};
    for (int row = 0; row < cells->num_rows; row++) {
        MatScan scan;
        mat_scan_start(&scan, cells, row);
        for (int p = cells->rows[row].begin; p < cells->rows[row].end; p++) {
            double point[3];
            mat_box_translate(box, positions[cells->particle[p]], cells->shift[p], point);
            CHECK_NEAR(fabs(point[0] - cells->x[p]) + fabs(point[1] - cells->y[p]) + fabs(point[2] - cells->z[p]), 0,
                       1e-9);
            CHECK(cells->particle[cells->home[p]] == cells->particle[p]);
            mat_scan_advance(&scan, cells, p, p);
            if (cells->home[p] == p)
                scan_point(cells, &scan, p, kind, range, found);
        }
    }
    for (int i = 0; i < model->num_particles; i++)
        for (int j = 0; j < model->num_particles; j++) {
            bool both_take_part = model->types[i] != MAT_NO_TYPE && model->types[j] != MAT_NO_TYPE;
            Images expected = all_images(box, positions[i], positions[j], both_take_part ? range : 0);
            CHECK(found[i][j].count == expected.count);
            CHECK_NEAR(found[i][j].sum, expected.sum, 1e-6);
        }
}

static void test_random_systems(void) {
    MatCells cells = {0};
    for (int trial = 0; trial < 160; trial++) {
        MatBox box = random_box(trial % 8);
        double positions[MOST_PARTICLES][3] = {0};
        int types[MOST_PARTICLES];
        MatModel model = {&FAMILY, .range = uniform(0.2, 0.8), .num_particles = (int)uniform(1, MOST_PARTICLES),
                          .types = types};
        for (int i = 0; i < model.num_particles; i++) {
            types[i] = uniform(0, 1) < 0.1 ? MAT_NO_TYPE : 0;
            double extent = uniform(0, 1) < 0.1 ? 1e5 : 1;
            for (int k = 0; k < 3; k++)
                positions[i][k] = uniform(-extent, extent);
        }
        check_against_all_pairs(&cells, &model, &box, positions, trial / 8 % 2 ? MAT_IMAGES_HALF : MAT_IMAGES_ALL);
    }
    mat_cells_destroy(&cells);
}

static void count_other_image(void *images, const double d[3]) {
    count_image(images, d, INFINITY);
}

static void test_images_of_a_pair(void) {
    for (int trial = 0; trial < 400; trial++) {
        MatBox box = random_box(trial % 8);
        double start[3] = {uniform(-1, 1), uniform(-1, 1), uniform(-1, 1)}, d[3], range = 1.8;
        mat_box_translate(&box, start, (double[]){17, -400, 3}, d);
        mat_box_nearest_image(&box, d);
        Images expected = all_images(&box, start, (double[3]){0}, range), found = {0, 0, 0};
        CHECK_NEAR(sqrt(mat_dot(d, d)), expected.shortest, 1e-10);
        count_image(&found, d, range);
        mat_box_other_images(&box, d, range, count_other_image, &found);
        CHECK(found.count == expected.count);
        CHECK_NEAR(found.sum, expected.sum, 1e-7);
    }
}

/* Bins a crowd that is scattered over a cube of this extent. The last particle is at (last, last, last). */
static bool bin_crowd(MatCells *cells, double side, int periodic_axes, double extent, double last, MatError *error) {
    static double positions[CROWD][3];
    for (int i = 0; i < CROWD; i++)
        for (int k = 0; k < 3; k++)
            positions[i][k] = i < CROWD - 1 ? uniform(0, extent) : last;
    MatModel model = {&FAMILY, .range = 0.5, .num_particles = CROWD, .types = ALL_THE_SAME_TYPE};
    const double vectors[3][3] = {{side, 0, 0}, {0, side, 0}, {0, 0, side}};
    MatBox box;
    CHECK(mat_box_init(&box, vectors, (bool[]){periodic_axes > 0, periodic_axes > 1, periodic_axes > 2}, error));
    return mat_cells_build(cells, &model, &box, positions, model.range, MAT_IMAGES_ALL, error);
}

static void test_memory_follows_the_particles(void) {
    MatCells cells = {0};
    MatError error;
    CHECK(bin_crowd(&cells, 1, 0, 7, 1e6, &error));
    CHECK(bin_crowd(&cells, 1, 0, 7, -1e300, &error));
    CHECK(bin_crowd(&cells, 1e6, 3, 7, 5e5, &error));
    CHECK(bin_crowd(&cells, 1, 0, 1e6, 0, &error));
    CHECK(cells.num_homes == CROWD && cells.bytes < (size_t)250 * CROWD);
    mat_cells_destroy(&cells);
}

static void test_refusals(void) {
    MatCells cells = {0};
    MatError error;
    for (int periodic_axes = 0; periodic_axes <= 3; periodic_axes++) {
        CHECK(!bin_crowd(&cells, 0.01, periodic_axes, 0.2, 0, &error));
        CHECK_SAYS(error.message, "Å by mistake");
        CHECK(cells.num_points == 0 && cells.bytes < (size_t)250 * CROWD);
        CHECK(!bin_crowd(&cells, 7, periodic_axes, 7, periodic_axes % 2 ? NAN : INFINITY, &error));
        CHECK_SAYS(error.message, "Particle 29999 has a coordinate that is not finite");
    }
    CHECK(!bin_crowd(&cells, 7, 1, 7, 1e17, &error));
    CHECK_SAYS(error.message, "too large to wrap");
    CHECK(!bin_crowd(&cells, 1e-9, 1, 1e3, 0, &error));
    CHECK(bin_crowd(&cells, 7, 3, 7, 0, &error));
    mat_cells_destroy(&cells);

    MatBox box;
    const bool periodic[3] = {true, true, true}, open[3] = {true, true, false};
    const double flat[3][3] = {{1, 0, 0}, {0, 1, 0}, {1, 1, 0}}, endless[3][3] = {{1, 0, 0}, {0, NAN, 0}, {0, 0, 1}};
    CHECK(mat_box_init(&box, CUBE, periodic, &error) && mat_box_init(&box, flat, open, &error));
    CHECK(!mat_box_init(&box, flat, periodic, &error) && !mat_box_init(&box, endless, periodic, &error));
}

int main(void) {
    test_random_systems();
    test_images_of_a_pair();
    test_memory_follows_the_particles();
    test_refusals();
    return 0;
}
