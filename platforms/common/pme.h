/* Queues PME's reciprocal part, on the tiles of the neighbor engine. */
#ifndef MAT_GPU_PME_H
#define MAT_GPU_PME_H

#include "platforms/common/neighbors.h"

static inline bool mat_uses_pme(const MatModel *model) {
    return model->pair && mat_pair_field_settings(model->pair)->method == MAT_COULOMB_PME;
}

/* What the solve between spreading and gathering depends on, besides the mesh. */
typedef struct {
    double box[3][3], alpha, coulomb, charge_scale;
} MatSolveInputs;

typedef struct {
    int wanted_mesh[3]; /* that the arrays were made for */
    double largest_charge;
    MatSolveInputs solved;
    int repeats; /* steps for which those have been the same */
} MatPme;

/* Adds to the forces and the particles' energies. The virial goes to the particles if `by_particle`. Otherwise it
 * goes to the mirror's mesh sums, and the number of those is returned. */
int mat_queue_pme(MatPme *pme, MatGpu *gpu, const MatModel *model, const MatNeighbors *neighbors, bool by_particle);

/* The same for forces alone, beside whatever was queued since the last fork. */
void mat_queue_pme_aside(MatPme *pme, MatGpu *gpu, const MatModel *model, const MatNeighbors *neighbors);

#endif
