/* What the GPU engine needs from CUDA or OpenCL. */
#ifndef MAT_DEVICE_H
#define MAT_DEVICE_H

#include "core/common.h"
#include <stdint.h>

typedef uint64_t mm_ulong;
#include "platforms/common/kernels/job.h"

MAT_BEGIN_C

#define MAT_AS_ARRAY_ID(type, name) MAT_ARRAY_##name,
typedef enum { MAT_ARRAYS(MAT_AS_ARRAY_ID) MAT_NUM_ARRAYS } MatArray;

#define MAT_STAMPS 16

typedef struct {
    int blocks, threads;
    size_t shared_bytes;
    int cached_blocks; /* if not 0, the L1 cache gets all the memory that so many resident blocks do not need */
} MatLaunch;

typedef struct {
    bool double_precision;
    bool can_record;
    bool doubtful_fft; /* check it at each size before use */
    int multiprocessors, most_threads;
    size_t block_shared_bytes;     /* the most that one block can have */
    size_t processor_shared_bytes; /* to divide among a multiprocessor's blocks */
    size_t reserved_shared_bytes;  /* taken from that for each block */
    size_t cache_bytes;            /* that all multiprocessors share */
} MatDeviceLimits;

/* Work can be put aside, to run beside the main queue's. */
typedef enum {
    MAT_QUEUE_FORK,  /* work put aside will start from this point of the main queue */
    MAT_QUEUE_ASIDE, /* what follows is put aside */
    MAT_QUEUE_MARK,  /* notes this point of the main queue */
    MAT_QUEUE_AWAIT, /* work put aside from now on comes after that point */
    MAT_QUEUE_JOIN,  /* what follows is in the main queue, and comes after that */
    /* If the device can record, work put aside can also be kept, and repeated with one call. */
    MAT_QUEUE_RECORD, /* what follows is not run, but replaces what was kept */
    MAT_QUEUE_KEEP,   /* ends that */
    MAT_QUEUE_REPLAY,
} MatQueueStep;

/* Each function gets `owner` first. Work is queued in order; uploads, downloads and reads wait for it. */
typedef struct {
    void *owner;
    MatDeviceLimits limits;
    bool (*allocate)(void *owner, MatArray array, size_t bytes, MatError *error); /* drops what it held; 0 frees */
    bool (*compile)(void *owner, const char *source, void **program, MatError *error);
    bool (*find_kernel)(void *owner, void *program, const char *name, void **kernel, MatError *error);
    bool (*launch)(void *owner, void *kernel, const MatSettings *settings, const MatLaunch *launch, MatError *error);
    /* A real-to-complex FFT from charge_mesh to the spectrum, or from there to the mesh. Neither is normalized. */
    bool (*transform)(void *owner, const int mesh[3], bool forward, MatError *error);
    bool (*steer)(void *owner, MatQueueStep step, MatError *error);
    bool (*upload)(void *owner, MatArray array, const void *data, size_t bytes, MatError *error);
    bool (*download)(void *owner, MatArray array, void *data, MatError *error); /* all of it */
    /* Notes the time at which the queue gets here, and reads it, in seconds since stamp 0. */
    bool (*stamp)(void *owner, int index, MatError *error);
    bool (*read_stamp)(void *owner, int index, double *seconds, MatError *error);
    /* Waits until a kernel has published `serial`, or, if that is negative, for all the queued work. */
    bool (*read_mirror)(void *owner, int serial, const MatMirror **mirror, MatError *error);
} MatDevice;

MAT_END_C
#endif
