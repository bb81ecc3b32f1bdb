#include "platforms/gpu/neighbors/neighbors.h"

#include "platforms/gpu/neighbors/build.h"
#include <limits.h>
#include <math.h>
#include <string.h>

enum { MOST_REPLANS = 3, MOST_ATTEMPTS = 40, SERIALS = 1 << 28 };

/* Atoms in a nm^3, assumed until a sort has measured it. */
static const double CONDENSED = 70;

void mat_neighbors_reset(MatNeighbors *neighbors) {
    neighbors->valid = false;
    neighbors->history = (MatBuildHistory){.skin = mat_skin_initial()};
    neighbors->report = (MatBuildReport){0};
}

void mat_neighbors_change_members(MatNeighbors *neighbors) {
    neighbors->valid = false;
    mat_skin_forget_means(&neighbors->history.skin);
}

MatProgram mat_neighbors_program(const MatNeighbors *neighbors) {
    MatProgram program = mat_frame_program(neighbors->frame);
    MAT_ADD_PART(&program, lists, MatListSettings, MAT_LIST_ARRAYS, neighbors);
    mat_define(&program, "IN_PIECES", neighbors->settings.pieces > 1);
    mat_add_source(&program, MAT_SOURCE_tiles);
    return program;
}

MatListClient mat_walking_client(const MatGpuFrame *frame, double build_cost) {
    return (MatListClient){4 * mat_gpu_real_size(frame->gpu), .reads = 1, .threads = 1024, .build_cost = build_cost};
}

double mat_neighbors_extent(const MatNeighbors *neighbors, int axis) {
    double bricks =
        (double)neighbors->report.bricks_below[axis] + neighbors->report.bricks_above[axis] - MAT_OPEN_BRICKS;
    return bricks * neighbors->lattice.heights[axis] + 2 * neighbors->leeway;
}

static double sphere_volume(double radius) {
    return 4 * MAT_PI / 3 * radius * radius * radius;
}

static bool differs(double a, double b, double fraction) {
    return !(fabs(a - b) <= fraction * b);
}

/* The mean density, or 0 if an axis is open. */
static double mean_density(const MatGpuFrame *frame) {
    const bool *periodic = frame->box.periodic;
    return periodic[0] && periodic[1] && periodic[2] ? frame->settings.members / frame->box.volume : 0;
}

/* A first guess at the density, and at the room that the lists will need. A build that runs out reports what it needed.
 */
static void guess(MatBuildHistory *history, double mean) {
    MatDemand *demand = &history->demand;
    demand->density = mean > CONDENSED / 2 ? mean : CONDENSED;
    demand->halo_density = 1.1 * demand->density;
    double listed = fmin(demand->density * sphere_volume(demand->radius), 1000),
           side = cbrt(MAT_GROUP / demand->density);
    history->list_chunks = ((double)demand->members / MAT_GROUP + 8) * (1.25 * listed / MAT_CHUNK + 2);
    history->halo_entries = 5.0 * demand->members + 10 * listed;
    demand->words = fmin(demand->density * sphere_volume(demand->radius + 1.15 * side) / 32, 100);
}

static bool plan_is_outdated(const MatNeighbors *neighbors) {
    const MatBuildHistory *history = &neighbors->history;
    const MatDemand *demand = &history->demand, *last = &history->planned_for;
    bool outdated = differs(demand->density, last->density, 0.08) || differs(demand->radius, last->radius, 0.02) ||
                    differs(demand->halo_density, last->halo_density, 0.03) ||
                    differs(demand->words, last->words, 0.3) || differs(demand->members, last->members, 0.05) ||
                    demand->client.table_bytes != last->client.table_bytes ||
                    demand->client.atom_bytes != last->client.atom_bytes;
    if (outdated)
        return true;
    const MatLattice lattice = mat_lattice(&neighbors->frame->box, &neighbors->plan.bricks);
    for (int k = 0; k < 3; k++)
        outdated |= differs(lattice.heights[k], history->planned_in.heights[k], 0.03) ||
                    (neighbors->plan.bricks.counts[k] > 1 && lattice.heights[k] < 1.0001 * demand->radius);
    return outdated;
}

