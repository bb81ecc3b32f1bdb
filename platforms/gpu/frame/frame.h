/* One evaluation on the device, apart from its physics: the particles go in, and faults and totals come out. */
#ifndef MAT_GPU_FRAME_H
#define MAT_GPU_FRAME_H

#include "core/model/model_changes.h"
#include "core/model/partners.h"
#include "core/space/box.h"
#include "platforms/gpu/frame/wrapping.h"
#include "platforms/gpu/runtime/program.h"

#include "platforms/gpu/frame/frame_job.h"

typedef struct {
    MAT_PART_MEMBERS(MatFrameSettings, MAT_FRAME_ARRAYS);
    MatGpu *gpu;
    const MatModel *model;
    MatTypesInUse types;
    MatWrapping wrapping;

    /* Of this evaluation. */
    MatBox box;
    const MatRequest *request;
    int num_sums; /* the mirror's rows that kernels have been given */
} MatGpuFrame;

static inline MatReal mat_real(double value) {
    return (MatReal){value, (float)value, 0};
}

void mat_frame_init(MatGpuFrame *frame, MatGpu *gpu, int particles, int padded_particles);
void mat_frame_destroy(MatGpuFrame *frame);

/* Uploads the model's types and charges, and its exceptions' partners unless that is NULL. */
void mat_frame_upload_particles(MatGpuFrame *frame, const MatPartners *partners);

/* Call when other types are in use. */
void mat_frame_upload_types(MatGpuFrame *frame);

/* The first takes only the addresses of the Context's arrays. The second starts an evaluation. */
void mat_frame_bind(MatGpuFrame *frame, const MatGpuContext *context);
void mat_frame_begin(MatGpuFrame *frame, const MatGpuContext *context, const MatRequest *request);

/* A program with this part and frame.cl. */
MatProgram mat_frame_program(const MatGpuFrame *frame);

/* The launch of a kernel that ends with report_sums, for about this many threads. */
MatLaunch mat_frame_summing(MatGpuFrame *frame, size_t threads);

/* Publishes the status, on a device that needs a kernel for that. On others, the next kernel must call publish_status.
 */
void mat_frame_publish(MatGpuFrame *frame);

/* See MatDevice.read_mirror. Returns NULL after a failure, which a fault on the device is too. */
const MatMirror *mat_frame_await(MatGpuFrame *frame, int serial);

void mat_frame_add_electric_field(MatGpuFrame *frame);

/* Waits for the evaluation, and reads all that its request asks for. */
void mat_frame_read_results(MatGpuFrame *frame, MatTotals *totals);

#endif
