/* The models that the GPU engine's host side is tested with. */
#ifndef MAT_TEST_GPU_MODELS_H
#define MAT_TEST_GPU_MODELS_H

#include "core/charged/charged_model.h"
#include "core/eam/eam_model.h"

static const MatRequest step = {.forces = true, .dynamics = true};

static MatPairField *make_salt(double cutoff) {
    const char *names[] = {"Na", "Cl"};
    const double morse[] = {50, 15, 0.28};
    const MatChargeRange charges[] = {{{1, 1}, {1, 1}}, {{-1, -1}, {-1, -1}}};
    MatPairTerm term = {0, 1, MAT_FORM_MORSE, 3, morse, .switch_start = -1};
    MatPairSettings settings = {2,
                                names,
                                cutoff,
                                MAT_COULOMB_PME,
                                .dielectric = 1,
                                .ewald_tolerance = 5e-4,
                                .num_terms = 1,
                                .terms = &term,
                                .charges = charges};
    MatError error;
    return mat_pair_field_create(&settings, &error);
}

/* Gives a model particles of two types in turn, in a periodic box. */
static MatModel populate(MatModel model, int count, int *types, double *charges) {
    for (int i = 0; i < count; i++)
        types[i] = i % 2, charges[i] = 1 - 2 * types[i];
    model.periodic[0] = model.periodic[1] = model.periodic[2] = true;
    model.num_particles = count, model.types = types;
    model.charges = model.family->id == MAT_FAMILY_CHARGED ? charges : NULL;
    return model;
}

#endif
