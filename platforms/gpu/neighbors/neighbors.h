/* The GPU's neighbor service. It sorts the atoms and lists their neighbors, and knows nothing of what acts between
 * them.
 *
 * Space is cut into bricks of a few hundred atoms. An occupied brick is a tile, and its halo is every periodic image of
 * an atom near it, so small, tilted and open boxes need nothing special. Each atom has a full list of places in its
 * tile's halo. The lists stand until some atom is half a skin from its anchor, once the box's strain is taken out.
 *
 * The host does not wait to learn whether the lists are good. If they are stale, or a build has run out of room, a
 * client's kernels must return at once, and it queues them again:
 *
 *     do {
 *         mat_neighbors_queue(neighbors, &client);
 *         ... queue kernels, the first of which publishes the status (see mat_frame_publish) ...
 *     } while (mat_neighbors_must_repeat(neighbors));
 */
#ifndef MAT_GPU_NEIGHBORS_H
#define MAT_GPU_NEIGHBORS_H

#include "platforms/gpu/frame/frame.h"
#include "platforms/gpu/neighbors/skin.h"

/* What builds have learned of the system. */
typedef struct {
    MatSkin skin;
    MatDemand demand, planned_for;
    MatLattice built_in, planned_in;
    bool expired;    /* moving atoms made the lists stale */
    bool replanning; /* the next build is only to try other bricks */
    int attempts, least_table_size;
    double halo_entries, list_chunks; /* the room to make */
} MatBuildHistory;

typedef struct {
    MAT_PART_MEMBERS(MatListSettings, MAT_LIST_ARRAYS);
    struct {
        MAT_PART_MEMBERS(MatBuildSettings, MAT_BUILD_ARRAYS);
    } build;
    MatGpuFrame *frame;
    bool valid; /* false makes the next evaluation build */
    long long builds;
    MatBuildHistory history;

    /* Of the lists in use. */
    MatPlan plan;
    MatBuildReport report;
    MatLattice lattice; /* in the current box */
    double radius;
    double leeway;     /* no atom is farther than this from its anchor */
    bool random_order; /* atoms that are close in OpenMM's arrays are far apart in space */
} MatNeighbors;

/* Forgets what was learned of the system. */
void mat_neighbors_reset(MatNeighbors *neighbors);

/* Call when the pairs to list have changed, though the atoms may be where they were. */
void mat_neighbors_change_members(MatNeighbors *neighbors);

/* Queues a build if one is known to be needed, and then the copy of the positions that checks the lists. */
void mat_neighbors_queue(MatNeighbors *neighbors, const MatListClient *client);

/* Waits for the status to be published. Returns whether the client's kernels did nothing, and must be queued again. */
bool mat_neighbors_must_repeat(MatNeighbors *neighbors);

/* A program with the frame's part and this one, and with frame.cl and tiles.cl. */
MatProgram mat_neighbors_program(const MatNeighbors *neighbors);

/* A client whose kernels use walk.cl. */
MatListClient mat_walking_client(const MatGpuFrame *frame, double build_cost);

/* At least the distance that the atoms span along an open axis. */
double mat_neighbors_extent(const MatNeighbors *neighbors, int axis);

#endif
