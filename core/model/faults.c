#include "core/model/faults.h"

static int lower(int a, int b) {
    return a < b ? a : b;
}

static int higher(int a, int b) {
    return a < b ? b : a;
}

bool mat_fault_coordinate(int particle, MatError *error) {
    return mat_fail(error, "Particle %d has a coordinate that is not finite, or too large to wrap.", particle);
}

bool mat_fault_far_out(int particle, MatError *error) {
    return mat_fail(error,
                    "Particle %d and another are farther out along an open axis than a GPU's cell lists reach, which "
                    "is about 1e9 nm. Move them closer to the origin, or use the CPU platform.",
                    particle);
}

bool mat_fault_box(MatError *error) {
    return mat_fail(error, "The periodic box vectors are not finite, or enclose no volume.");
}

bool mat_fault_coincident(int particle1, int particle2, MatError *error) {
    return mat_fail(error, "Particles %d and %d are at the same point.", lower(particle1, particle2),
                    higher(particle1, particle2));
}

bool mat_fault_too_many_neighbors(const MatModel *model, double neighbors, MatError *error) {
    return mat_fail(error,
                    "An atom would have about %.0f neighbors within the cutoff of %g nm, and the limit is %d. Lengths "
                    "are in nm: was the cutoff given in Å by mistake, or are the positions or the box too small?",
                    neighbors, model->range, MAT_MAX_NEIGHBORS);
}

void mat_note_collapse(MatHazards *hazards, int particle1, int particle2, double distance) {
    if (hazards->collapsed)
        return;
    hazards->collapsed = true;
    hazards->pair[0] = lower(particle1, particle2), hazards->pair[1] = higher(particle1, particle2);
    hazards->distance = distance;
}

void mat_note_overflow(MatHazards *hazards, int particle) {
    if (!hazards->overflowed)
        hazards->overflowed = true, hazards->particle = particle;
}

void mat_merge_hazards(MatHazards *hazards, const MatHazards *more) {
    if (more->collapsed)
        mat_note_collapse(hazards, more->pair[0], more->pair[1], more->distance);
    if (more->overflowed)
        mat_note_overflow(hazards, more->particle);
}

bool mat_has_runaway(const double (*velocities)[3], int count) {
    /* In nm/ps: far above any thermal speed, and below what MAT_MAX_FORCE gives the heaviest atom in 0.03 fs. */
    const double limit = 100;
    for (int i = 0; i < count; i++) {
        const double *v = velocities[i];
        if (!(v[0] * v[0] + v[1] * v[1] + v[2] * v[2] < limit * limit))
            return true;
    }
    return false;
}

static bool refuse_collapse(const MatModel *model, const int pair[2], double distance, MatError *error) {
    const char *const *names = model->type_names;
    int a = model->types[pair[0]], b = model->types[pair[1]];
    if (a == MAT_NO_TYPE || b == MAT_NO_TYPE)
        return mat_fail(error, "Particles %d and %d collapsed in the last step, to %.4f nm apart.", pair[0], pair[1],
                        distance);
    return mat_fail(error,
                    "Particles %d (%s) and %d (%s) have collapsed: they are %.4f nm apart, inside the barrier of their "
                    "pair potential at %.4f nm. Add a repulsive core to the pair, or use a shorter time step.",
                    pair[0], names[a], pair[1], names[b], distance, mat_collapse_radius(model, a, b));
}

bool mat_refuse_hazards(const MatModel *model, const MatHazards *hazards, MatError *error) {
    if (hazards->collapsed)
        return refuse_collapse(model, hazards->pair, hazards->distance, error);
    return !hazards->overflowed ||
           mat_fail(error,
                    "The force on particle %d is too large to integrate (over %.1e kJ/mol/nm). Atoms overlap: minimize "
                    "the energy first, or use a shorter time step.",
                    hazards->particle, MAT_MAX_FORCE);
}

bool mat_refuse_clipped_force(const MatHazards *hazards, MatError *error) {
    return !hazards->clipped ||
           mat_fail(error,
                    "The force on particle %d is too large for a GPU to hold (over %.1e kJ/mol/nm). Atoms overlap: "
                    "minimize the energy first, or use the CPU platform.",
                    hazards->particle, MAT_MAX_FORCE);
}
