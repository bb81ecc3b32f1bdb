/* MEAM on a GPU: one kernel in which a team of threads does all for an atom, and one that delivers the forces. */
#include "core/meam/meam_potential.h"
#include "platforms/gpu/family.h"

enum { FIRST_CAPACITY = 48, MOST_THREADS = 64, RESIDENT_THREADS = 768, GLOBAL_ROOM = 1 << 28 };
static const double BUILD_COST = 0.5;

typedef struct {
    MAT_PART_MEMBERS(MatMeamSettings, MAT_MEAM_ARRAYS);
    size_t cleared_bytes; /* of the tallies */
} Meam;

static void set_model(void *state, MatGpuFrame *frame, const MatGpuUpdate *update) {
    Meam *meam = state;
    const MatMeamPotential *potential = mat_meam_of(frame->model);
    size_t count = potential->settings.elements;
    if (!update->needs_tables)
        return;
    meam->settings = potential->settings, meam->settings.capacity = FIRST_CAPACITY;
    mat_gpu_upload_reals(frame->gpu, &meam->arrays.constants, potential->constants, count * MAT_MEAM_ELEMENT_REALS);
    mat_gpu_upload_reals(frame->gpu, &meam->arrays.limits, *potential->limits, 2 * count * count * count);
    mat_gpu_upload_reals(frame->gpu, &meam->arrays.pair_rows, *potential->pair_rows,
                         count * (count + 1) / 2 * MAT_MEAM_ROWS * 4);
    mat_gpu_upload(frame->gpu, &meam->arrays.elements_of, frame->types.types, sizeof(int[MAT_MEAM_MAX_ELEMENTS]));
}

static MatProgram program_for(const Meam *meam, const MatNeighbors *neighbors, bool in_shared) {
    const MatGpuFrame *frame = neighbors->frame;
    MatProgram program = mat_neighbors_program(neighbors);
    MAT_ADD_PART(&program, meam, MatMeamSettings, MAT_MEAM_ARRAYS, meam);
    mat_define(&program, "ELEMENTS", meam->settings.elements);
    mat_define(&program, "AVERAGES_T", meam->settings.averages_t);
    mat_define(&program, "MIXES_REFERENCE", meam->settings.mixes_reference);
    mat_define(&program, "SLOPES", frame->settings.want_forces || frame->settings.want_virial);
    mat_define(&program, "VIRIAL", mat_meam_virial_for(frame->request));
    mat_define(&program, "IN_SHARED", in_shared);
    mat_add_source(&program, MAT_SOURCE_walk);
    mat_add_source(&program, MAT_SOURCE_meam_terms);
    mat_add_source(&program, MAT_SOURCE_teams);
    mat_add_source(&program, MAT_SOURCE_meam_site);
    mat_add_source(&program, MAT_SOURCE_meam);
    program.recipe.fewest_blocks =
        frame->gpu->device.limits.double_precision ? 1 : RESIDENT_THREADS / MAT_PLAIN_THREADS;
    return program;
}

/* The largest block of teams that fits in shared memory a few times over. It has no threads if not even a warp does. */
static MatLaunch fit_teams(const MatGpu *gpu, size_t team_bytes) {
    const MatDeviceLimits *limits = &gpu->device.limits;
    size_t scratch = limits->has_warps ? 0 : MAT_MEAM_TEAM * MAT_MEAM_MOST_SUMS * mat_gpu_real_size(gpu);
    for (int threads = mat_min(MOST_THREADS, limits->most_threads); threads >= MAT_GROUP; threads /= 2) {
        size_t bytes = threads / MAT_MEAM_TEAM * (team_bytes + scratch);
        int blocks = mat_resident_blocks(limits, bytes);
        if (blocks >= (threads > MAT_GROUP ? 4 : 1))
            return (MatLaunch){.threads = threads,
                               .shared_bytes = bytes,
                               .cached_blocks = mat_min(blocks, RESIDENT_THREADS / threads)};
    }
    return (MatLaunch){0};
}

static void queue_sites(Meam *meam, MatNeighbors *neighbors) {
    MatGpuFrame *frame = neighbors->frame;
    MatGpu *gpu = frame->gpu;
    MatMeamSettings *settings = &meam->settings;
    /* With an odd number of 16-byte banks in each, the teams of a warp do not collide. */
    settings->team_bytes = (int)((MAT_MEAM_ROOM(settings->capacity, mat_gpu_real_size(gpu)) + 15) / 16 | 1) * 16;
    MatLaunch launch = fit_teams(gpu, settings->team_bytes);
    bool in_shared = launch.threads > 0;
    if (!in_shared)
        launch =
            (MatLaunch){0, MAT_GROUP, MAT_GROUP * MAT_MEAM_MOST_SUMS * mat_gpu_real_size(gpu), .cached_blocks = 16};
    int members = frame->settings.members, teams = launch.threads / MAT_MEAM_TEAM;
    launch.blocks = (members + teams - 1) / teams;
    if (!in_shared)
        launch.blocks = mat_min(launch.blocks, GLOBAL_ROOM / teams / settings->team_bytes + 1);
    mat_gpu_reserve(gpu, &meam->arrays.workspaces,
                    in_shared ? 0 : (size_t)launch.blocks * teams * settings->team_bytes);

    const MatProgram program = program_for(meam, neighbors, in_shared);
    size_t bytes = frame->settings.particles * sizeof(mm_ulong) * (frame->settings.want_virial ? 12 : 3);
    if (bytes > meam->cleared_bytes) {
        mat_gpu_reserve(gpu, &meam->arrays.tallies, bytes);
        mat_launch(gpu, &program, "clear_tallies", mat_gpu_each(gpu, frame->settings.particles));
    }
    mat_gpu_enter_phase(gpu, MAT_PHASE_FORCE);
    for (settings->first_atom = 0; settings->first_atom < members; settings->first_atom += launch.blocks * teams)
        mat_launch(gpu, &program, "evaluate_sites", launch);
    mat_launch(gpu, &program, "deliver_tallies", mat_gpu_each_cached(gpu, members));
    mat_frame_publish(frame);
    meam->cleared_bytes = gpu->failed ? 0 : meam->arrays.tallies.bytes;
}

/* Fits the teams' room to the most neighbors that an atom had. Returns whether there was too little. */
static bool refit(Meam *meam, MatGpuFrame *frame) {
    const MatMirror *mirror = mat_frame_await(frame, frame->settings.serial);
    int *capacity = &meam->settings.capacity;
    bool was_short = mirror && mirror->tally > *capacity;
    if (was_short || (mirror && mirror->tally + 8 < *capacity))
        *capacity = (mirror->tally + 5) / 4 * 4;
    return was_short;
}

static void queue(void *state, MatGpuFrame *frame, MatNeighbors *neighbors) {
    const MatListClient client = mat_walking_client(frame, BUILD_COST);
    do {
        mat_neighbors_queue(neighbors, &client);
        queue_sites(state, neighbors);
    } while (mat_neighbors_must_repeat(neighbors) || refit(state, frame));
}

const MatGpuFamily mat_gpu_meam = {sizeof(Meam), set_model, .queue = queue};
