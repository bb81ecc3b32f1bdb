/* MEAM on the CPU platform: one pass, in which each atom's energy gives forces to all its neighbors. */
#include "platforms/cpu/meam/meam_sites.h"
#include "platforms/host/meam_host.h"
#include <stdlib.h>
#include <string.h>

enum { ATOM_COST = 700 }; /* roughly, in nanoseconds */

MAT_SIMD_BUILDS(MatCpuMeamKernel, mat_cpu_meam_site);

typedef struct {
    MatCpuMeamTables tables;
    MatCpuBuffer scratches, gifts; /* one a thread, and one a chunk */
    const MatCpuJob *job;
} Meam;

// NOLINTBEGIN(bugprone-macro-parentheses): it declares a name.
#define EACH(Type, item, buffer)                                                                                       \
    for (Type *item = (buffer).data; (size_t)(item - (Type *)(buffer).data) < (buffer).bytes / sizeof(Type); item++)
// NOLINTEND(bugprone-macro-parentheses)

static void destroy(void *state) {
    Meam *meam = state;
    EACH(MatCpuMeamScratch, scratch, meam->scratches) {
        free(scratch->tally.sums.data), free(scratch->tally.touched.data);
        free(scratch->neighbors.data), free(scratch->triples.data);
    }
    EACH(MatCpuGifts, gifts, meam->gifts)
        free(gifts->records.data);
    free(meam->scratches.data), free(meam->gifts.data);
    free(meam->tables.pairs), free(meam->tables.pair_rows);
}

static void describe_pair(const MatMeamPotential *potential, const MatTypesInUse *types, int a, int b,
                          MatCpuMeamPair *pair) {
    int count = potential->settings.elements;
    for (int k = 0; k < MAT_MEAM_ELEMENT_REALS; k++)
        pair->element[k] = (float)potential->constants[b * MAT_MEAM_ELEMENT_REALS + k];
    pair->first_row = (float)(mat_pair_index(a, b) * MAT_MEAM_ROWS);
    for (int k = 0; k < types->count; k++) {
        const double *limits = potential->limits[(a * count + b) * count + types->types[k]];
        pair->limits[k][0] = (float)limits[0], pair->limits[k][1] = (float)limits[1];
        pair->inner[k] = (float)fmax(limits[0] - 1 / limits[1], 0);
    }
}

static bool set_model(void *state, const MatCpuUpdate *update, MatError *error) {
    if (!update->needs_tables)
        return true;
    const MatMeamPotential *potential = mat_meam_of(update->model);
    const MatTypesInUse *types = update->types;
    size_t count = types->count, rows = (size_t)mat_pair_index(potential->settings.elements, 0) * MAT_MEAM_ROWS;
    MatCpuMeamTables tables = {potential->settings, *types, mat_allocate(count * count, sizeof *tables.pairs, error),
                               mat_allocate(rows, sizeof *tables.pair_rows, error)};
    bool allocated = tables.pairs && tables.pair_rows;
    for (size_t k = 0; allocated && k < count * count; k++)
        describe_pair(potential, types, types->types[k / count], types->types[k % count], &tables.pairs[k]);
    for (size_t k = 0; allocated && k < 4 * rows; k++)
        tables.pair_rows[k / 4][k % 4] = (float)potential->pair_rows[k / 4][k % 4];
    MatCpuMeamTables *kept = &((Meam *)state)->tables, *dropped = allocated ? kept : &tables;
    free(dropped->pairs), free(dropped->pair_rows);
    if (allocated)
        *kept = tables;
    return allocated;
}

/* Sharing the virial out among each triple's atoms is seldom wanted, so it is left to the plain code. */
static bool evaluate_plainly(const MatCpuMeamTask *task, const MatEvaluation *evaluation, int atom, double *energy) {
    const MatCpuList list = mat_cpu_list_of(task->neighbors, task->chunk, atom);
    const MatCpuPoint *points = task->neighbors->points.data;
    MatCpuMeamScratch *scratch = task->scratch;
    if (!mat_cpu_reserve(&scratch->neighbors, (list.count + 1) * sizeof(MatMeamAtom), 0, &task->chunk->error) ||
        !mat_cpu_reserve(&scratch->triples, mat_meam_scratch_bytes((int)list.count), 0, &task->chunk->error))
        return false;
    MatMeamAtom *atoms = scratch->neighbors.data;
    for (size_t m = 0; m <= list.count; m++) {
        uint32_t own = task->chunk->offsets[atom], offset = m ? list.offsets[(m - 1) * list.stride] : own;
        atoms[m] = (MatMeamAtom){.element = task->tables->types.types[points[offset / sizeof *points].type],
                                 .index = (int)offset};
        mat_cpu_separation(task->neighbors, offset, own, atoms[m].d);
        if (m && mat_dot(atoms[m].d, atoms[m].d) == 0)
            return mat_fault_coincident(task->chunk->particles[atom],
                                        task->neighbors->cells.particle[offset / sizeof *points], &task->chunk->error);
    }
    *energy = mat_meam_evaluate_site(mat_meam_of(evaluation->model), evaluation->request, atoms, (int)list.count,
                                     scratch->triples.data);
    for (const MatMeamAtom *each = atoms; each <= atoms + list.count; each++) {
        float *sums = mat_cpu_tally_of(&scratch->tally, each->index);
        sums[MAT_TALLY_MARK] = 1;
        for (int c = 0; c < 3 + 9; c++)
            sums[c / 3 * 4 + c % 3] += (float)(c < 3 ? each->force[c] : each->virial[c - 3]);
    }
    return true;
}

