/* The embedded-atom family, as the platforms see it. */
#ifndef MAT_EAM_MODEL_H
#define MAT_EAM_MODEL_H

#include "core/eam/eam_potential.h"
#include "core/model/model_changes.h"
#include "core/tables/radial_judge.h"

MAT_BEGIN_C

/* A model with no particles yet. */
MatModel mat_eam_model(const MatEamPotential *potential);

static inline const MatEamPotential *mat_eam_of(const MatModel *model) {
    return (const MatEamPotential *)model->potential;
}

/* The density that element a gives a host of element b; phi; and adp's u and w. */
extern const MatRadialKind mat_radial_density, mat_radial_phi, mat_radial_dipole, mat_radial_quadrupole;

/* The file's own spline for one of those. That of phi holds r phi. */
const MatSpline *mat_eam_spline(const MatRadial *function);

MatRadialJudge mat_eam_judge(const MatModel *model, const MatTypesInUse *elements);

MAT_END_C
#endif
