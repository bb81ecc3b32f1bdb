#include "platforms/gpu/passes/fast_rows.h"

#include <math.h>
#include <stdlib.h>

enum { FEWEST_BITS = 4, MOST_BITS = 11, MOST_ROWS = 2048, MOST_OCTAVES = 6, SAMPLED_FUNCTIONS = 24, MOST_PIECES = 12 };

/* A warp's cycles for one pair that misses. */
static const double MISS_IN_FLOAT = 250, MISS_IN_DOUBLE = 1000;

/* Double precision promises 1e-6 for pair terms, where float promises 5e-5. */
static const double DOUBLE_STRICTNESS = 50;

typedef struct {
    int octaves, bits;
} Grid;

typedef struct {
    const MatPasses *passes;
    const MatGpuFrame *frame;
    MatFunctions *functions;
    double range;
} Fitter;

MatFunction mat_pair_function(const MatGpuFrame *frame, const MatRadialKind *kind, int index) {
    int a = 0;
    while (index > a)
        index -= ++a;
    return (MatFunction){{frame->model, kind, .a = frame->types.types[a], .b = frame->types.types[index]},
                         .share = 1.0 / mat_count_type_pairs(frame)};
}

static MatFunction function_at(const Fitter *fitter, int index) {
    return fitter->functions->function(fitter->functions->data, fitter->frame, index);
}

static int count_rows(Grid grid) {
    return grid.octaves << grid.bits;
}

static double row_start(Grid grid, int row) {
    return ldexp(1 + ldexp(row % (1 << grid.bits), -grid.bits), row >> grid.bits);
}

static double grid_scale(const Fitter *fitter, Grid grid) {
    return ((1 << grid.octaves) - 1) / (fitter->range * fitter->range);
}

/* Fits a row as a cubic in u less its start. Returns whether it can be used. */
static bool fit_row(const Fitter *fitter, const MatRadial *function, Grid grid, int row, double c[4]) {
    double scale = grid_scale(fitter, grid), start = row_start(grid, row), width = row_start(grid, row + 1) - start;
    if (!mat_radial_fit_row(&fitter->functions->judge, function, (start - 1) / scale, (start + width - 1) / scale, c))
        return false;
    c[1] /= width, c[2] /= width * width, c[3] /= width * width * width;
    return true;
}

static double likely_neighbors(const Fitter *fitter, const MatRadial *function, Grid grid, int row) {
    double scale = grid_scale(fitter, grid);
    return mat_radial_likely_neighbors(&fitter->functions->judge, function, sqrt((row_start(grid, row) - 1) / scale),
                                       sqrt((row_start(grid, row + 1) - 1) / scale));
}

static double typical_neighbors(const Fitter *fitter) {
    return MAT_TYPICAL_DENSITY * 4 / 3 * MAT_PI * pow(fitter->range, 3);
}

/* Shared memory for the smallest halo that still makes an efficient tile, in ordinary condensed matter. */
static size_t modest_halo_bytes(const Fitter *fitter) {
    double atoms = 1.15 * MAT_TYPICAL_DENSITY * pow(1.7 + 1.7 * (fitter->range + 0.06), 3);
    return (size_t)atoms * fitter->passes->force_planes * 4 * mat_gpu_real_size(fitter->frame->gpu);
}

/* Cycles for one look-up, with this many copies of a table beside a modest halo. If that must then be staged in pieces,
 * the look-ups are charged with all that it costs. */
static double lookup_cycles(const Fitter *fitter, size_t bytes, int copies) {
    const MatDeviceLimits *limits = &fitter->frame->gpu->device.limits;
    double room = (double)limits->block_shared_bytes - (double)(copies * bytes);
    size_t halo = modest_halo_bytes(fitter);
    if (room < (double)halo / MOST_PIECES)
        return INFINITY;
    int pieces = (int)ceil((double)halo / room);
    /* Each block must fill its table, and what that takes is lost to the bricks and to the cache. */
    double cycles = mat_lookup_cycles(copies) + 1.2 * (double)(copies * bytes) / (double)limits->processor_shared_bytes;
    double reads = mat_lookup_cycles(MAT_CHUNK) * fitter->passes->reads / fitter->passes->lookups;
    return (cycles + reads) * mat_cost_of_pieces(typical_neighbors(fitter), pieces) - reads;
}

