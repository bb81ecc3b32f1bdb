/* A pass sums tabulated functions over each atom's neighbors. A family says what each pair adds: see passes.cl. */
#ifndef MAT_GPU_PASSES_H
#define MAT_GPU_PASSES_H

#include "platforms/gpu/neighbors/neighbors.h"
#include "platforms/gpu/passes/pass_job.h"

/* A stretch of the curves, which are every function's value and then every function's gradient. */
typedef struct {
    int first, count;
} MatCurves;

/* What a family keeps for its passes. It sets these before it uploads the fast rows. */
typedef struct {
    MAT_PART_MEMBERS(MatPassSettings, MAT_PASS_ARRAYS);
    int num_functions;
    MatCurves force_curves; /* the pass over forces is the widest */
    int force_planes;       /* the real4s that it stages for each atom */
    int reads, lookups;     /* of planes and of curves, for each neighbor in all the passes of a step */
    bool many_registers;
    double build_cost; /* of the lists, in steps */

    /* mat_upload_fast_rows sets the rest. */
    int fast_rows, fast_bits; /* in a curve, or 0 if none are worth using; and the log of those in an octave */
    double fast_error;        /* the worst force error of any row in use */

    int kept_serial; /* of the evaluation whose forces are held, or 0 */
    MatBox kept_box;
} MatPasses;

typedef struct {
    int index; /* 0 to 2, different for each pass of an evaluation */
    MatPhase phase;
    bool forces;  /* it sums them, and the virial if it observes */
    bool observe; /* otherwise, that means the energy */
    bool first;   /* of the evaluation */
    MatCurves curves;
    int planes;
    bool has_long_lists; /* which are worth sharing among warps when atoms are few */
    bool leaves_room;    /* on each multiprocessor, for the side stream */
    bool keeps_forces;   /* for mat_repeat_kept_forces */
} MatPass;

MatListClient mat_passes_as_client(const MatPasses *passes, const MatGpuFrame *frame, bool has_side_stream);

/* A program with the neighbors' parts and pairs.cl, for any kernel that sums over pairs. `central` is whether every
 * force lies along its pair. */
MatProgram mat_pair_program(const MatNeighbors *neighbors, bool central);

/* Makes such a program into a pass, with the family's `source` for what a pair adds, and queues it. */
void mat_queue_pass(MatPasses *passes, const MatNeighbors *neighbors, MatProgram program, const char *source,
                    const MatPass *pass);

/* Gives the last evaluation's forces again, if it kept them, nothing has changed, and no more is wanted. Returns
 * whether it did. */
bool mat_repeat_kept_forces(MatPasses *passes, MatNeighbors *neighbors, const MatListClient *client);

#endif
