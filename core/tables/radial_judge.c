#include "core/tables/radial_judge.h"

#include <math.h>

/* What a pair at NEAREST may be off by. Farther shells hold more pairs, so the allowance falls as 1 / r. */
static const double NEAREST = 2.5 * MAT_ANGSTROM;
static const double FORCE_ALLOWANCE = 1.2e-5 * MAT_EV / MAT_ANGSTROM, ENERGY_ALLOWANCE = 3e-6 * MAT_EV;
static const double RELATIVE_ALLOWANCE = 2e-6;

/* A force of this size keeps atoms away. */
static const double FORBIDDING_FORCE = 30 * MAT_EV / MAT_ANGSTROM;

/* How far the rounding of floats can move a pair across a cutoff, as a fraction of the distance. */
static const double ROUNDING = 1e-6;

/* Probing a fit could miss a jump near one end of the row. */
static bool holds_jump(const MatRadial *function, double low, double high, double allowed) {
    double r;
    for (int k = 0; function->kind->jump && (r = function->kind->jump(function, k)) > 0; k++) {
        if (r >= function->model->range || r < low * (1 - ROUNDING) || r > high * (1 + ROUNDING))
            continue;
        double jump = mat_radial_at(function, r * (1 + 1e-12)) - mat_radial_at(function, r * (1 - 1e-12));
        if (fabs(jump) * (function->gradient ? r : 1) > allowed)
            return true;
    }
    return false;
}

bool mat_radial_fit_row(MatRadialJudge *judge, const MatRadial *function, double r2_low, double r2_high, double c[4]) {
    double low = sqrt(r2_low), high = sqrt(r2_high);
    double weight = function->kind->weight ? function->kind->weight(judge, high) : 1;
    double share = fmin(NEAREST / high, 1.4) / judge->strictness;
    double allowed = share * (function->gradient ? FORCE_ALLOWANCE : ENERGY_ALLOWANCE);
    double collapse = function->kind->can_collapse ? mat_collapse_radius(function->model, function->a, function->b) : 0;
    if (low <= collapse * (1 + ROUNDING) || holds_jump(function, low, high, allowed / weight))
        return false;
    mat_radial_fit(function, r2_low, r2_high, c);
    MatFitError error = mat_radial_fit_error(function, r2_low, r2_high, c);
    allowed += RELATIVE_ALLOWANCE * error.size * weight / judge->strictness;
    if (!(error.rms * weight <= allowed && error.worst * weight <= 4 * allowed && error.size < MAT_MAX_FORCE))
        return false;
    if (function->gradient && error.size * weight < FORBIDDING_FORCE)
        judge->worst_force_error = fmax(judge->worst_force_error, error.worst * weight);
    return true;
}

double mat_radial_likely_neighbors(const MatRadialJudge *judge, const MatRadial *function, double low, double high) {
    double x = 2 * high / (judge->spacings[function->a] + judge->spacings[function->b]);
    double crowding = x > 1.15 ? 1 : 3 * exp(-pow((x - 1) / 0.08, 2));
    if (crowding < 1e-3 ||
        (judge->repulsion_excludes && -function->kind->sample(function, high).slope > FORBIDDING_FORCE))
        return 0;
    return crowding * MAT_TYPICAL_DENSITY * 4 * MAT_PI * high * high * (high - low);
}
