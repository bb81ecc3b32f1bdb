#include "platforms/reference/reference_pairs.h"

#include "core/model/faults.h"
#include <stdlib.h>

static bool reserve(MatPairList *list, size_t more, MatError *error) {
    if (list->count + more <= list->capacity)
        return true;
    size_t capacity = (list->count + more) * 3 / 2;
    void *points = realloc(list->points, capacity * sizeof *list->points);
    if (!points)
        return mat_fail(error, "Out of memory while listing %zu pairs of neighbors.", capacity);
    list->points = points;
    list->capacity = capacity;
    return true;
}

static bool add_neighbors(MatPairList *list, const MatScan *scan, int p, double range, const MatPartners *partners,
                          MatError *error) {
    const MatCells *cells = &list->cells;
    for (const MatRun *run = scan->runs; run < scan->runs + scan->num_runs; run++) {
        if (!reserve(list, run->end - run->begin, error))
            return false;
        for (int q = run->begin; q < run->end; q++) {
            if (q <= p && cells->home[q] == q)
                continue;
            double d[3] = {cells->x[p] - cells->x[q], cells->y[p] - cells->y[q], cells->z[p] - cells->z[q]};
            double r2 = mat_dot(d, d);
            if (r2 >= range * range || mat_are_partners(partners, cells->particle[p], cells->particle[q]))
                continue;
            if (r2 < MAT_SAME_POINT * MAT_SAME_POINT)
                return mat_fault_coincident(cells->particle[p], cells->particle[q], error);
            list->points[list->count][0] = p;
            list->points[list->count++][1] = q;
        }
    }
    return true;
}

bool mat_pair_list_build(MatPairList *list, const MatModel *model, const MatPartners *partners, MatError *error) {
    const MatCells *cells = &list->cells;
    list->count = 0;
    for (int row = 0; row < cells->num_rows; row++) {
        MatScan scan;
        mat_scan_start(&scan, cells, row);
        for (int p = cells->rows[row].begin; p < cells->rows[row].end; p++) {
            if (cells->home[p] != p)
                continue;
            mat_scan_advance(&scan, cells, p, p);
            if (!add_neighbors(list, &scan, p, model->range, partners, error))
                return false;
        }
    }
    return true;
}

void mat_pair_list_destroy(MatPairList *list) {
    mat_cells_destroy(&list->cells);
    free(list->points);
}
