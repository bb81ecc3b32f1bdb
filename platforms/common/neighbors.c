#include "platforms/common/neighbors.h"

#include "core/faults.h"
#include <limits.h>
#include <math.h>
#include <string.h>

enum { MOST_REPLANS = 3, MOST_ATTEMPTS = 40, LIST_THREADS = 512, MOST_NARROW_ENTRIES = 65536 };

/* What the force pass draws through the cache for an atom. */
enum { CACHED_BYTES_AN_ATOM = 256 };

/* Atoms in a nm^3, assumed until a sort has measured it. */
static const double CONDENSED = 70;

void mat_neighbors_reset(MatNeighbors *neighbors) {
    *neighbors = (MatNeighbors){.builds = neighbors->builds, .skin = mat_skin_initial(), .may_replan = true};
}

void mat_neighbors_change_members(MatNeighbors *neighbors) {
    neighbors->valid = false;
    mat_skin_forget_means(&neighbors->skin);
}

static double sphere_volume(double radius) {
    return 4 * MAT_PI / 3 * radius * radius * radius;
}

static bool differs(double a, double b, double fraction) {
    return !(fabs(a - b) <= fraction * b);
}

static bool is_periodic(const MatBox *box) {
    return box->periodic[0] && box->periodic[1] && box->periodic[2];
}

static double entries_that_fit(const MatGpu *gpu, const MatStagingNeeds *needs, int blocks) {
    const MatDeviceLimits *limits = &gpu->device.limits;
    double bytes = fmin((double)limits->processor_shared_bytes / blocks - (double)limits->reserved_shared_bytes,
                        (double)limits->block_shared_bytes);
    return (bytes - MAT_SHARED_HEADER - (double)needs->table_bytes) / (double)needs->atom_bytes;
}

static int halo_capacity_for(const MatNeighbors *neighbors) {
    double entries = 1.03 * neighbors->demand.halo_density * mat_halo_volume(&neighbors->lattice, neighbors->radius);
    return (int)fmin(entries + 4 * MAT_CHUNK, INT_MAX / 2) / MAT_CHUNK * MAT_CHUNK;
}

static void plan_bricks(MatNeighbors *neighbors, const MatGpu *gpu, const MatBox *box, const MatStagingNeeds *needs) {
    MatBrickDemand *demand = &neighbors->demand, *last = &neighbors->planned_for;
    demand->members = gpu->settings.members, demand->multiprocessors = gpu->device.limits.multiprocessors;
    demand->radius = neighbors->radius, demand->threads = needs->threads;
    for (int blocks = 1; blocks <= 2; blocks++)
        demand->halo_room[blocks - 1] = (entries_that_fit(gpu, needs, blocks) - 4 * MAT_CHUNK) / 1.05;
    if (demand->density == 0) {
        double mean = is_periodic(box) ? demand->members / box->volume : 0;
        demand->density = mean > CONDENSED / 2 ? mean : CONDENSED;
        demand->halo_density = 1.1 * demand->density;
    }
    bool outdated = differs(demand->density, last->density, 0.08) || differs(demand->radius, last->radius, 0.02) ||
                    differs(demand->halo_density, last->halo_density, 0.03) ||
                    differs(demand->members, last->members, 0.05) || demand->halo_room[0] != last->halo_room[0];
    if (!outdated) {
        neighbors->lattice = mat_lattice(box, &neighbors->plan);
        for (int k = 0; k < 3; k++)
            outdated |= differs(neighbors->lattice.heights[k], neighbors->planned_in.heights[k], 0.03) ||
                        (neighbors->plan.counts[k] > 1 && neighbors->lattice.heights[k] < 1.0001 * demand->radius);
    }
    if (outdated && neighbors->attempts < MOST_REPLANS) {
        neighbors->plan = mat_plan_bricks(box, demand);
        *last = *demand;
        neighbors->planned_in = mat_lattice(box, &neighbors->plan);
    }
    neighbors->lattice = mat_lattice(box, &neighbors->plan);
}

static void describe_lattice(const MatNeighbors *neighbors, MatSettings *settings, const MatBox *box) {
    memcpy(settings->to_bricks, neighbors->lattice.to_bricks, sizeof settings->to_bricks);
    memcpy(settings->edges, neighbors->lattice.edges, sizeof settings->edges);
    for (int k = 0; k < 3; k++) {
        settings->bricks[k] = neighbors->plan.counts[k];
        settings->per_period[k] = box->periodic[k] ? 1.0 / neighbors->plan.counts[k] : 0;
    }
}

