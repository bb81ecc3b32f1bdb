#include "platforms/host/charged_terms.h"

#include "core/charged/particle_census.h"
#include "core/model/faults.h"
#include <math.h>

static bool add_scaled_pair(const MatEvaluation *evaluation, const MatException *pair, const double d[3]) {
    const MatModel *model = evaluation->model;
    int i = pair->particle1, j = pair->particle2, a = model->types[i], b = model->types[j];
    double r = sqrt(mat_dot(d, d)), charges = model->charges[i] * model->charges[j];
    if (r < MAT_SAME_POINT && (pair->coulomb_scale != 0 || pair->pair_scale != 0))
        return mat_fault_coincident(i, j, evaluation->error);
    MatSample terms = {0, 0}, coulomb = {0, 0};
    if (pair->pair_scale != 0) {
        if (r < mat_pair_collapse_radius(mat_field_of(model), a, b))
            mat_note_collapse(&evaluation->totals->hazards, i, j, r);
        terms = mat_pair_short_range(mat_field_of(model), a, b, r);
    }
    if (charges != 0)
        coulomb = mat_pair_scaled_coulomb(mat_field_of(model), pair->coulomb_scale, r);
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
        mat_box_other_images(&frame->box, d, model->range, add_far_image, &far);
        if (!far.succeeded)
            return false;
    }
    return true;
}

void mat_add_self_and_volume_terms(const MatEvaluation *evaluation) {
    const MatModel *model = evaluation->model;
    const MatRequest *request = evaluation->request;
    if (!request->energy && !request->virial && !request->particle_energies && !request->particle_virials)
        return;
    MatCensus census;
    mat_census_take(&census, model);
    mat_census_add_terms(model, &census, evaluation->frame->box.volume, request, evaluation->totals);
}

bool mat_find_meshes(const MatEvaluation *evaluation, MatPmeMeshes *meshes) {
    const MatFrame *frame = evaluation->frame;
    const MatPmeSource source = mat_pme_source(evaluation->model);
    meshes->count = 0;
    return !source.split ||
           mat_pme_choose_meshes(&source, &frame->box, mat_pme_thickness(source.model, &frame->box, frame->positions),
                                 evaluation->request, meshes, evaluation->error);
}
