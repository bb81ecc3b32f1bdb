#include "platforms/gpu/passes/passes.h"

/* The threads that a multiprocessor's registers can hold. */
static int resident_threads(const MatPasses *passes, const MatGpu *gpu) {
    return gpu->device.limits.double_precision || passes->many_registers ? 768 : 1024;
}

static bool is_underfilled(const MatPasses *passes, const MatGpuFrame *frame) {
    return frame->settings.members <=
           resident_threads(passes, frame->gpu) / 2 * frame->gpu->device.limits.multiprocessors;
}

static int usable_threads(const MatPasses *passes, const MatGpuFrame *frame, bool leaves_room) {
    int threads = resident_threads(passes, frame->gpu);
    return !leaves_room || !frame->gpu->device.limits.overlaps_streams ? threads
           : is_underfilled(passes, frame)                             ? threads / 2
                                                                       : threads / 4 * 3;
}

static size_t table_bytes(const MatPasses *passes, const MatGpu *gpu, MatCurves curves) {
    return (size_t)curves.count * passes->fast_rows * 4 * mat_gpu_real_size(gpu);
}

MatListClient mat_passes_as_client(const MatPasses *passes, const MatGpuFrame *frame, bool has_side_stream) {
    return (MatListClient){.atom_bytes = passes->force_planes * 4 * mat_gpu_real_size(frame->gpu),
                           .table_bytes = table_bytes(passes, frame->gpu, passes->force_curves),
                           .reads = passes->reads,
                           .lookups = passes->lookups,
                           .threads = usable_threads(passes, frame, has_side_stream && !is_underfilled(passes, frame)),
                           .build_cost = passes->build_cost,
                           .has_side_stream = has_side_stream};
}

MatProgram mat_pair_program(const MatNeighbors *neighbors, bool central) {
    MatProgram program = mat_neighbors_program(neighbors);
    mat_define(&program, "TYPES", neighbors->frame->types.count);
    mat_define(&program, "CENTRAL", central);
    mat_add_source(&program, MAT_SOURCE_pairs);
    return program;
}

/* How many copies of a table fit beside `rest`. With none, it is read from global memory. */
static int copies_that_fit(const MatDeviceLimits *limits, const MatPlan *plan, size_t bytes, size_t rest) {
    if (bytes == 0)
        return 0;
    int fewest_blocks = (plan->blocks + 1) / 2;
    if (mat_resident_blocks(limits, rest + MAT_CHUNK * bytes) >=
        (plan->copies == MAT_CHUNK ? fewest_blocks : plan->blocks))
        return MAT_CHUNK;
    /* Fewer copies gain little, and are not worth a block. */
    int blocks = mat_max(mat_min(mat_resident_blocks(limits, rest + bytes), plan->blocks), fewest_blocks);
    int copies = MAT_CHUNK / 2;
    while (copies > 0 && mat_resident_blocks(limits, rest + copies * bytes) < blocks)
        copies /= 2;
    return copies;
}

typedef struct {
    MatLaunch launch;
    int copies;
    bool split; /* each list among several warps */
} Layout;

static Layout lay_out(const MatPasses *passes, const MatNeighbors *neighbors, const MatPass *pass) {
    const MatGpuFrame *frame = neighbors->frame;
    const MatDeviceLimits *limits = &frame->gpu->device.limits;
    size_t real = mat_gpu_real_size(frame->gpu), table = table_bytes(passes, frame->gpu, pass->curves);
    size_t bytes = MAT_SHARED_HEADER + (size_t)neighbors->settings.piece_capacity * pass->planes * 4 * real;
    Layout layout = {.copies = copies_that_fit(limits, &neighbors->plan, table, bytes)};
    bytes += layout.copies * table;

    int blocks = mat_min(mat_resident_blocks(limits, bytes), neighbors->plan.blocks);
    int threads = usable_threads(passes, frame, pass->leaves_room);
    size_t shares_bytes = 3 * real * resident_threads(passes, frame->gpu);
    layout.split = pass->has_long_lists && pass->forces && !pass->observe && is_underfilled(passes, frame) &&
                   threads <= limits->most_threads && mat_resident_blocks(limits, bytes + shares_bytes) > 0;
    if (layout.split)
        bytes += shares_bytes, blocks = 1;
    int tiles = frame->settings.rebuilt ? neighbors->build.settings.table_size : neighbors->report.tiles;
    layout.launch = (MatLaunch){.blocks = mat_min(blocks * limits->multiprocessors, tiles),
                                .threads = mat_min(threads / blocks / MAT_GROUP * MAT_GROUP, limits->most_threads),
                                .shared_bytes = bytes,
                                .cached_blocks = layout.copies == 0 || !pass->leaves_room ? blocks : 0};
    return layout;
}

