#include "platforms/host/site_lists.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct {
    MatSiteLists *lists;
    atomic_int next_row;
    atomic_bool failed;
} Work;

/* Returns how many of a run's points are in range of p, and appends them. */
static int add_run(const MatCells *cells, int p, MatRun run, int *points) {
    const double x = cells->x[p], y = cells->y[p], z = cells->z[p], limit = cells->reach * cells->reach;
    int count = 0;
    for (int q = run.begin; q < run.end; q++) {
        const double d[3] = {cells->x[q] - x, cells->y[q] - y, cells->z[q] - z};
        points[count] = q;
        count += (mat_dot(d, d) < limit) & (q != p);
    }
    return count;
}

static bool list_row(MatSiteLists *lists, int row) {
    const MatCells *cells = &lists->cells;
    size_t used = 0, capacity = 0;
    MatScan scan;
    mat_scan_start(&scan, cells, row);
    for (int p = cells->rows[row].begin; p < cells->rows[row].end; p++) {
        if (cells->home[p] != p)
            continue;
        mat_scan_advance(&scan, cells, p, p);
        for (const MatRun *run = scan.runs; run < scan.runs + scan.num_runs; run++) {
            if (used + run->end - run->begin >= capacity) {
                capacity = (used + run->end - run->begin) * 3 / 2 + 1024;
                int *grown = realloc(lists->storage[row], capacity * sizeof *grown);
                if (!grown)
                    return false;
                lists->storage[row] = grown;
            }
            int count = add_run(cells, p, *run, lists->storage[row] + used);
            lists->lists[p].length += count, used += count;
        }
    }
    const int *points = lists->storage[row];
    for (int p = cells->rows[row].begin; points && p < cells->rows[row].end; points += lists->lists[p++].length)
        lists->lists[p].points = points;
    return true;
}

static void list_rows(void *data, int thread) {
    (void)thread;
    Work *work = data;
    for (int row; (row = work->next_row++) < work->lists->cells.num_rows;)
        if (!list_row(work->lists, row))
            work->failed = true;
}

bool mat_site_lists_build(MatSiteLists *lists, const MatHostServices *services, const MatModel *model,
                          const MatBox *box, const double (*positions)[3], MatError *error) {
    if (!mat_cells_build(&lists->cells, model, box, positions, model->range, MAT_IMAGES_ALL, error) ||
        !(lists->lists = mat_allocate(lists->cells.num_points, sizeof *lists->lists, error)) ||
        !(lists->storage = mat_allocate(lists->cells.num_rows, sizeof *lists->storage, error)))
        return false;
    Work work = {.lists = lists};
    mat_host_run_if_worthwhile(services, lists->cells.num_homes, list_rows, &work);
    return !work.failed || mat_fail(error, "Out of memory while listing the atoms' neighbors.");
}

void mat_site_lists_destroy(MatSiteLists *lists) {
    for (int row = 0; lists->storage && row < lists->cells.num_rows; row++)
        free(lists->storage[row]);
    free(lists->storage);
    free(lists->lists);
    mat_cells_destroy(&lists->cells);
}
