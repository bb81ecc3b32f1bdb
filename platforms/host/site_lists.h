/* Each home point's neighbors, for work that goes back to one atom at a time, many times, while nothing moves. */
#ifndef MAT_HOST_SITE_LISTS_H
#define MAT_HOST_SITE_LISTS_H

#include "core/space/cells.h"
#include "platforms/host/host_engine.h"

typedef struct {
    const int *points;
    int length;
} MatSiteList;

/* Start from all zeros. */
typedef struct {
    MatCells cells;
    MatSiteList *lists; /* by point */
    int **storage;      /* by row */
} MatSiteLists;

/* Destroy the lists whether or not this succeeds. */
bool mat_site_lists_build(MatSiteLists *lists, const MatHostServices *services, const MatModel *model,
                          const MatBox *box, const double (*positions)[3], MatError *error);
void mat_site_lists_destroy(MatSiteLists *lists);

#endif
