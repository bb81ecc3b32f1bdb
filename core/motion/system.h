/* A whole System in its Context, as the pressure, the barostat and the relaxation see it. They hold no particle's data
 * themselves: they ask for tasks to be run, and get sums back. */
#ifndef MAT_SYSTEM_H
#define MAT_SYSTEM_H

#include "core/common.h"
#include "core/motion/motion_job.h"

MAT_BEGIN_C

#define MAT_AS_MOTION_ARRAY(type, name) MAT_MOTION_##name,
typedef enum { MAT_MOTION_ARRAYS(MAT_AS_MOTION_ARRAY) MAT_NUM_MOTION_ARRAYS } MatMotionArray;

static inline int mat_task_items(int task, const MatMotionSettings *settings) {
    return task <= MAT_TASK_STRAIN_BODIES && settings->bodies > 0 ? settings->bodies : settings->particles;
}

static inline bool mat_task_has_sums(int task) {
    return task == MAT_TASK_SUM_BODIES || task == MAT_TASK_MEASURE || task == MAT_TASK_SUM_HEAT_FLUX;
}

/* Adds one thread's sums, or one block's, to the others'. */
static inline void mat_merge_motion_sums(double sums[MAT_MOTION_SUMS], const double part[MAT_MOTION_SUMS]) {
    for (int k = 0; k < MAT_MOTION_SUMS; k++)
        sums[k] = k < MAT_LARGEST_FORCE ? sums[k] + part[k] : part[k] > sums[k] ? part[k] : sums[k];
}

typedef struct MatSystem MatSystem;

/* Once a call has failed, the later ones do nothing, so a caller need only look at `failed` before using a result. To
 * put the particles back afterward, it may clear that and set it again.
 *
 * "Our" forces give their own virial. The "other" forces are those of OpenMM's that a strain of the bodies changes. */
struct MatSystem {
    bool failed;
    int particles, bodies;
    bool periodic[3];
    bool is_double, has_constraints, has_other_forces;
    double box[3][3];

    void (*fail)(MatSystem *system, const char *message);
    /* Gives an array this size, and copies `data` into it unless that is NULL. */
    void (*fill)(MatSystem *system, MatMotionArray array, const void *data, size_t bytes);
    void (*run)(MatSystem *system, int task, const MatMotionSettings *settings, double sums[MAT_MOTION_SUMS]);
    /* Gives the Context `box`, which need not be in reduced form. */
    void (*set_box)(MatSystem *system);
    /* Brings the box to reduced form. That may move particles to other slots. */
    void (*reduce_box)(MatSystem *system);

    /* Computes all the forces. Either result may be NULL; the virial is that of ours alone. */
    void (*compute_forces)(MatSystem *system, double *energy, double virial[3][3]);
    /* If there are bodies, this also leaves our forces, without any electric field's, as the only ones in the Context.
     */
    void (*compute_our_virial)(MatSystem *system, double virial[3][3]);
    double (*other_energy)(MatSystem *system);
    /* The System in which the other forces can be strained: this one, or a copy of it in the same state. */
    MatSystem *(*for_other_forces)(MatSystem *system, bool shears);

    /* The first also places the virtual sites. */
    void (*constrain_positions)(MatSystem *system);
    void (*constrain_velocities)(MatSystem *system);
};

/* Runs a task, after filling in the numbers of particles and bodies. `sums` may be NULL if it has none. */
void mat_system_run(MatSystem *system, int task, MatMotionSettings settings, double sums[MAT_MOTION_SUMS]);

/* The box and the positions, to come back to. */
typedef struct {
    int place;
    double box[3][3];
} MatSnapshot;

MatSnapshot mat_system_save(MatSystem *system, int place);

/* Works after a failure too. */
void mat_system_restore(MatSystem *system, const MatSnapshot *snapshot);

/* Takes the box to `map` times `from`, and leaves the particles where they are. */
void mat_system_map_box(MatSystem *system, const double map[3][3], const double from[3][3]);

/* Takes the box, and each body's center, from x to map x. If asked, it divides each body's velocity by the map too. */
void mat_system_strain(MatSystem *system, const double map[3][3], bool velocities);

static inline double mat_system_volume(const MatSystem *system) {
    return system->box[0][0] * system->box[1][1] * system->box[2][2];
}

MAT_END_C
#endif
