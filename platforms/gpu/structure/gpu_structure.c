#include "core/structure/structure_model.h"
#include "platforms/gpu/family.h"

static void queue(void *state, MatGpuFrame *frame, MatNeighbors *neighbors) {
    (void)state;
    const MatListClient client = mat_walking_client(frame, 1);
    const MatStructureSettings settings = mat_structure_of(frame->model);
    do {
        mat_neighbors_queue(neighbors, &client);
        MatProgram program = mat_neighbors_program(neighbors);
        MAT_ADD_SETTINGS(&program, structure, MatStructureSettings, &settings);
        mat_add_source(&program, MAT_SOURCE_walk);
        mat_add_source(&program, MAT_SOURCE_neighborhood);
        mat_add_source(&program, MAT_SOURCE_structure);
        mat_launch(frame->gpu, &program, "judge_structure", mat_gpu_each_cached(frame->gpu, frame->settings.members));
    } while (mat_neighbors_must_repeat(neighbors));
}

const MatGpuFamily mat_gpu_structure = {.queue = queue};