static void plan_bricks(MatNeighbors *neighbors, const MatListClient *client) {
    const MatGpuFrame *frame = neighbors->frame;
    MatBuildHistory *history = &neighbors->history;
    MatDemand *demand = &history->demand;
    demand->client = *client, demand->members = frame->settings.members, demand->radius = neighbors->radius;
    if (demand->density == 0)
        guess(history, mean_density(frame));
    if (history->attempts < MOST_REPLANS && plan_is_outdated(neighbors)) {
        neighbors->plan = mat_plan(&frame->box, demand, &frame->gpu->device.limits);
        history->planned_for = *demand;
        history->planned_in = mat_lattice(&frame->box, &neighbors->plan.bricks);
    }
}

/* Fits the planned bricks to the current box. */
static void update_lattice(MatNeighbors *neighbors) {
    MatListSettings *settings = &neighbors->settings;
    const MatBox *box = &neighbors->frame->box;
    neighbors->lattice = mat_lattice(box, &neighbors->plan.bricks);
    memcpy(settings->to_bricks, neighbors->lattice.to_bricks, sizeof settings->to_bricks);
    memcpy(settings->edges, neighbors->lattice.edges, sizeof settings->edges);
    for (int k = 0; k < 3; k++) {
        settings->bricks[k] = neighbors->plan.bricks.counts[k];
        settings->per_period[k] = box->periodic[k] ? 1.0 / settings->bricks[k] : 0;
    }
}

static void build(MatNeighbors *neighbors, const MatListClient *client) {
    double range = neighbors->frame->model->range, mean = mean_density(neighbors->frame) * sphere_volume(range);
    if (mean > MAT_MAX_NEIGHBORS && !mat_refuse_crowding(neighbors, mean))
        return;
    neighbors->radius = range + neighbors->history.skin.width;
    neighbors->leeway = neighbors->history.skin.width / 2;
    plan_bricks(neighbors, client);
    update_lattice(neighbors);
    neighbors->history.built_in = neighbors->lattice;
    mat_queue_build(neighbors);
}

void mat_neighbors_queue(MatNeighbors *neighbors, const MatListClient *client) {
    MatGpuFrame *frame = neighbors->frame;
    const MatLattice *built_in = &neighbors->history.built_in;
    frame->settings.serial = frame->settings.serial % SERIALS + 1;
    if (neighbors->valid) {
        update_lattice(neighbors);
        neighbors->leeway =
            (mat_least_stretch(built_in, &neighbors->lattice) * neighbors->radius - frame->model->range) / 2;
        /* A box that has grown much would leave the bricks too wide for floats. */
        neighbors->valid = neighbors->leeway > 0 && neighbors->lattice.volume < 2 * built_in->volume;
    }
    neighbors->build.settings.allowed_squared = (float)(neighbors->leeway * neighbors->leeway);
    if (neighbors->valid)
        mat_queue_placing(neighbors);
    else
        build(neighbors, client);
    mat_frame_publish(frame);
}

static void learn_density(MatNeighbors *neighbors, const MatBuildReport *report) {
    MatDemand *demand = &neighbors->history.demand;
    demand->density = (double)report->squared_counts / demand->members / neighbors->lattice.volume;
    double fullest = report->largest_halo / mat_halo_volume(&neighbors->lattice, neighbors->radius);
    /* It is slow to fall, so that the next halo still fits, unless it was far off. */
    bool close = fullest < demand->halo_density && fullest > 0.93 * demand->halo_density;
    demand->halo_density = close ? 0.9 * demand->halo_density + 0.1 * fullest : fullest;
    neighbors->history.halo_entries = 1.02 * report->halo_entries;
}

