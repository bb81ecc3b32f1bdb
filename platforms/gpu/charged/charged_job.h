/* The part for charged pairs. */
#ifndef MAT_CHARGED_JOB_H
#define MAT_CHARGED_JOB_H

typedef struct {
    double range, coulomb_cutoff;
    double excluded_tail;         /* past the cutoff, an excluded pair's energy is this over r */
    double enthalpy_by_charge[2]; /* see mat_census_enthalpies */
} MatChargedSettings;

#define MAT_CHARGED_ARRAYS(X)                                                                                          \
    X(real4, segments) /* see segments.cl */                                                                           \
    X(double, enthalpy_by_type)                                                                                        \
    X(real4, segment_rows)                                                                                             \
    X(double2, scales) /* of each of the frame's partners: Coulomb's, and the terms' */

#endif
