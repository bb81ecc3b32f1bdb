#include "platforms/cpu/pme/pme_grid.h"

#include <stdlib.h>
#include <string.h>

typedef double real, lanes;
#include "core/pme/pme_formulas.h"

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
        grid->corrections[axis] = allocate(grid, size[axis], sizeof(double), error);
        if (!grid->corrections[axis] || !mat_fft_create(&grid->ffts[axis], size[axis], error))
            return false;
        mat_pme_corrections(size[axis], grid->corrections[axis]);
    }
    size_t num_modes = grid->groups * size[0] * size[2];
    grid->values = allocate(grid, grid->row * size[0] * size[1], sizeof(float), error);
    grid->modes = allocate(grid, num_modes, sizeof(MatFftPoint), error);
    grid->weights = allocate(grid, num_modes, sizeof(MatFftLanes), error);
    grid->work = allocate(grid, num_threads * grid->work_a_thread, sizeof(MatFftPoint), error);
    return grid->values && grid->modes && grid->weights && grid->work;
}

void mat_pme_grid_destroy(MatPmeGrid *grid) {
    for (int axis = 0; axis < 3; axis++) {
        free(grid->corrections[axis]);
        mat_fft_destroy(&grid->ffts[axis]);
    }
    free(grid->values);
    free(grid->modes);
    free(grid->weights);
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

bool mat_pme_grid_aim(MatPmeGrid *grid, const MatPmeWaves *waves, int a, int b) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a false difference only costs time.
    bool changed = a != grid->a || b != grid->b || memcmp(waves, &grid->waves, sizeof *waves) != 0;
    grid->waves = *waves, grid->a = a, grid->b = b;
    return changed;
}

static double correction_at(const MatPmeGrid *grid, const int k[3]) {
    return grid->corrections[0][k[0]] * grid->corrections[1][k[1]] * grid->corrections[2][k[2]];
}

/* The lanes past the last ky keep a weight of 0. */
void mat_pme_grid_weigh(const MatPmeGrid *grid, int kz) {
    for (int ky = 0; 2 * ky <= grid->size[1]; ky++)
        for (int kx = 0; kx < grid->size[0]; kx++) {
            const int k[3] = {kx, ky, kz};
            const MatPmeMode mode = mat_pme_mode(&grid->waves, k, grid->size);
            double weight = grid->a == MAT_PME_POTENTIAL ? mode.weight
                                                         : mat_pme_virial_weight(&grid->waves, &mode, grid->a, grid->b);
            weight *= correction_at(grid, k);
            /* A smaller one changes nothing in float, and would slow the transforms with subnormal numbers. */
            grid->weights[(kz * grid->groups + ky / LINES) * grid->size[0] + kx][ky % LINES] =
                fabs(weight) > 1e-18 * grid->waves.scale ? (float)weight : 0;
        }
}

/* `powers` are the squares of four modes. Each stands for its mirror image too, unless that is on the mesh already. */
static void add_modes(const MatPmeGrid *grid, const int first[3], MatFftLanes powers, MatFftLanes weights,
                      MatTotals *totals, bool virial) {
    for (int lane = 0; lane < LINES; lane++) {
        const int k[3] = {first[0], first[1] + lane, first[2]};
        double power = k[1] == 0 ? powers[lane] / 2 : powers[lane];
        totals->energy += power * weights[lane];
        if (!virial || 2 * k[1] >= grid->size[1])
            continue;
        const MatPmeMode mode = mat_pme_mode(&grid->waves, k, grid->size);
        power *= correction_at(grid, k);
        for (int a = 0; a < 3; a++)
            for (int b = 0; b < 3; b++)
                totals->virial[a][b] += power * mat_pme_virial_weight(&grid->waves, &mode, a, b);
    }
}

void mat_pme_grid_convolve(const MatPmeGrid *grid, int kz, int thread, MatTotals *totals, bool virial) {
    int nx = grid->size[0];
    ptrdiff_t plane = grid->size[2] * grid->groups;
    MatFftPoint *line = grid->work + thread * grid->work_a_thread;
    for (int group = 0; group < grid->groups; group++) {
        MatFftPoint *column = grid->modes + kz * grid->groups + group;
        const MatFftLanes *weights = grid->weights + (kz * grid->groups + group) * nx;
        for (int x = 0; x < nx; x++)
            line[x] = column[x * plane];
        const MatFftPoint *modes = mat_fft_run(&grid->ffts[0], line);
        for (int kx = 0; kx < nx; kx++) {
            MatFftPoint mode = modes[kx], weighted = {weights[kx] * mode.re, weights[kx] * mode.im};
            if (totals)
                add_modes(grid, (int[]){kx, group * LINES, kz}, mode.re * mode.re + mode.im * mode.im, weights[kx],
                          totals, virial);
            line[kx] = exchanged(weighted);
        }
        const MatFftPoint *values = mat_fft_run(&grid->ffts[0], line);
        for (int x = 0; x < nx; x++)
            column[x * plane] = exchanged(values[x]);
    }
}
