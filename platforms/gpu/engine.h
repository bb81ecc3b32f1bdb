/* The GPU engine: everything about an evaluation that is the same on CUDA and OpenCL. */
#ifndef MAT_GPU_ENGINE_H
#define MAT_GPU_ENGINE_H

#include "core/model/model.h"
#include "core/motion/system.h"
#include "platforms/gpu/frame/context.h"

MAT_BEGIN_C

typedef struct MatGpuEngine MatGpuEngine;

MatGpuEngine *mat_gpu_engine_create(const MatDevice *device, int particles, int padded_particles, MatError *error);
void mat_gpu_engine_destroy(MatGpuEngine *engine);

/* Only notes what has changed. The next evaluation uploads it. */
void mat_gpu_engine_set_model(MatGpuEngine *engine, const MatModel *model);

/* Call when OpenMM has moved particles to other slots. */
void mat_gpu_engine_reordered(MatGpuEngine *engine);

bool mat_gpu_engine_evaluate(MatGpuEngine *engine, const MatGpuContext *context, const MatRequest *request,
                             MatTotals *totals, MatError *error);
bool mat_gpu_engine_statistics(MatGpuEngine *engine, MatStatistics *statistics, MatError *error);
void mat_gpu_engine_set_timing(MatGpuEngine *engine, bool enabled);

/* These two need no model. See MatSystem. */
bool mat_gpu_engine_fill(MatGpuEngine *engine, MatMotionArray array, const void *data, size_t bytes, MatError *error);
bool mat_gpu_engine_run_task(MatGpuEngine *engine, const MatGpuContext *context, int task,
                             const MatMotionSettings *settings, double *sums, MatError *error);

MAT_END_C
#endif