static bool refuse(MatGpu *gpu, const MatModel *model, double neighbors) {
    return mat_gpu_check(gpu, mat_fault_too_many_neighbors(model, neighbors, &gpu->error));
}

/* Works out which bricks a halo draws on, and how an entry names one of them and an atom. */
static bool describe_halos(const MatNeighbors *neighbors, MatGpu *gpu, const MatModel *model) {
    MatSettings *settings = &gpu->settings;
    const double *heights = neighbors->lattice.heights;
    double images = 1, atoms = neighbors->demand.density * neighbors->lattice.volume;
    /* The margin covers the rounding of floats. */
    settings->radius = (float)(neighbors->radius * (1 + 1e-5) + 1e-6 * fmax(heights[0], fmax(heights[1], heights[2])));
    settings->skew = (float)mat_lattice_skew(&neighbors->lattice);
    for (int k = 0; k < 3; k++) {
        settings->heights[k] = (float)heights[k];
        settings->span[k] = (int)fmin(ceil(settings->radius / heights[k]), 1e6);
        images *= 2 * settings->span[k] + 1;
    }
    for (settings->index_bits = 1; settings->members > 1LL << settings->index_bits;)
        settings->index_bits++;
    if (images > 64.0 * MAT_MAX_NEIGHBORS)
        return refuse(gpu, model, images * pow(settings->range / neighbors->radius, 3) / 2);
    if (images > ldexp(1, 32 - settings->index_bits))
        return mat_gpu_check(gpu, mat_fail(&gpu->error,
                                           "%d atoms in a box this thin have more periodic images than a GPU's lists "
                                           "can number. Repeat the cell along its thinnest axis.",
                                           settings->members));
    settings->images = (int)images;
    settings->columns = atoms > 400 ? 3 : 2;
    settings->neighbor_limit = (int)fmin(MAT_MAX_NEIGHBORS * pow(neighbors->radius / settings->range, 3), 1e6);
    return true;
}

static size_t list_staged_bytes(int halo_capacity) {
    const size_t round = (size_t)MAT_CHUNK * MAT_GROUP;
    return ((halo_capacity + round - 1) / round * round + MAT_CHUNK) * sizeof(float[4]);
}

static size_t list_warp_bytes(int word_capacity) {
    return (MAT_LIST_SCRATCH + (size_t)word_capacity * MAT_LIST_WORD_INTS) * sizeof(int);
}

/* A first guess at the room that the lists will need. A build that runs out reports what it needed. */
static void guess_room(MatNeighbors *neighbors, const MatSettings *settings) {
    double density = neighbors->demand.density, radius = neighbors->radius;
    double listed = fmin(density * sphere_volume(radius), 1000), side = cbrt(MAT_GROUP / density);
    neighbors->list_chunks = ((double)settings->members / MAT_GROUP + 8) * (1.25 * listed / MAT_CHUNK + 2);
    neighbors->halo_entries = 5.0 * settings->members + 10 * listed;
    neighbors->word_capacity = (int)fmin(density * sphere_volume(radius + 1.15 * side) / 32, 100) + MAT_CHUNK;
}

