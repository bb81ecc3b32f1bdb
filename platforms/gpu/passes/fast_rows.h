/* The coarse rows that a pass keeps in shared memory.
 *
 * All curves share one grid in u = 1 + scale r^2, with the same number of rows in each octave of u. One octave is even
 * in r^2, which suits EAM; more crowd the rows toward small r, which suits Coulomb. A row that is not accurate enough
 * is marked, and the pairs that land on it use the family's exact rows. */
#ifndef MAT_GPU_FAST_ROWS_H
#define MAT_GPU_FAST_ROWS_H

#include "core/tables/radial_judge.h"
#include "platforms/gpu/passes/passes.h"

typedef struct {
    MatRadial radial;
    double share;       /* of all pairs, that look it up */
    bool value_in_step; /* a step needs its value, and not only its gradient */
} MatFunction;

/* A family's functions of distance. */
typedef struct {
    MatFunction (*function)(const void *data, const MatGpuFrame *frame, int index);
    const void *data;
    MatRadialJudge judge;
    double exact_cycles; /* a warp's, for all of one neighbor's look-ups in the exact rows */
} MatFunctions;

/* A warp's cycles for one look-up in exact rows. */
enum { MAT_CACHED_LOOKUP = 14, MAT_UNCACHED_LOOKUP = 35 };

/* Chooses a grid, and fills it. There are no fast rows if the exact rows alone would be quicker. */
void mat_upload_fast_rows(MatPasses *passes, const MatGpuFrame *frame, MatFunctions *functions);

/* The function for two compact types, which are numbered as mat_pair_index does. */
MatFunction mat_pair_function(const MatGpuFrame *frame, const MatRadialKind *kind, int index);

static inline int mat_count_type_pairs(const MatGpuFrame *frame) {
    return frame->types.count * (frame->types.count + 1) / 2;
}

#endif
