#include "platforms/reference/reference_engine.h"

#include "core/faults.h"
#include "platforms/reference/reference_eam.h"
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* What depends on the model. */
typedef struct {
    const MatModel *model;
    MatPartners partners;
    double (*forces)[3]; /* this force's own, which are checked before they join the Context's */
    MatEamSums *sums;
    MatEamSite *sites;
} Workspace;

typedef struct {
    const MatHostServices *services;
    Workspace work;
    MatPairList list;
    MatStatistics statistics;
    bool timing;
    struct timespec phase_start;
} Engine;

static void *create(const MatHostServices *services, MatError *error) {
    Engine *engine = mat_allocate(1, sizeof *engine, error);
    if (engine)
        engine->services = services;
    return engine;
}

static void free_workspace(Workspace *work) {
    mat_partners_destroy(&work->partners);
    free(work->forces);
    free(work->sums);
    free(work->sites);
}

static void destroy(void *self) {
    Engine *engine = self;
    free_workspace(&engine->work);
    mat_pair_list_destroy(&engine->list);
    free(engine);
}

static bool set_model(void *self, const MatModel *model, MatError *error) {
    Engine *engine = self;
    Workspace work = {.model = model};
    int num_sites = model->eam ? model->num_particles : 0;
    work.forces = mat_allocate(model->num_particles, sizeof *work.forces, error);
    work.sums = mat_allocate(num_sites, sizeof *work.sums, error);
    work.sites = mat_allocate(num_sites, sizeof *work.sites, error);
    bool succeeded = work.forces && work.sums && work.sites && mat_partners_create(&work.partners, model, error);
    free_workspace(succeeded ? &engine->work : &work);
    if (succeeded)
        engine->work = work;
    return succeeded;
}

static void start_clock(Engine *engine) {
    if (engine->timing)
        timespec_get(&engine->phase_start, TIME_UTC);
}

static void end_phase(Engine *engine, MatPhase phase) {
    struct timespec start = engine->phase_start;
    start_clock(engine);
    engine->statistics.seconds[phase] += (double)(engine->phase_start.tv_sec - start.tv_sec) +
                                         1e-9 * (double)(engine->phase_start.tv_nsec - start.tv_nsec);
}

static bool find_neighbors(Engine *engine, const MatFrame *frame, MatError *error) {
    const MatModel *model = engine->work.model;
    MatPairList *list = &engine->list;
    if (!mat_cells_build(&list->cells, model, &frame->box, frame->positions, mat_model_range(model), MAT_IMAGES_HALF,
                         error))
        return false;
    end_phase(engine, MAT_PHASE_SORT);
    if (!mat_pair_list_build(list, model, &engine->work.partners, error))
        return false;
    end_phase(engine, MAT_PHASE_LIST_BUILD);
    engine->statistics.list_builds++;
    engine->statistics.neighbors_per_atom = 2 * (double)list->count / fmax(list->cells.num_homes, 1);
    return true;
}

static void add_eam(Engine *engine, const MatEvaluation *evaluation) {
    Workspace *work = &engine->work;
    memset(work->sums, 0, work->model->num_particles * sizeof *work->sums);
    engine->statistics.atoms_past_table = mat_reference_densities(evaluation, &engine->list, work->sums, work->sites);
    end_phase(engine, MAT_PHASE_DENSITY);
    mat_reference_eam_forces(evaluation, &engine->list, work->sums, work->sites);
    end_phase(engine, MAT_PHASE_FORCE);
}

static bool add_charged_pairs(Engine *engine, const MatEvaluation *evaluation) {
    for (size_t k = 0; k < engine->list.count; k++) {
        MatNeighbors pair = mat_pair_list_get(&engine->list, k);
        if (!mat_add_charged_pair(evaluation, pair.i, pair.j, pair.d))
            return false;
    }
    if (!mat_add_exceptions(evaluation, 0, evaluation->model->num_exceptions) ||
        !mat_add_self_and_volume_terms(evaluation))
        return false;
    end_phase(engine, MAT_PHASE_FORCE);
    if (mat_pair_field_settings(evaluation->model->pair)->method != MAT_COULOMB_PME)
        return true;
    bool succeeded = mat_add_reciprocal(evaluation, engine->services);
    end_phase(engine, MAT_PHASE_PME);
    return succeeded;
}

static void deliver_forces(const Workspace *work, double (*forces)[3], MatHazards *hazards) {
    for (int i = 0; i < work->model->num_particles; i++)
        for (int a = 0; a < 3; a++) {
            if (!(fabs(work->forces[i][a]) <= MAT_MAX_FORCE))
                mat_note_overflow(hazards, i);
            forces[i][a] += work->forces[i][a];
        }
}

static bool evaluate(void *self, const MatFrame *frame, const MatRequest *request, MatTotals *totals, MatError *error) {
    Engine *engine = self;
    const Workspace *work = &engine->work;
    MatFrame own = *frame;
    if (frame->forces)
        own.forces = memset(work->forces, 0, work->model->num_particles * sizeof *work->forces);
    MatEvaluation evaluation = {work->model, &own, request, totals, error};
    start_clock(engine);
    if (!find_neighbors(engine, frame, error))
        return false;
    if (work->model->eam)
        add_eam(engine, &evaluation);
    else if (!add_charged_pairs(engine, &evaluation))
        return false;
    if (frame->forces)
        deliver_forces(work, frame->forces, &totals->hazards);
    return true;
}

static MatStatistics statistics(const void *self) {
    const Engine *engine = self;
    const MatModel *model = engine->work.model;
    size_t particle_bytes = sizeof *engine->work.forces + (model->eam ? sizeof(MatEamSums) + sizeof(MatEamSite) : 0);
    size_t list_bytes = engine->list.cells.bytes + engine->list.capacity * sizeof *engine->list.points;
    size_t bytes = list_bytes + model->num_particles * particle_bytes;
    MatStatistics result = engine->statistics;
    result.bytes = (long long)bytes;
    return result;
}

static void set_timing(void *self, bool enabled) {
    Engine *engine = self;
    engine->timing = enabled;
    if (enabled)
        memset(engine->statistics.seconds, 0, sizeof engine->statistics.seconds);
}

const MatHostEngine mat_reference_engine = {create, destroy, set_model, evaluate, statistics, set_timing};
