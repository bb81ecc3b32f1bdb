/* The Reference platform's neighbor list: each pair within range once, found afresh at every evaluation. */
#ifndef MAT_REFERENCE_PAIRS_H
#define MAT_REFERENCE_PAIRS_H

#include "core/model/partners.h"
#include "core/space/cells.h"
#include "platforms/host/evaluation.h"
#include <math.h>

MAT_BEGIN_C

/* Start from all zeros. */
typedef struct {
    MatCells cells;
    int (*points)[2];
    size_t count, capacity;
} MatPairList;

typedef struct {
    int i, j;
    double d[3], r; /* d = x_i - x_j */
} MatNeighbors;

/* Lists the pairs of the points in list->cells, other than partners. Fails on two particles at one point. */
bool mat_pair_list_build(MatPairList *list, const MatModel *model, const MatPartners *partners, MatError *error);
void mat_pair_list_destroy(MatPairList *list);

static inline MatNeighbors mat_pair_list_get(const MatPairList *list, size_t index) {
    const MatCells *cells = &list->cells;
    int p = list->points[index][0], q = list->points[index][1];
    double x = cells->x[p] - cells->x[q], y = cells->y[p] - cells->y[q], z = cells->z[p] - cells->z[q];
    return (MatNeighbors){cells->particle[p], cells->particle[q], {x, y, z}, sqrt(x * x + y * y + z * z)};
}

MAT_END_C
#endif
