/* Swaps that are judged by the energy of the whole System, and so are right with any forces. */
#ifndef MAT_WHOLE_SWAPS_H
#define MAT_WHOLE_SWAPS_H

#include "core/model/settings.h"
#include "core/swaps/swap_model.h"

MAT_BEGIN_C

typedef struct {
    double temperature, frequency, trials_per_atom, seed;
} MatSwapOptions;

extern const MatSetting mat_swap_options[];

typedef bool MatEnergyAt(void *data, const double (*positions)[3], double *energy);

/* Exchanges the positions of unlike `particles`, which are grouped by kind: those of the same kind as the k-th are from
 * groups[k][0] to before groups[k][1]. If `energy_at` fails, so does this, and it leaves the last accepted positions.
 */
bool mat_swap_by_whole_energies(const int *particles, const int (*groups)[2], int count, double (*positions)[3],
                                MatEnergyAt *energy_at, void *data, MatSwapRun *run);

MAT_END_C
#endif
