#include "core/charged/charged_model.h"

#include "core/charged/charged_check.h"
#include "core/model/volume_trial.h"
#include <math.h>

static MatSample sample_coulomb(const MatRadial *function, double r) {
    return mat_pair_coulomb(mat_field_of(function->model), r);
}

static MatSample sample_excluded(const MatRadial *function, double r) {
    return mat_pair_scaled_coulomb(mat_field_of(function->model), 0, r);
}

static MatSample sample_terms(const MatRadial *function, double r) {
    MatSample sum = mat_pair_short_range(mat_field_of(function->model), function->a, function->b, r);
    if (function->charges != 0) {
        MatSample coulomb = sample_coulomb(function, r);
        sum.value += function->charges * coulomb.value;
        sum.slope += function->charges * coulomb.slope;
    }
    return sum;
}

static double coulomb_jump(const MatRadial *function, int k) {
    return k == 0 ? mat_settings_of(function->model)->cutoff : 0;
}

static double terms_jump(const MatRadial *function, int k) {
    const double *breaks;
    int count = mat_pair_breaks(mat_field_of(function->model), function->a, function->b, &breaks);
    return k < count ? breaks[k] : coulomb_jump(function, k - count);
}

static double coulomb_weight(const MatRadialJudge *judge, double r) {
    (void)r;
    return judge->weight;
}

const MatRadialKind mat_radial_terms = {.sample = sample_terms, .jump = terms_jump, .can_collapse = true};
const MatRadialKind mat_radial_coulomb = {sample_coulomb, coulomb_weight, coulomb_jump, .same_for_all_types = true};
const MatRadialKind mat_radial_excluded = {sample_excluded, coulomb_weight, coulomb_jump, .same_for_all_types = true};

double mat_largest_charge(const MatModel *model) {
    double largest = 0;
    for (int i = 0; i < model->num_particles; i++)
        largest = fabs(model->charges[i]) > largest ? fabs(model->charges[i]) : largest;
    return largest;
}

MatRadialJudge mat_charged_judge(double largest_charge) {
    MatRadialJudge judge = {.strictness = 1, .weight = largest_charge * largest_charge, .repulsion_excludes = true};
    for (int type = 0; type < MAT_MAX_TYPES; type++)
        judge.spacings[type] = MAT_CLOSEST_SPACING;
    return judge;
}

MatPmeSource mat_pme_source(const MatModel *model) {
    return (MatPmeSource){mat_pair_ewald_split(mat_field_of(model)), MAT_COULOMB / mat_settings_of(model)->dielectric,
                          model};
}

static bool has_jumps(const MatModel *model) {
    for (int a = 0; a < model->num_types; a++)
        for (int b = 0; b <= a; b++) {
            const MatRadial pair = {model, &mat_radial_terms, a, b, .charges = 1};
            double r;
            for (int k = 0; (r = terms_jump(&pair, k)) > 0; k++)
                if (mat_jump_matters(r, sample_terms(&pair, r * (1 - 1e-14)).value - sample_terms(&pair, r).value))
                    return true;
        }
    return false;
}

static double collapse_radius(const MatModel *model, int a, int b) {
    return mat_pair_collapse_radius(mat_field_of(model), a, b);
}

static const MatFamily family = {.id = MAT_FAMILY_CHARGED,
                                 .force_name = "ChargedPairForce",
                                 .type_word = "type",
                                 .check = mat_check_charged_model,
                                 .collapse_radius = collapse_radius,
                                 .has_jumps = has_jumps};

MatModel mat_charged_model(const MatPairField *field) {
    return (MatModel){.family = &family,
                      .potential = field,
                      .range = mat_pair_field_range(field),
                      .num_types = mat_pair_field_settings(field)->num_types,
                      .type_names = mat_pair_field_settings(field)->type_names};
}
