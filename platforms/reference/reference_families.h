/* Each family, written as its formulas read. */
#ifndef MAT_REFERENCE_FAMILIES_H
#define MAT_REFERENCE_FAMILIES_H

#include "platforms/host/stopwatch.h"
#include "platforms/reference/reference_pairs.h"

typedef struct {
    const MatEvaluation *evaluation;
    const MatPairList *list;
    MatStopwatch *stopwatch;
    MatStatistics *statistics;
} MatReferenceJob;

typedef bool MatReferenceFamily(const MatReferenceJob *job);

MatReferenceFamily mat_reference_eam, mat_reference_charged, mat_reference_meam, mat_reference_structure;

#endif
