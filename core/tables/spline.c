#include "core/tables/spline.h"

#include <math.h>
#include <stdlib.h>

/* The slope at sample k, in units of one grid step. */
static inline double slope_at(const double *y, int count, int k) {
    if (k >= 2 && k < count - 2)
        return (8 * (y[k + 1] - y[k - 1]) - (y[k + 2] - y[k - 2])) / 12;
    if (k == 0)
        return y[1] - y[0];
    if (k == count - 1)
        return y[k] - y[k - 1];
    return (y[k + 1] - y[k - 1]) / 2;
}

bool mat_spline_create(MatSpline *spline, const double *samples, int count, double spacing, double scale,
                       MatError *error) {
    *spline = (MatSpline){0};
    if (count < 2)
        return mat_fail(error, "A table needs at least 2 values, not %d.", count);
    if (!(spacing > 0 && isfinite(spacing)))
        return mat_fail(error, "A table's spacing must be positive and finite, not %g.", spacing);
    double(*rows)[4] = mat_allocate((size_t)count - 1, sizeof *rows, error);
    if (!rows)
        return false;
    double right = slope_at(samples, count, 0);
    for (int k = 0; k < count - 1; k++) {
        double left = right, rise = samples[k + 1] - samples[k];
        right = slope_at(samples, count, k + 1);
        rows[k][0] = scale * samples[k];
        rows[k][1] = scale * left;
        rows[k][2] = scale * (3 * rise - 2 * left - right);
        rows[k][3] = scale * (left + right - 2 * rise);
    }
    *spline = (MatSpline){.intervals = count - 1, .spacing = spacing, .rows = rows};
    return true;
}

void mat_spline_destroy(MatSpline *spline) {
    free(spline->rows);
    *spline = (MatSpline){0};
}

MatSample mat_spline_at(const MatSpline *spline, double x) {
    double t = x / spline->spacing;
    int k = 0;
    if (t >= spline->intervals) {
        k = spline->intervals - 1;
        t = 1;
    } else if (t > 0) {
        k = (int)t;
        t -= k;
    }
    const double *c = spline->rows[k];
    return (MatSample){c[0] + t * (c[1] + t * (c[2] + t * c[3])),
                       (c[1] + t * (2 * c[2] + t * 3 * c[3])) / spline->spacing};
}
