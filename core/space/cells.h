/* Host cell lists.
 *
 * Each particle is wrapped into the box (its home point) and repeated wherever an image lies within reach of the box.
 * After that there is no periodicity left: neighbors are points that are close in plain Cartesian space. Space is cut
 * into rows along x, half the reach wide in y and z. Only occupied rows exist, so empty volume costs nothing. Points
 * are sorted by row and then by x, which makes the candidates in each nearby row one contiguous run.
 *
 * The order depends on the input alone. Once built, any number of threads may scan the cells. */
#ifndef MAT_CELLS_H
#define MAT_CELLS_H

#include "core/model/model.h"
#include "core/space/box.h"
#include <stdint.h>

MAT_BEGIN_C

/* x, y, z, particle and home can be read this far past their last point, for SIMD loads. */
#define MAT_CELLS_PADDING 16

#define MAT_CELLS_MAX_RUNS 25

typedef struct {
    int64_t y, z;   /* floor(coordinate / row_width) */
    int begin, end; /* its points */
} MatRow;

/* Start from all zeros. Building again reuses the memory. */
typedef struct {
    int num_points, num_homes, num_rows;
    double reach, row_width;
    double *x, *y, *z;
    int *particle;
    int *home;          /* the particle's home point, so point p is an image if home[p] != p */
    double (*shift)[3]; /* whole numbers: a point is at mat_box_translate(positions[particle], shift) */
    MatRow *rows;       /* ordered by z, then y */
    size_t bytes;
    struct MatCellsScratch *scratch;
} MatCells;

typedef enum {
    /* A home point's neighbors are all the other points within reach. */
    MAT_IMAGES_ALL,
    /* Of each two opposite shifts only one is made. Each pair is then found exactly once by pairing home point p with
     * the home points q > p and with all images. */
    MAT_IMAGES_HALF
} MatImages;

/* Bins the particles that have a type. `reach` is the model's range plus any skin, and must be positive. Fails on a
 * coordinate that is not finite, and on more than MAT_MAX_NEIGHBORS neighbors; the cells are then empty. */
bool mat_cells_build(MatCells *cells, const MatModel *model, const MatBox *box, const double (*positions)[3],
                     double reach, MatImages images, MatError *error);
void mat_cells_destroy(MatCells *cells);

typedef struct {
    int begin, end;
} MatRun;

/* A window that slides along one row and the occupied rows around it. */
typedef struct {
    int num_runs;
    int own_run;                     /* the row itself: earlier runs hold lower points, and later runs higher ones */
    MatRun runs[MAT_CELLS_MAX_RUNS]; /* may be empty */
    int row_ends[MAT_CELLS_MAX_RUNS];
} MatScan;

void mat_scan_start(MatScan *scan, const MatCells *cells, int row);

/* Moves the runs to cover everything within reach of the row's points first to last, both included. Neither may be
 * lower than at the call before. */
void mat_scan_advance(MatScan *scan, const MatCells *cells, int first, int last);

MAT_END_C
#endif