static void reserve_arrays(MatNeighbors *neighbors, MatGpu *gpu, const MatStagingNeeds *needs) {
    MatSettings *settings = &gpu->settings;
    if (neighbors->word_capacity == 0)
        guess_room(neighbors, settings);
    double bricks = (double)settings->bricks[0] * settings->bricks[1] * settings->bricks[2];
    double occupied = settings->members / fmax(neighbors->demand.density * neighbors->lattice.volume, 1);
    double slots = fmin(bricks, fmax(4 * occupied + 64, neighbors->least_slots));
    settings->slots = slots < bricks ? (int)slots | 1 : (int)slots;
    mat_gpu_check(gpu, slots * MAT_BRICK_INTS < INT_MAX ||
                           mat_fail(&gpu->error, "The atoms are scattered too thinly for a GPU's cell lists."));

    int capacity = halo_capacity_for(neighbors);
    size_t shared = gpu->device.limits.block_shared_bytes;
    neighbors->wide = capacity > MOST_NARROW_ENTRIES || MAT_SHARED_HEADER + capacity * needs->atom_bytes > shared ||
                      list_staged_bytes(capacity) + list_warp_bytes(neighbors->word_capacity) > shared;
    settings->halo_capacity = neighbors->wide ? INT_MAX : capacity;
    settings->word_capacity = neighbors->wide ? 0 : neighbors->word_capacity;

    size_t members = settings->members, particles = settings->particles, real = mat_gpu_real_size(gpu);
    size_t chunk_bytes = (size_t)MAT_GROUP * MAT_CHUNK * (neighbors->wide ? sizeof(uint32_t) : sizeof(uint16_t));
    mat_gpu_reserve(gpu, MAT_ARRAY_keys, settings->slots * sizeof(mm_ulong));
    mat_gpu_reserve(gpu, MAT_ARRAY_starts, (size_t)settings->slots * MAT_BRICK_INTS * sizeof(int));
    mat_gpu_reserve(gpu, MAT_ARRAY_tile_of, settings->slots * sizeof(int));
    mat_gpu_reserve(gpu, MAT_ARRAY_tiles, settings->slots * sizeof(MatTile));
    mat_gpu_reserve(gpu, MAT_ARRAY_shifts, settings->images * 4 * real);
    mat_gpu_reserve(gpu, MAT_ARRAY_bins, particles * sizeof(int[2]));
    mat_gpu_reserve(gpu, MAT_ARRAY_embedded, particles * 4 * real);
    mat_gpu_reserve(gpu, MAT_ARRAY_atom_of,
                    settings->has_exceptions || settings->hold_forces ? particles * sizeof(int) : 0);
    mat_gpu_reserve(gpu, MAT_ARRAY_held_forces, settings->hold_forces ? members * 4 * real : 0);
    mat_gpu_reserve(gpu, MAT_ARRAY_unordered, members * sizeof(int));
    mat_gpu_reserve(gpu, MAT_ARRAY_slot_of, members * sizeof(int));
    mat_gpu_reserve(gpu, MAT_ARRAY_groups, members * sizeof(int[2]));
    mat_gpu_reserve(gpu, MAT_ARRAY_parameters, members * real);
    mat_gpu_reserve(gpu, MAT_ARRAY_anchors, members * 4 * real);
    mat_gpu_reserve(gpu, MAT_ARRAY_atoms, members * 4 * real);

    /* These two follow the skin, so they grow in larger steps. A pass may read two chunks past the last list. */
    size_t halo = (size_t)neighbors->halo_entries * sizeof(uint32_t);
    size_t lists = ((size_t)neighbors->list_chunks + 2) * chunk_bytes;
    mat_gpu_reserve(gpu, MAT_ARRAY_halo, halo > gpu->bytes[MAT_ARRAY_halo] ? halo / 8 * 9 + 8 : halo);
    mat_gpu_reserve(gpu, MAT_ARRAY_lists, lists > gpu->bytes[MAT_ARRAY_lists] ? lists / 8 * 9 : lists);
    settings->halo_room = (unsigned)fmin((double)gpu->bytes[MAT_ARRAY_halo] / sizeof(uint32_t), UINT_MAX);
    settings->list_room = (unsigned)fmin((double)gpu->bytes[MAT_ARRAY_lists] / (double)chunk_bytes - 2, INT_MAX);
}

static void queue_sort(MatGpu *gpu) {
    const MatSettings *settings = &gpu->settings;
    MatVariant variant = mat_gpu_plain_variant(MAT_PROGRAM_SORT);
    MatLaunch scan = mat_gpu_each(gpu, (size_t)settings->slots * MAT_THREADS_PER_BRICK);
    scan.shared_bytes = (scan.threads + 4) * sizeof(int);
    mat_gpu_enter_phase(gpu, MAT_PHASE_SORT);
    mat_gpu_launch(gpu, &variant, "clear_bricks", mat_gpu_each(gpu, (size_t)settings->slots * 16));
    mat_gpu_launch(gpu, &variant, "bin_atoms", mat_gpu_each_cached(gpu, settings->particles));
    mat_gpu_launch(gpu, &variant, "allocate_tiles", scan);
    mat_gpu_launch(gpu, &variant, "scatter_atoms", mat_gpu_each_cached(gpu, settings->particles));
    mat_gpu_launch(gpu, &variant, "order_atoms", mat_gpu_each_cached(gpu, settings->members));
}

static void queue_placing(MatGpu *gpu, const MatStagingNeeds *needs) {
    MatVariant variant = mat_gpu_plain_variant(MAT_PROGRAM_SORT);
    mat_gpu_enter_phase(gpu, MAT_PHASE_CHECK);
    size_t atoms = gpu->settings.members;
    mat_gpu_launch(gpu, &variant, "place_atoms",
                   needs->has_company ? mat_gpu_each(gpu, atoms) : mat_gpu_each_cached(gpu, atoms));
}

