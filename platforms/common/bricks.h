/* The lattice of bricks that the GPU sorts atoms into, and the choice of its size. */
#ifndef MAT_GPU_BRICKS_H
#define MAT_GPU_BRICKS_H

#include "core/box.h"
#include "platforms/common/gpu.h"

/* A periodic axis is cut into a number of bricks. An open axis has bricks of a fixed width, at right angles to the
 * periodic vectors. */
typedef struct {
    int counts[3];
    double open_width;
} MatBrickPlan;

typedef struct {
    double to_bricks[3][3], edges[3][3];
    double heights[3]; /* between a brick's opposite faces */
    double volume;
} MatLattice;

/* What a plan has to suit. */
typedef struct {
    int members, multiprocessors;
    double radius;
    double density;      /* around a typical atom */
    double halo_density; /* in the fullest halo */
    int threads;         /* on a multiprocessor */
    double halo_room[2]; /* the entries that fit in a block, if a multiprocessor holds one block, and two */
} MatBrickDemand;

MatBrickPlan mat_plan_bricks(const MatBox *box, const MatBrickDemand *demand);
MatLattice mat_lattice(const MatBox *box, const MatBrickPlan *plan);

/* The volume within `radius` of a brick. */
double mat_halo_volume(const MatLattice *lattice, double radius);

/* A lower bound on the factor by which the change from one lattice to the other stretches any distance. */
double mat_least_stretch(const MatLattice *from, const MatLattice *to);

/* A bound on the sum of a point's squared distances beyond a brick's faces, over its squared distance to the brick. */
double mat_lattice_skew(const MatLattice *lattice);

#endif
