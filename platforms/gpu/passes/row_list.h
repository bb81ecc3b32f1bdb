/* Collects rows of four numbers on the host, for a family's exact rows. */
#ifndef MAT_GPU_ROW_LIST_H
#define MAT_GPU_ROW_LIST_H

#include "platforms/gpu/runtime/gpu.h"

/* Start with only `gpu` set. */
typedef struct {
    MatGpu *gpu;
    double (*rows)[4];
    size_t count, capacity;
} MatRowList;

/* Returns room for `more` rows at the end, or NULL after a failure. */
double (*mat_rows_extend(MatRowList *list, size_t more))[4];
void mat_rows_append(MatRowList *list, double (*rows)[4], size_t count);

/* Also frees the list. */
void mat_rows_upload(MatRowList *list, MatArray *array);

#endif
