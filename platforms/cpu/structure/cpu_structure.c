#include "platforms/cpu/family.h"
#include "platforms/host/host_neighborhood.h"

enum { ATOM_COST = 1000 }; /* roughly, in nanoseconds */

static void judge_chunk(void *data, int index, int thread) {
    (void)thread;
    const MatCpuJob *job = data;
    const MatCpuChunk *chunk = &job->neighbors->chunks[index];
    const MatStructureSettings settings = mat_structure_of(job->evaluation->model);
    for (int atom = 0; atom < chunk->num_atoms; atom++) {
        Neighborhood near;
        start_neighborhood(&near, settings);
        const MatCpuList list = mat_cpu_list_of(job->neighbors, chunk, atom);
        for (size_t k = 0; k < list.count; k++) {
            double d[3];
            mat_cpu_separation(job->neighbors, chunk->offsets[atom], list.offsets[k * list.stride], d);
            offer_neighbor(&near, settings, d);
        }
        job->evaluation->request->particle_energies[chunk->particles[atom]] = judge_neighborhood(&near, settings);
    }
}

static bool evaluate(void *state, const MatCpuJob *job) {
    (void)state;
    mat_cpu_for_each(job->workers, job->neighbors->num_chunks, (double)job->neighbors->cells.num_homes * ATOM_COST,
                     judge_chunk, (void *)job);
    return true;
}

const MatCpuFamily mat_cpu_structure = {.evaluate = evaluate};
