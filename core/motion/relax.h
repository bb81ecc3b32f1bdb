/* Takes a System to the nearest minimum of its energy, from the forces alone. In a large System the energy's rounding
 * hides what a step gains, long before the forces are small. */
#ifndef MAT_RELAX_H
#define MAT_RELAX_H

#include "core/motion/pressure.h"

MAT_BEGIN_C

#define MAT_DEFAULT_MAX_FORCE (1e-3 * MAT_EV / MAT_ANGSTROM)
#define MAT_DEFAULT_MAX_EVALUATIONS 10000

typedef struct {
    double max_force;
    int max_evaluations;
    MatLoading loading;      /* targets alone */
    const float *mobilities; /* see motion_job.h; NULL if all are 1 */
} MatRelaxOptions;

typedef struct {
    bool converged;
    double max_force;
    double max_pressure_error; /* in bar, of the components that have a target */
    double energy;
    int evaluations;
    char message[400]; /* why it did not converge, or empty */
} MatRelaxResult;

/* Leaves the best state that it found, after a failure too. */
MatRelaxResult mat_relax(MatSystem *system, const MatRelaxOptions *options);

MAT_END_C
#endif
