#include "platforms/common/bricks.h"

#include <math.h>
#include <string.h>

/* Positions are floats from a brick's center, and stay precise up to this width. */
static const double WIDEST = 8;

/* Along one axis, so that each brick of a periodic box has a 64-bit key of its own. */
static const double MOST_PERIODIC_BRICKS = 1 << 21;

/* Tiles vary, so the typical one should leave this share of a block's threads busy. */
static const double FILL = 0.9;

static void cross(const double a[3], const double b[3], double product[3]) {
    for (int k = 0; k < 3; k++)
        product[k] = a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3];
}

static void add_multiple(double x[3], double factor, const double y[3]) {
    for (int k = 0; k < 3; k++)
        x[k] += factor * y[k];
}

/* The part of a Cartesian axis at right angles to the periodic vectors and to the open edges before it. In OpenMM's
 * reduced form there always is one. */
static void open_edge(const MatBox *box, MatLattice *lattice, int axis, double width) {
    double *edge = lattice->edges[axis];
    edge[axis] = 1;
    for (int k = 0; k < 3; k++)
        add_multiple(edge, -box->duals[k][axis], box->vectors[k]);
    for (int k = 0; k < axis; k++)
        if (!box->periodic[k])
            add_multiple(edge, -mat_dot(edge, lattice->edges[k]) / (width * width), lattice->edges[k]);
    double scale = width / sqrt(mat_dot(edge, edge));
    for (int k = 0; k < 3; k++)
        edge[k] *= scale;
}

MatLattice mat_lattice(const MatBox *box, const MatBrickPlan *plan) {
    MatLattice lattice;
    memset(&lattice, 0, sizeof lattice);
    for (int axis = 0; axis < 3; axis++)
        if (box->periodic[axis])
            add_multiple(lattice.edges[axis], 1.0 / plan->counts[axis], box->vectors[axis]);
        else
            open_edge(box, &lattice, axis, plan->open_width);
    for (int axis = 0; axis < 3; axis++) {
        double normal[3];
        cross(lattice.edges[(axis + 1) % 3], lattice.edges[(axis + 2) % 3], normal);
        double volume = mat_dot(normal, lattice.edges[axis]);
        add_multiple(lattice.to_bricks[axis], 1 / volume, normal);
        lattice.volume = fabs(volume);
        lattice.heights[axis] = lattice.volume / sqrt(mat_dot(normal, normal));
    }
    return lattice;
}

static double rounded_box_volume(const double h[3], double r) {
    return h[0] * h[1] * h[2] + 2 * r * (h[0] * h[1] + h[0] * h[2] + h[1] * h[2]) +
           MAT_PI * r * r * (h[0] + h[1] + h[2]) + 4 * MAT_PI / 3 * r * r * r;
}

static double volume_over_heights(const MatLattice *lattice) {
    return lattice->volume / (lattice->heights[0] * lattice->heights[1] * lattice->heights[2]);
}

double mat_halo_volume(const MatLattice *lattice, double radius) {
    return volume_over_heights(lattice) * rounded_box_volume(lattice->heights, radius);
}

double mat_least_stretch(const MatLattice *from, const MatLattice *to) {
    double images[3][3] = {{0}}, least = INFINITY;
    for (int k = 0; k < 3; k++)
        for (int axis = 0; axis < 3; axis++)
            add_multiple(images[k], from->to_bricks[axis][k], to->edges[axis]);
    /* Gershgorin's bound on the lowest eigenvalue of the metric. */
    for (int k = 0; k < 3; k++)
        least = fmin(least, mat_dot(images[k], images[k]) - fabs(mat_dot(images[k], images[(k + 1) % 3])) -
                                fabs(mat_dot(images[k], images[(k + 2) % 3])));
    return sqrt(fmax(least, 0));
}

double mat_lattice_skew(const MatLattice *lattice) {
    double skew = 1;
    for (int a = 0; a < 3; a++) {
        double sum = 0;
        for (int b = 0; b < 3; b++)
            sum +=
                fabs(mat_dot(lattice->to_bricks[a], lattice->to_bricks[b])) * lattice->heights[a] * lattice->heights[b];
        skew = fmax(skew, sum);
    }
    return skew;
}

/* A multiprocessor's cycles for all the passes over its share of such bricks. */
static double estimate_cycles(const MatBrickDemand *demand, const double heights[3], double shape, double bricks) {
    double atoms = fmin(demand->density * shape * heights[0] * heights[1] * heights[2], demand->members);
    double halo = demand->halo_density * shape * rounded_box_volume(heights, demand->radius);
    double neighbors = demand->density * 4 * MAT_PI / 3 * pow(demand->radius, 3) + MAT_CHUNK;
    double tiles = fmin(demand->members / fmin(fmax(atoms, 1), demand->members), bricks);
    if (tiles > 0.9 * bricks)
        tiles = bricks;
    int resident = halo <= demand->halo_room[1] ? 2 : 1;
    double cycles = 0.9 * (atoms + MAT_GROUP / 2.0) * neighbors + 0.8 * halo + 2000;

    /* A lone block cannot hide its staging, warps idle while others take a second turn, and few warps
     * cannot hide each other's waits. */
    double turns = atoms * resident / (FILL * demand->threads);
    cycles *= (resident == 1 ? 1.15 : 1) * (turns > 1 ? 1 + 0.5 * turns : 1);
    double warps = fmin(resident, ceil(tiles / demand->multiprocessors)) * ceil(atoms / MAT_GROUP);
    cycles *= 1 + 5 / warps;
    if (halo > demand->halo_room[0])
        cycles *= 3 * halo / fmax(demand->halo_room[0], 1);
    double waves = tiles / demand->multiprocessors;
    return cycles * (waves < 8 ? ceil(waves) : waves + 0.5);
}

MatBrickPlan mat_plan_bricks(const MatBox *box, const MatBrickDemand *demand) {
    MatBrickPlan whole = {{1, 1, 1}, 1}, best = whole;
    MatLattice cell = mat_lattice(box, &whole);
    double lowest = INFINITY, widest = fmax(WIDEST, demand->radius);
    /* No narrower than the radius, so that a halo comes from the adjoining bricks alone. */
    double narrowest = 1.001 * demand->radius;
    int steps = (int)(log(widest / demand->radius) / log(1.03));
    for (int trial = 0; trial < 8 * (steps + 1); trial++) {
        int step = trial / 8;
        MatBrickPlan plan = {{0}, narrowest * pow(1.03, step)};
        double heights[3], bricks = 1;
        for (int k = 0; k < 3; k++) {
            double count = floor(cell.heights[k] / plan.open_width) + (trial >> k & 1);
            count = fmax(fmin(count, floor(cell.heights[k] / narrowest)), 1);
            plan.counts[k] = box->periodic[k] ? (int)fmin(count, MOST_PERIODIC_BRICKS) : MAT_OPEN_BRICKS;
            heights[k] = box->periodic[k] ? cell.heights[k] / plan.counts[k] : plan.open_width;
            bricks *= plan.counts[k];
        }
        double cycles = estimate_cycles(demand, heights, volume_over_heights(&cell), bricks);
        if (cycles < lowest || trial == 0)
            lowest = cycles, best = plan;
    }
    return best;
}
