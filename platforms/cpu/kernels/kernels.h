/* The code that is built once for each instruction set, and the choice among those builds. */
#ifndef MAT_CPU_KERNELS_H
#define MAT_CPU_KERNELS_H

#include "platforms/cpu/workers.h"
#include <stdint.h>

struct MatCpuChunk;
struct MatCpuNeighbors;
struct MatCpuPass;

/* Writes a chunk's points and their images, and measures how far its atoms have gone. */
typedef void MatCpuTrackKernel(const struct MatCpuNeighbors *neighbors, struct MatCpuChunk *chunk);

/* Lists the points within the search radius of each of a chunk's atoms. Fails only for lack of memory. */
typedef bool MatCpuListKernel(const struct MatCpuNeighbors *neighbors, struct MatCpuChunk *chunk,
                              MatCpuBuffer *scratch);

/* Sums over the neighbors of one chunk's atoms. */
typedef void MatCpuPassKernel(const struct MatCpuPass *pass, int chunk);

typedef struct {
    const char *name;
    MatCpuTrackKernel *track;
    MatCpuListKernel *list;
    MatCpuPassKernel *sum_values, *sum_slopes;
} MatCpuKernels;

/* The builds that this processor can run, fastest first. Returns NULL past the last. */
const MatCpuKernels *mat_cpu_supported_kernels(int index);

/* The fastest, or the one that OPENMM_MATERIALS_SIMD names. */
const MatCpuKernels *mat_cpu_choose_kernels(MatError *error);

/* For each mask of eight lanes, the numbers of the lanes that are set, a byte each. */
extern const uint64_t mat_cpu_packing[256];

#endif
