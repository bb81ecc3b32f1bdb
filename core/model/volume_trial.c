#include "core/model/volume_trial.h"

#include "core/space/skin.h"
#include "core/tables/radial_judge.h"
#include <math.h>
#include <string.h>

bool mat_jump_matters(double r, double energy) {
    const double least_pressure = 0.003; /* kJ/mol/nm^3 */
    return 2 * MAT_PI / 3 * MAT_TYPICAL_DENSITY * MAT_TYPICAL_DENSITY * r * r * r * fabs(energy) > least_pressure;
}

MatStrain mat_trial_strain(const MatVolumeTrial *last, const MatBox *box) {
    const MatBox *from = last->begun ? &last->box : box;
    /* The flexible barostat keeps the tilts small by adding one vector to another, which is no strain. */
    double to[3][3];
    memcpy(to, box->vectors, sizeof to);
    for (int row = 2; row > 0; row--)
        for (int axis = row - 1; axis >= 0; axis--) {
            if (!box->periodic[row] || !box->periodic[axis])
                continue;
            double turns = rint(to[row][axis] / to[axis][axis] - from->vectors[row][axis] / from->vectors[axis][axis]);
            for (int a = 0; a < 3; a++)
                to[row][a] -= turns * to[axis][a];
        }
    MatStrain strain;
    mat_largest_stretch(from->vectors, from->duals, (const double(*)[3])to, strain.map);
    mat_invert((const double(*)[3])strain.map, strain.inverse);
    return strain;
}

double mat_trial_energy(MatVolumeTrial *last, const MatBox *box, const MatStrain *strain, const MatTotals *totals) {
    double energy = last->totals.energy - totals->work;
    for (int a = 0; a < 3; a++)
        for (int b = 0; b < 3; b++)
            energy -= (last->totals.virial[b][a] * (strain->map[a][b] - (a == b)) +
                       totals->virial[b][a] * ((a == b) - strain->inverse[a][b])) /
                      2;
    energy = last->begun ? energy : totals->energy;
    *last = (MatVolumeTrial){true, *box, *totals};
    return last->totals.energy = energy;
}
