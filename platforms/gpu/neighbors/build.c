#include "platforms/gpu/neighbors/build.h"

#include "core/model/faults.h"
#include <limits.h>
#include <math.h>

/* What a pass over forces draws through the cache for an atom. */
enum { CACHED_BYTES_AN_ATOM = 256 };

bool mat_refuse_crowding(const MatNeighbors *neighbors, double count) {
    MatGpu *gpu = neighbors->frame->gpu;
    return mat_gpu_check(gpu, mat_fault_too_many_neighbors(neighbors->frame->model, count, &gpu->error));
}

static double atoms_in_a_brick(const MatNeighbors *neighbors) {
    return neighbors->history.demand.density * neighbors->lattice.volume;
}

/* Works out which bricks a halo draws on, and how an entry names one of them and an atom. */
static bool describe_halos(MatNeighbors *neighbors) {
    MatGpu *gpu = neighbors->frame->gpu;
    MatListSettings *lists = &neighbors->settings;
    MatBuildSettings *build = &neighbors->build.settings;
    const double *heights = neighbors->lattice.heights;
    const int members = neighbors->frame->settings.members;
    double images = 1, widening = pow(neighbors->radius / neighbors->frame->model->range, 3);
    /* The margin covers the rounding of floats. */
    build->radius = (float)(neighbors->radius * (1 + 1e-5) + 1e-6 * fmax(heights[0], fmax(heights[1], heights[2])));
    build->skew = (float)mat_lattice_skew(&neighbors->lattice);
    for (int k = 0; k < 3; k++) {
        build->heights[k] = (float)heights[k];
        lists->span[k] = (int)fmin(ceil(build->radius / heights[k]), 1e6);
        images *= 2 * lists->span[k] + 1;
    }
    for (lists->index_bits = 1; members > 1LL << lists->index_bits;)
        lists->index_bits++;
    if (images > 64.0 * MAT_MAX_NEIGHBORS)
        return mat_refuse_crowding(neighbors, images / widening / 2);
    if (images > ldexp(1, 32 - lists->index_bits))
        return mat_gpu_check(gpu, mat_fail(&gpu->error,
                                           "%d atoms in a box this thin have more periodic images than a GPU's lists "
                                           "can number. Repeat the cell along its thinnest axis.",
                                           members));
    lists->images = (int)images;
    build->columns = atoms_in_a_brick(neighbors) > 400 ? 3 : 2;
    build->neighbor_limit = (int)fmin(MAT_MAX_NEIGHBORS * widening, 1e6);
    return true;
}

/* Takes the planned number of pieces, or as many more as it takes for a client's kernels and the build's to fit. */
static void cut_halos(MatNeighbors *neighbors) {
    MatListSettings *lists = &neighbors->settings;
    MatBuildSettings *build = &neighbors->build.settings;
    const MatDemand *demand = &neighbors->history.demand;
    size_t room = neighbors->frame->gpu->device.limits.block_shared_bytes;
    double halo =
        fmin(1.03 * demand->halo_density * mat_halo_volume(&neighbors->lattice, neighbors->radius), INT_MAX / 2);
    for (lists->pieces = neighbors->plan.pieces;; lists->pieces += 1 + lists->pieces / 8) {
        lists->piece_capacity = ((int)(halo / lists->pieces) / MAT_CHUNK + 4) * MAT_CHUNK;
        build->word_capacity = (int)ceil(demand->words / lists->pieces) + MAT_CHUNK;
        if (MAT_SHARED_HEADER + lists->piece_capacity * demand->client.atom_bytes <= room &&
            mat_list_staged_bytes(lists->piece_capacity) + mat_list_warp_bytes(build->word_capacity) <= room)
            break;
    }
    /* By chance, one piece can hold more than its share of an atom's neighbors. */
    double share = (double)build->neighbor_limit / lists->pieces;
    build->list_limit = (int)(share + (lists->pieces > 1 ? 6 * sqrt(share) + 2 * MAT_CHUNK : 0));
}

static void reserve_brick_table(MatNeighbors *neighbors) {
    MatGpu *gpu = neighbors->frame->gpu;
    const int *counts = neighbors->settings.bricks;
    double bricks = (double)counts[0] * counts[1] * counts[2];
    double occupied = neighbors->frame->settings.members / fmax(atoms_in_a_brick(neighbors), 1);
    double wanted = fmin(bricks, fmax(4 * occupied + 64, neighbors->history.least_table_size));
    size_t size = neighbors->build.settings.table_size = wanted < bricks ? (int)wanted | 1 : (int)wanted;
    mat_gpu_check(gpu, wanted * MAT_BRICK_INTS < INT_MAX ||
                           mat_fail(&gpu->error, "The atoms are scattered too thinly for a GPU's cell lists."));
    mat_gpu_reserve(gpu, &neighbors->build.arrays.keys, size * sizeof(mm_ulong));
    mat_gpu_reserve(gpu, &neighbors->build.arrays.starts, size * MAT_BRICK_INTS * sizeof(int));
    mat_gpu_reserve(gpu, &neighbors->build.arrays.tile_of, size * sizeof(int));
    mat_gpu_reserve(gpu, &neighbors->arrays.tiles, size * sizeof(MatTile));
}

