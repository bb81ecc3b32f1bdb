/* core/swaps's local trials on the host's threads. The result does not depend on their number. */
#ifndef MAT_HOST_SWAPS_H
#define MAT_HOST_SWAPS_H

#include "core/swaps/swap_model.h"
#include "platforms/host/host_engine.h"

MAT_BEGIN_C

/* Moves nothing if it fails. */
bool mat_host_swap(const MatHostServices *services, const MatModel *model, const double vectors[3][3],
                   double (*positions)[3], MatSwapRun *run, MatError *error);

MAT_END_C
#endif
