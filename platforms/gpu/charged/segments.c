#include "platforms/gpu/charged/segments.h"

#include "core/charged/charged_model.h"
#include "platforms/gpu/passes/fast_rows.h"
#include "platforms/gpu/passes/row_list.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FEWEST_ROWS = 4, STEEP_ROWS = 32, MOST_ROWS = 16384 };

/* Short-range terms end here. Closer pairs get the values at this distance. */
static const double CLOSEST = 1e-4;

typedef struct {
    MatRowList rows, segments;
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
        double(*rows)[4] = mat_rows_extend(&segmenter->rows, 2 * (size_t)steps);
        if (!rows)
            return;
        if (fit_segment(segmenter, *function, low, high, steps, rows)) {
            double segment[4] = {low, steps / (high - low), (double)first / (2 * FEWEST_ROWS), steps};
            mat_rows_append(&segmenter->segments, &segment, 1);
            return;
        }
    }
}

/* Segments end at the function's breaks, and span at most a factor of two in r. The outermost has the zero rows. */
static void add_function(Segmenter *segmenter, int index, const MatRadial *function) {
    const MatPairField *field = mat_field_of(function->model);
    const MatPairSettings *settings = mat_pair_field_settings(field);
    const double *breaks = &settings->cutoff;
    int count = settings->method != MAT_COULOMB_NONE;
    double collapse = 0;
    if (function->kind == &mat_radial_terms) {
        count = mat_pair_breaks(field, function->a, function->b, &breaks);
        collapse = mat_pair_collapse_radius(field, function->a, function->b);
    }
    size_t first = segmenter->segments.count;
    double high = count > 0 ? breaks[--count] : 0;
    mat_rows_append(&segmenter->segments, &(double[4]){high * high, 0, 0, 1}, 1);
    while (high > (function->kind == &mat_radial_terms ? CLOSEST : MAT_PAIR_MIN_DISTANCE)) {
        double low = count > 0 && breaks[count - 1] >= high / 2 ? breaks[--count] : high / 2;
        if (low < high)
            add_segment(segmenter, function, low * low, high * high);
        high = low;
    }
    double header[4] = {(double)first, (double)segmenter->segments.count - 1, collapse * collapse, 0};
    if (segmenter->segments.rows && !segmenter->segments.gpu->failed)
        memcpy(segmenter->segments.rows[index], header, sizeof header);
}

double mat_upload_segments(const MatGpuFrame *frame, MatArray *segments, MatArray *rows) {
    MatGpu *gpu = frame->gpu;
    Segmenter segmenter = {{.gpu = gpu}, {.gpu = gpu}, gpu->device.limits.double_precision ? 1e-8 : 3e-7, 0};
    int pairs = mat_count_type_pairs(frame);
    mat_rows_extend(&segmenter.rows, 2 * FEWEST_ROWS);
    mat_rows_extend(&segmenter.segments, pairs + 2);
    for (int index = 0; index < pairs && !gpu->failed; index++) {
        const MatFunction terms = mat_pair_function(frame, &mat_radial_terms, index);
        add_function(&segmenter, index, &terms.radial);
    }
    add_function(&segmenter, pairs, &(MatRadial){.model = frame->model, .kind = &mat_radial_coulomb});
    add_function(&segmenter, pairs + 1, &(MatRadial){.model = frame->model, .kind = &mat_radial_excluded});
    mat_rows_upload(&segmenter.rows, rows);
    mat_rows_upload(&segmenter.segments, segments);
    return segmenter.worst_force_error;
}
