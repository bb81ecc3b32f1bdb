/* The rows that are good at any distance: an EAM file's own splines, or fine segments for charged pairs. */
#include "platforms/common/tables.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FEWEST_ROWS = 4, STEEP_ROWS = 32, MOST_ROWS = 16384 };

/* Short-range terms end here. Closer pairs get the values at this distance. */
static const double CLOSEST = 1e-4;

/* Files hold values up to 1e27, and a float must still be able to divide them by r^3. */
static const double LARGEST_IN_FLOAT = 1e24;

typedef struct {
    MatGpu *gpu;
    double (*rows)[4];
    size_t count, capacity;
} Rows;

/* Returns room for `more` rows at the end, or NULL. */
static double (*extend(Rows *list, size_t more))[4] {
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

static void append(Rows *list, double (*rows)[4], size_t count) {
    double(*end)[4] = extend(list, count);
    if (end)
        memcpy(end, rows, count * sizeof *rows);
}

static void upload(Rows *list, MatArray array) {
    for (size_t row = 0; !list->gpu->device.limits.double_precision && row < list->count; row++) {
        double *c = list->rows[row], largest = fmax(fmax(fabs(c[0]), fabs(c[1])), fmax(fabs(c[2]), fabs(c[3])));
        for (int k = 0; largest > LARGEST_IN_FLOAT && k < 4; k++)
            c[k] *= LARGEST_IN_FLOAT / largest;
    }
    mat_gpu_upload_reals(list->gpu, array, (double *)list->rows, 4 * list->count);
    free(list->rows);
}

static const MatSpline *spline_of(const MatRadial *function) {
    const MatEamPotential *eam = function->model->eam;
    if (function->kind == MAT_RADIAL_DENSITY)
        return &eam->density[mat_eam_density_index(&eam->tables, function->a, function->b)];
    const MatSpline *splines = function->kind == MAT_RADIAL_PAIR     ? eam->r_phi
                               : function->kind == MAT_RADIAL_DIPOLE ? eam->dipole
                                                                     : eam->quadrupole;
    return &splines[mat_pair_index(function->a, function->b)];
}

static void upload_splines(const MatTables *tables, MatGpu *gpu, const MatModel *model) {
    const MatEamPotential *eam = model->eam;
    Rows radial = {.gpu = gpu}, embedding = {.gpu = gpu};
    for (int index = 0; index < mat_tables_functions(tables, model); index++) {
        MatRadial function = mat_tables_function(tables, model, index);
        append(&radial, spline_of(&function)->rows, eam->r_phi->intervals);
    }
    for (int type = 0; type < tables->num_types; type++)
        append(&embedding, eam->embedding[tables->model_type[type]].rows, eam->embedding->intervals);
    for (int k = 0; k < eam->tables.num_mixing; k++)
        append(&embedding, &(double[4]){eam->tables.mixing[k]}, 1);
    upload(&radial, MAT_ARRAY_exact_rows);
    upload(&embedding, MAT_ARRAY_embedding_rows);

    MatSettings *settings = &gpu->settings;
    settings->r_rows = eam->r_phi->intervals, settings->per_r = mat_real(1 / eam->r_phi->spacing);
    settings->rho_rows = eam->embedding->intervals, settings->per_rho = 1 / eam->embedding->spacing;
    settings->rho_min = eam->tables.rho_min, settings->rho_max = eam->tables.rho_max;
    settings->mixing_terms = eam->tables.num_mixing;
}

typedef struct {
    Rows rows, segments;
    double tolerance, worst_force_error;
} Segmenter;

/* Fits a value row and a gradient row to each step. Gives up at the first poor row, unless it is the last try. */
static bool fit_segment(Segmenter *segmenter, MatRadial function, double low, double high, int steps,
                        double (*rows)[4]) {
    double worst = 0, step = (high - low) / steps;
    for (int row = 0; row < 2 * steps; row++) {
        int before = row / 2;
        double from = low + before * step;
        function.gradient = row % 2;
        mat_radial_fit(&function, from, from + step, rows[row]);
        MatFitError error = mat_radial_fit_error(&function, from, from + step, rows[row]);
        double unit = 0.1 * MAT_EV / (function.gradient ? MAT_ANGSTROM : 1);
        bool past_any_dynamics = error.size > MAT_MAX_FORCE;
        if (error.rms > segmenter->tolerance * (error.size + unit) &&
            steps < (past_any_dynamics ? STEEP_ROWS : MOST_ROWS))
            return false;
        if (function.gradient && error.size < 100 * unit)
            worst = fmax(worst, error.worst);
    }
    segmenter->worst_force_error = fmax(segmenter->worst_force_error, worst);
    return true;
}

static void add_segment(Segmenter *segmenter, const MatRadial *function, double low, double high) {
    size_t first = segmenter->rows.count;
    for (int steps = FEWEST_ROWS;; steps *= 2) {
        segmenter->rows.count = first;
        double(*rows)[4] = extend(&segmenter->rows, 2 * (size_t)steps);
        if (!rows)
            return;
        if (fit_segment(segmenter, *function, low, high, steps, rows)) {
            double segment[4] = {low, steps / (high - low), (double)first / (2 * FEWEST_ROWS), steps};
            append(&segmenter->segments, &segment, 1);
            return;
        }
    }
}

/* Segments end at the function's breaks, and span at most a factor of two in r. The outermost has the zero rows. */
static void add_function(Segmenter *segmenter, int index, const MatRadial *function) {
    const MatPairField *field = function->model->pair;
    const MatPairSettings *settings = mat_pair_field_settings(field);
    const double *breaks = &settings->cutoff;
    int count = settings->method != MAT_COULOMB_NONE;
    double collapse = 0;
    if (function->kind == MAT_RADIAL_PAIR) {
        count = mat_pair_breaks(field, function->a, function->b, &breaks);
        collapse = mat_pair_collapse_radius(field, function->a, function->b);
    }
    size_t first = segmenter->segments.count;
    double high = count > 0 ? breaks[--count] : 0;
    append(&segmenter->segments, &(double[4]){high * high, 0, 0, 1}, 1);
    while (high > (function->kind == MAT_RADIAL_PAIR ? CLOSEST : MAT_PAIR_MIN_DISTANCE)) {
        double low = count > 0 && breaks[count - 1] >= high / 2 ? breaks[--count] : high / 2;
        if (low < high)
            add_segment(segmenter, function, low * low, high * high);
        high = low;
    }
    double header[4] = {(double)first, (double)segmenter->segments.count - 1, collapse * collapse, 0};
    if (segmenter->segments.rows && !segmenter->segments.gpu->failed)
        memcpy(segmenter->segments.rows[index], header, sizeof header);
}

static void upload_segments(MatTables *tables, MatGpu *gpu, const MatModel *model) {
    Segmenter segmenter = {{.gpu = gpu}, {.gpu = gpu}, gpu->device.limits.double_precision ? 1e-8 : 3e-7, 0};
    int functions = mat_tables_pairs(tables) + 2;
    extend(&segmenter.rows, 2 * FEWEST_ROWS);
    extend(&segmenter.segments, functions);
    for (int index = 0; index < functions && !gpu->failed; index++) {
        MatRadial function = mat_tables_function(tables, model, index);
        function.charge_product = 0;
        add_function(&segmenter, index, &function);
    }
    upload(&segmenter.rows, MAT_ARRAY_exact_rows);
    upload(&segmenter.segments, MAT_ARRAY_segments);
    tables->exact_error = segmenter.worst_force_error;

    /* Past the cutoff an excluded pair's energy is this over r. */
    double cutoff = mat_pair_field_settings(model->pair)->cutoff;
    gpu->settings.excluded_tail = cutoff * mat_pair_scaled_coulomb(model->pair, 0, cutoff).value;
    gpu->settings.coulomb_cutoff = cutoff;
}

void mat_upload_exact_rows(MatTables *tables, MatGpu *gpu, const MatModel *model) {
    if (model->eam)
        upload_splines(tables, gpu, model);
    else
        upload_segments(tables, gpu, model);
}
