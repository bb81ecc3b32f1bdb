#include "platforms/cpu/cpu_engine.h"

#include "platforms/cpu/family.h"
#include <stdlib.h>
#include <string.h>

static const MatCpuFamily *const families[MAT_NUM_FAMILIES] = {
    [MAT_FAMILY_EAM] = &mat_cpu_eam,
    [MAT_FAMILY_CHARGED] = &mat_cpu_charged,
    [MAT_FAMILY_MEAM] = &mat_cpu_meam,
    [MAT_FAMILY_STRUCTURE] = &mat_cpu_structure,
};

typedef struct {
    MatCpuWorkers workers;
    MatCpuNeighbors neighbors;
    MatStopwatch stopwatch;
    const MatModel *model;
    MatPartners partners;
    MatTypesInUse types;
    const MatCpuFamily *family;
    void *state; /* the family's */
} Engine;

static void destroy(void *handle) {
    Engine *engine = handle;
    if (engine->state && engine->family->destroy)
        engine->family->destroy(engine->state);
    free(engine->state);
    mat_partners_destroy(&engine->partners);
    mat_cpu_neighbors_destroy(&engine->neighbors);
    mat_cpu_workers_destroy(&engine->workers);
    free(engine);
}

static void *create(const MatHostServices *services, MatError *error) {
    Engine *engine = mat_allocate(1, sizeof *engine, error);
    if (!engine || (mat_cpu_workers_create(&engine->workers, services, error) &&
                    mat_cpu_neighbors_create(&engine->neighbors, &engine->workers, error)))
        return engine;
    destroy(engine);
    return NULL;
}

static bool set_model(void *handle, const MatModel *model, MatError *error) {
    Engine *engine = handle;
    engine->family = families[model->family->id];
    if (!engine->state && !(engine->state = mat_allocate(1, engine->family->state_bytes, error)))
        return false;
    const MatChanges changes = mat_model_changes(engine->model, model);
    MatTypesInUse types = changes.potential ? (MatTypesInUse){0} : engine->types;
    const MatCpuUpdate update = {model, changes, &types, mat_use_types_of(&types, model) || changes.potential};
    MatPartners partners = {0};
    if (changes.excepted_pairs && !mat_partners_create(&partners, model, error))
        return false;
    if (engine->family->set_model && !engine->family->set_model(engine->state, &update, error)) {
        mat_partners_destroy(&partners);
        return false;
    }
    if (changes.excepted_pairs) {
        mat_partners_destroy(&engine->partners);
        engine->partners = partners;
    }
    engine->neighbors.valid &= !changes.geometry && !changes.members && !changes.excepted_pairs;
    engine->types = types;
    engine->model = model;
    return true;
}

static bool evaluate(void *handle, const MatEvaluation *evaluation) {
    Engine *engine = handle;
    const MatCpuJob job = {evaluation, &engine->workers, &engine->neighbors, &engine->stopwatch};
    mat_stopwatch_start(&engine->stopwatch);
    return mat_cpu_neighbors_update(&engine->neighbors, evaluation, &engine->partners, engine->types.compact,
                                    &engine->stopwatch) &&
           engine->family->evaluate(engine->state, &job);
}

static MatStatistics statistics(const void *handle) {
    const Engine *engine = handle;
    const MatCpuNeighbors *neighbors = &engine->neighbors;
    MatStatistics result = {.list_builds = neighbors->num_builds,
                            .neighbors_per_atom = (double)neighbors->num_listed / fmax(neighbors->cells.num_homes, 1),
                            .bytes = (long long)mat_cpu_neighbors_bytes(neighbors)};
    memcpy(result.seconds, engine->stopwatch.seconds, sizeof result.seconds);
    if (engine->family->add_statistics)
        engine->family->add_statistics(engine->state, &result);
    return result;
}

static void set_timing(void *handle, bool enabled) {
    mat_stopwatch_enable(&((Engine *)handle)->stopwatch, enabled);
}

const MatHostEngine mat_cpu_engine = {create, destroy, set_model, evaluate, statistics, set_timing};
