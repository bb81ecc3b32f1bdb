/* The family of charged pairs, as the platforms see it. */
#ifndef MAT_CHARGED_MODEL_H
#define MAT_CHARGED_MODEL_H

#include "core/charged/pair_field.h"
#include "core/pme/pme_mesh.h"
#include "core/tables/radial_judge.h"

MAT_BEGIN_C

/* A model with no particles yet. */
MatModel mat_charged_model(const MatPairField *field);

static inline const MatPairField *mat_field_of(const MatModel *model) {
    return (const MatPairField *)model->potential;
}

static inline const MatPairSettings *mat_settings_of(const MatModel *model) {
    return mat_pair_field_settings(mat_field_of(model));
}

/* The short-range terms plus `charges` times Coulomb; Coulomb of two unit charges; and that at a scale of 0. */
extern const MatRadialKind mat_radial_terms, mat_radial_coulomb, mat_radial_excluded;

/* Its split is NULL unless the method is PME. */
MatPmeSource mat_pme_source(const MatModel *model);

/* In magnitude. */
double mat_largest_charge(const MatModel *model);

MatRadialJudge mat_charged_judge(double largest_charge);

MAT_END_C
#endif
