#include "platforms/host/meam_host.h"
#include "platforms/reference/reference_families.h"
#include <stdlib.h>

/* For each particle, a chain through the ends of the pairs that it is in. End 2k + 1 is the second of pair k. */
typedef struct {
    size_t *first, *next; /* one more than an end, or 0 */
    int longest;
} Chains;

static bool link_pairs(const MatReferenceJob *job, Chains *chains) {
    const MatEvaluation *evaluation = job->evaluation;
    if (!(chains->first = mat_allocate(evaluation->model->num_particles, sizeof(size_t), evaluation->error)) ||
        !(chains->next = mat_allocate(2 * job->list->count, sizeof(size_t), evaluation->error)))
        return false;
    for (size_t end = 0; end < 2 * job->list->count; end++) {
        size_t *first = &chains->first[job->list->cells.particle[job->list->points[end / 2][end % 2]]];
        chains->next[end] = *first, *first = end + 1;
    }
    for (int i = 0; i < evaluation->model->num_particles; i++) {
        int length = 0;
        for (size_t link = chains->first[i]; link; link = chains->next[link - 1])
            length++;
        chains->longest = length > chains->longest ? length : chains->longest;
    }
    return true;
}

static void add_site(const MatReferenceJob *job, const Chains *chains, int i, MatMeamAtom *atoms, void *scratch) {
    const MatEvaluation *evaluation = job->evaluation;
    const MatModel *model = evaluation->model;
    int count = 0;
    atoms[0] = (MatMeamAtom){.element = model->types[i], .index = i};
    for (size_t link = chains->first[i]; link; link = chains->next[link - 1]) {
        const MatNeighbors pair = mat_pair_list_get(job->list, (link - 1) / 2);
        int other = link % 2 ? pair.j : pair.i, sign = link % 2 ? -1 : 1;
        atoms[++count] = (MatMeamAtom){.d = {sign * pair.d[0], sign * pair.d[1], sign * pair.d[2]},
                                       .element = model->types[other],
                                       .index = other};
    }
    mat_add_energy(evaluation, i,
                   mat_meam_evaluate_site(mat_meam_of(model), evaluation->request, atoms, count, scratch));
    for (const MatMeamAtom *atom = atoms; atom <= atoms + count; atom++) {
        for (int a = 0; evaluation->frame->forces && a < 3; a++)
            evaluation->frame->forces[atom->index][a] += atom->force[a];
        for (int c = 0; c < 9; c++)
            mat_add_virial(evaluation, atom->index, c / 3, c % 3, atom->virial[c]);
    }
}

bool mat_reference_meam(const MatReferenceJob *job) {
    const MatEvaluation *evaluation = job->evaluation;
    Chains chains = {0};
    MatMeamAtom *atoms =
        link_pairs(job, &chains) ? mat_allocate(chains.longest + 1, sizeof *atoms, evaluation->error) : NULL;
    void *scratch = atoms ? mat_allocate(1, mat_meam_scratch_bytes(chains.longest), evaluation->error) : NULL;
    bool allocated = scratch != NULL;
    for (int i = 0; allocated && i < evaluation->model->num_particles; i++)
        if (evaluation->model->types[i] != MAT_NO_TYPE)
            add_site(job, &chains, i, atoms, scratch);
    mat_stopwatch_lap(job->stopwatch, MAT_PHASE_FORCE);
    free(chains.first);
    free(chains.next);
    free(atoms);
    free(scratch);
    return allocated;
}
