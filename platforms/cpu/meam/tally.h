/* Sums what a chunk's atoms give to their neighbors, which may belong to any chunk.
 *
 * A thread adds into an array of its own over all the points, and then moves what one chunk gave into a list. The lists
 * are added up in order, so the result does not depend on the threads. */
#ifndef MAT_CPU_TALLY_H
#define MAT_CPU_TALLY_H

#include "platforms/cpu/family.h"

/* A point has a force and a number that is 0 until it has been given anything, and then perhaps a virial, by rows of
 * four. */
enum { MAT_TALLY_MARK = 3, MAT_TALLY_FORCES = 4, MAT_TALLY_VIRIALS = 16 };

/* One thread's. Start from all zeros. */
typedef struct {
    MatCpuBuffer sums, touched;
    size_t width, num_touched;
} MatCpuTally;

/* What one chunk gave. Likewise. */
typedef struct {
    MatCpuBuffer records;
    size_t count;
    MatTotals totals;
} MatCpuGifts;

bool mat_cpu_tally_begin(MatCpuTally *tally, size_t points, size_t width, MatError *error);

/* The caller must add to the mark. */
static inline float *mat_cpu_tally_of(MatCpuTally *tally, uint32_t offset) {
    uint32_t point = offset / sizeof(MatCpuPoint);
    float *sums = (float *)tally->sums.data + point * tally->width;
    ((uint32_t *)tally->touched.data)[tally->num_touched] = point;
    tally->num_touched += sums[MAT_TALLY_MARK] == 0;
    return sums;
}

/* Leaves the tally empty, even if it fails. */
bool mat_cpu_tally_end(MatCpuTally *tally, const MatCells *cells, MatCpuGifts *gifts, MatError *error);

void mat_cpu_deliver_gifts(const MatCpuGifts *gifts, size_t width, const MatEvaluation *evaluation);

#endif
