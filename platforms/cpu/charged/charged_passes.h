/* Charged pairs take one pass for the energy, if it is wanted, and one for the forces. */
#ifndef MAT_CPU_CHARGED_PASSES_H
#define MAT_CPU_CHARGED_PASSES_H

#include "platforms/cpu/pairs/pass.h"

/* A site's weight is its charge. */
enum { MAT_CHARGED_SITE_FLOATS = 8 };

enum { MAT_COLUMN_COULOMB, MAT_COLUMN_TERMS, MAT_NUM_CHARGED_COLUMNS };

typedef struct {
    MatCpuPassKernel *energy, *force, *force_and_virial;
} MatCpuChargedKernels;

#endif
