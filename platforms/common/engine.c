#include "platforms/common/engine.h"

#include "core/faults.h"
#include "core/particle_census.h"
#include "platforms/common/passes.h"
#include "platforms/common/pme.h"
#include "platforms/common/wrapping.h"
#include <stdlib.h>
#include <string.h>

enum { SERIALS = 1 << 28 };

struct MatGpuEngine {
    MatGpu gpu;
    MatTables tables;
    MatNeighbors neighbors;
    MatPme pme;
    const MatModel *model;
    MatCensus census;
    bool particles_changed, exceptions_changed;
    MatWrapping wrapping;
};

static void clear_status(MatGpuEngine *engine) {
    MatStatus status = {0};
    mat_gpu_upload(&engine->gpu, MAT_ARRAY_status, &status, sizeof status);
    engine->neighbors.valid = false;
}

/* Hands a failure to the caller, and leaves the engine able to try again. */
static bool conclude(MatGpuEngine *engine, MatError *error) {
    MatGpu *gpu = &engine->gpu;
    mat_gpu_enter_phase(gpu, MAT_NUM_PHASES);
    if (!gpu->failed)
        return true;
    *error = gpu->error;
    gpu->failed = false;
    mat_neighbors_reset(&engine->neighbors);
    return false;
}

MatGpuEngine *mat_gpu_engine_create(const MatDevice *device, int particles, int padded_particles, MatError *error) {
    MatGpuEngine *engine = mat_allocate(1, sizeof *engine, error);
    if (!engine)
        return NULL;
    engine->gpu.device = *device;
    engine->gpu.settings.most_boxes_out = MAT_MAX_BOXES_OUT;
    engine->gpu.settings.particles = particles;
    engine->gpu.settings.padded_particles = padded_particles;
    clear_status(engine);
    if (conclude(engine, error))
        return engine;
    mat_gpu_engine_destroy(engine);
    return NULL;
}

void mat_gpu_engine_destroy(MatGpuEngine *engine) {
    if (!engine)
        return;
    mat_gpu_destroy(&engine->gpu);
    mat_tables_destroy(&engine->tables);
    mat_wrapping_destroy(&engine->wrapping);
    free(engine);
}

static bool same_exceptions(const MatModel *a, const MatModel *b, bool scales_too) {
    bool same = a->num_exceptions == b->num_exceptions;
    for (int k = 0; same && k < a->num_exceptions; k++) {
        const MatException *x = &a->exceptions[k], *y = &b->exceptions[k];
        same = x->particle1 == y->particle1 && x->particle2 == y->particle2 &&
               (!scales_too || (x->coulomb_scale == y->coulomb_scale && x->pair_scale == y->pair_scale));
    }
    return same;
}

static bool same_members(const MatModel *a, const MatModel *b) {
    int differences = 0;
    for (int i = 0; i < a->num_particles; i++)
        differences += (a->types[i] == MAT_NO_TYPE) != (b->types[i] == MAT_NO_TYPE);
    return differences == 0;
}

void mat_gpu_engine_set_model(MatGpuEngine *engine, const MatModel *model) {
    const MatModel *last = engine->model;
    bool same_functions = last && last->eam == model->eam && last->pair == model->pair;
    if (!same_functions)
        mat_tables_destroy(&engine->tables);
    if (!last || mat_model_range(last) != mat_model_range(model) ||
        memcmp(last->periodic, model->periodic, sizeof model->periodic) != 0)
        mat_neighbors_reset(&engine->neighbors);
    else if (!same_functions || !same_members(last, model) || !same_exceptions(last, model, false))
        mat_neighbors_change_members(&engine->neighbors);
    engine->exceptions_changed |= !last || !same_exceptions(last, model, true);
    engine->particles_changed = true;
    engine->model = model;
}

void mat_gpu_engine_reordered(MatGpuEngine *engine) {
    engine->neighbors.valid = false;
}

static void upload_model(MatGpuEngine *engine) {
    MatGpu *gpu = &engine->gpu;
    const MatModel *model = engine->model;
    if (engine->particles_changed) {
        int members = 0, types = engine->tables.num_types;
        for (int i = 0; i < model->num_particles; i++)
            members += model->types[i] != MAT_NO_TYPE;
        gpu->settings.members = members;
        gpu->settings.range = mat_model_range(model);
        gpu->settings.range_squared = mat_real(gpu->settings.range * gpu->settings.range);
        gpu->settings.charged = model->pair != NULL;
        gpu->settings.refresh = true;
        mat_gpu_upload(gpu, MAT_ARRAY_types, model->types, model->num_particles * sizeof(int));
        if (model->pair) {
            mat_gpu_upload(gpu, MAT_ARRAY_charges, model->charges, model->num_particles * sizeof(double));
            mat_census_take(&engine->census, model);
        }
        if (gpu->settings.range > 0)
            mat_tables_update(&engine->tables, gpu, model);
        engine->pme.largest_charge = engine->tables.largest_charge;
        /* Larger tables may call for smaller bricks. */
        engine->neighbors.valid &= types == engine->tables.num_types;
        engine->particles_changed = gpu->failed;
    }
    if (engine->exceptions_changed) {
        mat_upload_exceptions(gpu, model);
        engine->exceptions_changed = gpu->failed;
    }
}

