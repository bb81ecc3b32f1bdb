/* Queues the passes over the neighbor lists, and the exceptions that the lists leave out. */
#ifndef MAT_GPU_PASSES_H
#define MAT_GPU_PASSES_H

#include "platforms/common/neighbors.h"
#include "platforms/common/tables.h"

/* With `leave_room`, the passes leave part of each multiprocessor to work that is put aside. */
MatStagingNeeds mat_staging_needs(const MatGpu *gpu, const MatModel *model, const MatTables *tables, bool leave_room);

/* Queues whichever passes the settings' wants call for. The first publishes the status. */
void mat_queue_passes(MatGpu *gpu, const MatModel *model, const MatTables *tables, const MatNeighbors *neighbors,
                      bool leave_room);

void mat_upload_exceptions(MatGpu *gpu, const MatModel *model);
void mat_queue_exceptions(MatGpu *gpu, const MatModel *model, const MatTables *tables);

#endif