/* Cycles for all of an atom's look-ups. */
static double lookup_cost(const Fitter *fitter, Grid grid) {
    size_t bytes =
        (size_t)fitter->passes->force_curves.count * (count_rows(grid) + 1) * 4 * mat_gpu_real_size(fitter->frame->gpu);
    double cycles = mat_lookup_cycles(0);
    for (int copies = 1; copies <= MAT_CHUNK; copies *= 2)
        cycles = fmin(cycles, lookup_cycles(fitter, bytes, copies));
    return typical_neighbors(fitter) * fitter->passes->lookups * cycles * (1 + 2e-5 * count_rows(grid));
}

/* Cycles for the pairs that would miss. Stops counting at `enough`. */
static double miss_cost(const Fitter *fitter, Grid grid, double enough) {
    int functions = fitter->passes->num_functions, sampled = mat_min(functions, SAMPLED_FUNCTIONS);
    double miss = fitter->frame->gpu->device.limits.double_precision ? MISS_IN_DOUBLE : MISS_IN_FLOAT, cost = 0, c[4];
    for (int sample = 0; sample < sampled && cost < enough; sample++) {
        MatFunction function =
            function_at(fitter, sampled == 1 ? 0 : (int)((long long)sample * (functions - 1) / (sampled - 1)));
        double share = fmin(function.share * functions / sampled, 1);
        for (int row = 0; row < count_rows(grid) && cost < enough; row++) {
            function.radial.gradient = true;
            double neighbors = likely_neighbors(fitter, &function.radial, grid, row);
            bool usable = neighbors == 0 || fit_row(fitter, &function.radial, grid, row, c);
            function.radial.gradient = false;
            if (usable && neighbors > 0 && function.value_in_step)
                usable = fit_row(fitter, &function.radial, grid, row, c);
            cost += usable ? 0 : miss * share * neighbors;
        }
    }
    return cost;
}

/* Returns no octaves if the exact rows alone would be quicker. */
static Grid choose_grid(const Fitter *fitter) {
    Grid best = {0, 0};
    double lowest = typical_neighbors(fitter) * fitter->functions->exact_cycles;
    for (int bits = FEWEST_BITS; bits <= MOST_BITS; bits++)
        for (int octaves = 1; octaves <= MOST_OCTAVES && (octaves << bits) <= MOST_ROWS; octaves++) {
            Grid grid = {octaves, bits};
            double cost = lookup_cost(fitter, grid);
            cost += miss_cost(fitter, grid, lowest - cost);
            if (cost < lowest)
                lowest = cost, best = grid;
        }
    return best;
}

/* Each curve ends with a row of zeros, for everything at or past the cutoff. */
static void upload_grid(const Fitter *fitter, Grid grid, MatArray *array) {
    MatGpu *gpu = fitter->frame->gpu;
    int functions = fitter->passes->num_functions, rows = count_rows(grid) + 1;
    double(*table)[4] = mat_gpu_host_memory(gpu, 2 * (size_t)functions * rows, sizeof *table);
    for (int curve = 0; table && curve < 2 * functions; curve++) {
        MatRadial function = function_at(fitter, curve % functions).radial;
        function.gradient = curve >= functions;
        for (int row = 0; row < rows - 1; row++)
            if (!fit_row(fitter, &function, grid, row, table[(size_t)curve * rows + row]))
                table[(size_t)curve * rows + row][0] = NAN;
    }
    mat_gpu_upload_reals(gpu, array, (double *)table, 8 * (size_t)functions * rows);
    free(table);
}

void mat_upload_fast_rows(MatPasses *passes, const MatGpuFrame *frame, MatFunctions *functions) {
    const Fitter fitter = {passes, frame, functions, frame->model->range};
    functions->judge.strictness = frame->gpu->device.limits.double_precision ? DOUBLE_STRICTNESS : 1;
    Grid grid = choose_grid(&fitter);
    functions->judge.worst_force_error = 0;
    if (grid.octaves > 0)
        upload_grid(&fitter, grid, &passes->arrays.fast_rows);
    passes->settings.fast_scale = mat_real(grid_scale(&fitter, grid));
    passes->fast_rows = grid.octaves > 0 ? count_rows(grid) + 1 : 0;
    passes->fast_bits = grid.bits;
    passes->fast_error = functions->judge.worst_force_error;
}
