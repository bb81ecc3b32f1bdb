/* The embedded-atom family's part. */
#ifndef MAT_EAM_JOB_H
#define MAT_EAM_JOB_H

typedef struct {
    MatReal per_r;
    double per_rho, rho_min, rho_max;
    int r_rows, rho_rows, mixing_terms, unused;
} MatEamSettings;

#define MAT_EAM_ARRAYS(X)                                                                                              \
    X(real4, spline_rows)    /* the file's own, for each function of distance */                                       \
    X(real4, embedding_rows) /* and for each type's F */                                                               \
    X(real4, embedded)       /* by atom: like `atoms`, with F' for the charge */                                       \
    X(real4, extras)         /* two planes by atom, for adp and cd */

#endif
