#include "core/eam/eam_model.h"
#include "core/eam/eam_site.h"
#include "platforms/reference/reference_families.h"
#include <stdlib.h>

enum { CD_SECOND_ELEMENT = 1 };

/* cd scales the pairs between the file's first two elements. */
static bool is_mixed_pair(const MatEamPotential *eam, int a, int b) {
    return eam->tables.format == MAT_EAM_CD && a + b == 1;
}

static void add_multipoles(const MatEamPotential *eam, int index, const MatNeighbors *pair, MatEamSums *sums) {
    double u = mat_spline_at(&eam->dipole[index], pair->r).value;
    double w = mat_spline_at(&eam->quadrupole[index], pair->r).value;
    for (int a = 0; a < 3; a++) {
        sums[pair->i].mu[a] += u * pair->d[a];
        sums[pair->j].mu[a] -= u * pair->d[a];
        for (int b = 0; b < 3; b++) {
            sums[pair->i].lambda[a][b] += w * pair->d[a] * pair->d[b];
            sums[pair->j].lambda[a][b] += w * pair->d[a] * pair->d[b];
        }
    }
}

static void add_density(MatEamSums *host, int source, double density) {
    host->rho += density;
    if (source == CD_SECOND_ELEMENT)
        host->rho_second += density;
}

static void sum_mixed_pairs(const MatModel *model, const MatPairList *list, MatEamSums *sums) {
    for (size_t k = 0; k < list->count; k++) {
        MatNeighbors pair = mat_pair_list_get(list, k);
        int a = model->types[pair.i], b = model->types[pair.j];
        if (is_mixed_pair(mat_eam_of(model), a, b) && sums[pair.i].rho != 0 && sums[pair.j].rho != 0) {
            double phi = mat_eam_pair(mat_eam_of(model), a, b, pair.r).value;
            sums[pair.i].mixed_pairs += phi;
            sums[pair.j].mixed_pairs += phi;
        }
    }
}

/* Fills the sums and the sites, and adds the sites' energies. Returns the atoms past the table. */
static int embed_atoms(const MatEvaluation *evaluation, const MatPairList *list, MatEamSums *sums, MatEamSite *sites) {
    const MatModel *model = evaluation->model;
    const MatEamPotential *eam = mat_eam_of(model);
    for (size_t k = 0; k < list->count; k++) {
        MatNeighbors pair = mat_pair_list_get(list, k);
        int a = model->types[pair.i], b = model->types[pair.j];
        double at_i = mat_eam_density(eam, b, a, pair.r).value;
        double at_j = a == b ? at_i : mat_eam_density(eam, a, b, pair.r).value;
        add_density(&sums[pair.i], b, at_i);
        add_density(&sums[pair.j], a, at_j);
        if (eam->tables.format == MAT_EAM_ADP)
            add_multipoles(eam, mat_pair_index(a, b), &pair, sums);
    }
    if (eam->tables.format == MAT_EAM_CD)
        sum_mixed_pairs(model, list, sums);

    int past_table = 0;
    for (int i = 0; i < model->num_particles; i++)
        if (model->types[i] != MAT_NO_TYPE) {
            sites[i] = mat_eam_site(eam, model->types[i], &sums[i]);
            mat_add_energy(evaluation, i, sites[i].energy);
            past_table += mat_eam_is_past_table(eam, sums[i].rho);
        }
    return past_table;
}

/* With m = mu_i - mu_j, S = Lambda_i + Lambda_j and n = tr S, the force on i gains
 * -[u m + u' (m.d) d/r + 2 w S d + w' (d.S.d) d/r - (n/3)(r w' + 2 w) d]. */
