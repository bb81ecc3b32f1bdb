#include "core/pme/pme_mesh.h"

#include <math.h>
#include <string.h>

enum { SMALLEST_SIZE = 6, ALIASES = 12 };

/* A mesh serves alone until the box needs the first of these times its points. The next has at least the third. */
static const double BLEND_FROM = 1.04, BLEND_TO = 1.05, GROWTH = 1.1;

static bool has_only_small_factors(double size) {
    for (int factor = 2; factor <= 7; factor++)
        while (fmod(size, factor) == 0)
            size /= factor;
    return size == 1;
}

double mat_fft_size(double least) {
    double size = fmax(ceil(least), SMALLEST_SIZE);
    while (size < MAT_PME_MAX_POINTS && !has_only_small_factors(size))
        size++;
    return size;
}

/* The size along one axis, and the next larger with its share. */
typedef struct {
    double size, next, share;
} Rung;

static Rung climb(double first, double needed) {
    double size = mat_fft_size(first);
    while (size < MAT_PME_MAX_POINTS && needed >= BLEND_TO * size)
        size = mat_fft_size(GROWTH * size);
    double share = fmax((needed / size - BLEND_FROM) / (BLEND_TO - BLEND_FROM), 0);
    return (Rung){size, share > 0 ? mat_fft_size(GROWTH * size) : size, share};
}

static int find_open_axis(const MatBox *box) {
    return !box->periodic[0] ? 0 : !box->periodic[1] ? 1 : !box->periodic[2] ? 2 : -1;
}

/* It points along the open axis as far as it can. */
static void find_normal(const MatBox *box, int axis, double normal[3]) {
    mat_cross(box->vectors[(axis + 1) % 3], box->vectors[(axis + 2) % 3], normal);
    double length = copysign(sqrt(mat_dot(normal, normal)), normal[axis]);
    for (int a = 0; a < 3; a++)
        normal[a] /= length;
}

double mat_pme_thickness(const MatModel *model, const MatBox *box, const double (*positions)[3]) {
    int axis = find_open_axis(box);
    if (axis < 0)
        return 0;
    double normal[3], lowest = INFINITY, highest = -INFINITY;
    find_normal(box, axis, normal);
    for (int i = 0; i < model->num_particles; i++)
        if (model->charges[i] != 0) {
            double height = mat_dot(normal, positions[i]);
            lowest = height < lowest ? height : lowest;
            highest = height > highest ? height : highest;
        }
    return fmax(highest - lowest, 0);
}

static bool add_mesh(const MatPmeSource *source, const MatBox *box, const double sizes[3], double share,
                     MatPmeMeshes *meshes, MatError *error) {
    const MatEwaldSplit *split = source->split;
    int open_axis = find_open_axis(box);
    if (!(sizes[0] * sizes[1] * sizes[2] <= MAT_PME_MAX_POINTS))
        return mat_fail(error, "PME would need a mesh of %.0f x %.0f x %.0f points, and the limit is %.0e in all. %s",
                        sizes[0], sizes[1], sizes[2], MAT_PME_MAX_POINTS,
                        open_axis >= 0 && sizes[open_axis] > 1e4
                            ? "The mesh spans all the charges along the open axis: has an ion left the slab?"
                            : "Use a longer cutoff, a looser Ewald tolerance or a smaller box. Lengths are in nm.");
    MatPmeMesh *mesh = &meshes->meshes[meshes->count++];
    *mesh = (MatPmeMesh){.waves = {.bandwidth = split->bandwidth, .open_axis = open_axis}};
    double vectors[3][3];
    memcpy(vectors, box->vectors, sizeof vectors);
    if (open_axis >= 0) {
        double height = sizes[open_axis] * split->spacing;
        find_normal(box, open_axis, mesh->waves.normal);
        mesh->waves.half_height = height / 2 / split->cutoff;
        for (int a = 0; a < 3; a++)
            vectors[open_axis][a] = height * mesh->waves.normal[a];
    }
    MatBox cell;
    if (!mat_box_init(&cell, (const double(*)[3])vectors, (const bool[]){true, true, true}, error))
        return false;
    mesh->waves.scale = share * 4 * MAT_PI * source->coulomb * split->cutoff * split->cutoff / cell.volume;
    for (int axis = 0; axis < 3; axis++) {
        mesh->size[axis] = (int)sizes[axis];
        for (int a = 0; a < 3; a++) {
            mesh->points_per_nm[axis][a] = sizes[axis] * cell.duals[axis][a];
            mesh->waves.steps[axis][a] = 2 * MAT_PI * split->cutoff * cell.duals[axis][a];
        }
    }
    return true;
}

/* A periodic axis goes by its vector's whole length, so that a tilt does not coarsen the mesh. */
static double points_along(const MatEwaldSplit *split, const double vector[3]) {
    return sqrt(mat_dot(vector, vector)) / split->spacing;
}

bool mat_pme_choose_meshes(const MatPmeSource *source, const MatBox *box, double thickness, const MatRequest *request,
                           MatPmeMeshes *meshes, MatError *error) {
    const MatEwaldSplit *split = source->split;
    bool blends = (request->energy || request->particle_energies) && !request->virial && !request->particle_virials;
    Rung rungs[3];
    double sizes[3];
    for (int axis = 0; axis < 3; axis++) {
        if (box->periodic[axis]) {
            rungs[axis] =
                climb(points_along(split, source->model->default_box[axis]), points_along(split, box->vectors[axis]));
        } else {
            /* The spacing is the same at any size, so here a step changes no energy. */
            double points = 2 * (thickness + split->cutoff) / split->spacing + MAT_PME_ORDER;
            rungs[axis] = (Rung){.size = climb(SMALLEST_SIZE, BLEND_TO * points).size};
        }
        sizes[axis] = !blends && rungs[axis].share > 0.5 ? rungs[axis].next : rungs[axis].size;
        rungs[axis].share *= blends;
    }

    /* The axes take their next sizes one at a time, the one that is farthest along first. */
    meshes->count = 0;
    for (double left = 1; left > 0;) {
        int axis = rungs[1].share > rungs[0].share;
        axis = rungs[2].share > rungs[axis].share ? 2 : axis;
        if (left > rungs[axis].share && !add_mesh(source, box, sizes, left - rungs[axis].share, meshes, error))
            return false;
        left = rungs[axis].share, rungs[axis].share = 0, sizes[axis] = rungs[axis].next;
    }
    return true;
}

static double window_spectrum(double angle) {
    double sinc = angle == 0 ? 1 : sin(angle / 2) / (angle / 2);
    return sinc * sinc * sinc * sinc * sinc * (1 - MAT_PME_SHARPENING * angle * angle);
}

/* This is what makes the error least, given the aliases. The mode at half the size has no sign, and is left out. */
void mat_pme_corrections(int size, double *corrections) {
    _Static_assert(MAT_PME_ORDER == 5, "the window's spectrum is that of order 5");
    for (int k = 0; k < size; k++) {
        double angle = 2 * MAT_PI * (2 * k < size ? k : k - size) / size, power = 0;
        for (int alias = -ALIASES; alias <= ALIASES; alias++)
            power += pow(window_spectrum(angle + 2 * MAT_PI * alias), 2);
        corrections[k] = 2 * k == size ? 0 : pow(window_spectrum(angle) / power, 2);
    }
}
