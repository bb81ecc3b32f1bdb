/* A PME mesh in float, and its way from charges to potentials through Fourier space.
 *
 * A plane of constant x is transformed along y and z. Then a sheet of constant kz is transformed along x, weighted,
 * and transformed back, and last the planes are. Threads may work on different planes, or on different sheets. */
#ifndef MAT_CPU_PME_GRID_H
#define MAT_CPU_PME_GRID_H

#include "core/pme/pme_mesh.h"
#include "platforms/cpu/pme/pme_fft.h"

enum { MAT_PME_POTENTIAL = -1 };

typedef struct {
    int size[3];
    MatPmeWaves waves;
    int a, b;           /* MAT_PME_POTENTIAL, or the component of the virial that the modes are weighed for */
    ptrdiff_t row;      /* floats from one y to the next. A row goes on past size[2], so that a stencil need not wrap */
    ptrdiff_t groups;   /* of MAT_FFT_LINES values of ky, which a real mesh needs only up to size[1] / 2 */
    float *values;      /* [x][y][row] */
    MatFftPoint *modes; /* [x][kz][groups] */
    MatFftLanes *weights; /* [kz][groups][kx] */
    double *corrections[3];
    MatFft ffts[3];
    MatFftPoint *work; /* a share for each thread */
    size_t work_a_thread, bytes;
} MatPmeGrid;

/* Destroy the grid even if this fails. */
bool mat_pme_grid_create(MatPmeGrid *grid, const int size[3], int num_threads, MatError *error);
void mat_pme_grid_destroy(MatPmeGrid *grid);

static inline float *mat_pme_grid_row(const MatPmeGrid *grid, int x, int y) {
    return grid->values + ((ptrdiff_t)x * grid->size[1] + y) * grid->row;
}

void mat_pme_grid_forward(const MatPmeGrid *grid, int x, int thread);
void mat_pme_grid_backward(const MatPmeGrid *grid, int x, int thread);

/* Says what the modes are to be weighed for. Returns whether that is new, so that each sheet must be weighed again. */
bool mat_pme_grid_aim(MatPmeGrid *grid, const MatPmeWaves *waves, int a, int b);
void mat_pme_grid_weigh(const MatPmeGrid *grid, int kz);

/* Adds the sheet's energy to `totals` unless that is NULL, and its virial too if asked. */
void mat_pme_grid_convolve(const MatPmeGrid *grid, int kz, int thread, MatTotals *totals, bool virial);

#endif
