#include "platforms/cpu/charged/charged_passes.h"
#include "platforms/cpu/charged/exceptions.h"
#include "platforms/cpu/pme/pme.h"

MAT_SIMD_BUILDS(const MatCpuChargedKernels, mat_cpu_charged_kernels);

/* A rough cost in nanoseconds, which decides only whether threads are worth waking. */
#define SITE_COST 3.0

typedef struct {
    MatCpuPairs pairs;
    double largest_charge; /* that the Coulomb column is accurate enough for */
    MatCpuExceptions exceptions;
    MatCpuPme pme;
} Charged;

static const MatCpuPassColumns values = {.by_pair = {{&mat_radial_coulomb, false}, {&mat_radial_terms, false}}};
static const MatCpuPassColumns slopes = {.by_pair = {{&mat_radial_coulomb, true}, {&mat_radial_terms, true}}};

static bool fit_tables(Charged *charged, const MatCpuUpdate *update, MatError *error) {
    double largest = mat_largest_charge(update->model);
    if (!update->needs_tables && largest <= charged->largest_charge)
        return true;
    largest = fmax(2, 1.5 * largest);
    MatRadialJudge judge = mat_charged_judge(largest);
    if (!mat_cpu_tables_fit(&charged->pairs.tables, &(MatCpuTablePlan){.values = &values, .slopes = &slopes},
                            update->model, update->types, &judge, error))
        return false;
    charged->largest_charge = largest;
    return true;
}

static bool set_model(void *state, const MatCpuUpdate *update, MatError *error) {
    Charged *charged = state;
    if (!update->changes.excepted_pairs)
        return fit_tables(charged, update, error);
    MatCpuExceptions exceptions;
    bool succeeded = mat_cpu_exceptions_create(&exceptions, update->model, error) && fit_tables(charged, update, error);
    mat_cpu_exceptions_destroy(succeeded ? &charged->exceptions : &exceptions);
    if (succeeded)
        charged->exceptions = exceptions;
    return succeeded;
}

static void write_sites(void *data, int index, int thread) {
    (void)thread;
    const MatCpuPass *pass = data;
    const MatCpuChunk *chunk = &pass->neighbors->chunks[index];
    for (int atom = 0; atom < chunk->num_atoms; atom++)
        mat_cpu_write_site(pass, chunk->offsets[atom], pass->evaluation->model->charges[chunk->particles[atom]]);
    mat_cpu_copy_sites_to_images(pass, index);
}

static bool add_listed_pairs(Charged *charged, const MatCpuJob *job) {
    const MatCpuChargedKernels *kernels = mat_cpu_charged_kernels[job->workers->simd];
    MatCpuPass pass;
    if (!mat_cpu_passes_begin(&pass, &charged->pairs, MAT_CHARGED_SITE_FLOATS, job))
        return false;
    mat_cpu_for_each(job->workers, job->neighbors->num_chunks, job->neighbors->cells.num_points * SITE_COST,
                     write_sites, &pass);
    if ((pass.energy && !mat_cpu_pass_run(&pass, kernels->energy)) ||
        (pass.slopes && !mat_cpu_pass_run(&pass, pass.virial ? kernels->force_and_virial : kernels->force)))
        return false;
    mat_cpu_passes_end(&pass);
    return true;
}

static bool evaluate(void *state, const MatCpuJob *job) {
    Charged *charged = state;
    if (!add_listed_pairs(charged, job) || !mat_cpu_exceptions_add(&charged->exceptions, job->workers, job->evaluation))
        return false;
    mat_add_self_and_volume_terms(job->evaluation);
    mat_stopwatch_lap(job->stopwatch, MAT_PHASE_FORCE);
    MatPmeMeshes meshes;
    if (!mat_find_meshes(job->evaluation, &meshes) ||
        !mat_cpu_pme_add(&charged->pme, &meshes, job->workers->services, job->evaluation))
        return false;
    mat_stopwatch_lap(job->stopwatch, MAT_PHASE_PME);
    return true;
}

static void add_statistics(const void *state, MatStatistics *statistics) {
    const Charged *charged = state;
    mat_cpu_pairs_add_statistics(&charged->pairs, statistics);
    statistics->bytes += (long long)mat_cpu_pme_bytes(&charged->pme);
}

static void destroy(void *state) {
    Charged *charged = state;
    mat_cpu_pairs_destroy(&charged->pairs);
    mat_cpu_exceptions_destroy(&charged->exceptions);
    mat_cpu_pme_destroy(&charged->pme);
}

const MatCpuFamily mat_cpu_charged = {sizeof(Charged), destroy, set_model, evaluate, add_statistics};
