/* Local swaps, as the platforms see them: a family that exerts no force, and exchanges positions. */
#ifndef MAT_SWAP_MODEL_H
#define MAT_SWAP_MODEL_H

#include "core/model/model.h"
#include "core/random.h"
#include "core/space/box.h"

#include "core/swaps/swap_job.h"

MAT_BEGIN_C

/* Some trials, and what came of them. */
typedef struct MatSwapRun {
    double trials, temperature; /* in K */
    uint64_t stream;
    MatSwapCounts counts;
} MatSwapRun;

/* The model's potential: a copy of an EAM model's, and of its types, with the atoms that may be swapped. */
typedef struct {
    MatModel model;
    MatSwapSettings settings;
    double (*rows)[4];
    size_t num_rows;
    int *pair_of;
    int *types, *can_swap; /* by particle */
    int num_swapped;
} MatSwapModel;

/* `particles` are those that may be swapped. */
MatSwapModel *mat_swap_model_create(const MatModel *eam, const int *particles, int count, MatError *error);
void mat_swap_model_destroy(MatSwapModel *model);

static inline const MatSwapModel *mat_swaps_of(const MatModel *model) {
    return (const MatSwapModel *)model->potential;
}

/* The settings for a run, with cells whose active part is at least `width` cutoffs wide. `vectors` are the Context's.
 */
MatSwapSettings mat_swap_settings(const MatSwapModel *model, const MatSwapRun *run, const MatBox *box,
                                  const double vectors[3][3], double width);

/* Gives the settings a sweep's own shift and stream. */
void mat_start_sweep(MatSwapSettings *settings, const MatSwapRun *run, uint64_t sweep);

static inline int mat_swap_cells(const MatSwapSettings *settings) {
    return settings->cells[0] * settings->cells[1] * settings->cells[2];
}

MAT_END_C
#endif
