/* The Coulomb methods, for two unit charges. */
#ifndef MAT_COULOMB_H
#define MAT_COULOMB_H

#include "core/charged/pair_field.h"
#include "core/pme/ewald_split.h"

MAT_BEGIN_C

typedef struct {
    MatCoulombMethod method;
    double constant; /* Coulomb's, over the dielectric; 0 with no method */
    double cutoff, alpha;
    double offset, ramp; /* Wolf and DSF add offset + ramp (r - cutoff) to erfc(alpha r) / r */
    double self_energy;
    MatEwaldSplit split; /* PME */
} MatCoulomb;

void mat_coulomb_init(MatCoulomb *coulomb, const MatPairSettings *settings);

/* `scale` is 1 except for an exception. */
MatSample mat_coulomb_at(const MatCoulomb *coulomb, double scale, double r);

MAT_END_C
#endif
