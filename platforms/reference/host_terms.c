#include "platforms/reference/host_terms.h"

#include "core/faults.h"
#include "core/particle_census.h"
#include <math.h>

void mat_add_energy(const MatEvaluation *evaluation, int particle, double energy) {
    evaluation->totals->energy += energy;
    if (evaluation->request->particle_energies)
        evaluation->request->particle_energies[particle] += energy;
}

void mat_add_virial(const MatEvaluation *evaluation, int particle, int a, int b, double virial) {
    evaluation->totals->virial[a][b] += virial;
    if (evaluation->request->particle_virials)
        evaluation->request->particle_virials[9 * (size_t)particle + 3 * (size_t)a + b] += virial;
}

void mat_add_pair(const MatEvaluation *evaluation, int i, int j, const double d[3], double energy,
                  const double force[3]) {
    const MatRequest *request = evaluation->request;
    double(*forces)[3] = evaluation->frame->forces;
    evaluation->totals->energy += energy;
    for (int a = 0; forces && a < 3; a++) {
        forces[i][a] += force[a];
        forces[j][a] -= force[a];
    }
    if (request->particle_energies) {
        request->particle_energies[i] += energy / 2;
        request->particle_energies[j] += energy / 2;
    }
    for (int k = 0; request->virial && k < 9; k++)
        evaluation->totals->virial[k / 3][k % 3] += d[k / 3] * force[k % 3];
    for (int k = 0; request->particle_virials && k < 9; k++) {
        request->particle_virials[9 * (size_t)i + k] += d[k / 3] * force[k % 3] / 2;
        request->particle_virials[9 * (size_t)j + k] += d[k / 3] * force[k % 3] / 2;
    }
}

static bool add_scaled_pair(const MatEvaluation *evaluation, const MatException *pair, const double d[3]) {
    const MatModel *model = evaluation->model;
    int i = pair->particle1, j = pair->particle2, a = model->types[i], b = model->types[j];
    double r = sqrt(mat_dot(d, d)), charges = model->charges[i] * model->charges[j];
    if (r < MAT_SAME_POINT && (pair->coulomb_scale != 0 || pair->pair_scale != 0))
        return mat_fault_coincident(i, j, evaluation->error);
    MatSample terms = {0, 0}, coulomb = {0, 0};
    if (pair->pair_scale != 0) {
        if (r < mat_pair_collapse_radius(model->pair, a, b))
            mat_note_collapse(&evaluation->totals->hazards, i, j, r);
        terms = mat_pair_short_range(model->pair, a, b, r);
    }
    if (charges != 0)
        coulomb = mat_pair_scaled_coulomb(model->pair, pair->coulomb_scale, r);
    double slope = pair->pair_scale * terms.slope + charges * coulomb.slope;
    /* Only a pair that is scaled away may be this close, and its force goes to zero with r. */
    bool vanishing = r < MAT_PAIR_MIN_DISTANCE && pair->coulomb_scale == 0 && pair->pair_scale == 0;
    double along = -slope / (vanishing ? MAT_PAIR_MIN_DISTANCE : r);
    mat_add_pair(evaluation, i, j, d, pair->pair_scale * terms.value + charges * coulomb.value,
                 (double[]){along * d[0], along * d[1], along * d[2]});
    return true;
}

bool mat_add_charged_pair(const MatEvaluation *evaluation, int i, int j, const double d[3]) {
    return add_scaled_pair(evaluation, &(MatException){i, j, 1, 1}, d);
}

typedef struct {
    const MatEvaluation *evaluation;
    int i, j;
    bool succeeded;
} FarImages;

static void add_far_image(void *data, const double d[3]) {
    FarImages *far = data;
    far->succeeded = far->succeeded && mat_add_charged_pair(far->evaluation, far->i, far->j, d);
}

bool mat_add_exceptions(const MatEvaluation *evaluation, int begin, int end) {
    const MatModel *model = evaluation->model;
    const MatFrame *frame = evaluation->frame;
    for (int k = begin; k < end; k++) {
        const MatException *exception = &model->exceptions[k];
        FarImages far = {evaluation, exception->particle1, exception->particle2, true};
        if (model->types[far.i] == MAT_NO_TYPE || model->types[far.j] == MAT_NO_TYPE)
            continue;
        double d[3];
        for (int a = 0; a < 3; a++)
            d[a] = frame->positions[far.i][a] - frame->positions[far.j][a];
        mat_box_nearest_image(&frame->box, d);
        far.succeeded = add_scaled_pair(evaluation, exception, d);
        mat_box_other_images(&frame->box, d, mat_model_range(model), add_far_image, &far);
        if (!far.succeeded)
            return false;
    }
    return true;
}

bool mat_add_self_and_volume_terms(const MatEvaluation *evaluation) {
    const MatModel *model = evaluation->model;
    const MatRequest *request = evaluation->request;
    if (!request->energy && !request->virial && !request->particle_energies && !request->particle_virials)
        return true;
    MatCensus census;
    mat_census_take(&census, model);
    mat_census_add_terms(model, &census, evaluation->frame->box.volume, request, evaluation->totals);
    return true;
}

MatEamSite mat_eam_site(const MatEamPotential *potential, int element, const MatEamSums *sums) {
    const MatEamTables *tables = &potential->tables;
    MatSample embedding = mat_eam_embedding(potential, element, sums->rho);
    MatEamSite site = {embedding.value, embedding.slope, 0, 1};
    if (tables->format == MAT_EAM_ADP) {
        double trace = sums->lambda[0][0] + sums->lambda[1][1] + sums->lambda[2][2];
        site.energy += mat_dot(sums->mu, sums->mu) / 2 - trace * trace / 6;
        for (int a = 0; a < 3; a++)
            site.energy += mat_dot(sums->lambda[a], sums->lambda[a]) / 2;
    } else if (tables->format == MAT_EAM_CD && sums->rho == 0)
        site.pair_scale = NAN;
    else if (tables->format == MAT_EAM_CD) {
        double concentration = sums->rho_second / sums->rho;
        MatSample scale = mat_eam_mixing(potential, concentration);
        site.pair_scale = scale.value;
        site.by_rho_second = scale.slope * sums->mixed_pairs / (2 * sums->rho);
        site.by_rho -= concentration * site.by_rho_second;
    }
    return site;
}
