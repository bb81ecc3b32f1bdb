#include "core/motion/relax.h"

#include "core/motion/lbfgs.h"
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { N = MAT_COMPONENTS, PATIENCE = 60 };

/* In nm: the most that a coordinate may move in the first step and in any, and a move that rounding cannot explain. */
static const double FIRST_STEP = 0.01, LONGEST_STEP = 0.03, REAL_STEP = 1e-4;

/* That of a typical atom in a solid, 10 eV/Å^2. */
static const double STIFFNESS = 1e5;

/* A strain is weighted as a move of each atom by this length times it, which makes the box about as stiff as an atom.
 * The box has converged when the virial that is left for an atom is under the largest force times the second. */
static const double STRAIN_LENGTH = 0.15, VIRIAL_LENGTH = 0.02;

/* A box that grows by this factor is taken to have no size at which it can hold its target. */
static const double LARGEST_GROWTH = 4;

/* In nm. See precise_energy. */
static const double DITHER = 3e-5;

typedef struct {
    double box[3][3];
    double max_force, max_pressure_error, squared_force;
    double distance; /* the larger of the first two over its tolerance */
} Point;

typedef struct {
    MatSystem *system;
    const MatRelaxOptions *options;
    MatMotionSettings motion;
    MatLbfgs lbfgs;
    double sums[MAT_MOTION_SUMS];
    int evaluations, rejections;
    Point trial, accepted, best;
    MatSnapshot best_state;

    /* The box's share of each vector. */
    MatFreedoms freedoms;
    double box_vectors[MAT_VECTORS][N];
} Relaxation;

/* The strain for a unit of a freedom's step. */
static double strain_scale(const Relaxation *self, int freedom) {
    const double *strain = self->freedoms.strains[freedom];
    return 1 / (STRAIN_LENGTH * sqrt(self->system->particles * mat_strain_dot(strain, strain)));
}

/* Does for the box what the task MEASURE does for a particle. */
static void measure_box(Relaxation *self, const double our_virial[3][3]) {
    MatSystem *system = self->system;
    const MatMotionSettings *motion = &self->motion;
    double *f = self->box_vectors[MAT_VECTOR_FORCES + motion->trial],
           *y = self->box_vectors[MAT_HISTORY + motion->entry];
    double volume = mat_system_volume(system), pressure[N];
    mat_complete_virial(system, &self->freedoms, our_virial, pressure);
    for (int c = 0; c < N; c++)
        pressure[c] /= volume;
    for (int k = 0; k < self->freedoms.count; k++) {
        const double *strain = self->freedoms.strains[k], excess = mat_excess_pressure(&self->freedoms, k, pressure);
        self->trial.max_pressure_error =
            fmax(self->trial.max_pressure_error, fabs(excess) / mat_strain_dot(strain, strain));
        f[k] = excess * volume * strain_scale(self, k);
        y[k] = self->box_vectors[MAT_VECTOR_FORCES + 1 - motion->trial][k] - f[k];
        double step = self->box_vectors[motion->entry][k] * strain_scale(self, k) * STRAIN_LENGTH;
        self->sums[MAT_LARGEST_STEP] = fmax(self->sums[MAT_LARGEST_STEP], fabs(step));
    }
    for (int k = 0; k < 2 * MAT_HISTORY; k++)
        self->sums[k] += mat_strain_dot(f, self->box_vectors[k]);
    self->sums[MAT_SUM_FF] += mat_strain_dot(f, f);
    self->sums[MAT_SUM_SY] += mat_strain_dot(y, self->box_vectors[motion->entry]);
    self->sums[MAT_SUM_YY] += mat_strain_dot(y, y);
}

static void measure(Relaxation *self) {
    MatSystem *system = self->system;
    double virial[3][3] = {{0}}, tolerance = self->options->max_force;
    system->compute_forces(system, NULL, self->freedoms.count > 0 ? virial : NULL);
    if (system->has_constraints) {
        mat_system_run(system, MAT_TASK_FORCES_TO_VELOCITIES, self->motion, NULL);
        system->constrain_velocities(system);
    }
    mat_system_run(system, MAT_TASK_MEASURE, self->motion, self->sums);
    self->evaluations++;
    self->trial = (Point){.max_force = self->sums[MAT_LARGEST_FORCE]};
    memcpy(self->trial.box, system->box, sizeof system->box);
    if (self->freedoms.count > 0)
        measure_box(self, virial);
    double virial_left = self->trial.max_pressure_error * mat_system_volume(system) / system->particles;
    self->trial.distance = fmax(self->trial.max_force, virial_left / VIRIAL_LENGTH) / tolerance;
    self->trial.squared_force = self->sums[MAT_SUM_FF];
    if (!isfinite(self->trial.squared_force))
        system->fail(system, "A force is not a number, so the System cannot be relaxed.");
}

