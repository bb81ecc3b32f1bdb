/* Chooses and fills the coarse rows that a pass keeps in shared memory.
 *
 * All curves share one grid in u = 1 + scale r^2, with the same number of rows in each octave of u. One octave is even
 * in r^2, which suits EAM; more crowd the rows toward small r, which suits Coulomb. A row that is not accurate enough
 * is marked, and the pairs that land on it use the exact rows. */
#include "core/radial_judge.h"
#include "platforms/common/tables.h"

#include <math.h>
#include <stdlib.h>

enum { FEWEST_BITS = 4, MOST_BITS = 11, MOST_ROWS = 2048, MOST_OCTAVES = 6, SAMPLED_FUNCTIONS = 24 };

/* A warp's cycles for one look-up, and for one pair that misses. */
static const double PRIVATE_BANKS = 4, SHARED_BANKS = 10, GLOBAL_MEMORY = 16, CACHED_SPLINE = 14, UNCACHED = 35;
static const double MISS_IN_FLOAT = 250, MISS_IN_DOUBLE = 1000;

/* Double precision promises 1e-6 for pair terms, where float promises 5e-5. */
static const double DOUBLE_STRICTNESS = 50;

typedef struct {
    int octaves, bits;
} Grid;

typedef struct {
    const MatTables *tables;
    const MatModel *model;
    const MatGpu *gpu;
    double range;
    MatRadialJudge judge;
} Fitter;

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
static bool fit_row(Fitter *fitter, const MatRadial *function, Grid grid, int row, double c[4]) {
    double scale = grid_scale(fitter, grid), start = row_start(grid, row), width = row_start(grid, row + 1) - start;
    if (!mat_radial_fit_row(&fitter->judge, function, (start - 1) / scale, (start + width - 1) / scale, c))
        return false;
    c[1] /= width, c[2] /= width * width, c[3] /= width * width * width;
    return true;
}

static double likely_neighbors(const Fitter *fitter, const MatRadial *function, Grid grid, int row) {
    double scale = grid_scale(fitter, grid);
    return mat_radial_likely_neighbors(&fitter->judge, function, sqrt((row_start(grid, row) - 1) / scale),
                                       sqrt((row_start(grid, row + 1) - 1) / scale));
}

static double typical_neighbors(const Fitter *fitter) {
    return MAT_TYPICAL_DENSITY * 4 / 3 * MAT_PI * pow(fitter->range, 3);
}

size_t mat_modest_halo_bytes(const MatGpu *gpu, const MatModel *model) {
    double atoms = 1.15 * MAT_TYPICAL_DENSITY * pow(1.45 + 1.7 * (mat_model_range(model) + 0.06), 3);
    return (size_t)atoms * mat_staged_atom_bytes(gpu, model, true);
}

static double lookups_per_pair(const Fitter *fitter) {
    if (!fitter->model->eam)
        return fitter->tables->folded ? 1 : 2;
    return (fitter->tables->num_types == 1 ? 3 : 4) + (fitter->model->eam->dipole ? 6 : 0);
}

/* Cycles for an atom's look-ups, which depend on how many copies fit beside a modest halo. */
static double lookup_cost(const Fitter *fitter, Grid grid) {
    const MatGpu *gpu = fitter->gpu;
    size_t curves = mat_tables_curves(fitter->tables, fitter->model, true, false).count;
    size_t bytes = curves * (count_rows(grid) + 1) * 4 * mat_gpu_real_size(gpu);
    size_t staged = mat_modest_halo_bytes(gpu, fitter->model);
    int blocks = mat_gpu_resident_blocks(gpu, MAT_CHUNK * bytes + staged);
    double cycles = blocks > 1                                         ? PRIVATE_BANKS
                    : blocks == 1                                      ? PRIVATE_BANKS + 1
                    : mat_gpu_resident_blocks(gpu, bytes + staged) > 1 ? SHARED_BANKS
                    : mat_gpu_resident_blocks(gpu, bytes + staged) > 0 ? SHARED_BANKS + 1
                                                                       : GLOBAL_MEMORY;
    return typical_neighbors(fitter) * lookups_per_pair(fitter) * cycles * (1 + 2e-5 * count_rows(grid));
}

