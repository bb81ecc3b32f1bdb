#include "platforms/host/host_neighborhood.h"
#include "platforms/reference/reference_families.h"
#include <stdlib.h>

bool mat_reference_structure(const MatReferenceJob *job) {
    const MatModel *model = job->evaluation->model;
    const MatStructureSettings settings = mat_structure_of(model);
    Neighborhood *near = mat_allocate(model->num_particles, sizeof *near, job->evaluation->error);
    if (!near)
        return false;
    for (int i = 0; i < model->num_particles; i++)
        start_neighborhood(&near[i], settings);
    for (size_t k = 0; k < job->list->count; k++) {
        MatNeighbors pair = mat_pair_list_get(job->list, k);
        offer_neighbor(&near[pair.i], settings, pair.d);
        offer_neighbor(&near[pair.j], settings, (double[]){-pair.d[0], -pair.d[1], -pair.d[2]});
    }
    for (int i = 0; i < model->num_particles; i++)
        if (model->types[i] != MAT_NO_TYPE)
            mat_add_energy(job->evaluation, i, judge_neighborhood(&near[i], settings));
    free(near);
    return true;
}