/* Follows the particles' move with the constraints and the virtual sites, and takes the outcome as the trial point. */
static void settle(Relaxation *self, bool is_start) {
    self->system->constrain_positions(self->system);
    if (is_start || self->system->has_constraints)
        mat_system_run(self->system, MAT_TASK_SAVE, (MatMotionSettings){.place = MAT_PLACE_POINTS + self->motion.trial},
                       NULL);
}

/* Does for the box what the task MOVE does for a particle. A strain moves far atoms much, but changes bonds little. */
static void move_box(Relaxation *self, const double weights[MAT_VECTORS]) {
    MatMotionSettings *motion = &self->motion;
    double step[N] = {0}, strain[N] = {0}, longest = 0;
    for (int k = 0; k < self->freedoms.count; k++) {
        step[k] = weights[MAT_VECTOR_FORCES] * self->box_vectors[MAT_VECTOR_FORCES + 1 - motion->trial][k];
        for (int vector = 0; vector < 2 * MAT_HISTORY; vector++)
            step[k] += weights[vector] * self->box_vectors[vector][k];
        longest = fmax(longest, fabs(step[k]) * strain_scale(self, k) * 10 * STRAIN_LENGTH);
    }
    for (int k = 0; k < self->freedoms.count; k++) {
        self->box_vectors[motion->entry][k] = step[k] *=
            longest > motion->longest_step ? motion->longest_step / longest : 1;
        for (int c = 0; c < N; c++)
            strain[c] += self->freedoms.strains[k][c] * step[k] * strain_scale(self, k);
    }
    mat_strain_map(strain, motion->map);
    if (self->freedoms.count > 0)
        mat_system_map_box(self->system, motion->map, self->accepted.box);
}

static void move(Relaxation *self) {
    MatMotionSettings *motion = &self->motion;
    double weights[MAT_VECTORS];
    mat_lbfgs_direction(&self->lbfgs, weights);
    for (int k = 0; k < MAT_VECTORS; k++)
        motion->weights[k] = (float)weights[k];
    motion->entry = mat_lbfgs_next_entry(&self->lbfgs);
    move_box(self, weights);
    mat_system_run(self->system, MAT_TASK_MOVE, *motion, NULL);
    motion->filled += motion->entry == motion->filled;
    settle(self, false);
}

static void accept(Relaxation *self) {
    self->accepted = self->trial;
    self->motion.trial = 1 - self->motion.trial;
    self->rejections = 0;
}

/* Accepts a step if the forces did work on it, by the trapezoidal rule, so that the energy fell. Returns whether. */
static bool judge(Relaxation *self) {
    MatMotionSettings *motion = &self->motion;
    bool fell = self->sums[motion->entry] + self->sums[MAT_SUM_SY] / 2 > 0 || self->trial.distance <= 1;
    mat_lbfgs_learn(&self->lbfgs, motion->entry, self->sums, fell);
    self->lbfgs.compliance = fmin(self->lbfgs.compliance, 1e6 / STIFFNESS);
    if (fell) {
        accept(self);
        motion->longest_step = (float)fmin(2 * motion->longest_step, LONGEST_STEP);
    } else {
        motion->longest_step = (float)(fmin(motion->longest_step, 10 * self->sums[MAT_LARGEST_STEP]) / 3);
        if (++self->rejections > 1)
            self->lbfgs.count = 0;
    }
    return fell;
}

static void keep_as_best(Relaxation *self) {
    self->best = self->accepted;
    self->best_state = mat_system_save(self->system, MAT_PLACE_KEPT);
}

static bool has_run_away(const Point *point, const Point *start) {
    for (int k = 0; k < 9; k++)
        if (fabs(point->box[k / 3][k % 3] - start->box[k / 3][k % 3]) > (LARGEST_GROWTH - 1) * start->box[k % 3][k % 3])
            return true;
    return false;
}

/* Returns why it stopped short, or NULL. After a real step the new state is the best, since its energy is the lowest.
 * Among states that differ by little more than rounding, the best is the one with the least force. */