static void queue_lists(const MatNeighbors *neighbors, MatGpu *gpu) {
    MatSettings *settings = &gpu->settings;
    const MatDeviceLimits *limits = &gpu->device.limits;
    int most_blocks = mat_min(settings->slots, 64 * limits->multiprocessors);
    MatVariant variant = mat_gpu_plain_variant(MAT_PROGRAM_SORT);
    MatLaunch launch = mat_gpu_each(gpu, 1);
    launch.blocks = most_blocks, launch.shared_bytes = (launch.threads + 4) * sizeof(int);
    mat_gpu_enter_phase(gpu, MAT_PHASE_LIST_BUILD);
    launch.cached_blocks = 6;
    mat_gpu_launch(gpu, &variant, "find_halos", launch);
    launch.cached_blocks = neighbors->wide ? 2 : 0;

    /* The number of warps that gets a typical tile's groups through a multiprocessor soonest. */
    size_t staged = neighbors->wide ? 0 : list_staged_bytes(settings->halo_capacity);
    settings->staged_anchors = (int)(staged / sizeof(float[4]));
    double groups = fmin(neighbors->demand.density * neighbors->lattice.volume, settings->members) / MAT_GROUP + 0.7;
    double best = 0;
    int most_warps = 0;
    for (int warps = mat_min(LIST_THREADS, limits->most_threads) / MAT_GROUP; warps > 0; warps--) {
        size_t bytes = staged + warps * list_warp_bytes(settings->word_capacity);
        int blocks = mat_min(mat_gpu_resident_blocks(gpu, bytes), 2 * LIST_THREADS / MAT_GROUP / warps);
        double running = fmin(blocks, ceil((double)most_blocks / limits->multiprocessors));
        /* Blocks hide each other's staging. */
        double rate = running / (ceil(groups / warps) + 0.3 / fmax(running, 1));
        if (rate > best)
            best = rate, most_warps = blocks * warps, launch.threads = warps * MAT_GROUP, launch.shared_bytes = bytes;
    }
    variant = (MatVariant){MAT_PROGRAM_LISTS, LIST_THREADS, most_warps * MAT_GROUP > LIST_THREADS ? 2 : 1,
                           .wide = neighbors->wide, .exceptions = settings->has_exceptions};
    mat_gpu_launch(gpu, &variant, "build_lists", launch);
}

static void queue_build(MatNeighbors *neighbors, MatGpu *gpu, const MatModel *model, const MatBox *box,
                        const MatStagingNeeds *needs) {
    MatSettings *settings = &gpu->settings;
    double mean = is_periodic(box) ? settings->members / box->volume * sphere_volume(settings->range) : 0;
    if (mean > MAT_MAX_NEIGHBORS && !refuse(gpu, model, mean))
        return;
    neighbors->radius = settings->range + neighbors->skin.width;
    plan_bricks(neighbors, gpu, box, needs);
    describe_lattice(neighbors, settings, box);
    if (!describe_halos(neighbors, gpu, model))
        return;
    settings->far_apart = (int)(gpu->device.limits.cache_bytes / CACHED_BYTES_AN_ATOM);
    settings->hold_forces = 2.0 * MAT_SAMPLE_STRIDE * neighbors->report.scattered > settings->members;
    reserve_arrays(neighbors, gpu, needs);
    neighbors->built_in = neighbors->lattice;

    mat_skin_describe(&neighbors->skin, neighbors->outrun, settings);
    if (settings->mean_weight > 0)
        mat_gpu_reserve(gpu, MAT_ARRAY_means, settings->particles * sizeof(float[4]));
    settings->rebuilt = settings->refresh = true;
    queue_sort(gpu);
    queue_placing(gpu, needs);
    queue_lists(neighbors, gpu);
}

void mat_neighbors_queue(MatNeighbors *neighbors, MatGpu *gpu, const MatModel *model, const MatBox *box,
                         const MatStagingNeeds *needs) {
    MatSettings *settings = &gpu->settings;
    double allowed = 0;
    if (neighbors->valid) {
        neighbors->lattice = mat_lattice(box, &neighbors->plan);
        double stretch = mat_least_stretch(&neighbors->built_in, &neighbors->lattice);
        allowed = (stretch * neighbors->radius - settings->range) / 2;
        /* A box that has grown much would leave the bricks too wide for floats. */
        neighbors->valid = allowed > 0 && neighbors->lattice.volume < 2 * neighbors->built_in.volume;
    }
    if (!neighbors->valid) {
        queue_build(neighbors, gpu, model, box, needs);
        return;
    }
    describe_lattice(neighbors, settings, box);
    settings->allowed_squared = (float)(allowed * allowed);
    settings->rebuilt = false;
    queue_placing(gpu, needs);
}