static void reserve_atoms(MatNeighbors *neighbors) {
    MatGpu *gpu = neighbors->frame->gpu;
    const MatBuildSettings *build = &neighbors->build.settings;
    size_t members = neighbors->frame->settings.members, particles = neighbors->frame->settings.particles;
    size_t real = mat_gpu_real_size(gpu);
    mat_gpu_reserve(gpu, &neighbors->build.arrays.bins, particles * sizeof(int[2]));
    mat_gpu_reserve(gpu, &neighbors->build.arrays.unordered, members * sizeof(int));
    if (build->mean_weight > 0)
        mat_gpu_reserve(gpu, &neighbors->build.arrays.means, particles * sizeof(float[4]));
    mat_gpu_reserve(gpu, &neighbors->arrays.atom_of, build->wants_atom_of ? particles * sizeof(int) : 0);
    mat_gpu_reserve(gpu, &neighbors->arrays.slot_of, members * sizeof(int));
    mat_gpu_reserve(gpu, &neighbors->arrays.labels, members * real);
    mat_gpu_reserve(gpu, &neighbors->arrays.anchors, members * 4 * real);
    mat_gpu_reserve(gpu, &neighbors->arrays.atoms, particles * 4 * real); /* the sort uses it by slot */
}

/* Halos and lists follow the skin, so they grow in larger steps. A pass may read two chunks past the last list. */
static void reserve_lists(MatNeighbors *neighbors) {
    MatGpu *gpu = neighbors->frame->gpu;
    MatArray *halo = &neighbors->arrays.halo, *chunks = &neighbors->arrays.chunks;
    const size_t chunk_bytes = sizeof(uint16_t[MAT_GROUP][MAT_CHUNK]), members = neighbors->frame->settings.members;
    size_t halo_bytes = (size_t)neighbors->history.halo_entries * sizeof(uint32_t);
    size_t list_bytes = ((size_t)neighbors->history.list_chunks + 2) * chunk_bytes;
    mat_gpu_reserve(gpu, &neighbors->arrays.shifts, neighbors->settings.images * 4 * mat_gpu_real_size(gpu));
    mat_gpu_reserve(gpu, &neighbors->arrays.groups, members * neighbors->settings.pieces * sizeof(int[2]));
    mat_gpu_reserve(gpu, halo, halo_bytes > halo->bytes ? halo_bytes / 8 * 9 + 8 : halo_bytes);
    mat_gpu_reserve(gpu, chunks, list_bytes > chunks->bytes ? list_bytes / 8 * 9 : list_bytes);
    neighbors->build.settings.halo_room = (unsigned)fmin((double)halo->bytes / sizeof(uint32_t), UINT_MAX);
    neighbors->build.settings.list_room = (unsigned)fmin((double)chunks->bytes / (double)chunk_bytes - 2, INT_MAX);
}

static MatProgram build_program(const MatNeighbors *neighbors) {
    MatProgram program = mat_neighbors_program(neighbors);
    MAT_ADD_PART(&program, build, MatBuildSettings, MAT_BUILD_ARRAYS, &neighbors->build);
    return program;
}

static MatProgram sort_program(const MatNeighbors *neighbors) {
    MatProgram program = build_program(neighbors);
    program.recipe.fewest_blocks = 6;
    mat_add_source(&program, MAT_SOURCE_bricks);
    mat_add_source(&program, MAT_SOURCE_sort);
    mat_add_source(&program, MAT_SOURCE_place);
    mat_add_source(&program, MAT_SOURCE_halo);
    return program;
}

static void queue_sort(const MatNeighbors *neighbors) {
    MatGpu *gpu = neighbors->frame->gpu;
    const MatFrameSettings *frame = &neighbors->frame->settings;
    const MatProgram program = sort_program(neighbors);
    size_t table_size = neighbors->build.settings.table_size;
    MatLaunch scan = mat_gpu_each(gpu, table_size * MAT_THREADS_PER_BRICK);
    scan.shared_bytes = (scan.threads + 4) * sizeof(int);
    mat_gpu_enter_phase(gpu, MAT_PHASE_SORT);
    mat_launch(gpu, &program, "clear_bricks", mat_gpu_each(gpu, table_size * 16));
    mat_launch(gpu, &program, "bin_atoms", mat_gpu_each_cached(gpu, frame->particles));
    mat_launch(gpu, &program, "allocate_tiles", scan);
    mat_launch(gpu, &program, "scatter_atoms", mat_gpu_each_cached(gpu, frame->particles));
    mat_launch(gpu, &program, "order_atoms", mat_gpu_each_cached(gpu, frame->members));
}

