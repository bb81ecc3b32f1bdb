/* The energy to give a Monte Carlo barostat, for a model whose energy jumps at a cutoff.
 *
 * Dynamics does not feel such a jump, but a barostat that compares two energies would, and would settle at a volume
 * where the virial pressure is not its target. So its first energy is the true one, and each later one differs from
 * the last by the work that the forces do on the way, by the trapezoidal rule. That work has two parts: the virial's,
 * on the strain, and that on whatever else the particles moved, as the atoms of a rigid molecule do. */
#ifndef MAT_VOLUME_TRIAL_H
#define MAT_VOLUME_TRIAL_H

#include "core/model/model.h"
#include "core/space/box.h"

MAT_BEGIN_C

/* The last evaluation of a series. Clear `begun` to start another. */
typedef struct {
    bool begun;
    MatBox box;
    MatTotals totals;
} MatVolumeTrial;

/* Whether a jump of this energy at this distance would change a solid's pressure by a twentieth of a bar or more. */
bool mat_jump_matters(double r, double energy);

MatStrain mat_trial_strain(const MatVolumeTrial *last, const MatBox *box);

/* Takes the totals of an evaluation that was given that strain, and returns the energy. */
double mat_trial_energy(MatVolumeTrial *last, const MatBox *box, const MatStrain *strain, const MatTotals *totals);

MAT_END_C
#endif