static const char *iterate(Relaxation *self) {
    const Point start = self->accepted;
    Point last_gain = start;
    for (int idle = 0; self->best.distance > 1 && !self->system->failed; idle++) {
        if (self->evaluations >= self->options->max_evaluations)
            return "It reached the limit on evaluations.";
        /* A thin or a long body converges slowly throughout, and not steadily. */
        if (idle >= PATIENCE && idle >= self->evaluations / 3)
            return "The forces stopped falling. They are as small as this platform's precision allows, or they jump "
                   "where pairs cross a cutoff.";
        if (has_run_away(&self->accepted, &start))
            return "The box keeps growing, so the material cannot hold the target pressure.";
        move(self);
        measure(self);
        if (self->system->failed || !judge(self))
            continue;
        bool is_real = self->sums[MAT_LARGEST_STEP] > REAL_STEP;
        if (is_real || self->accepted.distance < self->best.distance)
            keep_as_best(self);
        if (is_real || self->accepted.distance < 0.9 * last_gain.distance ||
            self->accepted.squared_force < 0.8 * last_gain.squared_force)
            last_gain = self->accepted, idle = 0;
    }
    return NULL;
}

/* In a crystal every atom's energy is rounded the same way, and over many atoms that adds up. So in less than double
 * precision the energy is taken after a tiny random move, and the work of that move is added back. */
static double precise_energy(Relaxation *self) {
    MatSystem *system = self->system;
    double energy = 0;
    if (system->is_double || system->has_constraints) {
        system->compute_forces(system, &energy, NULL);
        return energy;
    }
    MatMotionSettings *motion = &self->motion;
    *motion = (MatMotionSettings){.map = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                                  .longest_step = 1,
                                  .dither = (float)DITHER,
                                  .has_mobilities = motion->has_mobilities};
    settle(self, true);
    system->compute_forces(system, NULL, NULL);
    mat_system_run(system, MAT_TASK_MEASURE, *motion, self->sums);
    motion->trial = 1;
    mat_system_run(system, MAT_TASK_MOVE, *motion, NULL);
    motion->filled = 1;
    settle(self, false);
    system->compute_forces(system, &energy, NULL);
    mat_system_run(system, MAT_TASK_MEASURE, *motion, self->sums);
    mat_system_restore(system, &self->best_state);
    return energy + self->sums[0] + self->sums[MAT_SUM_SY] / 2;
}

/* With a count of 0, this frees them. */
static void make_room(MatSystem *system, const float *mobilities, size_t count) {
    system->fill(system, MAT_MOTION_points, NULL, count * sizeof(double[2][3]));
    system->fill(system, MAT_MOTION_vectors, NULL, count * sizeof(float[MAT_VECTORS][3]));
    system->fill(system, MAT_MOTION_mobilities, mobilities, mobilities ? count * sizeof(float[3]) : 0);
    system->fill(system, MAT_MOTION_velocities, NULL, system->has_constraints ? count * sizeof(double[3]) : 0);
}

MatRelaxResult mat_relax(MatSystem *system, const MatRelaxOptions *options) {
    Relaxation self = {system, options,
                       .motion = {.longest_step = (float)FIRST_STEP,
                                  .has_mobilities = options->mobilities != NULL,
                                  .forces_are_velocities = system->has_constraints},
                       .lbfgs = {.compliance = 1 / STIFFNESS},
                       .freedoms = mat_find_freedoms(&options->loading, system->periodic)};
    make_room(system, options->mobilities, system->particles);
    settle(&self, true);
    measure(&self);
    accept(&self);
    keep_as_best(&self);
    const char *reason = iterate(&self);
    mat_system_restore(system, &self.best_state);

    MatRelaxResult result = {
        !reason, self.best.max_force, self.best.max_pressure_error / MAT_BAR, precise_energy(&self), self.evaluations,
        ""};
    if (reason)
        snprintf(result.message, sizeof result.message,
                 "The relaxation did not converge. %s After %d evaluations, the largest force is %.3g kJ/mol/nm (%.3g "
                 "eV/Å)%s.",
                 reason, self.evaluations, result.max_force, result.max_force * MAT_ANGSTROM / MAT_EV,
                 self.best.max_force > options->max_force ? "" : ", but the box is not at its target");
    make_room(system, NULL, 0);
    system->reduce_box(system);
    return result;
}
