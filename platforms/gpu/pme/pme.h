/* Queues PME's reciprocal part, on the tiles of the neighbor service. */
#ifndef MAT_GPU_PME_H
#define MAT_GPU_PME_H

#include "core/pme/pme_mesh.h"
#include "platforms/gpu/neighbors/neighbors.h"
#include "platforms/gpu/pme/pme_job.h"

/* What is kept for one size of mesh. A box near a step in size uses several in turn. */
typedef struct {
    int wanted[3], size[3]; /* the size is larger if the device's FFT is wrong at the one wanted */
    MatArray corrections;
    long long last_use;
} MatPmePlan;

/* Start from all zeros, and keep the first two up to date. */
typedef struct {
    MatPmeSource source;
    double largest_charge;
    MAT_PART_MEMBERS(MatPmeSettings, MAT_PME_ARRAYS);
    MatPmePlan plans[MAT_FFT_PLANS];
    int plan; /* in use */
    long long uses;
    size_t clear_points; /* of the mesh of charges, that are known to be 0 */
    MatPmeSettings solved;
    int repeats; /* steps for which the solve has had those settings */
} MatPme;

/* Adds to all that the frame wants. */
void mat_queue_pme(MatPme *pme, const MatNeighbors *neighbors);

/* The same for forces alone, on the side stream. It spreads from the fork on, and gathers after the mark. */
void mat_queue_pme_beside(MatPme *pme, const MatNeighbors *neighbors);

#endif
