#include "platforms/cpu/pass.h"

#include "core/faults.h"
#include <math.h>
#include <string.h>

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
    if (model->pair && r < mat_pair_collapse_radius(model->pair, a, b))
        mat_note_collapse(&pass->outcomes[chunk - neighbors->chunks].totals.hazards, i, j, r);
    mat_cpu_table_exact(table, model, a, b, fmax(r, MAT_SAME_POINT), values);
}

static float *site_at(const MatCpuPass *pass, size_t point) {
    return pass->sites + 4 * mat_cpu_site_scale(pass->tables->family) * point;
}

/* Starts a home point's site, and returns it. */
static float *write_site(const MatCpuPass *pass, uint32_t offset, double weight) {
    const MatCpuPoint *point = (const MatCpuPoint *)((const char *)pass->neighbors->points.data + offset);
    float *site = site_at(pass, offset / sizeof *point);
    memcpy(site, point->x, sizeof point->x);
    site[MAT_SITE_WEIGHT] = (float)weight;
    if (pass->tables->family != MAT_CPU_METAL) {
        uint32_t rest[4] = {point->slot & ~MAT_CPU_NO_DENSITY};
        memcpy(site + MAT_SITE_SLOT, rest, sizeof rest);
    }
    return site;
}

static void copy_sites_to_images(const MatCpuPass *pass, const MatCpuChunk *chunk) {
    const MatCpuPoint *points = pass->neighbors->points.data;
    const MatCpuImage *first = (const MatCpuImage *)pass->neighbors->images.data + chunk->first_image;
    size_t size = 4 * mat_cpu_site_scale(pass->tables->family);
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

void mat_cpu_write_charged_sites(const MatCpuPass *pass, int index) {
    const MatCpuChunk *chunk = &pass->neighbors->chunks[index];
    for (int atom = 0; atom < chunk->num_atoms; atom++)
        write_site(pass, chunk->offsets[atom], pass->evaluation->model->charges[chunk->particles[atom]]);
    copy_sites_to_images(pass, chunk);
}

/* Adds to the chunk's own totals, and to the caller's arrays by particle. */
static MatEvaluation evaluation_of(const MatCpuPass *pass, int index) {
    MatEvaluation evaluation = *pass->evaluation;
    evaluation.totals = &pass->outcomes[index].totals;
    return evaluation;
}

/* These three return the atom's own energy. */
static double embed_plain(const MatCpuPass *pass, uint32_t offset, int element, double density) {
    MatSample embedding = mat_eam_embedding(pass->evaluation->model->eam, element, density);
    write_site(pass, offset, embedding.slope);
    return embedding.value;
}

static double embed_cd(const MatCpuPass *pass, uint32_t offset, int element, MatCpuSums sums, int atom) {
    MatEamSums own = {.rho = sums[MAT_SUM_DENSITY][atom],
                      .rho_second = sums[MAT_SUM_SECOND_DENSITY][atom],
                      .mixed_pairs = sums[MAT_SUM_ENERGY][atom]};
    MatEamSite weights = mat_eam_site(pass->evaluation->model->eam, element, &own);
    float *site = write_site(pass, offset, weights.by_rho);
    site[MAT_SITE_BY_SECOND] = (float)weights.by_rho_second;
    site[MAT_SITE_PAIR_SCALE] = (float)weights.pair_scale;
    return weights.energy;
}

static double embed_adp(const MatCpuPass *pass, uint32_t offset, int element, MatCpuSums sums, int atom) {
    MatEamSums own = {.rho = sums[MAT_SUM_DENSITY][atom]};
    double trace = 0;
    for (int a = 0; a < 3; a++) {
        int b = (a + 1) % 3, c = (a + 2) % 3;
        own.mu[a] = sums[MAT_SUM_MU + a][atom];
        trace += own.lambda[a][a] = sums[MAT_SUM_LAMBDA + a][atom];
        own.lambda[b][c] = own.lambda[c][b] = sums[MAT_SUM_LAMBDA + 3 + a][atom];
    }
    MatEamSite weights = mat_eam_site(pass->evaluation->model->eam, element, &own);
    float *site = write_site(pass, offset, weights.by_rho);
    for (int a = 0; a < 3; a++) {
        site[MAT_SITE_MU + a] = (float)own.mu[a];
        site[MAT_SITE_LAMBDA + a] = (float)(own.lambda[a][a] - trace / 3);
        site[MAT_SITE_LAMBDA + 3 + a] = (float)sums[MAT_SUM_LAMBDA + 3 + a][atom];
    }
    return weights.energy;
}

void mat_cpu_finish_values(const MatCpuPass *pass, int index, MatCpuSums sums) {
    const MatCpuChunk *chunk = &pass->neighbors->chunks[index];
    const MatEvaluation evaluation = evaluation_of(pass, index);
    const MatModel *model = evaluation.model;
    MatCpuFamily family = pass->tables->family;
    int past_table = 0;
    for (int atom = 0; atom < chunk->num_atoms; atom++) {
        int particle = chunk->particles[atom], type = model->types[particle];
        double energy = 0;
        if (family == MAT_CPU_CD)
            energy = embed_cd(pass, chunk->offsets[atom], type, sums, atom);
        else if (family == MAT_CPU_ADP)
            energy = embed_adp(pass, chunk->offsets[atom], type, sums, atom);
        else if (model->eam)
            energy = embed_plain(pass, chunk->offsets[atom], type, sums[MAT_SUM_DENSITY][atom]);
        if (model->eam)
            past_table += mat_eam_is_past_table(model->eam, sums[MAT_SUM_DENSITY][atom]);
        if (pass->energy)
            mat_add_energy(&evaluation, particle, energy + (family == MAT_CPU_CD ? 0 : sums[MAT_SUM_ENERGY][atom] / 2));
    }
    pass->outcomes[index].past_table = past_table;
    if (model->eam && pass->slopes)
        copy_sites_to_images(pass, chunk);
}

void mat_cpu_finish_slopes(const MatCpuPass *pass, int index, MatCpuSums sums) {
    const MatCpuChunk *chunk = &pass->neighbors->chunks[index];
    const MatEvaluation evaluation = evaluation_of(pass, index);
    double(*forces)[3] = evaluation.frame->forces;
    for (int atom = 0; forces && atom < chunk->num_atoms; atom++)
        for (int a = 0; a < 3; a++) {
            double force = sums[MAT_SUM_FORCE + a][atom];
            forces[chunk->particles[atom]][a] += force;
            if (!(fabs(force) <= MAT_MAX_FORCE))
                mat_note_overflow(&evaluation.totals->hazards, chunk->particles[atom]);
        }
    for (int atom = 0; pass->energy && pass->tables->family == MAT_CPU_CD && atom < chunk->num_atoms; atom++)
        mat_add_energy(&evaluation, chunk->particles[atom], sums[MAT_SUM_CD_ENERGY][atom] / 2);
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
