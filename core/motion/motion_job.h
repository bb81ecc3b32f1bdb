/* The tasks that move a System's particles, or sum over them, wherever the particles are held. This file and
 * motion_tasks.h are compiled as C, as CUDA and as OpenCL. */
#ifndef MAT_MOTION_JOB_H
#define MAT_MOTION_JOB_H

/* A task runs for each body or for each particle. A body is a set of particles that a strain moves as one. */
#define MAT_TASK_SUM_BODIES 0
#define MAT_TASK_STRAIN_BODIES 1
#define MAT_TASK_SAVE 2    /* positions, to a place */
#define MAT_TASK_RESTORE 3 /* from one */
#define MAT_TASK_FORCES_TO_VELOCITIES 4
#define MAT_TASK_MOVE 5
#define MAT_TASK_MEASURE 6
#define MAT_TASK_SUM_HEAT_FLUX 7 /* of the force that was last evaluated for that: three sums */

/* The places for positions. A relaxation has two: its last accepted point, and its trial. */
#define MAT_PLACE_UNSTRAINED 0
#define MAT_PLACE_KEPT 1
#define MAT_PLACE_POINTS 2

/* A relaxation's vectors: each of its last steps s, then each y, then the forces at its two points. */
#define MAT_HISTORY 8
#define MAT_VECTOR_FORCES (2 * MAT_HISTORY)
#define MAT_VECTORS (MAT_VECTOR_FORCES + 2)

/* What SUM_BODIES gives: M V⊗V of the bodies, and (x - X)⊗f of their particles about their centers. */
#define MAT_SUM_KINETIC 0
#define MAT_SUM_INTERNAL 9

/* What MEASURE gives, after the product of the trial's forces f with each s and each y. The last two are maxima. */
#define MAT_SUM_FF MAT_VECTOR_FORCES
#define MAT_SUM_SY (MAT_SUM_FF + 1)
#define MAT_SUM_YY (MAT_SUM_FF + 2)
#define MAT_LARGEST_FORCE 20
#define MAT_LARGEST_STEP 21
#define MAT_MOTION_SUMS 22

typedef struct {
    double map[3][3], velocity_map[3][3];

    /* MOVE takes the step weights . vectors, and cuts each particle's part of it down to longest_step. */
    float weights[MAT_VECTORS], longest_step;
    float dither; /* if not 0, the step is random instead, and up to this long */
    int filled;   /* the steps that the history holds */
    int entry;    /* of this step there */
    int trial;    /* which of the two points that is */
    int has_mobilities, forces_are_velocities;

    int particles, bodies;            /* if there are no bodies, each particle is one */
    int with_forces, with_velocities; /* for the heat flux, the second adds the kinetic energy */
    int place;
    double velocity_lag; /* the time by which the velocities are behind the positions */
} MatMotionSettings;

/* These are by slot, which is a particle's place in OpenMM's own arrays, unless a comment says otherwise. */
#define MAT_MOTION_ARRAYS(X)                                                                                           \
    X(int, first_member) /* by body */                                                                                 \
    X(int, members)                                                                                                    \
    X(double, copies) /* the first two places */                                                                       \
    X(double, points) /* the other two */                                                                              \
    X(float, vectors)                                                                                                  \
    X(float, mobilities)  /* by particle and axis: what turns a step into a move. 0 holds a coordinate */              \
    X(double, velocities) /* the true ones, while OpenMM's hold forces */

#endif
