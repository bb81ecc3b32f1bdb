#include "core/meam/meam_potential.h"

#include "core/meam/meam_double.h"
#include "core/tables/spline.h"
#include <stdlib.h>
#include <string.h>

static const double TABLE_LENGTH = 1.1; /* in cutoffs */
static const double STEP_SLOPE = 1e9;   /* of a screening function whose Cmin is not below its Cmax */
static const double LARGEST_ENERGY = 1e20;

static void describe_element(MatMeamPotential *potential, int index) {
    const MatMeamParameters *parameters = &potential->parameters;
    const MatMeamEntry *entry = &parameters->elements[index];
    const MatMeamPair *own = &parameters->pairs[index][index];
    const MatMeamLattice *lattice = &mat_meam_lattices[(int)own->lattce];
    Element *element = (Element *)potential->constants + index;
    *element = (Element){.t = {entry->t[1] + parameters->augt1 * 0.6 * entry->t[3], entry->t[2], entry->t[3]},
                         .per_re = 1 / (own->re * MAT_ANGSTROM),
                         .strength = entry->embedding_scale * own->ec * MAT_EV,
                         .g_form = entry->g_form};
    double shape[3], gamma = 0;
    mat_meam_shape(lattice->sites[1].shell, own->theta, shape);
    for (int l = 0; l < 4; l++) {
        element->beta[l] = entry->beta[l];
        element->amplitude[l] = parameters->rho0[index] * (l > 0 && parameters->ialloy == 1 ? element->t[l - 1] : 1);
    }
    for (int l = 0; l < 3; l++) {
        element->t_below[l] = parameters->ialloy == 1 ? element->t[l] * element->t[l] : 1;
        element->reference_shape[l] = entry->g_form > 0 ? shape[l] / lattice->coordination / lattice->coordination : 0;
        gamma += element->t[l] * element->reference_shape[l];
    }
    element->per_background = 1 / (parameters->mixture_ref_t || parameters->bkgd_dyn
                                       ? parameters->rho0[index] * lattice->coordination
                                       : mat_meam_reference_density(potential, index) *
                                             angular_factor(entry->g_form, parameters->gsmooth_factor, gamma).value);
}

static void describe_screening(MatMeamPotential *potential) {
    int count = potential->parameters.num_elements;
    double widest = 1;
    for (int k = 0; k < count * count * count; k++) {
        const MatMeamPair *pair = &potential->parameters.pairs[k / count / count][k / count % count];
        double outer = pair->cmax[k % count], width = outer - pair->cmin[k % count];
        potential->limits[k][0] = outer, potential->limits[k][1] = width > 0 ? 1 / width : STEP_SLOPE;
        potential->has_steps |= width <= 0;
        widest = fmax(widest, outer);
    }
    potential->settings.widest = widest;
    potential->settings.reach = widest > 2 ? widest * widest / (4 * (widest - 1)) : 1;
}

static bool tabulate_pair(MatMeamPotential *potential, int a, int b, MatError *error) {
    double samples[MAT_MEAM_ROWS + 1], spacing = 1 / potential->settings.per_row;
    for (int k = MAT_MEAM_ROWS; k >= 0; k--) {
        samples[k] = mat_meam_pair_energy(potential, a, b, k * spacing);
        if (fabs(samples[k]) < LARGEST_ENERGY)
            continue;
        if (k == MAT_MEAM_ROWS || k * spacing > potential->parameters.pairs[a][b].re * MAT_ANGSTROM / 2)
            return mat_fail(error, "The parameters give %s-%s no finite pair energy at %.3g Å.", potential->names[a],
                            potential->names[b], k * spacing / MAT_ANGSTROM);
        samples[k] = samples[k + 1]; /* where atoms do not go */
    }
    MatSpline spline;
    if (!mat_spline_create(&spline, samples, MAT_MEAM_ROWS + 1, spacing, 1, error))
        return false;
    memcpy(potential->pair_rows + (size_t)mat_pair_index(a, b) * MAT_MEAM_ROWS, spline.rows,
           MAT_MEAM_ROWS * sizeof *spline.rows);
    mat_spline_destroy(&spline);
    return true;
}

static bool make_tables(MatMeamPotential *potential, MatError *error) {
    const MatMeamParameters *parameters = &potential->parameters;
    size_t count = parameters->num_elements;
    potential->constants = mat_allocate(count, sizeof(Element), error);
    potential->limits = mat_allocate(count * count * count, sizeof *potential->limits, error);
    potential->pair_rows = mat_allocate(count * (count + 1) / 2 * MAT_MEAM_ROWS, sizeof *potential->pair_rows, error);
    if (!potential->constants || !potential->limits || !potential->pair_rows)
        return false;
    potential->settings =
        (MatMeamSettings){.cutoff = parameters->rc * MAT_ANGSTROM,
                          .per_fade = 1 / (parameters->delr * MAT_ANGSTROM),
                          .per_row = (MAT_MEAM_ROWS + 1) / (TABLE_LENGTH * parameters->rc * MAT_ANGSTROM),
                          .g_smoothing = parameters->gsmooth_factor,
                          .elements = parameters->num_elements,
                          .averages_t = parameters->ialloy != 2,
                          .mixes_reference = parameters->mixture_ref_t == 1,
                          .linear_below_zero = parameters->emb_lin_neg == 1};
    double *length = potential->settings.row_length, whole = 1 / potential->settings.per_row;
    double last_bit = exp2(logb(whole) - 13);
    length[0] = last_bit * round(whole / last_bit), length[1] = whole - length[0];
    describe_screening(potential);
    for (int a = 0; a < parameters->num_elements; a++) {
        potential->names[a] = parameters->elements[a].name;
        describe_element(potential, a);
    }
    for (int b = 0; b < parameters->num_elements; b++)
        for (int a = 0; a <= b; a++)
            if (!tabulate_pair(potential, a, b, error))
                return false;
    return true;
}

bool mat_meam_create(MatMeamPotential *potential, MatMeamText library, MatMeamText file, const char *const *names,
                     int num_names, MatError *error) {
    return mat_meam_read(library, file, names, num_names, &potential->parameters, &potential->remarks, error) &&
           make_tables(potential, error);
}

void mat_meam_destroy(MatMeamPotential *potential) {
    free(potential->constants);
    free(potential->limits);
    free(potential->pair_rows);
}

static bool has_jumps(const MatModel *model) {
    return mat_meam_of(model)->has_steps;
}

MatModel mat_meam_model(const MatMeamPotential *potential) {
    static const MatFamily family = {.id = MAT_FAMILY_MEAM,
                                     .force_name = "MEAMForce",
                                     .type_word = "element",
                                     .types_are_elements = true,
                                     .has_jumps = has_jumps};
    return (MatModel){.family = &family,
                      .potential = potential,
                      .range = potential->settings.cutoff * sqrt(potential->settings.reach),
                      .num_types = potential->parameters.num_elements,
                      .type_names = potential->names};
}