static size_t tally_width(const MatRequest *request) {
    return mat_meam_virial_for(request) >= MAT_MEAM_VIRIAL_TO_MOVER ? MAT_TALLY_VIRIALS : MAT_TALLY_FORCES;
}

static void evaluate_chunk(void *state, int index, int thread) {
    const Meam *meam = state;
    const MatCpuJob *job = meam->job;
    const MatRequest *request = job->evaluation->request;
    MatCpuChunk *chunk = &job->neighbors->chunks[index];
    MatCpuGifts *gifts = (MatCpuGifts *)meam->gifts.data + index;
    MatCpuMeamScratch *scratch = (MatCpuMeamScratch *)meam->scratches.data + thread;
    int virial = mat_meam_virial_for(request);
    const MatCpuMeamTask task = {&meam->tables, job->neighbors,           chunk, scratch, &gifts->totals,
                                 virial,        request->forces || virial};
    MatEvaluation evaluation = *job->evaluation;
    evaluation.totals = memset(&gifts->totals, 0, sizeof gifts->totals);
    bool succeeded =
        mat_cpu_tally_begin(&scratch->tally, job->neighbors->cells.num_points, tally_width(request), &chunk->error);
    for (int atom = 0; succeeded && atom < chunk->num_atoms; atom++) {
        double energy = 0;
        succeeded = virial == MAT_MEAM_VIRIAL_SHARED ? evaluate_plainly(&task, &evaluation, atom, &energy)
                                                     : mat_cpu_meam_site[job->workers->simd](&task, atom, &energy);
        mat_add_energy(&evaluation, chunk->particles[atom], energy);
    }
    chunk->failed = !mat_cpu_tally_end(&scratch->tally, &job->neighbors->cells, gifts, &chunk->error) || !succeeded;
}

/* Makes room for this many items. The new ones are all zeros. */
static bool extend(MatCpuBuffer *items, size_t count, size_t size, MatError *error) {
    size_t before = items->bytes;
    if (!mat_cpu_reserve(items, count * size, before, error))
        return false;
    if (items->bytes > before)
        memset((char *)items->data + before, 0, items->bytes - before);
    return true;
}

static bool evaluate(void *state, const MatCpuJob *job) {
    Meam *meam = state;
    MatCpuNeighbors *neighbors = job->neighbors;
    MatError *error = job->evaluation->error;
    if (!extend(&meam->scratches, job->workers->services->num_threads, sizeof(MatCpuMeamScratch), error) ||
        !extend(&meam->gifts, neighbors->num_chunks, sizeof(MatCpuGifts), error))
        return false;
    meam->job = job;
    mat_cpu_for_each(job->workers, neighbors->num_chunks, (double)neighbors->cells.num_homes * ATOM_COST,
                     evaluate_chunk, meam);
    if (mat_cpu_chunks_failed(neighbors, error))
        return false;
    for (int index = 0; index < neighbors->num_chunks; index++)
        mat_cpu_deliver_gifts((MatCpuGifts *)meam->gifts.data + index, tally_width(job->evaluation->request),
                              job->evaluation);
    mat_stopwatch_lap(job->stopwatch, MAT_PHASE_FORCE);
    return true;
}

static void add_statistics(const void *state, MatStatistics *statistics) {
    const Meam *meam = state;
    EACH(MatCpuMeamScratch, scratch, meam->scratches)
        statistics->bytes += (long long)(scratch->tally.sums.bytes + scratch->tally.touched.bytes);
    EACH(MatCpuGifts, gifts, meam->gifts)
        statistics->bytes += (long long)gifts->records.bytes;
}

const MatCpuFamily mat_cpu_meam = {sizeof(Meam), destroy, set_model, evaluate, add_statistics};
