#include "platforms/gpu/passes/row_list.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Files hold values up to 1e27, and a float must still be able to divide them by r^3. */
static const double LARGEST_IN_FLOAT = 1e24;

double (*mat_rows_extend(MatRowList *list, size_t more))[4] {
    if (list->count + more > list->capacity) {
        size_t capacity = 2 * list->count + more;
        double(*grown)[4] = mat_gpu_host_memory(list->gpu, capacity, sizeof *grown);
        if (!grown)
            return NULL;
        if (list->rows)
            memcpy(grown, list->rows, list->count * sizeof *grown);
        free(list->rows);
        list->rows = grown, list->capacity = capacity;
    }
    list->count += more;
    return list->rows + list->count - more;
}

void mat_rows_append(MatRowList *list, double (*rows)[4], size_t count) {
    double(*end)[4] = mat_rows_extend(list, count);
    if (end)
        memcpy(end, rows, count * sizeof *rows);
}

void mat_rows_upload(MatRowList *list, MatArray *array) {
    for (size_t row = 0; !list->gpu->device.limits.double_precision && row < list->count; row++) {
        double *c = list->rows[row], largest = fmax(fmax(fabs(c[0]), fabs(c[1])), fmax(fabs(c[2]), fabs(c[3])));
        for (int k = 0; largest > LARGEST_IN_FLOAT && k < 4; k++)
            c[k] *= LARGEST_IN_FLOAT / largest;
    }
    mat_gpu_upload_reals(list->gpu, array, (double *)list->rows, 4 * list->count);
    free(list->rows);
}
