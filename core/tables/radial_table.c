#include "core/tables/radial_table.h"

#include <math.h>

enum { FEWEST_PROBES = 6, MOST_PROBES = 256 };

double mat_radial_at(const MatRadial *function, double r) {
    MatSample sample = function->kind->sample(function, r);
    return function->gradient ? sample.slope / r : sample.value;
}

static double distance_at(const MatRadial *function, double r2_low, double r2_high, double t) {
    if (function->even_in_r)
        return sqrt(r2_low) + t * (sqrt(r2_high) - sqrt(r2_low));
    return sqrt(r2_low + t * (r2_high - r2_low));
}

void mat_radial_fit(const MatRadial *function, double r2_low, double r2_high, double c[4]) {
    /* Chebyshev-Lobatto nodes. The ends are taken just inside, since a cutoff may sit exactly on one. */
    static const double nodes[4] = {1e-10, 0.25, 0.75, 1 - 1e-10};
    double y[4];
    for (int k = 0; k < 4; k++)
        y[k] = mat_radial_at(function, distance_at(function, r2_low, r2_high, nodes[k]));
    double near = y[1] - y[0], far = y[2] - y[0], end = y[3] - y[0];
    c[0] = y[0];
    c[1] = (24 * near - 8 * far + 3 * end) / 3;
    c[2] = (-56 * near + 40 * far - 16 * end) / 3;
    c[3] = (32 * near - 32 * far + 16 * end) / 3;
}

MatFitError mat_radial_fit_error(const MatRadial *function, double r2_low, double r2_high, const double c[4]) {
    double spacing = function->model->table_spacing;
    double file_rows = spacing > 0 ? (sqrt(r2_high) - sqrt(r2_low)) / spacing : 0;
    int probes = (int)fmin(FEWEST_PROBES + 1.5 * file_rows, MOST_PROBES);
    MatFitError result = {0, 0, 0};
    for (int k = 0; k < probes; k++) {
        double t = (k + 0.5) / probes, r = distance_at(function, r2_low, r2_high, t);
        double scale = function->gradient ? r : 1, exact = mat_radial_at(function, r);
        double error = fabs(c[0] + t * (c[1] + t * (c[2] + t * c[3])) - exact) * scale;
        if (!isfinite(error))
            error = INFINITY;
        result.worst = fmax(result.worst, error);
        result.rms += error * error;
        result.size = fmax(result.size, fabs(exact) * scale);
    }
    result.rms = sqrt(result.rms / probes);
    return result;
}
