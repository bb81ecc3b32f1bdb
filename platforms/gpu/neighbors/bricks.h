/* The lattice of bricks that the GPU sorts atoms into. */
#ifndef MAT_GPU_BRICKS_H
#define MAT_GPU_BRICKS_H

#include "core/space/box.h"

/* A periodic axis is cut into a number of bricks. An open axis has bricks of a fixed width, at right angles to the
 * periodic vectors. */
typedef struct {
    int counts[3];
    double open_width;
} MatBrickSize;

typedef struct {
    double to_bricks[3][3], edges[3][3];
    double heights[3]; /* between a brick's opposite faces */
    double volume;
} MatLattice;

MatLattice mat_lattice(const MatBox *box, const MatBrickSize *size);

/* The volume within `radius` of a brick. */
double mat_halo_volume(const MatLattice *lattice, double radius);

/* The same for a rectangular brick, and the factor that a lattice's tilt multiplies that by. */
double mat_rounded_box_volume(const double heights[3], double radius);
double mat_volume_over_heights(const MatLattice *lattice);

/* A lower bound on the factor by which the change from one lattice to the other stretches any distance. */
double mat_least_stretch(const MatLattice *from, const MatLattice *to);

/* A bound on the sum of a point's squared distances beyond a brick's faces, over its squared distance to the brick. */
double mat_lattice_skew(const MatLattice *lattice);

#endif
