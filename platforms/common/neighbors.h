/* The GPU's neighbor engine, which serves both forces.
 *
 * Space is cut into bricks of a few hundred atoms. An occupied brick is a tile, and its halo is every periodic image of
 * an atom near it, so small, tilted and open boxes need nothing special. Each atom has a full list of places in its
 * tile's halo. The lists stand until some atom is half a skin from its anchor, once the box's strain is taken out.
 *
 * The host never waits before queueing the passes. If the lists turn out to be stale, or a build runs out of room,
 * the passes return at once and the host queues them again. */
#ifndef MAT_GPU_NEIGHBORS_H
#define MAT_GPU_NEIGHBORS_H

#include "platforms/common/bricks.h"
#include "platforms/common/skin.h"

/* What the passes need from shared memory. */
typedef struct {
    size_t atom_bytes, table_bytes;
    int threads;      /* on a multiprocessor */
    bool has_company; /* PME may be using shared memory while the atoms are placed */
} MatStagingNeeds;

typedef struct {
    bool valid; /* false makes the next evaluation build */
    bool wide;  /* a halo is too large for shared memory */
    long long builds;
    MatBuildReport report; /* of the lists in use */
    MatLattice lattice;    /* in the current box */
    double radius;         /* of the lists in use */

    MatSkin skin;
    bool outrun;     /* atoms in motion made the lists stale */
    bool may_replan; /* the last build was not made just to try other bricks */
    MatBrickPlan plan;
    MatBrickDemand demand, planned_for;
    MatLattice built_in, planned_in;
    int attempts, least_slots, word_capacity;
    double halo_entries, list_chunks; /* the room to make */
} MatNeighbors;

/* Forgets what was learned of the system. */
void mat_neighbors_reset(MatNeighbors *neighbors);

/* Call when the pairs to list have changed, though the atoms may be where they were. */
void mat_neighbors_change_members(MatNeighbors *neighbors);

/* Queues a build if one is known to be needed, and then the copy of the positions that checks the lists. */
void mat_neighbors_queue(MatNeighbors *neighbors, MatGpu *gpu, const MatModel *model, const MatBox *box,
                         const MatStagingNeeds *needs);

/* Takes what the device published. Returns false if the evaluation has to be queued again. */
bool mat_neighbors_review(MatNeighbors *neighbors, MatGpu *gpu, const MatModel *model, const MatMirror *mirror);

#endif
