/* The direction of limited-memory BFGS, from dot products alone, so that the vectors can stay on a device.
 *
 * The history has entries of a step s, and of y, which is what the forces fell by over that step. The direction is a
 * weighted sum of those and the present forces f. Vectors are numbered as in motion_job.h. */
#ifndef MAT_LBFGS_H
#define MAT_LBFGS_H

#include "core/common.h"
#include "core/motion/motion_job.h"

MAT_BEGIN_C

/* Start with only the compliance set. */
typedef struct {
    double compliance; /* the step for a unit of force, in the directions that the history knows nothing of */
    int count, entries[MAT_HISTORY];     /* those in use, oldest first */
    double with_forces[2 * MAT_HISTORY]; /* f . s and f . y */
    double with_y[2 * MAT_HISTORY][MAT_HISTORY];
} MatLbfgs;

/* The entry that the next step should go to. If all are in use, it is the oldest. */
int mat_lbfgs_next_entry(const MatLbfgs *lbfgs);

void mat_lbfgs_direction(const MatLbfgs *lbfgs, double weights[MAT_VECTORS]);

/* Takes the sums of a step that went to `entry`. If that was not accepted, the present forces stay as they were. */
void mat_lbfgs_learn(MatLbfgs *lbfgs, int entry, const double sums[MAT_MOTION_SUMS], bool accepted);

MAT_END_C
#endif
