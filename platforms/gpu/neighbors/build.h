/* Makes room for a build of the neighbor lists, and queues its kernels. */
#ifndef MAT_GPU_BUILD_H
#define MAT_GPU_BUILD_H

#include "platforms/gpu/neighbors/neighbors.h"

/* Follows the neighbors' plan, lattice and radius. */
void mat_queue_build(MatNeighbors *neighbors);

/* Queues only the copy of the positions. */
void mat_queue_placing(const MatNeighbors *neighbors);

/* Fails for too many neighbors, and returns false. */
bool mat_refuse_crowding(const MatNeighbors *neighbors, double count);

#endif
