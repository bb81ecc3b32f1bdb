#include "platforms/cpu/pme_grid.h"

#include <math.h>
#include <stdlib.h>

/* Two real lines travel as the real and imaginary parts of one complex line. */
enum { LINES = MAT_FFT_LINES, COLUMNS = 2 * LINES, OVERHANG = MAT_PME_ORDER - 1 };

static void *allocate(MatPmeGrid *grid, size_t count, size_t size, MatError *error) {
    grid->bytes += count * size;
    return mat_allocate(count, size, error);
}

static size_t line_room(const MatPmeGrid *grid) {
    return 2 * ((size_t)grid->size[0] + grid->size[1] + grid->size[2]);
}

bool mat_pme_grid_create(MatPmeGrid *grid, const int size[3], int num_threads, MatError *error) {
    *grid = (MatPmeGrid){.size = {size[0], size[1], size[2]}};
    grid->row = ((ptrdiff_t)size[2] + OVERHANG + COLUMNS - 1) / COLUMNS * COLUMNS;
    grid->groups = size[1] / 2 / LINES + 1;
    grid->work_a_thread = line_room(grid) + grid->groups * grid->row;
    for (int axis = 0; axis < 3; axis++) {
        grid->moduli[axis] = allocate(grid, size[axis], sizeof(double), error);
        if (!grid->moduli[axis] || !mat_fft_create(&grid->ffts[axis], size[axis], error))
            return false;
        mat_pme_moduli(size[axis], grid->moduli[axis]);
    }
    size_t num_modes = grid->groups * size[0] * size[2];
    grid->values = allocate(grid, grid->row * size[0] * size[1], sizeof(float), error);
    grid->modes = allocate(grid, num_modes, sizeof(MatFftPoint), error);
    grid->influence = allocate(grid, num_modes, sizeof(MatFftLanes), error);
    grid->work = allocate(grid, num_threads * grid->work_a_thread, sizeof(MatFftPoint), error);
    return grid->values && grid->modes && grid->influence && grid->work;
}

void mat_pme_grid_destroy(MatPmeGrid *grid) {
    for (int axis = 0; axis < 3; axis++) {
        free(grid->moduli[axis]);
        mat_fft_destroy(&grid->ffts[axis]);
    }
    free(grid->values);
    free(grid->modes);
    free(grid->influence);
    free(grid->work);
    *grid = (MatPmeGrid){0};
}

static MatFftPoint exchanged(MatFftPoint point) {
    return (MatFftPoint){point.im, point.re};
}

static MatFftLanes lane_of_each(const MatFftLanes *first, int lane) {
    /* The four are two vectors apart: the re, or the im, of successive points. */
    return (MatFftLanes){first[0][lane], first[2][lane], first[4][lane], first[6][lane]};
}

static inline void transpose(const MatFftPoint *restrict from, MatFftPoint *restrict to) {
    for (int lane = 0; lane < LINES; lane++)
        to[lane] = (MatFftPoint){lane_of_each((const MatFftLanes *)from, lane),
                                 lane_of_each((const MatFftLanes *)from + 1, lane)};
}

void mat_pme_grid_forward(const MatPmeGrid *grid, int x, int thread) {
    int ny = grid->size[1], nz = grid->size[2];
    MatFftPoint *line = grid->work + thread * grid->work_a_thread, *halfway = line + line_room(grid);
    for (int y = 0; y < ny; y++) {
        float *row = mat_pme_grid_row(grid, x, y);
        for (int z = 0; z < OVERHANG; z++) {
            row[z] += row[nz + z];
            row[nz + z] = 0;
        }
    }
    for (int z = 0; z < nz; z += COLUMNS) {
        for (int y = 0; y < ny; y++) {
            const MatFftLanes *columns = (const MatFftLanes *)(mat_pme_grid_row(grid, x, y) + z);
            line[y] = (MatFftPoint){columns[0], columns[1]};
        }
        const MatFftPoint *both = mat_fft_run(&grid->ffts[1], line);
        for (int group = 0; group < grid->groups; group++) {
            MatFftPoint low[LINES], high[LINES];
            for (int lane = 0; lane < LINES; lane++) {
                int ky = group * LINES + lane;
                MatFftPoint mode = both[ky], mirror = both[ky ? ny - ky : 0];
                low[lane] = (MatFftPoint){(mode.re + mirror.re) / 2, (mode.im - mirror.im) / 2};
                high[lane] = (MatFftPoint){(mode.im + mirror.im) / 2, (mirror.re - mode.re) / 2};
            }
            transpose(low, halfway + group * grid->row + z);
            transpose(high, halfway + group * grid->row + z + LINES);
        }
    }
    for (int group = 0; group < grid->groups; group++) {
        for (int z = 0; z < nz; z++)
            line[z] = halfway[group * grid->row + z];
        const MatFftPoint *modes = mat_fft_run(&grid->ffts[2], line);
        for (int kz = 0; kz < nz; kz++)
            grid->modes[((ptrdiff_t)x * nz + kz) * grid->groups + group] = modes[kz];
    }
}