static void add_multipole_force(const MatEamPotential *eam, int index, const MatNeighbors *pair, const MatEamSums *sums,
                                const double shares[2], double force[3]) {
    MatSample u = mat_spline_at(&eam->dipole[index], pair->r), w = mat_spline_at(&eam->quadrupole[index], pair->r);
    const MatEamSums *first = &sums[pair->i], *second = &sums[pair->j];
    const double *d = pair->d, r = pair->r;
    double m[3], s_d[3], trace = 0;
    for (int a = 0; a < 3; a++) {
        m[a] = shares[0] * first->mu[a] - shares[1] * second->mu[a];
        s_d[a] = shares[0] * mat_dot(first->lambda[a], d) + shares[1] * mat_dot(second->lambda[a], d);
        trace += shares[0] * first->lambda[a][a] + shares[1] * second->lambda[a][a];
    }
    double along = (u.slope * mat_dot(m, d) + w.slope * mat_dot(s_d, d)) / r - trace / 3 * (r * w.slope + 2 * w.value);
    for (int a = 0; a < 3; a++)
        force[a] -= u.value * m[a] + 2 * w.value * s_d[a] + along * d[a];
}

static double density_weight(const MatEamSite *host, int source) {
    return host->by_rho + (source == CD_SECOND_ELEMENT ? host->by_rho_second : 0);
}

/* Finds the force on i, and returns the pair's energy. Each atom's own energy counts by its share, which is 1 in truth.
 */
static double pair_force(const MatModel *model, const MatNeighbors *pair, const MatEamSums *sums,
                         const MatEamSite *sites, const double shares[2], double force[3]) {
    const MatEamPotential *eam = mat_eam_of(model);
    const MatEamSite *first = &sites[pair->i], *second = &sites[pair->j];
    int a = model->types[pair->i], b = model->types[pair->j];
    double at_i = mat_eam_density(eam, b, a, pair->r).slope;
    double at_j = a == b ? at_i : mat_eam_density(eam, a, b, pair->r).slope;
    MatSample phi = mat_eam_pair(eam, a, b, pair->r);
    double scale = (shares[0] * first->pair_scale + shares[1] * second->pair_scale) / 2;
    if (!is_mixed_pair(eam, a, b) || isnan(scale))
        scale = 1;
    double slope =
        shares[0] * density_weight(first, b) * at_i + shares[1] * density_weight(second, a) * at_j + scale * phi.slope;
    for (int k = 0; k < 3; k++)
        force[k] = -slope / pair->r * pair->d[k];
    if (eam->tables.format == MAT_EAM_ADP)
        add_multipole_force(eam, mat_pair_index(a, b), pair, sums, shares, force);
    return scale * phi.value;
}

static void add_pairs(const MatEvaluation *evaluation, const MatPairList *list, const MatEamSums *sums,
                      const MatEamSite *sites) {
    for (size_t k = 0; k < list->count; k++) {
        MatNeighbors pair = mat_pair_list_get(list, k);
        double force[3], tilt[3], energy = pair_force(evaluation->model, &pair, sums, sites, (double[]){1, 1}, force);
        mat_add_pair(evaluation, pair.i, pair.j, pair.d, energy, force);
        if (!evaluation->request->heat_flux)
            continue;
        /* What i gains over an even split, j loses. */
        double excess = pair_force(evaluation->model, &pair, sums, sites, (double[]){0, 2}, tilt) - energy;
        mat_add_energy(evaluation, pair.i, -excess / 2), mat_add_energy(evaluation, pair.j, excess / 2);
        for (int c = 0; c < 9; c++) {
            double gain = pair.d[c / 3] * (tilt[c % 3] - force[c % 3]) / 2;
            mat_add_virial(evaluation, pair.i, c / 3, c % 3, gain),
                mat_add_virial(evaluation, pair.j, c / 3, c % 3, -gain);
        }
    }
}

bool mat_reference_eam(const MatReferenceJob *job) {
    const MatEvaluation *evaluation = job->evaluation;
    MatEamSums *sums = mat_allocate(evaluation->model->num_particles, sizeof *sums, evaluation->error);
    MatEamSite *sites = sums ? mat_allocate(evaluation->model->num_particles, sizeof *sites, evaluation->error) : NULL;
    bool allocated = sites != NULL;
    if (allocated) {
        job->statistics->atoms_past_table = embed_atoms(evaluation, job->list, sums, sites);
        mat_stopwatch_lap(job->stopwatch, MAT_PHASE_DENSITY);
        add_pairs(evaluation, job->list, sums, sites);
        mat_stopwatch_lap(job->stopwatch, MAT_PHASE_FORCE);
    }
    free(sums);
    free(sites);
    return allocated;
}
