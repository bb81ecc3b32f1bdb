/* Local swaps on a GPU. The host only starts the sweeps, and now and then reads how many trials are left. */
#include "core/swaps/swap_model.h"
#include "platforms/gpu/family.h"
#include <math.h>

/* Narrow cells make for many trials at once. */
static const double ACTIVE_WIDTH = 1;
enum { MOST_SWEEPS_AT_ONCE = 100 };

typedef struct {
    MAT_PART_MEMBERS(MatSwapSettings, MAT_SWAP_ARRAYS);
} Swaps;

static void set_model(void *state, MatGpuFrame *frame, const MatGpuUpdate *update) {
    (void)update;
    Swaps *swaps = state;
    const MatSwapModel *model = mat_swaps_of(frame->model);
    mat_gpu_upload(frame->gpu, &swaps->arrays.rows, model->rows, model->num_rows * sizeof *model->rows);
    mat_gpu_upload(frame->gpu, &swaps->arrays.pair_of, model->pair_of,
                   sizeof(int) * model->settings.elements * model->settings.elements);
    mat_gpu_upload(frame->gpu, &swaps->arrays.can_swap, model->can_swap, frame->settings.particles * sizeof(int));
}

static void reserve(Swaps *swaps, const MatGpuFrame *frame) {
    MatGpu *gpu = frame->gpu;
    size_t sites = frame->settings.members, cells = mat_swap_cells(&swaps->settings) + 1;
    mat_gpu_reserve(gpu, &swaps->arrays.sites, sites * sizeof(MatSite));
    mat_gpu_reserve(gpu, &swaps->arrays.states, sites * sizeof(double) * (1 + swaps->settings.sums));
    mat_gpu_reserve(gpu, &swaps->arrays.binned, sites * sizeof(int));
    mat_gpu_reserve(gpu, &swaps->arrays.unsorted, sites * sizeof(int));
    mat_gpu_reserve(gpu, &swaps->arrays.places, sites * sizeof(double[3]));
    mat_gpu_reserve(gpu, &swaps->arrays.turns, sites * sizeof(int[2]));
    mat_gpu_reserve(gpu, &swaps->arrays.populations, cells * sizeof(int));
    mat_gpu_reserve(gpu, &swaps->arrays.starts, cells * sizeof(int));
    mat_gpu_reserve(gpu, &swaps->arrays.occupied, cells * sizeof(int));
    mat_gpu_reserve(gpu, &swaps->arrays.pair_counts, cells * sizeof(MatSwapCounts));
}

static void reserve_logs(Swaps *swaps, const MatNeighbors *neighbors) {
    int rounds = (neighbors->report.longest_list + MAT_CHUNK) / MAT_SWAP_TEAM + 1;
    size_t pairs = (mat_swap_cells(&swaps->settings) + 1) / 2;
    swaps->settings.log_entries = (rounds * neighbors->settings.pieces + 1) * MAT_SWAP_TEAM;
    mat_gpu_reserve(neighbors->frame->gpu, &swaps->arrays.logs,
                    pairs * MAT_SWAP_LOG_DOUBLES(swaps->settings) * sizeof(double));
}

static MatProgram program_for(const Swaps *swaps, const MatNeighbors *neighbors) {
    MatProgram program = mat_neighbors_program(neighbors);
    MAT_ADD_PART(&program, swap, MatSwapSettings, MAT_SWAP_ARRAYS, swaps);
    mat_define(&program, "SUMS", swaps->settings.sums);
    mat_add_source(&program, MAT_SOURCE_walk);
    mat_add_source(&program, MAT_SOURCE_particles);
    mat_add_source(&program, MAT_SOURCE_random);
    mat_add_source(&program, MAT_SOURCE_swap_teams);
    mat_add_source(&program, MAT_SOURCE_swap_trials);
    mat_add_source(&program, MAT_SOURCE_swaps);
    return program;
}

static MatLaunch teams(const Swaps *swaps, int count) {
    size_t sums = mat_max(1 + swaps->settings.sums, 3);
    return (MatLaunch){count, MAT_SWAP_TEAM, 2 * sums * MAT_SWAP_TEAM * sizeof(double), .cached_blocks = 8};
}

static void queue_sweep(const Swaps *swaps, const MatGpuFrame *frame, const MatProgram *program) {
    MatGpu *gpu = frame->gpu;
    const MatLaunch each = mat_gpu_each_cached(gpu, frame->settings.members);
    mat_launch(gpu, program, "bin_sites", each);
    mat_launch(gpu, program, "plan_trials", teams(swaps, 1));
    mat_launch(gpu, program, "scatter_sites", each);
    mat_launch(gpu, program, "order_sites", each);
    mat_launch(gpu, program, "run_trials", teams(swaps, (mat_swap_cells(&swaps->settings) + 1) / 2));
}

static void run_sweeps(Swaps *swaps, const MatGpuFrame *frame, const MatProgram *program) {
    MatGpu *gpu = frame->gpu;
    MatSwapRun *run = frame->request->swaps;
    const double *active = swaps->settings.active;
    const double each = fmax(mat_swaps_of(frame->model)->num_swapped * active[0] * active[1] * active[2], 1);
    MatSweep sweep = {.trials_left = run->trials};
    mat_gpu_upload(gpu, &swaps->arrays.sweep, &sweep, sizeof sweep);
    for (uint64_t done = 0; sweep.trials_left > 0 && !gpu->failed;) {
        for (int left = (int)fmin(ceil(sweep.trials_left / each), MOST_SWEEPS_AT_ONCE); left > 0; left--) {
            mat_start_sweep(&swaps->settings, run, done++);
            queue_sweep(swaps, frame, program);
        }
        mat_launch(gpu, program, "plan_trials", teams(swaps, 1)); /* to add up the last sweep */
        mat_gpu_download(gpu, &swaps->arrays.sweep, &sweep);
    }
    run->counts = sweep.counts;
}

static void queue(void *state, MatGpuFrame *frame, MatNeighbors *neighbors) {
    Swaps *swaps = state;
    const MatListClient client = mat_walking_client(frame, 1);
    const MatLaunch each = mat_gpu_each_cached(frame->gpu, frame->settings.members);
    swaps->settings = mat_swap_settings(mat_swaps_of(frame->model), frame->request->swaps, &frame->box,
                                        frame->settings.box, ACTIVE_WIDTH);
    reserve(swaps, frame);
    MatProgram program;
    do {
        mat_neighbors_queue(neighbors, &client);
        program = program_for(swaps, neighbors);
        mat_launch(frame->gpu, &program, "describe_sites", each);
    } while (mat_neighbors_must_repeat(neighbors));
    reserve_logs(swaps, neighbors);
    mat_launch(frame->gpu, &program, "start_sites", each);
    run_sweeps(swaps, frame, &program);
    mat_launch(frame->gpu, &program, "move_atoms", each);
    neighbors->valid = false;
}

const MatGpuFamily mat_gpu_swaps = {sizeof(Swaps), set_model, .queue = queue};