/* The words for a whole halo, given those for one piece. Each bank wastes up to one in each piece. */
static double words_for_halo(const MatNeighbors *neighbors, int words) {
    return fmax(words - MAT_CHUNK, 1) * neighbors->settings.pieces;
}

static void mend_build(MatNeighbors *neighbors, const MatBuildReport *report) {
    MatGpu *gpu = neighbors->frame->gpu;
    MatBuildHistory *history = &neighbors->history;
    const MatBuildSettings *build = &neighbors->build.settings;
    if (++history->attempts > MOST_ATTEMPTS) {
        mat_gpu_check(gpu, mat_fail(&gpu->error, "The neighbor lists could not be made large enough."));
    } else if (report->trouble & MAT_SORT_FAILED) {
        history->least_table_size = (int)fmin(4.0 * build->table_size, INT_MAX / 2);
    } else if (report->trouble & MAT_OVERCROWDED) {
        if (history->attempts >= MOST_REPLANS)
            mat_refuse_crowding(neighbors, report->largest_subcell);
        /* The smallest bricks have subcells within the cutoff, and those settle it. */
        history->demand.density = history->demand.halo_density =
            report->largest_subcell / pow(neighbors->frame->model->range, 3);
    } else if (report->longest_list > build->list_limit) {
        mat_refuse_crowding(neighbors, (double)report->longest_list * neighbors->settings.pieces * MAT_MAX_NEIGHBORS /
                                           build->neighbor_limit);
    } else {
        learn_density(neighbors, report);
        if (report->most_words > build->word_capacity)
            history->demand.words = words_for_halo(neighbors, report->most_words * 9 / 8 + 1);
        history->list_chunks = fmax(history->list_chunks, report->list_chunks);
    }
}

static void accept_build(MatNeighbors *neighbors, const MatBuildReport *report) {
    MatBuildHistory *history = &neighbors->history;
    MatListSettings *settings = &neighbors->settings;
    learn_density(neighbors, report);
    history->list_chunks = 1.03 * report->list_chunks;
    history->least_table_size = 3 * report->tiles;
    history->demand.words =
        fmax(words_for_halo(neighbors, report->most_words * 17 / 16 + 2), 0.92 * history->demand.words);
    /* Clients need no more room than the largest piece took. */
    int largest = (report->largest_halo + settings->pieces - 1) / settings->pieces;
    settings->piece_capacity = mat_min(settings->piece_capacity, (largest / MAT_CHUNK + 2) * MAT_CHUNK);
    mat_skin_observe(&history->skin, &neighbors->build.settings, report);
    neighbors->report = *report;
    neighbors->builds++;
    history->attempts = 0, history->expired = false;
    /* Bricks cut for quite another density are worth replacing even if no atom moves. */
    history->replanning = !history->replanning && differs(history->demand.density, history->planned_for.density, 0.4);
    neighbors->valid = !history->replanning;
}

static void expire(MatNeighbors *neighbors) {
    MatBuildHistory *history = &neighbors->history;
    history->expired = true;
    mat_skin_adapt(&history->skin, neighbors->frame->model->range, (double)neighbors->report.neighbors,
                   history->demand.client.build_cost);
}

bool mat_neighbors_must_repeat(MatNeighbors *neighbors) {
    MatFrameSettings *frame = &neighbors->frame->settings;
    const MatMirror *mirror = mat_frame_await(neighbors->frame, frame->serial);
    if (!mirror)
        return false;
    bool trouble = mirror->signal & MAT_SIGNAL_TROUBLE;
    neighbors->valid &= !trouble;
    if (frame->rebuilt && trouble)
        mend_build(neighbors, &mirror->build);
    else if (frame->rebuilt)
        accept_build(neighbors, &mirror->build);
    else if (trouble && neighbors->history.skin.steps > 0)
        expire(neighbors);
    neighbors->history.skin.steps += !trouble && frame->moving;
    frame->rebuilt = frame->relabeled = false;
    return trouble && !neighbors->frame->gpu->failed;
}
