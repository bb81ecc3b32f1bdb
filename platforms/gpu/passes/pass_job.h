/* The part for a pass over the neighbor lists. */
#ifndef MAT_PASS_JOB_H
#define MAT_PASS_JOB_H

typedef struct {
    MatReal range_squared, fast_scale;
    int publishes, unused; /* the status */
} MatPassSettings;

#define MAT_PASS_ARRAYS(X)                                                                                             \
    X(real4, fast_rows)                                                                                                \
    X(real4, held_forces) /* by atom */

#endif
