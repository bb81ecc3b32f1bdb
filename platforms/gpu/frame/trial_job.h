/* The part for a barostat's trial. See core/model/volume_trial.h. */
#ifndef MAT_TRIAL_JOB_H
#define MAT_TRIAL_JOB_H

typedef struct {
    double map[3][3], inverse[3][3]; /* the strain since the last trial */
} MatTrialSettings;

#define MAT_TRIAL_ARRAYS(X)                                                                                            \
    X(mm_ulong, trial_forces) /* stands in for OpenMM's buffer */                                                      \
    X(double, last_trial)     /* by particle: its position, and its force */

#endif