void mat_pme_grid_backward(const MatPmeGrid *grid, int x, int thread) {
    int ny = grid->size[1], nz = grid->size[2];
    MatFftPoint *line = grid->work + thread * grid->work_a_thread, *halfway = line + line_room(grid);
    for (int group = 0; group < grid->groups; group++) {
        for (int kz = 0; kz < nz; kz++)
            line[kz] = exchanged(grid->modes[((ptrdiff_t)x * nz + kz) * grid->groups + group]);
        const MatFftPoint *values = mat_fft_run(&grid->ffts[2], line);
        for (int z = 0; z < grid->row; z++)
            halfway[group * grid->row + z] = z < nz ? exchanged(values[z]) : (MatFftPoint){{0}, {0}};
    }
    for (int z = 0; z < nz; z += COLUMNS) {
        for (int group = 0; group < grid->groups; group++) {
            MatFftPoint low[LINES], high[LINES];
            transpose(halfway + group * grid->row + z, low);
            transpose(halfway + group * grid->row + z + LINES, high);
            for (int lane = 0, ky = group * LINES; lane < LINES && 2 * ky <= ny; lane++, ky++) {
                MatFftPoint a = low[lane], b = high[lane];
                line[ky ? ny - ky : 0] = exchanged((MatFftPoint){a.re + b.im, b.re - a.im});
                line[ky] = exchanged((MatFftPoint){a.re - b.im, b.re + a.im});
            }
        }
        const MatFftPoint *both = mat_fft_run(&grid->ffts[1], line);
        for (int y = 0; y < ny; y++) {
            MatFftLanes *columns = (MatFftLanes *)(mat_pme_grid_row(grid, x, y) + z);
            columns[0] = both[y].im;
            columns[1] = both[y].re;
        }
    }
    for (int y = 0; y < ny; y++) {
        float *row = mat_pme_grid_row(grid, x, y);
        for (int z = 0; z < OVERHANG; z++)
            row[nz + z] = row[z];
    }
}

/* A mode's wave vector over 2 pi, and its square. That is 0 for the mean, and for a lane past the last ky. */
static double wave_vector(const MatPmeGrid *grid, const MatBox *box, const int k[3], double m[3]) {
    m[0] = m[1] = m[2] = 0;
    for (int axis = 0; axis < 3; axis++)
        for (int a = 0; a < 3; a++)
            m[a] += (2 * k[axis] < grid->size[axis] ? k[axis] : k[axis] - grid->size[axis]) * box->duals[axis][a];
    return 2 * k[1] > grid->size[1] ? 0 : mat_dot(m, m);
}

/* A mode's virial is its energy times (identity - this m⊗m). */
static double virial_factor(const MatPmeKernel *kernel, double m2) {
    return 2 / m2 + 2 * MAT_PI * MAT_PI / (kernel->alpha * kernel->alpha);
}

void mat_pme_grid_set_kernel(const MatPmeGrid *grid, const MatPmeKernel *kernel, int kz) {
    /* Weights below exp(-40) change nothing in float, and would slow the transforms with subnormal numbers. */
    double decay = MAT_PI * MAT_PI / (kernel->alpha * kernel->alpha), largest_m2 = 40 / decay;
    double scale = kernel->constant / (MAT_PI * kernel->box.volume * grid->moduli[2][kz]);
    for (int ky = 0; ky < grid->groups * LINES; ky++)
        for (int kx = 0; kx < grid->size[0]; kx++) {
            double m[3], m2 = wave_vector(grid, &kernel->box, (int[]){kx, ky, kz}, m), weight = 0;
            if (m2 > 0 && m2 < largest_m2) {
                weight = scale * exp(-decay * m2) / (m2 * grid->moduli[0][kx] * grid->moduli[1][ky]);
                if (kernel->a >= 0)
                    weight *= (kernel->a == kernel->b) - virial_factor(kernel, m2) * m[kernel->a] * m[kernel->b];
            }
            grid->influence[(kz * grid->groups + ky / LINES) * grid->size[0] + kx][ky % LINES] = (float)weight;
        }
}

static void add_modes(const MatPmeGrid *grid, const MatPmeKernel *kernel, const int first[3], MatFftLanes energies,
                      MatTotals *totals, bool virial) {
    for (int lane = 0; lane < LINES; lane++) {
        int ky = first[1] + lane;
        double energy = ky == 0 || 2 * ky == grid->size[1] ? energies[lane] / 2 : energies[lane]; /* with its mirror */
        totals->energy += energy;
        if (!virial || energy == 0)
            continue;
        double m[3],
            factor = virial_factor(kernel, wave_vector(grid, &kernel->box, (int[]){first[0], ky, first[2]}, m));
        for (int a = 0; a < 3; a++)
            for (int b = 0; b < 3; b++)
                totals->virial[a][b] += energy * ((a == b) - factor * m[a] * m[b]);
    }
}

void mat_pme_grid_convolve(const MatPmeGrid *grid, const MatPmeKernel *kernel, int kz, int thread, MatTotals *totals,
                           bool virial) {
    int nx = grid->size[0];
    ptrdiff_t plane = grid->size[2] * grid->groups;
    MatFftPoint *line = grid->work + thread * grid->work_a_thread;
    for (int group = 0; group < grid->groups; group++) {
        MatFftPoint *column = grid->modes + kz * grid->groups + group;
        const MatFftLanes *weights = grid->influence + (kz * grid->groups + group) * nx;
        for (int x = 0; x < nx; x++)
            line[x] = column[x * plane];
        const MatFftPoint *modes = mat_fft_run(&grid->ffts[0], line);
        for (int kx = 0; kx < nx; kx++) {
            MatFftPoint mode = modes[kx], weighted = {weights[kx] * mode.re, weights[kx] * mode.im};
            if (totals)
                add_modes(grid, kernel, (int[]){kx, group * LINES, kz}, weighted.re * mode.re + weighted.im * mode.im,
                          totals, virial);
            line[kx] = exchanged(weighted);
        }
        const MatFftPoint *values = mat_fft_run(&grid->ffts[0], line);
        for (int x = 0; x < nx; x++)
            column[x * plane] = exchanged(values[x]);
    }
}
