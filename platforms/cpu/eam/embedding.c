#include "core/eam/eam_model.h"
#include "core/eam/eam_site.h"
#include "platforms/cpu/eam/eam_passes.h"

/* These three return the atom's own energy. */
static double embed_plain(const MatCpuPass *pass, uint32_t offset, int element, double density) {
    MatSample embedding = mat_eam_embedding(mat_eam_of(pass->evaluation->model), element, density);
    mat_cpu_write_site(pass, offset, embedding.slope);
    return embedding.value;
}

static double embed_cd(const MatCpuPass *pass, uint32_t offset, int element, MatCpuSums sums, int atom) {
    MatEamSums own = {.rho = sums[MAT_SUM_DENSITY][atom],
                      .rho_second = sums[MAT_SUM_SECOND_DENSITY][atom],
                      .mixed_pairs = sums[MAT_SUM_ENERGY][atom]};
    MatEamSite weights = mat_eam_site(mat_eam_of(pass->evaluation->model), element, &own);
    float *site = mat_cpu_write_site(pass, offset, weights.by_rho);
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
    MatEamSite weights = mat_eam_site(mat_eam_of(pass->evaluation->model), element, &own);
    float *site = mat_cpu_write_site(pass, offset, weights.by_rho);
    for (int a = 0; a < 3; a++) {
        site[MAT_SITE_MU + a] = (float)own.mu[a];
        site[MAT_SITE_LAMBDA + a] = (float)(own.lambda[a][a] - trace / 3);
        site[MAT_SITE_LAMBDA + 3 + a] = (float)sums[MAT_SUM_LAMBDA + 3 + a][atom];
    }
    return weights.energy;
}

void mat_cpu_embed(const MatCpuPass *pass, int index, MatCpuSums sums) {
    const MatCpuChunk *chunk = &pass->neighbors->chunks[index];
    const MatEvaluation evaluation = mat_cpu_evaluation_of(pass, index);
    MatCpuEam *eam = pass->state;
    const MatCpuEamForm form = eam->form;
    int past_table = 0;
    for (int atom = 0; atom < chunk->num_atoms; atom++) {
        int particle = chunk->particles[atom], type = evaluation.model->types[particle];
        double energy = form == MAT_CPU_CD ? embed_cd(pass, chunk->offsets[atom], type, sums, atom)
                        : form == MAT_CPU_ADP
                            ? embed_adp(pass, chunk->offsets[atom], type, sums, atom)
                            : embed_plain(pass, chunk->offsets[atom], type, sums[MAT_SUM_DENSITY][atom]);
        past_table += mat_eam_is_past_table(mat_eam_of(evaluation.model), sums[MAT_SUM_DENSITY][atom]);
        if (pass->energy)
            mat_add_energy(&evaluation, particle, energy + (form == MAT_CPU_CD ? 0 : sums[MAT_SUM_ENERGY][atom] / 2));
    }
    if (past_table)
        eam->atoms_past_table += past_table;
    if (pass->slopes)
        mat_cpu_copy_sites_to_images(pass, index);
}
