#include "core/swaps/swap_model.h"

#include "core/eam/eam_model.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double SPARSEST_METAL = 40; /* atoms in a nm^3 */
static const double SAFETY = 1.001;      /* for the rounding of a float's positions */

/* Copies some splines' rows. Row k of spline n goes to first + n * spline_stride + k * row_stride. */
static void copy_rows(double (*first)[4], const MatSpline *splines, size_t count, size_t spline_stride,
                      size_t row_stride) {
    for (size_t n = 0; n < count; n++)
        for (int k = 0; k < splines[n].intervals; k++)
            memcpy(first + n * spline_stride + k * row_stride, splines[n].rows[k], sizeof *first);
}

static bool copy_potential(MatSwapModel *model, const MatEamPotential *eam, MatError *error) {
    const MatEamTables *tables = &eam->tables;
    int densities = mat_eam_num_densities(tables), pairs = mat_eam_num_pairs(tables);
    int functions = densities + (eam->dipole ? 3 : 1) * pairs, first_embedding_row = functions * eam->r_phi->intervals;
    model->settings =
        (MatSwapSettings){.range = eam->cutoff,
                          .per_r = 1 / eam->r_phi->spacing,
                          .per_rho = 1 / eam->embedding->spacing,
                          .rho_min = tables->rho_min,
                          .rho_max = tables->rho_max,
                          .sums = tables->format == MAT_EAM_ADP  ? MAT_SWAP_ADP_SUMS
                                  : tables->format == MAT_EAM_CD ? MAT_SWAP_CD_SUMS
                                                                 : MAT_SWAP_PLAIN_SUMS,
                          .hosts = densities / tables->num_elements,
                          .r_rows = eam->r_phi->intervals,
                          .rho_rows = eam->embedding->intervals,
                          .functions = functions,
                          .elements = tables->num_elements,
                          .pairs = pairs,
                          .first_embedding_row = first_embedding_row,
                          .first_mixing_row = first_embedding_row + tables->num_elements * eam->embedding->intervals,
                          .mixing_terms = tables->num_mixing,
                          .extends_below = tables->format == MAT_EAM_HE};
    model->num_rows = model->settings.first_mixing_row + tables->num_mixing;
    if (!(model->rows = mat_allocate(model->num_rows, sizeof *model->rows, error)))
        return false;
    int elements = tables->num_elements;
    if (!(model->pair_of = mat_allocate((size_t)elements * elements, sizeof(int), error)))
        return false;
    for (int k = 0; k < elements * elements; k++)
        model->pair_of[k] = densities + mat_pair_index(k / elements, k % elements);
    const MatSpline *of_pairs[] = {eam->r_phi, eam->dipole, eam->quadrupole};
    copy_rows(model->rows, eam->density, densities, 1, functions);
    for (size_t k = 0; k < 3 && of_pairs[k]; k++)
        copy_rows(model->rows + densities + k * pairs, of_pairs[k], pairs, 1, functions);
    copy_rows(model->rows + first_embedding_row, eam->embedding, tables->num_elements, eam->embedding->intervals, 1);
    for (int k = 0; k < tables->num_mixing; k++)
        model->rows[model->settings.first_mixing_row + k][0] = tables->mixing[k];
    return true;
}

MatSwapModel *mat_swap_model_create(const MatModel *eam, const int *particles, int count, MatError *error) {
    static const MatFamily family = {.id = MAT_FAMILY_SWAPS, .force_name = "MonteCarloSwaps", .type_word = "element"};
    MatSwapModel *model = mat_allocate(1, sizeof *model, error);
    if (!model || !copy_potential(model, mat_eam_of(eam), error) ||
        !(model->types = mat_allocate(eam->num_particles, sizeof(int), error)) ||
        !(model->can_swap = mat_allocate(eam->num_particles, sizeof(int), error))) {
        mat_swap_model_destroy(model);
        return NULL;
    }
    memcpy(model->types, eam->types, eam->num_particles * sizeof(int));
    for (int k = 0; k < count; k++)
        model->can_swap[particles[k]] = true;
    model->num_swapped = count;
    model->model = *eam;
    model->model.family = &family, model->model.potential = model;
    model->model.types = model->types, model->model.type_names = NULL;
    return model;
}

void mat_swap_model_destroy(MatSwapModel *model) {
    if (!model)
        return;
    free(model->rows);
    free(model->pair_of);
    free(model->types);
    free(model->can_swap);
    free(model);
}

MatSwapSettings mat_swap_settings(const MatSwapModel *model, const MatSwapRun *run, const MatBox *box,
                                  const double vectors[3][3], double width) {
    MatSwapSettings settings = model->settings;
    double margin = 2 * SAFETY * settings.range, least = margin + width * settings.range, normals[3][3];
    settings.temperature = MAT_BOLTZMANN * run->temperature;
    settings.has_twins = box->thinnest <= margin;
    /* Where there would be more cells than the atoms can fill, distant ones count as one. */
    double most = fmax(floor(cbrt(model->num_swapped / SPARSEST_METAL) / least), 1);
    mat_invert(vectors, normals);
    for (int k = 0; k < 3; k++) {
        double normal[3];
        for (int a = 0; a < 3; a++)
            normal[a] = box->periodic[k] ? box->duals[k][a] : normals[a][k];
        double height = 1 / sqrt(mat_dot(normal, normal)), fitting = fmax(floor(height / least), 1);
        double count = box->periodic[k] ? fmin(fitting, most) : most;
        double cell = box->periodic[k] ? height / (count * floor(fitting / count)) : least;
        settings.cells[k] = (int)count;
        settings.active[k] = count > 1 ? 1 - margin / cell : 1;
        for (int a = 0; a < 3; a++)
            settings.to_cells[k][a] = count > 1 ? normal[a] * height / cell : 0;
    }
    return settings;
}

void mat_start_sweep(MatSwapSettings *settings, const MatSwapRun *run, uint64_t sweep) {
    settings->stream = mat_random_bits(run->stream, 4 * sweep + 1);
    for (int k = 0; k < 3; k++)
        settings->shift[k] = mat_random_fraction(mat_random_bits(run->stream, 4 * sweep + 2 + k));
}