void mat_queue_placing(const MatNeighbors *neighbors) {
    MatGpu *gpu = neighbors->frame->gpu;
    const MatProgram program = sort_program(neighbors);
    size_t atoms = neighbors->frame->settings.members;
    mat_gpu_enter_phase(gpu, MAT_PHASE_CHECK);
    mat_launch(gpu, &program, "place_atoms",
               neighbors->history.demand.client.has_side_stream ? mat_gpu_each(gpu, atoms)
                                                                : mat_gpu_each_cached(gpu, atoms));
}

static int blocks_for_tiles(const MatNeighbors *neighbors) {
    return mat_min(neighbors->build.settings.table_size, 64 * neighbors->frame->gpu->device.limits.multiprocessors);
}

static void queue_halos(const MatNeighbors *neighbors) {
    MatGpu *gpu = neighbors->frame->gpu;
    const MatProgram program = sort_program(neighbors);
    int threads = mat_gpu_each(gpu, 1).threads;
    mat_gpu_enter_phase(gpu, MAT_PHASE_LIST_BUILD);
    mat_launch(gpu, &program, "find_halos",
               (MatLaunch){blocks_for_tiles(neighbors), threads, (threads + 4) * sizeof(int), .cached_blocks = 6});
}

/* Launches the number of warps that gets a typical tile's groups through a multiprocessor soonest. */
static void queue_lists(MatNeighbors *neighbors) {
    MatGpu *gpu = neighbors->frame->gpu;
    const MatDeviceLimits *limits = &gpu->device.limits;
    size_t staged = mat_list_staged_bytes(neighbors->settings.piece_capacity);
    neighbors->build.settings.staged_anchors = (int)(staged / sizeof(float[4]));
    double groups = fmin(atoms_in_a_brick(neighbors), neighbors->frame->settings.members) / MAT_GROUP + 0.7, best = 0;
    MatLaunch launch = {.blocks = blocks_for_tiles(neighbors)};
    int resident_warps = 0;
    for (int warps =
             mat_min(MAT_LIST_THREADS, mat_min(limits->most_threads, limits->most_undeclared_threads)) / MAT_GROUP;
         warps > 0; warps--) {
        size_t bytes = staged + warps * mat_list_warp_bytes(neighbors->build.settings.word_capacity);
        int blocks = mat_min(mat_resident_blocks(limits, bytes), 2 * MAT_LIST_THREADS / MAT_GROUP / warps);
        double running = fmin(blocks, ceil((double)launch.blocks / limits->multiprocessors));
        /* Blocks hide each other's staging. */
        double rate = running / (ceil(groups / warps) + 0.3 / fmax(running, 1));
        if (rate > best)
            best = rate, resident_warps = blocks * warps, launch.threads = warps * MAT_GROUP,
            launch.shared_bytes = bytes;
    }
    MatProgram program = build_program(neighbors);
    program.recipe.most_threads = MAT_LIST_THREADS;
    program.recipe.fewest_blocks = resident_warps * MAT_GROUP > MAT_LIST_THREADS ? 2 : 1;
    mat_define(&program, "EXCEPTIONS", neighbors->frame->settings.has_exceptions);
    mat_add_source(&program, MAT_SOURCE_lists);
    mat_launch(gpu, &program, "build_lists", launch);
}

void mat_queue_build(MatNeighbors *neighbors) {
    MatFrameSettings *frame = &neighbors->frame->settings;
    MatBuildSettings *build = &neighbors->build.settings;
    if (!describe_halos(neighbors))
        return;
    cut_halos(neighbors);
    mat_skin_describe(&neighbors->history.skin, neighbors->history.expired, build);
    neighbors->random_order = 2.0 * MAT_SAMPLE_STRIDE * neighbors->report.scattered > frame->members;
    build->most_boxes_out = MAT_MAX_BOXES_OUT;
    build->far_apart = (int)(neighbors->frame->gpu->device.limits.cache_bytes / CACHED_BYTES_AN_ATOM);
    build->wants_atom_of = frame->has_exceptions || neighbors->random_order;
    reserve_brick_table(neighbors);
    reserve_atoms(neighbors);
    reserve_lists(neighbors);

    frame->rebuilt = frame->relabeled = true;
    queue_sort(neighbors);
    mat_queue_placing(neighbors);
    queue_halos(neighbors);
    queue_lists(neighbors);
}