static void upload_frame(MatGpuEngine *engine, const MatGpuFrame *frame, const MatBox *box) {
    MatSettings *settings = &engine->gpu.settings;
    memcpy(settings->box, frame->box, sizeof settings->box);
    memcpy(settings->duals, box->duals, sizeof settings->duals);
    settings->thinnest = box->thinnest;
    mat_wrapping_update(&engine->wrapping, &engine->gpu, frame, box);
}

static bool download_status(MatGpu *gpu, MatStatus *status) {
    return !gpu->failed &&
           mat_gpu_check(gpu, gpu->device.download(gpu->device.owner, MAT_ARRAY_status, status, &gpu->error));
}

static void note_hazard(MatHazards *hazards, const MatFault *fault) {
    if (fault->kind == MAT_FAULT_COLLAPSE)
        mat_note_collapse(hazards, fault->particles[0], fault->particles[1], fault->distance);
    else if (fault->kind == MAT_FAULT_OVERFLOW)
        mat_note_overflow(hazards, fault->particles[0]), hazards->clipped = true;
}

static bool describe_fault(const MatModel *model, const MatFault *fault, MatError *error) {
    if (fault->kind == MAT_FAULT_COORDINATE)
        return mat_fault_coordinate(fault->particles[0], error);
    if (fault->kind == MAT_FAULT_FAR_OUT)
        return mat_fault_far_out(fault->particles[0], error);
    if (fault->kind == MAT_FAULT_COINCIDENT)
        return mat_fault_coincident(fault->particles[0], fault->particles[1], error);
    MatHazards hazards = {0};
    note_hazard(&hazards, fault);
    return mat_refuse_hazards(model, &hazards, error);
}

/* Returns NULL after a failure, which a fault on the device is too. */
static const MatMirror *await_mirror(MatGpuEngine *engine, int serial) {
    MatGpu *gpu = &engine->gpu;
    const MatMirror *mirror = mat_gpu_read_mirror(gpu, serial);
    MatStatus status;
    if (mirror && mirror->signal & MAT_SIGNAL_FAULT && download_status(gpu, &status)) {
        clear_status(engine);
        mat_gpu_check(gpu, describe_fault(engine->model, &status.fault, &gpu->error));
    }
    return gpu->failed ? NULL : mirror;
}

static bool has_mesh_work(const MatGpuEngine *engine) {
    return mat_uses_pme(engine->model) && engine->pme.largest_charge > 0;
}

/* Returns whether PME was done too. Its short kernels can hide beside the pass, if the tiles and their charges are
 * known beforehand. Only forces can be added to from both sides. */
static bool run_passes(MatGpuEngine *engine, const MatBox *box) {
    MatGpu *gpu = &engine->gpu;
    MatSettings *settings = &gpu->settings;
    const MatModel *model = engine->model;
    MatStagingNeeds needs = mat_staging_needs(gpu, model, &engine->tables, has_mesh_work(engine));
    bool aside = has_mesh_work(engine) && !settings->want_energy && !settings->want_virial && !gpu->timing;
    const MatMirror *mirror;
    do {
        settings->serial = settings->serial % SERIALS + 1;
        if (aside)
            mat_gpu_steer(gpu, MAT_QUEUE_FORK);
        mat_neighbors_queue(&engine->neighbors, gpu, model, box, &needs);
        aside &= !settings->refresh;
        if (aside)
            mat_gpu_steer(gpu, MAT_QUEUE_MARK);
        mat_queue_passes(gpu, model, &engine->tables, &engine->neighbors, aside);
        if (aside)
            mat_queue_pme_aside(&engine->pme, gpu, model, &engine->neighbors);
        mirror = await_mirror(engine, settings->serial);
    } while (mirror && !mat_neighbors_review(&engine->neighbors, gpu, model, mirror) && !gpu->failed);
    settings->refresh = settings->rebuilt = false;
    return aside;
}

static int queue_sum(MatGpu *gpu, const char *kernel, size_t items) {
    MatVariant variant = mat_gpu_plain_variant(MAT_PROGRAM_SORT);
    MatLaunch launch = mat_gpu_each(gpu, items / 4);
    launch.blocks = mat_min(launch.blocks, MAT_SUM_BLOCKS);
    launch.shared_bytes = launch.threads * sizeof(double[MAT_SUMS]);
    mat_gpu_launch(gpu, &variant, kernel, launch);
    return launch.blocks;
}

static void add_sums(const double (*sums)[MAT_SUMS], int blocks, MatTotals *totals) {
    for (int block = 0; block < blocks; block++) {
        totals->energy += sums[block][0];
        for (int k = 0; k < 9; k++)
            totals->virial[k / 3][k % 3] += sums[block][1 + k];
    }
}

