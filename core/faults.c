#include "core/faults.h"

static int lower(int a, int b) {
    return a < b ? a : b;
}

static int higher(int a, int b) {
    return a < b ? b : a;
}

bool mat_fault_coordinate(int particle, MatError *error) {
    return mat_fail(error, "Particle %d has a coordinate that is not finite, or too large to wrap.", particle);
}

bool mat_fault_box(MatError *error) {
    return mat_fail(error, "The periodic box vectors are not finite, or enclose no volume.");
}

bool mat_fault_coincident(int particle1, int particle2, MatError *error) {
    return mat_fail(error, "Particles %d and %d are at the same point.", lower(particle1, particle2),
                    higher(particle1, particle2));
}

bool mat_fault_force_overflow(int particle, MatError *error) {
    return mat_fail(error,
                    "The force on particle %d is too large to integrate (over %.1e kJ/mol/nm). Atoms overlap: minimize "
                    "the energy first, or use a shorter time step.",
                    particle, MAT_MAX_FORCE);
}

bool mat_fault_collapse(const MatModel *model, int particle1, int particle2, double distance, MatError *error) {
    const char *const *names = mat_pair_field_settings(model->pair)->type_names;
    int first = lower(particle1, particle2), second = higher(particle1, particle2);
    int a = model->types[first], b = model->types[second];
    return mat_fail(error,
                    "Particles %d (%s) and %d (%s) have collapsed: they are %.4f nm apart, inside the barrier of their "
                    "pair potential at %.4f nm. Add a repulsive core to the pair, or use a shorter time step.",
                    first, names[a], second, names[b], distance, mat_pair_collapse_radius(model->pair, a, b));
}

bool mat_fault_too_many_neighbors(const MatModel *model, double neighbors, MatError *error) {
    return mat_fail(error,
                    "An atom would have about %.0f neighbors within the cutoff of %g nm, and the limit is %d. Lengths "
                    "are in nm: was the cutoff given in Å by mistake, or are the positions or the box too small?",
                    neighbors, mat_model_range(model), MAT_MAX_NEIGHBORS);
}
