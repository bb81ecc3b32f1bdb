#include "platforms/reference/reference_engine.h"

#include "core/model/faults.h"
#include "platforms/reference/reference_families.h"
#include <stdlib.h>
#include <string.h>

static MatReferenceFamily *const families[MAT_NUM_FAMILIES] = {
    [MAT_FAMILY_EAM] = mat_reference_eam,
    [MAT_FAMILY_CHARGED] = mat_reference_charged,
    [MAT_FAMILY_MEAM] = mat_reference_meam,
    [MAT_FAMILY_STRUCTURE] = mat_reference_structure,
};

/* What depends on the model. */
typedef struct {
    const MatModel *model;
    MatPartners partners;
    double (*forces)[3]; /* this force's own, which are checked before they join the Context's */
} Workspace;

typedef struct {
    Workspace work;
    MatPairList list;
    MatStatistics statistics;
    MatStopwatch stopwatch;
} Engine;

static void *create(const MatHostServices *services, MatError *error) {
    (void)services;
    return mat_allocate(1, sizeof(Engine), error);
}

static void free_workspace(Workspace *work) {
    mat_partners_destroy(&work->partners);
    free(work->forces);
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
    work.forces = mat_allocate(model->num_particles, sizeof *work.forces, error);
    bool succeeded = work.forces && mat_partners_create(&work.partners, model, error);
    free_workspace(succeeded ? &engine->work : &work);
    if (succeeded)
        engine->work = work;
    return succeeded;
}

static bool find_neighbors(Engine *engine, const MatFrame *frame, MatError *error) {
    const MatModel *model = engine->work.model;
    MatPairList *list = &engine->list;
    if (!mat_cells_build(&list->cells, model, &frame->box, frame->positions, model->range, MAT_IMAGES_HALF, error))
        return false;
    mat_stopwatch_lap(&engine->stopwatch, MAT_PHASE_SORT);
    if (!mat_pair_list_build(list, model, &engine->work.partners, error))
        return false;
    mat_stopwatch_lap(&engine->stopwatch, MAT_PHASE_LIST_BUILD);
    engine->statistics.list_builds++;
    engine->statistics.neighbors_per_atom = 2 * (double)list->count / fmax(list->cells.num_homes, 1);
    return true;
}

static void deliver_forces(const Workspace *work, double (*forces)[3], MatHazards *hazards) {
    for (int i = 0; i < work->model->num_particles; i++)
        for (int a = 0; a < 3; a++) {
            if (!(fabs(work->forces[i][a]) <= MAT_MAX_FORCE))
                mat_note_overflow(hazards, i);
            forces[i][a] += work->forces[i][a];
        }
}

static bool evaluate(void *self, const MatEvaluation *evaluation) {
    Engine *engine = self;
    const Workspace *work = &engine->work;
    MatFrame frame = *evaluation->frame;
    MatEvaluation own = *evaluation;
    own.frame = &frame;
    if (frame.forces)
        frame.forces = memset(work->forces, 0, work->model->num_particles * sizeof *work->forces);
    mat_stopwatch_start(&engine->stopwatch);
    const MatReferenceJob job = {&own, &engine->list, &engine->stopwatch, &engine->statistics};
    if (!find_neighbors(engine, &frame, own.error) || !families[work->model->family->id](&job))
        return false;
    if (frame.forces)
        deliver_forces(work, evaluation->frame->forces, &own.totals->hazards);
    return true;
}

static MatStatistics statistics(const void *self) {
    const Engine *engine = self;
    size_t bytes = engine->list.cells.bytes + engine->list.capacity * sizeof *engine->list.points +
                   engine->work.model->num_particles * sizeof *engine->work.forces;
    MatStatistics result = engine->statistics;
    result.bytes = (long long)bytes;
    memcpy(result.seconds, engine->stopwatch.seconds, sizeof result.seconds);
    return result;
}

static void set_timing(void *self, bool enabled) {
    mat_stopwatch_enable(&((Engine *)self)->stopwatch, enabled);
}

const MatHostEngine mat_reference_engine = {create, destroy, set_model, evaluate, statistics, set_timing};
