/* What the evaluation of MEAM is given, besides its tables. This is compiled as C, as CUDA and as OpenCL. */
#ifndef MAT_MEAM_JOB_H
#define MAT_MEAM_JOB_H

#define MAT_MEAM_MAX_ELEMENTS 16
#define MAT_MEAM_ROWS 999 /* of a pair's spline. LAMMPS's has as many, and published numbers rest on it */
#define MAT_MEAM_ELEMENT_REALS 24

/* The atom that each part of the virial is given to. */
#define MAT_MEAM_NO_VIRIAL 0
#define MAT_MEAM_VIRIAL_TO_OWNER 1 /* of the energy that it comes from */
#define MAT_MEAM_VIRIAL_TO_MOVER 2 /* that the force acts on, for the heat flux */
#define MAT_MEAM_VIRIAL_SHARED 3   /* in halves within a pair and in thirds within a triple, as in LAMMPS */

#define MAT_MEAM_TEAM 8       /* a GPU's threads for one atom */
#define MAT_MEAM_MOST_SUMS 23 /* that they add up at once */
#define MAT_MEAM_SWEEP 16     /* possible screeners that are tried at once */

typedef struct {
    double cutoff, per_fade, per_row;
    double row_length[2]; /* in two parts, of which the first times any row is exact in a float */
    double widest;        /* the largest Cmax */
    double reach;         /* no atom screens a pair from farther than the root of this, in the pair's lengths */
    double g_smoothing;
    int elements;
    int averages_t, mixes_reference, linear_below_zero;
    /* For a team of meam_site.h: the neighbors that it has room for, which is a multiple of 4, and that room. */
    int capacity, team_bytes;
    int first_atom, unused; /* of a GPU's launch */
} MatMeamSettings;

/* The room that start_team lays out. */
#define MAT_MEAM_WORDS(capacity) (((capacity) + 31) / 32)
#define MAT_MEAM_ROOM(capacity, real_bytes)                                                                            \
    ((2 * (size_t)(capacity) + MAT_MEAM_SWEEP) * 4 * (real_bytes) +                                                    \
     (2 * (size_t)(capacity) + ((size_t)(capacity) + 1) * MAT_MEAM_WORDS(capacity) + 1) * 4)

#define MAT_MEAM_ARRAYS(X)                                                                                             \
    X(real, constants) /* these three are as in MatMeamPotential */                                                    \
    X(real, limits)                                                                                                    \
    X(real, pair_rows)                                                                                                 \
    X(int, elements_of)  /* by compact type */                                                                         \
    X(mm_ulong, tallies) /* by atom: a force, and maybe a virial, in fixed point. Zero between evaluations */          \
    X(real4, workspaces) /* if shared memory is too small for them */

#endif
