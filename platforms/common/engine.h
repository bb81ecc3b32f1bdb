/* The GPU engine: everything about an evaluation that is the same on CUDA and OpenCL. */
#ifndef MAT_GPU_ENGINE_H
#define MAT_GPU_ENGINE_H

#include "core/model.h"
#include "platforms/common/device.h"

MAT_BEGIN_C

typedef struct MatGpuEngine MatGpuEngine;

typedef struct {
    double box[3][3];
    /* If OpenMM wraps the positions, and otherwise NULL: by slot of the user's Context, which may not be ours. */
    const int (*cell_offsets)[4];
    const int *particle_of;
    bool offsets_are_ahead; /* that Context has taken a step since it gave ours the positions */
} MatGpuFrame;

MatGpuEngine *mat_gpu_engine_create(const MatDevice *device, int particles, int padded_particles, MatError *error);
void mat_gpu_engine_destroy(MatGpuEngine *engine);

/* Only notes what has changed. The next evaluation uploads it. */
void mat_gpu_engine_set_model(MatGpuEngine *engine, const MatModel *model);

/* Call when OpenMM has moved particles to other slots. */
void mat_gpu_engine_reordered(MatGpuEngine *engine);

bool mat_gpu_engine_evaluate(MatGpuEngine *engine, const MatGpuFrame *frame, const MatRequest *request,
                             MatTotals *totals, MatError *error);
bool mat_gpu_engine_kinetic_tensor(MatGpuEngine *engine, double tensor[3][3], MatError *error);
bool mat_gpu_engine_statistics(MatGpuEngine *engine, MatStatistics *statistics, MatError *error);
void mat_gpu_engine_set_timing(MatGpuEngine *engine, bool enabled);

MAT_END_C
#endif
