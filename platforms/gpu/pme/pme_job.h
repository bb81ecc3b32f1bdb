/* PME's part. */
#ifndef MAT_PME_JOB_H
#define MAT_PME_JOB_H

#ifndef MAT_KERNEL_CODE
#include "core/pme/pme_waves.h"
#endif

typedef struct {
    MatPmeWaves waves;
    double points_per_nm[3][3], points_per_brick[3];
    double charge_scale; /* charges are spread as whole numbers of its inverse */
    int size[3], window[3];
    int component; /* of the particles' virials that the mesh is solved for, as 3 a + b; or -1 for the potential */
    int sums_virial;
} MatPmeSettings;

#define MAT_PME_ARRAYS(X)                                                                                              \
    X(real, charge_mesh) /* all zeros between sums */                                                                  \
    X(real, mesh)                                                                                                      \
    X(real2, spectrum)                                                                                                 \
    X(real, corrections) /* along each axis in turn */

#endif
