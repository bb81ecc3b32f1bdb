#include "core/space/box.h"

#include "core/model/faults.h"
#include <math.h>
#include <string.h>

void mat_invert(const double matrix[3][3], double inverse[3][3]) {
    for (int b = 0; b < 3; b++) {
        double normal[3];
        mat_cross(matrix[(b + 1) % 3], matrix[(b + 2) % 3], normal);
        for (int a = 0; a < 3; a++)
            inverse[a][b] = normal[a] / mat_dot(normal, matrix[b]);
    }
}

/* Removes from v its part along a direction, which may be zero. */
static void reject(double v[3], const double direction[3]) {
    double length2 = mat_dot(direction, direction), along = length2 > 0 ? mat_dot(v, direction) / length2 : 0;
    for (int k = 0; k < 3; k++)
        v[k] -= along * direction[k];
}

bool mat_box_init(MatBox *box, const double vectors[3][3], const bool periodic[3], MatError *error) {
    *box = (MatBox){.thinnest = INFINITY};
    for (int axis = 0; axis < 3; axis++) {
        if (!isfinite(mat_dot(vectors[axis], vectors[axis])))
            return mat_fault_box(error);
        box->periodic[axis] = periodic[axis];
        if (periodic[axis])
            memcpy(box->vectors[axis], vectors[axis], sizeof box->vectors[axis]);
    }
    double base[3];
    mat_cross(vectors[0], vectors[1], base);
    box->volume = fabs(mat_dot(base, vectors[2]));

    for (int axis = 0; axis < 3; axis++) {
        if (!periodic[axis])
            continue;
        /* The height is the part of this vector that is normal to the other periodic ones. */
        const double *first = box->vectors[(axis + 1) % 3];
        double second[3], height[3];
        memcpy(second, box->vectors[(axis + 2) % 3], sizeof second);
        memcpy(height, vectors[axis], sizeof height);
        reject(second, first);
        reject(height, first);
        reject(height, second);
        double height2 = mat_dot(height, height);
        if (!(height2 > 1e-24 * mat_dot(vectors[axis], vectors[axis])))
            return mat_fault_box(error);
        for (int k = 0; k < 3; k++)
            box->duals[axis][k] = height[k] / height2;
        box->thinnest = fmin(box->thinnest, sqrt(height2));
    }
    return true;
}

void mat_wrap_molecule(const double vectors[3][3], const bool periodic[3], const int *atoms, int count,
                       double (*positions)[3]) {
    for (int axis = 2; axis >= 0; axis--) {
        if (!periodic[axis])
            continue;
        double sum = 0;
        for (int k = 0; k < count; k++)
            sum += positions[atoms[k]][axis];
        double boxes = floor(sum / count / vectors[axis][axis]);
        for (int k = 0; k < count; k++)
            for (int a = 0; a <= axis; a++)
                positions[atoms[k]][a] -= boxes * vectors[axis][a];
    }
}

void mat_box_other_images(const MatBox *box, const double d[3], double range,
                          void (*visit)(void *data, const double image[3]), void *data) {
    if (range + sqrt(mat_dot(d, d)) <= box->thinnest)
        return;
    int low[3], high[3];
    for (int axis = 0; axis < 3; axis++) {
        const double *dual = box->duals[axis];
        double center = -mat_dot(dual, d), spread = range * sqrt(mat_dot(dual, dual));
        low[axis] = (int)ceil(center - spread);
        high[axis] = (int)floor(center + spread);
    }
    for (int c = low[2]; c <= high[2]; c++)
        for (int b = low[1]; b <= high[1]; b++)
            for (int a = low[0]; a <= high[0]; a++) {
                double image[3];
                mat_box_translate(box, d, (double[]){a, b, c}, image);
                if ((a || b || c) && mat_dot(image, image) < range * range)
                    visit(data, image);
            }
}

static void keep_shorter(void *data, const double image[3]) {
    double *shortest = data;
    if (mat_dot(image, image) < mat_dot(shortest, shortest))
        memcpy(shortest, image, 3 * sizeof *image);
}

void mat_box_nearest_image(const MatBox *box, double d[3]) {
    double shift[3], start[3], periodic_part[3], shortest[3];
    for (int axis = 0; axis < 3; axis++)
        shift[axis] = -rint(mat_dot(box->duals[axis], d));
    mat_box_translate(box, d, shift, d);
    if (4 * mat_dot(d, d) <= box->thinnest * box->thinnest)
        return;

    /* What lies along the open axes is the same in every image, and would only widen the search. */
    for (int axis = 0; axis < 3; axis++) {
        double fraction = mat_dot(box->duals[axis], d);
        shift[axis] = fraction - rint(fraction);
        start[axis] = 0;
    }
    mat_box_translate(box, start, shift, periodic_part);
    memcpy(shortest, periodic_part, sizeof shortest);
    mat_box_other_images(box, periodic_part, sqrt(mat_dot(shortest, shortest)), keep_shorter, shortest);
    for (int k = 0; k < 3; k++)
        d[k] += shortest[k] - periodic_part[k];
}

bool mat_reduce_box(double vectors[3][3]) {
    bool changed = false;
    for (int row = 2; row > 0; row--)
        for (int axis = row - 1; axis >= 0; axis--) {
            double edge = vectors[axis][axis];
            if (2 * fabs(vectors[row][axis]) <= edge)
                continue;
            double turns = round(vectors[row][axis] / edge);
            for (int a = 0; a <= axis; a++)
                vectors[row][a] -= turns * vectors[axis][a];
            vectors[row][axis] = fmax(fmin(vectors[row][axis], edge / 2), -edge / 2); /* against rounding */
            changed = true;
        }
    return changed;
}
