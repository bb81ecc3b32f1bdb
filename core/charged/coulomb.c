#include "core/charged/coulomb.h"

#include <math.h>

/* erfc(alpha r) / r */
static MatSample screened(double alpha, double r) {
    double x = alpha * r, value = erfc(x) / r;
    return (MatSample){value, -(value + 2 * alpha / sqrt(MAT_PI) * exp(-x * x)) / r};
}

/* erfc(alpha r) / r - (1 - scale) / r. Its two parts cancel at small r, where a series takes over. */
static MatSample screened_and_scaled(double alpha, double scale, double r) {
    double x2 = alpha * r * alpha * r, center = 2 * alpha / sqrt(MAT_PI), bare = scale - 1;
    MatSample sum;
    if (x2 < 1e-4) {
        sum.value = -center * (1 - x2 * (1.0 / 3 - x2 * (1.0 / 10 - x2 / 42)));
        sum.slope = center * alpha * alpha * r * (2.0 / 3 - x2 * (2.0 / 5 - x2 / 7));
        bare = scale;
    } else
        sum = screened(alpha, r);
    return (MatSample){sum.value + bare / r, sum.slope - bare / (r * r)};
}

void mat_coulomb_init(MatCoulomb *coulomb, const MatPairSettings *settings) {
    MatCoulombMethod method = settings->method;
    double cutoff = settings->cutoff;
    *coulomb = (MatCoulomb){.method = method, .cutoff = cutoff};
    if (method == MAT_COULOMB_NONE)
        return;
    coulomb->constant = MAT_COULOMB / settings->dielectric;
    if (method == MAT_COULOMB_CUTOFF)
        return;
    if (method == MAT_COULOMB_PME) {
        coulomb->split = mat_ewald_split(settings->ewald_tolerance, cutoff);
        coulomb->self_energy = -coulomb->constant * mat_ewald_long_part(&coulomb->split, 0).value / 2;
        return;
    }
    coulomb->alpha = settings->damping;
    if (method == MAT_COULOMB_DEBYE)
        return;
    MatSample end = screened(coulomb->alpha, cutoff);
    coulomb->offset = -end.value;
    coulomb->ramp = method == MAT_COULOMB_DSF ? -end.slope : 0;
    coulomb->self_energy =
        coulomb->constant * ((coulomb->offset - coulomb->ramp * cutoff) / 2 - coulomb->alpha / sqrt(MAT_PI));
}

MatSample mat_coulomb_at(const MatCoulomb *coulomb, double scale, double r) {
    MatSample sum = {0, 0};
    r = r > MAT_PAIR_MIN_DISTANCE ? r : MAT_PAIR_MIN_DISTANCE;
    if (r >= coulomb->cutoff) {
        /* The mesh has the pair in full at any distance. */
        if (coulomb->method == MAT_COULOMB_PME)
            sum = (MatSample){(scale - 1) / r, (1 - scale) / (r * r)};
    } else if (coulomb->method == MAT_COULOMB_CUTOFF || coulomb->method == MAT_COULOMB_DEBYE) {
        sum.value = scale * exp(-coulomb->alpha * r) / r;
        sum.slope = -sum.value * (coulomb->alpha + 1 / r);
    } else if (coulomb->method == MAT_COULOMB_PME) {
        MatSample on_mesh = mat_ewald_long_part(&coulomb->split, r);
        sum = (MatSample){scale / r - on_mesh.value, -scale / (r * r) - on_mesh.slope};
    } else if (coulomb->method != MAT_COULOMB_NONE) {
        sum = screened_and_scaled(coulomb->alpha, scale, r);
        sum.value += coulomb->offset + coulomb->ramp * (r - coulomb->cutoff);
        sum.slope += coulomb->ramp;
    }
    return (MatSample){coulomb->constant * sum.value, coulomb->constant * sum.slope};
}
