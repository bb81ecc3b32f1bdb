/* Structure analysis is a family that exerts no force. So it has a neighbor service of its own on every platform, and
 * what it finds for each particle comes back in place of that particle's energy. */
#ifndef MAT_STRUCTURE_MODEL_H
#define MAT_STRUCTURE_MODEL_H

#include "core/model/model.h"
#include "core/structure/structure_job.h"

MAT_BEGIN_C

/* It has one type. */
MatModel mat_structure_model(const MatStructureSettings *settings);

static inline MatStructureSettings mat_structure_of(const MatModel *model) {
    return *(const MatStructureSettings *)model->potential;
}

bool mat_check_centrosymmetry_neighbors(int neighbors, MatError *error);

/* Fills `values` for all the particles, with these settings. */
typedef bool MatStructureSearch(void *data, const MatStructureSettings *settings, double *values);

/* Searches ever farther, from `range` on, until the atoms have enough neighbors. An atom that is far from all others
 * would make everyone's lists long, so it is given up on, and gets 0. */
bool mat_analyze_structure(MatStructureSearch *search, void *data, int centrosymmetry_neighbors, double range,
                           int count, double *values);

MAT_END_C
#endif
