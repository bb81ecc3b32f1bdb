/* What the GPU engine needs from CUDA or OpenCL. */
#ifndef MAT_DEVICE_H
#define MAT_DEVICE_H

#include "core/common.h"
#include <stdint.h>

MAT_BEGIN_C

typedef uint64_t mm_ulong; /* as OpenMM's kernels call it */

struct MatMirror;

enum { MAT_STAMPS = 16, MAT_MOST_ARGUMENTS = 64 };

/* Memory on the device. All zeros is an empty array. */
typedef struct {
    uint64_t address; /* as a kernel takes it */
    size_t bytes;
} MatArray;

/* A kernel's arguments, side by side. OpenCL promises room for no more than this. */
typedef struct {
    int count;
    unsigned short sizes[MAT_MOST_ARGUMENTS];
    uint64_t data[1024 / sizeof(uint64_t) - 1];
} MatArguments;

typedef struct {
    int blocks, threads;
    size_t shared_bytes;
    int cached_blocks; /* if not 0, the L1 cache gets all the memory that so many resident blocks do not need */
} MatLaunch;

typedef struct {
    bool double_precision;
    bool has_warps, can_record;
    bool overlaps_streams; /* well enough to be worth leaving them part of each multiprocessor */
    bool doubtful_fft;     /* check it at each size before use */
    int multiprocessors;
    int most_threads;              /* in a block */
    int most_undeclared_threads;   /* past this, a kernel must be compiled for its block's exact size */
    size_t block_shared_bytes;     /* the most that one block can have */
    size_t processor_shared_bytes; /* to divide among a multiprocessor's blocks */
    size_t reserved_shared_bytes;  /* taken from that for each block */
    size_t cache_bytes;            /* that all multiprocessors share */
} MatDeviceLimits;

/* Work can go to a side stream, which runs beside the main one. */
typedef enum {
    MAT_STREAM_FORK,  /* the side stream will start from this point of the main one */
    MAT_STREAM_SIDE,  /* what follows goes to the side stream */
    MAT_STREAM_MARK,  /* notes this point of the main stream */
    MAT_STREAM_AWAIT, /* what follows in the side stream comes after that point */
    MAT_STREAM_JOIN,  /* what follows goes to the main stream, and comes after all of the side stream's work */
    /* If the device can record, work for the side stream can also be kept, and repeated with one call. */
    MAT_STREAM_RECORD, /* what follows is not run, but replaces what was kept */
    MAT_STREAM_KEEP,   /* ends that */
    MAT_STREAM_REPLAY,
} MatStreamCommand;

/* The host keeps this many plans for Fourier transforms. */
enum { MAT_FFT_PLANS = 6 };

/* Each function gets `owner` first. Work is queued in order; uploads, downloads and reads wait for it. */
typedef struct {
    void *owner;
    MatDeviceLimits limits;
    uint64_t mirror_address; /* of a MatMirror */
    /* Frees what the array held, and gives it this many bytes. The device frees all arrays when it goes. */
    bool (*allocate)(void *owner, MatArray *array, size_t bytes, MatError *error);
    bool (*upload)(void *owner, MatArray array, const void *data, size_t bytes, MatError *error);
    bool (*download)(void *owner, MatArray array, void *data, MatError *error); /* all of it */
    /* `resident_threads` of the program's kernels must fit in a multiprocessor's registers. */
    bool (*compile)(void *owner, const char *source, int resident_threads, void **program, MatError *error);
    bool (*find_kernel)(void *owner, void *program, const char *name, void **kernel, MatError *error);
    bool (*launch)(void *owner, void *kernel, const MatArguments *arguments, const MatLaunch *launch, MatError *error);
    /* Replaces one plan. The forward transform is real-to-complex, and neither direction is normalized. */
    bool (*plan_fft)(void *owner, int plan, const int size[3], MatError *error);
    bool (*run_fft)(void *owner, int plan, MatArray from, MatArray to, bool forward, MatError *error);
    bool (*stream)(void *owner, MatStreamCommand command, MatError *error);
    /* Notes the time at which the stream gets here, and reads it, in seconds since stamp 0. */
    bool (*stamp)(void *owner, int index, MatError *error);
    bool (*read_stamp)(void *owner, int index, double *seconds, MatError *error);
    /* NULL if kernels write the mirror straight to the host. Otherwise it says that the mirror has been published, so
     * that it can be read while later kernels run. */
    bool (*note_published)(void *owner, MatError *error);
    /* Waits until a kernel has published `serial`, or, if that is negative, for all the queued work. */
    bool (*read_mirror)(void *owner, int serial, const struct MatMirror **mirror, MatError *error);
} MatDevice;

MAT_END_C
#endif
