#include "platforms/host/charged_terms.h"
#include "platforms/reference/reference_families.h"
#include "platforms/reference/reference_pme.h"

bool mat_reference_charged(const MatReferenceJob *job) {
    const MatEvaluation *evaluation = job->evaluation;
    for (size_t k = 0; k < job->list->count; k++) {
        MatNeighbors pair = mat_pair_list_get(job->list, k);
        if (!mat_add_charged_pair(evaluation, pair.i, pair.j, pair.d))
            return false;
    }
    if (!mat_add_exceptions(evaluation, 0, evaluation->model->num_exceptions))
        return false;
    mat_add_self_and_volume_terms(evaluation);
    mat_stopwatch_lap(job->stopwatch, MAT_PHASE_FORCE);

    MatPmeMeshes meshes;
    bool succeeded = mat_find_meshes(evaluation, &meshes);
    for (int k = 0; succeeded && k < meshes.count; k++) {
        succeeded = mat_reference_pme(evaluation, &meshes.meshes[k]);
        mat_stopwatch_lap(job->stopwatch, MAT_PHASE_PME);
    }
    return succeeded;
}
