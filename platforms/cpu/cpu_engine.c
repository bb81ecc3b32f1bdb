#include "platforms/cpu/cpu_engine.h"

#include "platforms/cpu/exceptions.h"
#include "platforms/cpu/pass.h"
#include "platforms/cpu/pme.h"
#include <stdlib.h>
#include <string.h>

/* Rough costs in nanoseconds, which decide only whether threads are worth waking. */
#define PAIR_COST 0.5
#define SITE_COST 3.0

typedef struct {
    const MatCpuKernels *kernels;
    MatCpuWorkers workers;
    const MatModel *model;
    MatCpuExceptions exceptions;
    MatCpuTables tables;
    MatCpuNeighbors neighbors;
    MatCpuBuffer sites, outcomes;
    MatCpuPme *pme;
    MatCpuStopwatch stopwatch;
    long long atoms_past_table;
} Engine;

static void destroy(void *handle) {
    Engine *engine = handle;
    mat_cpu_neighbors_destroy(&engine->neighbors);
    mat_cpu_tables_destroy(&engine->tables);
    mat_cpu_exceptions_destroy(&engine->exceptions);
    mat_cpu_workers_destroy(&engine->workers);
    mat_cpu_pme_destroy(engine->pme);
    free(engine->sites.data);
    free(engine->outcomes.data);
    free(engine);
}

static void *create(const MatHostServices *services, MatError *error) {
    Engine *engine = mat_allocate(1, sizeof *engine, error);
    if (!engine)
        return NULL;
    if ((engine->kernels = mat_cpu_choose_kernels(error)) && (engine->pme = mat_cpu_pme_create(services, error)) &&
        mat_cpu_workers_create(&engine->workers, services, error) &&
        mat_cpu_neighbors_create(&engine->neighbors, engine->kernels, &engine->workers, error))
        return engine;
    destroy(engine);
    return NULL;
}

static bool same_excepted_pairs(const MatModel *old, const MatModel *model) {
    if (!old || old->num_particles != model->num_particles || old->num_exceptions != model->num_exceptions)
        return false;
    for (int k = 0; k < model->num_exceptions; k++)
        if (old->exceptions[k].particle1 != model->exceptions[k].particle1 ||
            old->exceptions[k].particle2 != model->exceptions[k].particle2)
            return false;
    return true;
}

/* A list says nothing of types or charges, so a Monte Carlo swap keeps it. */
static bool same_points(const MatModel *old, const MatModel *model) {
    bool same = mat_model_range(old) == mat_model_range(model) &&
                memcmp(old->periodic, model->periodic, sizeof model->periodic) == 0;
    for (int i = 0; i < model->num_particles; i++)
        same &= (old->types[i] == MAT_NO_TYPE) == (model->types[i] == MAT_NO_TYPE);
    return same;
}

static bool set_model(void *handle, const MatModel *model, MatError *error) {
    Engine *engine = handle;
    const MatModel *old = engine->model;
    bool same_functions = old && old->eam == model->eam && old->pair == model->pair;
    bool keep_exceptions = same_excepted_pairs(old, model);
    MatCpuExceptions exceptions = {0};
    if (!keep_exceptions && !mat_cpu_exceptions_create(&exceptions, model, error))
        return false;
    if (!same_functions || !mat_cpu_tables_cover(&engine->tables, model)) {
        MatCpuTables tables;
        if (!mat_cpu_tables_create(&tables, model, same_functions ? &engine->tables : NULL, error)) {
            mat_cpu_exceptions_destroy(&exceptions);
            return false;
        }
        mat_cpu_tables_destroy(&engine->tables);
        engine->tables = tables;
    }
    if (!keep_exceptions) {
        mat_cpu_exceptions_destroy(&engine->exceptions);
        engine->exceptions = exceptions;
    }
    engine->neighbors.valid &= keep_exceptions && same_points(old, model);
    engine->model = model;
    return true;
}

typedef struct {
    const MatCpuPass *pass;
    MatCpuPassKernel *kernel;
} Task;

static void run_chunk(void *data, int chunk, int thread) {
    (void)thread;
    const Task *task = data;
    task->kernel(task->pass, chunk);
}

static bool run_pass(Engine *engine, const MatCpuPass *pass, MatCpuPassKernel *kernel, double nanoseconds) {
    mat_cpu_for_each(&engine->workers, engine->neighbors.num_chunks, nanoseconds, run_chunk, &(Task){pass, kernel});
    return !mat_cpu_chunks_failed(&engine->neighbors, pass->evaluation->error);
}

/* cd leaves a pair unscaled if either atom has no density, which only a pass over the densities can tell. */
static void mark_atoms_without_density(const MatCpuPass *pass) {
    MatCpuPoint *points = pass->neighbors->points.data;
    for (size_t p = 0; p < (size_t)pass->neighbors->cells.num_points; p++)
        if (isnan(pass->sites[4 * mat_cpu_site_scale(MAT_CPU_CD) * p + MAT_SITE_PAIR_SCALE]))
            points[p].slot |= MAT_CPU_NO_DENSITY;
}

