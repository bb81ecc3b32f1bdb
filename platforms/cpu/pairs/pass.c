#include "platforms/cpu/pairs/pass.h"

#include "core/model/faults.h"
#include <math.h>
#include <stdlib.h>

/* A rough cost in nanoseconds, which decides only whether threads are worth waking. */
#define PAIR_COST 0.5

void mat_cpu_pairs_destroy(MatCpuPairs *pairs) {
    mat_cpu_tables_destroy(&pairs->tables);
    free(pairs->sites.data);
    free(pairs->totals.data);
}

void mat_cpu_pairs_add_statistics(const MatCpuPairs *pairs, MatStatistics *statistics) {
    statistics->bytes += (long long)(mat_cpu_tables_bytes(&pairs->tables) + pairs->sites.bytes + pairs->totals.bytes);
    statistics->table_error = pairs->tables.error;
}

bool mat_cpu_passes_begin(MatCpuPass *pass, MatCpuPairs *pairs, size_t site_floats, const MatCpuJob *job) {
    const MatRequest *request = job->evaluation->request;
    size_t site_bytes = job->neighbors->cells.num_points * site_floats * sizeof(float);
    size_t total_bytes = job->neighbors->num_chunks * sizeof(MatTotals);
    if (!mat_cpu_reserve(&pairs->sites, site_bytes, 0, job->evaluation->error) ||
        !mat_cpu_reserve(&pairs->totals, total_bytes, 0, job->evaluation->error))
        return false;
    *pass = (MatCpuPass){.evaluation = job->evaluation,
                         .neighbors = job->neighbors,
                         .tables = &pairs->tables,
                         .sites = pairs->sites.data,
                         .site_floats = site_floats,
                         .totals = memset(pairs->totals.data, 0, total_bytes),
                         .energy = request->energy || request->particle_energies,
                         .virial = request->virial || request->particle_virials};
    pass->slopes = request->forces || pass->virial;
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

bool mat_cpu_pass_run(const MatCpuPass *pass, MatCpuPassKernel *kernel) {
    MatCpuNeighbors *neighbors = pass->neighbors;
    mat_cpu_for_each(neighbors->workers, neighbors->num_chunks, (double)neighbors->num_listed * PAIR_COST, run_chunk,
                     &(Task){pass, kernel});
    return !mat_cpu_chunks_failed(neighbors, pass->evaluation->error);
}

void mat_cpu_passes_end(const MatCpuPass *pass) {
    for (int chunk = 0; chunk < pass->neighbors->num_chunks; chunk++)
        mat_cpu_add_totals(pass->evaluation->totals, &pass->totals[chunk]);
}

void mat_cpu_look_up_exactly(const MatCpuPass *pass, const MatCpuTable *table, MatCpuChunk *chunk, uint32_t first,
                             uint32_t second, float values[MAT_CPU_MAX_COLUMNS]) {
    const MatCpuNeighbors *neighbors = pass->neighbors;
    const MatModel *model = pass->evaluation->model;
    const MatFrame *frame = pass->evaluation->frame;
    const MatCpuPoint *points = neighbors->points.data;
    size_t p = first / sizeof *points, q = second / sizeof *points;
    int i = neighbors->cells.particle[p], j = neighbors->cells.particle[q];

    /* The points say which image is meant, and the positions say exactly where it is. */
    double d[3], excess[3], shift[3];
    for (int a = 0; a < 3; a++) {
        d[a] = frame->positions[i][a] - frame->positions[j][a];
        excess[a] = d[a] - (int32_t)(points[p].x[a] - points[q].x[a]) * neighbors->unit;
    }
    for (int axis = 0; axis < 3; axis++)
        shift[axis] = -rint(mat_dot(frame->box.duals[axis], excess));
    mat_box_translate(&frame->box, d, shift, d);
    double r = sqrt(mat_dot(d, d));

    int a = model->types[i], b = model->types[j];
    if (r < MAT_SAME_POINT && !chunk->failed)
        chunk->failed = !mat_fault_coincident(i, j, &chunk->error);
    if (r < mat_collapse_radius(model, a, b))
        mat_note_collapse(&pass->totals[chunk - neighbors->chunks].hazards, i, j, r);
    mat_cpu_table_exact(table, model, a, b, fmax(r, MAT_SAME_POINT), values);
}

void mat_cpu_copy_sites_to_images(const MatCpuPass *pass, int index) {
    const MatCpuChunk *chunk = &pass->neighbors->chunks[index];
    const MatCpuPoint *points = pass->neighbors->points.data;
    const MatCpuImage *first = (const MatCpuImage *)pass->neighbors->images.data + chunk->first_image;
    size_t size = pass->site_floats;
    float *sites = pass->sites;
    for (const MatCpuImage *image = first, *end = first + chunk->num_images; image < end; image++) {
        float *site = sites + size * image->point;
        const float *home = sites + size * image->home;
        memcpy(site, &points[image->point], sizeof *points);
        site[MAT_SITE_WEIGHT] = home[MAT_SITE_WEIGHT];
        for (size_t field = 4; field < size; field += 4)
            memcpy(site + field, home + field, 4 * sizeof(float));
    }
}

MatEvaluation mat_cpu_evaluation_of(const MatCpuPass *pass, int index) {
    MatEvaluation evaluation = *pass->evaluation;
    evaluation.totals = &pass->totals[index];
    return evaluation;
}

void mat_cpu_add_pair_energies(const MatCpuPass *pass, int index, const double energies[MAT_CPU_CHUNK]) {
    const MatCpuChunk *chunk = &pass->neighbors->chunks[index];
    const MatEvaluation evaluation = mat_cpu_evaluation_of(pass, index);
    for (int atom = 0; atom < chunk->num_atoms; atom++)
        mat_add_energy(&evaluation, chunk->particles[atom], energies[atom] / 2);
}

void mat_cpu_add_forces_and_virials(const MatCpuPass *pass, int index, MatCpuSums sums) {
    const MatCpuChunk *chunk = &pass->neighbors->chunks[index];
    const MatEvaluation evaluation = mat_cpu_evaluation_of(pass, index);
    double(*forces)[3] = evaluation.frame->forces;
    for (int atom = 0; forces && atom < chunk->num_atoms; atom++)
        for (int a = 0; a < 3; a++) {
            double force = sums[MAT_SUM_FORCE + a][atom];
            forces[chunk->particles[atom]][a] += force;
            if (!(fabs(force) <= MAT_MAX_FORCE))
                mat_note_overflow(&evaluation.totals->hazards, chunk->particles[atom]);
        }
    if (!pass->virial)
        return;
    double(*particle_virials)[9] = (double(*)[9])evaluation.request->particle_virials;
    for (int k = 0; k < 9; k++) {
        const double *virials = sums[MAT_SUM_VIRIAL + k];
        double total = 0;
        for (int atom = 0; atom < chunk->num_atoms; atom++)
            total += virials[atom];
        evaluation.totals->virial[k / 3][k % 3] += total / 2;
        for (int atom = 0; particle_virials && atom < chunk->num_atoms; atom++)
            particle_virials[chunk->particles[atom]][k] += virials[atom] / 2;
    }
}
