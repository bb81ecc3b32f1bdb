#include "platforms/gpu/neighbors/bricks.h"

#include "core/space/skin.h"
#include <math.h>
#include <string.h>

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

MatLattice mat_lattice(const MatBox *box, const MatBrickSize *size) {
    MatLattice lattice;
    memset(&lattice, 0, sizeof lattice);
    for (int axis = 0; axis < 3; axis++)
        if (box->periodic[axis])
            add_multiple(lattice.edges[axis], 1.0 / size->counts[axis], box->vectors[axis]);
        else
            open_edge(box, &lattice, axis, size->open_width);
    for (int axis = 0; axis < 3; axis++) {
        double normal[3];
        mat_cross(lattice.edges[(axis + 1) % 3], lattice.edges[(axis + 2) % 3], normal);
        double volume = mat_dot(normal, lattice.edges[axis]);
        add_multiple(lattice.to_bricks[axis], 1 / volume, normal);
        lattice.volume = fabs(volume);
        lattice.heights[axis] = lattice.volume / sqrt(mat_dot(normal, normal));
    }
    return lattice;
}

double mat_rounded_box_volume(const double h[3], double r) {
    return h[0] * h[1] * h[2] + 2 * r * (h[0] * h[1] + h[0] * h[2] + h[1] * h[2]) +
           MAT_PI * r * r * (h[0] + h[1] + h[2]) + 4 * MAT_PI / 3 * r * r * r;
}

double mat_volume_over_heights(const MatLattice *lattice) {
    return lattice->volume / (lattice->heights[0] * lattice->heights[1] * lattice->heights[2]);
}

double mat_halo_volume(const MatLattice *lattice, double radius) {
    return mat_volume_over_heights(lattice) * mat_rounded_box_volume(lattice->heights, radius);
}

double mat_least_stretch(const MatLattice *from, const MatLattice *to) {
    double map[3][3];
    return 1 / mat_largest_stretch(to->edges, to->to_bricks, from->edges, map);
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