static bool sum_pairs(Engine *engine, const MatEvaluation *evaluation) {
    const MatCpuNeighbors *neighbors = &engine->neighbors;
    const MatRequest *request = evaluation->request;
    MatCpuFamily family = engine->tables.family;
    size_t site_bytes = neighbors->cells.num_points * sizeof(MatCpuPoint) * mat_cpu_site_scale(family);
    size_t outcome_bytes = neighbors->num_chunks * sizeof(MatCpuOutcome);
    if (!mat_cpu_reserve(&engine->sites, site_bytes, 0, evaluation->error) ||
        !mat_cpu_reserve(&engine->outcomes, outcome_bytes, 0, evaluation->error))
        return false;
    memset(engine->outcomes.data, 0, outcome_bytes);
    MatCpuPass pass = {.evaluation = evaluation,
                       .neighbors = neighbors,
                       .tables = &engine->tables,
                       .sites = engine->sites.data,
                       .outcomes = engine->outcomes.data,
                       .energy = request->energy || request->particle_energies,
                       .virial = request->virial || request->particle_virials};
    pass.slopes = request->forces || pass.virial || family == MAT_CPU_CD;

    double cost = (double)neighbors->num_listed * PAIR_COST;
    if (family == MAT_CPU_CHARGED)
        run_pass(engine, &pass, mat_cpu_write_charged_sites, neighbors->cells.num_points * SITE_COST);
    if (family == MAT_CPU_CD) {
        MatCpuPass trial = pass;
        trial.energy = false;
        if (!run_pass(engine, &trial, engine->kernels->sum_values, cost))
            return false;
        mark_atoms_without_density(&pass);
    }
    if ((family != MAT_CPU_CHARGED || pass.energy) && !run_pass(engine, &pass, engine->kernels->sum_values, cost))
        return false;
    mat_cpu_stopwatch_lap(&engine->stopwatch, family == MAT_CPU_CHARGED ? MAT_PHASE_FORCE : MAT_PHASE_DENSITY);
    if (pass.slopes && !run_pass(engine, &pass, engine->kernels->sum_slopes, cost))
        return false;

    engine->atoms_past_table = 0;
    for (const MatCpuOutcome *outcome = pass.outcomes; outcome < pass.outcomes + neighbors->num_chunks; outcome++) {
        engine->atoms_past_table += outcome->past_table;
        mat_cpu_add_totals(evaluation->totals, &outcome->totals);
    }
    return true;
}

static bool evaluate(void *handle, const MatFrame *frame, const MatRequest *request, MatTotals *totals,
                     MatError *error) {
    Engine *engine = handle;
    const MatModel *model = engine->model;
    const MatEvaluation evaluation = {model, frame, request, totals, error};
    mat_cpu_stopwatch_start(&engine->stopwatch);
    if (!mat_cpu_neighbors_update(&engine->neighbors, &evaluation, &engine->exceptions.partners,
                                  engine->tables.slot_of_type, &engine->stopwatch) ||
        !sum_pairs(engine, &evaluation))
        return false;
    if (model->pair && (!mat_cpu_exceptions_add(&engine->exceptions, &engine->workers, &evaluation) ||
                        !mat_add_self_and_volume_terms(&evaluation)))
        return false;
    mat_cpu_stopwatch_lap(&engine->stopwatch, MAT_PHASE_FORCE);
    if (model->pair && !mat_cpu_pme_add(engine->pme, &evaluation))
        return false;
    mat_cpu_stopwatch_lap(&engine->stopwatch, MAT_PHASE_PME);
    return true;
}

static MatStatistics statistics(const void *handle) {
    const Engine *engine = handle;
    const MatCpuNeighbors *neighbors = &engine->neighbors;
    const MatCpuTables *tables = &engine->tables;
    size_t bytes = mat_cpu_neighbors_bytes(neighbors) + mat_cpu_tables_bytes(tables) + engine->sites.bytes +
                   engine->outcomes.bytes + mat_cpu_pme_bytes(engine->pme);
    MatStatistics result = {.list_builds = neighbors->num_builds,
                            .neighbors_per_atom = (double)neighbors->num_listed / fmax(neighbors->cells.num_homes, 1),
                            .atoms_past_table = engine->atoms_past_table,
                            .table_error = tables->error,
                            .bytes = (long long)bytes};
    memcpy(result.seconds, engine->stopwatch.seconds, sizeof result.seconds);
    return result;
}

static void set_timing(void *handle, bool enabled) {
    MatCpuStopwatch *stopwatch = &((Engine *)handle)->stopwatch;
    if (enabled)
        memset(stopwatch->seconds, 0, sizeof stopwatch->seconds);
    stopwatch->enabled = enabled;
}

const MatHostEngine mat_cpu_engine = {create, destroy, set_model, evaluate, statistics, set_timing};
