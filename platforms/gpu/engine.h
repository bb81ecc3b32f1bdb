/* The GPU engine: everything about an evaluation that is the same on CUDA and OpenCL. */
#ifndef MAT_GPU_ENGINE_H
#define MAT_GPU_ENGINE_H

#include "core/model/model.h"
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
bool mat_gpu_engine_kinetic_tensor(MatGpuEngine *engine, const MatGpuContext *context, double tensor[3][3],
                                   MatError *error);
bool mat_gpu_engine_statistics(MatGpuEngine *engine, MatStatistics *statistics, MatError *error);
void mat_gpu_engine_set_timing(MatGpuEngine *engine, bool enabled);

MAT_END_C
#endif
