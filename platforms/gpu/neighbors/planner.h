/* Chooses the size of the bricks, and how their halos share a multiprocessor's memory. */
#ifndef MAT_GPU_PLANNER_H
#define MAT_GPU_PLANNER_H

#include "platforms/gpu/neighbors/bricks.h"
#include "platforms/gpu/runtime/gpu.h"

#include "platforms/gpu/frame/frame_job.h"
#include "platforms/gpu/neighbors/build_job.h"
#include "platforms/gpu/neighbors/lists_job.h"

enum { MAT_LIST_THREADS = 512 }; /* the most in a block that builds lists */

/* What a client's kernels do with the lists. They stage a halo in shared memory, beside a table if there is room. */
typedef struct {
    size_t atom_bytes;
    size_t table_bytes;    /* of one copy, or 0 if it stays in global memory */
    double reads, lookups; /* of a staged atom's 16 bytes, and of the table's, for each neighbor */
    int threads;           /* on a multiprocessor */
    double build_cost;     /* of the lists, in evaluations */
    bool has_side_stream;  /* whose kernels may be using shared memory while the atoms are placed */
} MatListClient;

/* What a plan has to suit. */
typedef struct {
    MatListClient client;
    int members;
    double radius;
    double density;      /* around a typical atom */
    double halo_density; /* in the fullest halo */
    double words;        /* of candidates that a group would collect from a whole halo */
} MatDemand;

typedef struct {
    MatBrickSize bricks;
    int blocks; /* on a multiprocessor */
    int pieces;
    int copies; /* of the table in a block: one for each bank, one, or none */
} MatPlan;

MatPlan mat_plan(const MatBox *box, const MatDemand *demand, const MatDeviceLimits *limits);

/* A warp's cycles for one look-up in a table with this many copies. */
double mat_lookup_cycles(int copies);

/* How much slower lists are to walk for being in pieces. */
double mat_cost_of_pieces(double neighbors, int pieces);

/* Shared memory for building lists: of a block, for a piece with this many entries, and of each of its warps. */
size_t mat_list_staged_bytes(int capacity);
size_t mat_list_warp_bytes(int words);

#endif