static void launch_delivery(MatPasses *passes, const MatNeighbors *neighbors, const char *kernel) {
    MatGpu *gpu = neighbors->frame->gpu;
    MatProgram program = mat_neighbors_program(neighbors);
    MAT_ADD_PART(&program, pass, MatPassSettings, MAT_PASS_ARRAYS, passes);
    mat_add_source(&program, MAT_SOURCE_deliver);
    mat_launch(gpu, &program, kernel, mat_gpu_each_cached(gpu, neighbors->frame->settings.particles));
}

void mat_queue_pass(MatPasses *passes, const MatNeighbors *neighbors, MatProgram program, const char *source,
                    const MatPass *pass) {
    const MatGpuFrame *frame = neighbors->frame;
    MatGpu *gpu = frame->gpu;
    if (gpu->failed)
        return;
    const Layout layout = lay_out(passes, neighbors, pass);
    bool holds_forces = pass->forces && neighbors->random_order;
    if (holds_forces || pass->keeps_forces)
        mat_gpu_reserve(gpu, &passes->arrays.held_forces, frame->settings.members * 4 * mat_gpu_real_size(gpu));
    passes->settings.range_squared = mat_real(frame->model->range * frame->model->range);
    passes->settings.publishes = pass->first && !gpu->device.note_published;

    program.recipe.most_threads = resident_threads(passes, gpu);
    MAT_ADD_PART(&program, pass, MatPassSettings, MAT_PASS_ARRAYS, passes);
    mat_define(&program, "PASS", pass->index);
    mat_define(&program, "FORCES", pass->forces);
    mat_define(&program, "OBSERVE", pass->observe);
    mat_define(&program, "EXTRAS", pass->planes - 1);
    mat_define(&program, "TYPE_MASK", frame->settings.type_mask);
    mat_define(&program, "SPLIT", layout.split);
    mat_define(&program, "HOLD_FORCES", holds_forces);
    mat_define(&program, "KEEP_FORCES", pass->keeps_forces);
    mat_define(&program, "FUNCTIONS", passes->num_functions);
    mat_define(&program, "FAST_ROWS", passes->fast_rows);
    mat_define(&program, "FAST_BITS", passes->fast_bits);
    mat_define(&program, "FIRST_CURVE", pass->curves.first);
    mat_define(&program, "CURVES", pass->curves.count);
    mat_define(&program, "COPIES", layout.copies);
    mat_add_source(&program, MAT_SOURCE_fast_rows);
    mat_add_source(&program, source);
    mat_add_source(&program, MAT_SOURCE_passes);
    mat_gpu_enter_phase(gpu, pass->phase);
    mat_launch(gpu, &program, "run_pass", layout.launch);
    if (holds_forces && frame->settings.want_forces)
        launch_delivery(passes, neighbors, "deliver_forces");
    passes->kept_serial = pass->keeps_forces ? frame->settings.serial : 0;
    passes->kept_box = frame->box;
}

bool mat_repeat_kept_forces(MatPasses *passes, MatNeighbors *neighbors, const MatListClient *client) {
    MatGpuFrame *frame = neighbors->frame;
    MatFrameSettings *settings = &frame->settings;
    bool may_repeat = passes->kept_serial == settings->serial && neighbors->valid && !settings->relabeled &&
                      !settings->want_energy && !settings->want_virial;
    for (int k = 0; k < 9; k++)
        may_repeat &= passes->kept_box.vectors[k / 3][k % 3] == frame->box.vectors[k / 3][k % 3];
    if (!may_repeat)
        return false;
    settings->expects_no_move = true;
    mat_neighbors_queue(neighbors, client);
    settings->expects_no_move = false;
    passes->settings.publishes = !frame->gpu->device.note_published;
    launch_delivery(passes, neighbors, "repeat_forces");
    return !mat_neighbors_must_repeat(neighbors);
}
