#include "platforms/gpu/engine.h"

#include "platforms/gpu/family.h"
#include "platforms/gpu/frame/trial.h"
#include "platforms/gpu/motion/motion.h"
#include <stdlib.h>
#include <string.h>

static const MatGpuFamily *const families[MAT_NUM_FAMILIES] = {
    [MAT_FAMILY_EAM] = &mat_gpu_eam,     [MAT_FAMILY_CHARGED] = &mat_gpu_charged,
    [MAT_FAMILY_MEAM] = &mat_gpu_meam,   [MAT_FAMILY_STRUCTURE] = &mat_gpu_structure,
    [MAT_FAMILY_SWAPS] = &mat_gpu_swaps,
};

struct MatGpuEngine {
    MatGpu gpu;
    MatGpuFrame frame;
    MatNeighbors neighbors;
    MatGpuTrial trial;
    MatGpuMotion motion;
    const MatGpuFamily *family;
    void *state;                                    /* the family's */
    bool new_particles, new_tables, new_exceptions; /* that the device does not have yet */
};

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
    mat_frame_init(&engine->frame, &engine->gpu, particles, padded_particles);
    engine->neighbors.frame = &engine->frame;
    if (conclude(engine, error))
        return engine;
    mat_gpu_engine_destroy(engine);
    return NULL;
}

void mat_gpu_engine_destroy(MatGpuEngine *engine) {
    if (!engine)
        return;
    mat_forget_programs(&engine->gpu);
    mat_frame_destroy(&engine->frame);
    free(engine->state);
    free(engine);
}

void mat_gpu_engine_set_model(MatGpuEngine *engine, const MatModel *model) {
    MatGpuFrame *frame = &engine->frame;
    const MatChanges changes = mat_model_changes(frame->model, model);
    if (changes.potential)
        frame->types = (MatTypesInUse){0};
    bool new_tables = mat_use_types_of(&frame->types, model) || changes.potential;
    if (changes.geometry)
        mat_neighbors_reset(&engine->neighbors);
    else if (changes.members || changes.excepted_pairs || new_tables) /* larger tables may call for smaller bricks */
        mat_neighbors_change_members(&engine->neighbors);
    engine->new_particles = true;
    engine->new_tables |= new_tables;
    engine->new_exceptions |= changes.exceptions;
    engine->family = families[model->family->id];
    frame->model = model;
}

void mat_gpu_engine_reordered(MatGpuEngine *engine) {
    engine->neighbors.valid = false;
}

static void upload_model(MatGpuEngine *engine) {
    MatGpu *gpu = &engine->gpu;
    MatGpuFrame *frame = &engine->frame;
    MatPartners partners = {0};
    const MatGpuUpdate update = {engine->new_tables, engine->new_exceptions ? &partners : NULL};
    if ((!engine->state && !(engine->state = mat_gpu_host_memory(gpu, 1, engine->family->state_bytes))) ||
        (update.partners && !mat_gpu_check(gpu, mat_partners_create(&partners, frame->model, &gpu->error))))
        return;
    mat_frame_upload_particles(frame, update.partners);
    if (update.needs_tables)
        mat_frame_upload_types(frame);
    if (engine->family->set_model)
        engine->family->set_model(engine->state, frame, &update);
    mat_partners_destroy(&partners);
    if (!gpu->failed)
        engine->new_particles = engine->new_tables = engine->new_exceptions = false;
}

static void compute(MatGpuEngine *engine, MatTotals *totals) {
    MatGpuFrame *frame = &engine->frame;
    if (frame->request->trial)
        mat_trial_begin(&engine->trial, frame);
    engine->family->queue(engine->state, frame, &engine->neighbors);
    if (frame->request->trial)
        mat_trial_end(&engine->trial, frame);
    mat_frame_add_electric_field(frame);
    mat_frame_read_results(frame, totals);
    if (engine->family->add_on_host && !engine->gpu.failed)
        engine->family->add_on_host(engine->state, frame, totals);
}

bool mat_gpu_engine_evaluate(MatGpuEngine *engine, const MatGpuContext *context, const MatRequest *request,
                             MatTotals *totals, MatError *error) {
    const MatFrameSettings *settings = &engine->frame.settings;
    if (engine->new_particles)
        upload_model(engine);
    mat_frame_begin(&engine->frame, context, request);
    *totals = (MatTotals){0};
    if (settings->members == 0 && request->particle_energies)
        memset(request->particle_energies, 0, settings->particles * sizeof(double));
    if (settings->members == 0 && request->particle_virials)
        memset(request->particle_virials, 0, settings->particles * sizeof(double[9]));
    if (!engine->gpu.failed && settings->members > 0 &&
        (settings->want_forces || settings->want_energy || settings->want_virial || request->swaps))
        compute(engine, totals);
    return conclude(engine, error);
}

bool mat_gpu_engine_fill(MatGpuEngine *engine, MatMotionArray array, const void *data, size_t bytes, MatError *error) {
    if (data)
        mat_gpu_upload(&engine->gpu, &engine->motion.arrays[array], data, bytes);
    else
        mat_gpu_reserve(&engine->gpu, &engine->motion.arrays[array], bytes);
    return conclude(engine, error);
}

bool mat_gpu_engine_run_task(MatGpuEngine *engine, const MatGpuContext *context, int task,
                             const MatMotionSettings *settings, double *sums, MatError *error) {
    engine->motion.settings = *settings;
    mat_frame_bind(&engine->frame, context);
    mat_gpu_run_task(&engine->motion, &engine->frame, task, sums);
    return conclude(engine, error);
}

bool mat_gpu_engine_statistics(MatGpuEngine *engine, MatStatistics *statistics, MatError *error) {
    MatGpu *gpu = &engine->gpu;
    *statistics = (MatStatistics){
        .list_builds = engine->neighbors.builds,
        .neighbors_per_atom = (double)engine->neighbors.report.neighbors / mat_max(engine->frame.settings.members, 1),
        .bytes = (long long)gpu->bytes,
    };
    memcpy(statistics->seconds, gpu->seconds, sizeof gpu->seconds);
    MatStatus status;
    if (engine->state && engine->family->add_statistics && mat_gpu_download(gpu, &engine->frame.arrays.status, &status))
        engine->family->add_statistics(engine->state, &status, statistics);
    return conclude(engine, error);
}

void mat_gpu_engine_set_timing(MatGpuEngine *engine, bool enabled) {
    engine->gpu.timing = enabled;
    if (enabled)
        memset(engine->gpu.seconds, 0, sizeof engine->gpu.seconds);
}