/* The kernels write nothing for a particle that takes no part. */
static void read_particles(MatGpuEngine *engine, MatArray array, double *values, size_t width, bool computed) {
    const MatModel *model = engine->model;
    if (values && computed)
        mat_gpu_download_reals(&engine->gpu, array, values, model->num_particles * width);
    for (int i = 0; values && i < model->num_particles; i++)
        if (!computed || model->types[i] == MAT_NO_TYPE)
            memset(values + i * width, 0, width * sizeof *values);
}

static void compute(MatGpuEngine *engine, const MatBox *box, const MatRequest *request, MatTotals *totals) {
    MatGpu *gpu = &engine->gpu;
    const MatSettings *settings = &gpu->settings;
    size_t plane = settings->particles * mat_gpu_real_size(gpu);
    if (settings->want_energy)
        mat_gpu_reserve(gpu, MAT_ARRAY_energies, plane);
    if (settings->want_virial)
        mat_gpu_reserve(gpu, MAT_ARRAY_virials, 9 * plane);
    bool pme_done = run_passes(engine, box);
    if (gpu->failed)
        return;
    mat_queue_exceptions(gpu, engine->model, &engine->tables);
    int mesh_blocks = 0;
    if (has_mesh_work(engine) && !pme_done)
        mesh_blocks =
            mat_queue_pme(&engine->pme, gpu, engine->model, &engine->neighbors, request->particle_virials != NULL);
    bool has_sums = settings->want_energy || settings->want_virial;
    if (request->dynamics && !has_sums)
        return;
    mat_gpu_enter_phase(gpu, MAT_NUM_PHASES);
    int blocks = queue_sum(gpu, "sum_observables", has_sums ? settings->particles : 0);
    const MatMirror *mirror = await_mirror(engine, -1);
    if (mirror) {
        add_sums(mirror->atom_sums, blocks, totals);
        add_sums(mirror->mesh_sums, mesh_blocks, totals);
        for (int k = 0; k < MAT_HAZARD_KINDS; k++)
            note_hazard(&totals->hazards, &mirror->hazards[k]);
    }
}

bool mat_gpu_engine_evaluate(MatGpuEngine *engine, const MatGpuFrame *frame, const MatRequest *request,
                             MatTotals *totals, MatError *error) {
    MatSettings *settings = &engine->gpu.settings;
    const MatModel *model = engine->model;
    MatBox box;
    if (!mat_box_init(&box, frame->box, model->periodic, error))
        return false;
    upload_model(engine);
    upload_frame(engine, frame, &box);
    settings->dynamics = request->dynamics;
    settings->moving = request->moving;
    settings->want_forces = request->forces;
    settings->want_energy = request->energy || request->particle_energies;
    settings->want_virial = request->virial || request->particle_virials;

    *totals = (MatTotals){0};
    bool has_work = !engine->gpu.failed && settings->members > 0 && settings->range > 0 &&
                    (settings->want_forces || settings->want_energy || settings->want_virial);
    if (has_work)
        compute(engine, &box, request, totals);
    read_particles(engine, MAT_ARRAY_energies, request->particle_energies, 1, has_work);
    read_particles(engine, MAT_ARRAY_virials, request->particle_virials, 9, has_work);
    if (model->pair && !engine->gpu.failed)
        mat_census_add_terms(model, &engine->census, box.volume, request, totals);
    return conclude(engine, error);
}

bool mat_gpu_engine_kinetic_tensor(MatGpuEngine *engine, double tensor[3][3], MatError *error) {
    int blocks = queue_sum(&engine->gpu, "sum_kinetic_tensor", engine->gpu.settings.particles);
    const MatMirror *mirror = mat_gpu_read_mirror(&engine->gpu, -1);
    MatTotals totals = {0};
    if (mirror)
        add_sums(mirror->atom_sums, blocks, &totals);
    memcpy(tensor, totals.virial, sizeof totals.virial);
    return conclude(engine, error);
}

bool mat_gpu_engine_statistics(MatGpuEngine *engine, MatStatistics *statistics, MatError *error) {
    MatGpu *gpu = &engine->gpu;
    const MatTables *tables = &engine->tables;
    MatStatus status = {0};
    download_status(gpu, &status);
    *statistics = (MatStatistics){
        .list_builds = engine->neighbors.builds,
        .neighbors_per_atom = (double)engine->neighbors.report.neighbors / mat_max(gpu->settings.members, 1),
        .atoms_past_table = status.past_table,
        .table_error = tables->fast_error > tables->exact_error ? tables->fast_error : tables->exact_error,
    };
    for (int array = 0; array < MAT_NUM_ARRAYS; array++)
        statistics->bytes += (long long)gpu->bytes[array];
    memcpy(statistics->seconds, gpu->seconds, sizeof gpu->seconds);
    return conclude(engine, error);
}

void mat_gpu_engine_set_timing(MatGpuEngine *engine, bool enabled) {
    engine->gpu.timing = enabled;
    if (enabled)
        memset(engine->gpu.seconds, 0, sizeof engine->gpu.seconds);
}