static void learn_density(MatNeighbors *neighbors, const MatGpu *gpu, const MatBuildReport *report) {
    MatBrickDemand *demand = &neighbors->demand;
    demand->density = (double)report->squared_counts / gpu->settings.members / neighbors->lattice.volume;
    double fullest = report->largest_halo / mat_halo_volume(&neighbors->lattice, neighbors->radius);
    /* It is slow to fall, so that the next halo still fits, unless it was far off. */
    bool close = fullest < demand->halo_density && fullest > 0.93 * demand->halo_density;
    demand->halo_density = close ? 0.9 * demand->halo_density + 0.1 * fullest : fullest;
    neighbors->halo_entries = 1.02 * report->halo_entries;
}

static void mend_build(MatNeighbors *neighbors, MatGpu *gpu, const MatModel *model, const MatBuildReport *report) {
    const MatSettings *settings = &gpu->settings;
    if (++neighbors->attempts > MOST_ATTEMPTS) {
        mat_gpu_check(gpu, mat_fail(&gpu->error, "The neighbor lists could not be made large enough."));
    } else if (report->trouble & MAT_SORT_FAILED) {
        neighbors->least_slots = (int)fmin(4.0 * settings->slots, INT_MAX / 2);
    } else if (report->trouble & MAT_OVERCROWDED) {
        if (neighbors->attempts >= MOST_REPLANS)
            refuse(gpu, model, report->largest_subcell);
        /* The smallest bricks have subcells within the cutoff, and those settle it. */
        neighbors->demand.density = neighbors->demand.halo_density = report->largest_subcell / pow(settings->range, 3);
    } else if (report->most_neighbors > settings->neighbor_limit) {
        refuse(gpu, model, report->most_neighbors * (double)MAT_MAX_NEIGHBORS / settings->neighbor_limit);
    } else {
        learn_density(neighbors, gpu, report);
        neighbors->word_capacity = mat_max(neighbors->word_capacity, report->most_words * 9 / 8 + 1);
        neighbors->list_chunks = fmax(neighbors->list_chunks, report->list_chunks);
    }
}

static void accept_build(MatNeighbors *neighbors, MatGpu *gpu, const MatBuildReport *report) {
    learn_density(neighbors, gpu, report);
    neighbors->list_chunks = 1.03 * report->list_chunks;
    neighbors->least_slots = 3 * report->tiles;
    if (!neighbors->wide) {
        neighbors->word_capacity = mat_max(report->most_words * 17 / 16 + 2, neighbors->word_capacity * 15 / 16);
        gpu->settings.halo_capacity = (report->largest_halo / MAT_CHUNK + 2) * MAT_CHUNK;
    } else {
        neighbors->word_capacity = mat_min(neighbors->word_capacity, 100);
    }
    mat_skin_observe(&neighbors->skin, &gpu->settings, report);
    neighbors->report = *report;
    neighbors->builds++;
    neighbors->attempts = 0, neighbors->outrun = false;
    /* Bricks cut for quite another density are worth replacing even if no atom moves. */
    neighbors->valid =
        !neighbors->may_replan || !differs(neighbors->demand.density, neighbors->planned_for.density, 0.4);
    neighbors->may_replan = neighbors->valid;
}

bool mat_neighbors_review(MatNeighbors *neighbors, MatGpu *gpu, const MatModel *model, const MatMirror *mirror) {
    const MatSettings *settings = &gpu->settings;
    bool trouble = mirror->signal & MAT_SIGNAL_TROUBLE;
    if (trouble)
        neighbors->valid = false;
    if (settings->rebuilt && trouble)
        mend_build(neighbors, gpu, model, &mirror->build);
    else if (settings->rebuilt)
        accept_build(neighbors, gpu, &mirror->build);
    neighbors->outrun |= trouble && !settings->rebuilt && neighbors->skin.steps > 0;
    if (neighbors->outrun && !settings->rebuilt)
        mat_skin_adapt(&neighbors->skin, settings->range, (double)neighbors->report.neighbors, model->eam != NULL);
    neighbors->skin.steps += !trouble && settings->moving;
    return !trouble;
}