/* Cycles for the pairs that would miss. Stops counting at `enough`. */
static double miss_cost(Fitter *fitter, Grid grid, double enough) {
    int functions = mat_tables_functions(fitter->tables, fitter->model), pairs = mat_tables_pairs(fitter->tables);
    int sampled = mat_min(functions, SAMPLED_FUNCTIONS);
    double miss = fitter->gpu->device.limits.double_precision ? MISS_IN_DOUBLE : MISS_IN_FLOAT, cost = 0, c[4];
    for (int sample = 0; sample < sampled && cost < enough; sample++) {
        int index = sampled == 1 ? 0 : (int)((long long)sample * (functions - 1) / (sampled - 1));
        MatRadial function = mat_tables_function(fitter->tables, fitter->model, index);
        int kin = function.kind == MAT_RADIAL_DENSITY ? fitter->tables->num_types : pairs;
        double share = function.kind == MAT_RADIAL_COULOMB ? 1 : (double)functions / sampled / kin;
        for (int row = 0; row < count_rows(grid) && cost < enough; row++) {
            function.gradient = true;
            double neighbors = likely_neighbors(fitter, &function, grid, row);
            bool usable = neighbors == 0 || fit_row(fitter, &function, grid, row, c);
            function.gradient = false;
            if (usable && neighbors > 0 && function.kind == MAT_RADIAL_DENSITY)
                usable = fit_row(fitter, &function, grid, row, c);
            cost += usable ? 0 : miss * share * neighbors;
        }
    }
    return cost;
}

/* Returns no octaves if the exact rows alone would be quicker. */
static Grid choose_grid(Fitter *fitter) {
    const MatModel *model = fitter->model;
    Grid best = {0, 0};
    double exact = 2 * UNCACHED;
    if (model->eam) {
        /* Pairs reach about half of a spline's rows. */
        double rows = mat_tables_functions(fitter->tables, model) * fitter->range / model->eam->r_phi->spacing / 2;
        bool cached = rows * sizeof(float[4]) < (double)fitter->gpu->device.limits.processor_shared_bytes;
        exact = lookups_per_pair(fitter) * (cached ? CACHED_SPLINE : UNCACHED);
    }
    double lowest = typical_neighbors(fitter) * exact;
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
static void upload_grid(Fitter *fitter, MatGpu *gpu, Grid grid) {
    int functions = mat_tables_functions(fitter->tables, fitter->model), rows = count_rows(grid) + 1;
    double(*table)[4] = mat_gpu_host_memory(gpu, 2 * (size_t)functions * rows, sizeof *table);
    fitter->judge.worst_force_error = 0;
    for (int curve = 0; table && curve < 2 * functions; curve++) {
        MatRadial function = mat_tables_function(fitter->tables, fitter->model, curve % functions);
        function.gradient = curve >= functions;
        for (int row = 0; row < rows - 1; row++)
            if (!fit_row(fitter, &function, grid, row, table[(size_t)curve * rows + row]))
                table[(size_t)curve * rows + row][0] = NAN;
    }
    mat_gpu_upload_reals(gpu, MAT_ARRAY_fast_rows, (double *)table, 8 * (size_t)functions * rows);
    free(table);
    gpu->settings.fast_scale = mat_real(grid_scale(fitter, grid));
}

void mat_upload_fast_rows(MatTables *tables, MatGpu *gpu, const MatModel *model) {
    bool precise = gpu->device.limits.double_precision;
    tables->fast_rows = tables->fast_bits = 0, tables->fast_error = 0;
    /* In double precision an EAM file means its own spline. */
    if (precise && model->eam)
        return;
    Fitter fitter = {.tables = tables, .model = model, .gpu = gpu, .range = mat_model_range(model)};
    mat_radial_judge_init(&fitter.judge, model, tables->model_type, tables->num_types, tables->largest_charge);
    fitter.judge.strictness = precise ? DOUBLE_STRICTNESS : 1;
    Grid grid = choose_grid(&fitter);
    if (grid.octaves > 0) {
        upload_grid(&fitter, gpu, grid);
        tables->fast_rows = count_rows(grid) + 1, tables->fast_bits = grid.bits;
        tables->fast_error = fitter.judge.worst_force_error;
    }
}
