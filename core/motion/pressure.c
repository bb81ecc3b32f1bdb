#include "core/motion/pressure.h"

const MatFreedoms mat_every_component = {MAT_COMPONENTS,
                                         .strains = {{1}, {[1] = 1}, {[2] = 1}, {[3] = 1}, {[4] = 1}, {[5] = 1}}};

/* A strain xy moves x by y, so the force along x works on it. */
static void add_tensor(double components[MAT_COMPONENTS], double sign, const double *tensor) {
    for (int c = 0; c < MAT_COMPONENTS; c++)
        components[c] += sign * tensor[3 * mat_component_axes[c][1] + mat_component_axes[c][0]];
}

/* The other forces' virial along a strain. The step is the one that OpenMM's barostats take for their pressure, which
 * averages over the jumps at a cutoff as they do, unless the energy is good enough for a smaller one. */
static double virial_along(MatSystem *system, const MatSnapshot *unstrained, const double direction[MAT_COMPONENTS]) {
    double step = system->is_double && system->bodies == 0 ? 1e-5 : 1e-3, difference = 0;
    for (int sign = -1; sign <= 1; sign += 2) {
        double map[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
        for (int c = 0; c < MAT_COMPONENTS; c++)
            map[mat_component_axes[c][0]][mat_component_axes[c][1]] += sign * step * direction[c];
        mat_system_strain(system, map, false);
        difference -= sign * system->other_energy(system);
        mat_system_restore(system, unstrained);
    }
    return difference / (2 * step);
}

static void add_other_forces(MatSystem *whole, const MatFreedoms *wanted, double virial[MAT_COMPONENTS]) {
    if (!whole->has_other_forces)
        return;
    const double *last = wanted->strains[wanted->count - 1];
    MatSystem *system = whole->for_other_forces(whole, last[3] + last[4] + last[5] > 0);
    const MatSnapshot unstrained = mat_system_save(system, MAT_PLACE_UNSTRAINED);
    for (int k = 0; k < wanted->count; k++) {
        const double *strain = wanted->strains[k], along = virial_along(system, &unstrained, strain);
        for (int c = 0; c < MAT_COMPONENTS; c++)
            virial[c] += along * strain[c] / mat_strain_dot(strain, strain);
    }
    whole->failed |= system->failed;
}

MatPressureParts mat_measure_parts(MatSystem *system, const MatFreedoms *wanted) {
    MatPressureParts parts = {0};
    double ours[3][3] = {{0}}, sums[MAT_MOTION_SUMS];
    system->compute_our_virial(system, ours);
    mat_system_run(system, MAT_TASK_SUM_BODIES, (MatMotionSettings){.with_forces = system->bodies > 0}, sums);
    add_tensor(parts.kinetic, 1, sums + MAT_SUM_KINETIC);
    add_tensor(parts.virial, 1, (const double *)ours);
    add_tensor(parts.virial, -1, sums + MAT_SUM_INTERNAL);
    add_other_forces(system, wanted, parts.virial);
    return parts;
}

void mat_complete_virial(MatSystem *system, const MatFreedoms *wanted, const double ours[3][3],
                         double virial[MAT_COMPONENTS]) {
    MatPressureParts parts = {0};
    if (system->bodies > 0) {
        parts = mat_measure_parts(system, wanted);
    } else {
        add_tensor(parts.virial, 1, (const double *)ours);
        add_other_forces(system, wanted, parts.virial);
    }
    for (int c = 0; c < MAT_COMPONENTS; c++)
        virial[c] = parts.virial[c];
}

void mat_sum_pressure(const MatSystem *system, const MatPressureParts *parts, double pressure[MAT_COMPONENTS]) {
    for (int c = 0; c < MAT_COMPONENTS; c++)
        pressure[c] = (parts->virial[c] + parts->kinetic[c]) / mat_system_volume(system);
}
