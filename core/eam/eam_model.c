#include "core/eam/eam_model.h"

#include "core/model/volume_trial.h"
#include <math.h>

_Static_assert(MAT_EAM_MAX_ELEMENTS <= MAT_MAX_TYPES, "each element is a type");

/* adp's moments in a disordered metal, as the root of an energy. */
static const double MOMENT = 2.0;

const MatSpline *mat_eam_spline(const MatRadial *function) {
    const MatEamPotential *eam = mat_eam_of(function->model);
    if (function->kind == &mat_radial_density)
        return &eam->density[mat_eam_density_index(&eam->tables, function->a, function->b)];
    const MatSpline *splines = function->kind == &mat_radial_phi      ? eam->r_phi
                               : function->kind == &mat_radial_dipole ? eam->dipole
                                                                      : eam->quadrupole;
    return &splines[mat_pair_index(function->a, function->b)];
}

static MatSample sample_spline(const MatRadial *function, double r) {
    return mat_spline_at(mat_eam_spline(function), r);
}

static MatSample sample_phi(const MatRadial *function, double r) {
    return mat_eam_pair(mat_eam_of(function->model), function->a, function->b, r);
}

/* The judge's weight is the steepest F'. */
static double density_weight(const MatRadialJudge *judge, double r) {
    (void)r;
    return judge->weight;
}

static double dipole_weight(const MatRadialJudge *judge, double r) {
    (void)judge;
    return MOMENT * r;
}

static double quadrupole_weight(const MatRadialJudge *judge, double r) {
    return dipole_weight(judge, r) * r;
}

const MatRadialKind mat_radial_phi = {.sample = sample_phi};
const MatRadialKind mat_radial_density = {.sample = sample_spline, .weight = density_weight};
const MatRadialKind mat_radial_dipole = {.sample = sample_spline, .weight = dipole_weight};
const MatRadialKind mat_radial_quadrupole = {.sample = sample_spline, .weight = quadrupole_weight};

/* Past a table's last sample its value is frozen while its slope is not, which acts as a jump too. */
static bool jumps_at_cutoff(const MatRadial *function, const MatRadialJudge *judge) {
    const MatSpline *spline = mat_eam_spline(function);
    double cutoff = function->model->range, frozen = fmax(cutoff - spline->intervals * spline->spacing, 0);
    MatSample end = function->kind->sample(function, cutoff);
    double weight = function->kind->weight ? function->kind->weight(judge, cutoff) : 1;
    return mat_jump_matters(cutoff, weight * (fabs(end.value) + fabs(end.slope) * frozen));
}

static bool has_jumps(const MatModel *model) {
    const MatEamPotential *eam = mat_eam_of(model);
    const MatRadialKind *kinds[] = {&mat_radial_phi, &mat_radial_density, &mat_radial_dipole, &mat_radial_quadrupole};
    MatRadialJudge judge = {0};
    for (int host = 0; host < model->num_types; host++)
        for (int source = 0; source < model->num_types; source++) {
            /* F' at the densities of a few neighbors and of a whole shell. */
            double one = mat_eam_density(eam, source, host, fmin(0.26, model->range / 2)).value;
            judge.weight = 2 * fmax(fabs(mat_eam_embedding(eam, host, 3 * one).slope),
                                    fabs(mat_eam_embedding(eam, host, 12 * one).slope));
            for (int k = 0; k < (eam->dipole ? 4 : 2); k++)
                if (jumps_at_cutoff(&(MatRadial){model, kinds[k], .a = source, .b = host}, &judge))
                    return true;
        }
    return false;
}

static const MatFamily family = {.id = MAT_FAMILY_EAM,
                                 .force_name = "EAMForce",
                                 .type_word = "element",
                                 .types_are_elements = true,
                                 .has_jumps = has_jumps};

MatModel mat_eam_model(const MatEamPotential *potential) {
    return (MatModel){.family = &family,
                      .potential = potential,
                      .range = potential->cutoff,
                      .table_spacing = potential->r_phi->spacing,
                      .num_types = potential->tables.num_elements,
                      .type_names = (const char *const *)potential->tables.names};
}
