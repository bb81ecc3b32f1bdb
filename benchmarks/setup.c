/* Times the plugin's share of setting up 2M atoms from C, as the `setup` scenario does from Python.
 * Usage: setup_benchmark [platform] */
#include "OpenMMMaterialsCWrapper.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { CELLS = 80, ATOMS = 4 * CELLS * CELLS * CELLS };
static const double SPACING = 0.3615;

static void check(OpenMMMaterials_Status status) {
    if (status != OpenMMMaterials_Success) {
        fprintf(stderr, "%s\n", OpenMMMaterials_getLastError());
        exit(EXIT_FAILURE);
    }
}

static double now(void) {
    struct timespec time;
    timespec_get(&time, TIME_UTC);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double seconds_to_add_force(OpenMM_System *system) {
    double start = now();
    const char *copper = "Cu";
    OpenMMMaterials_EAMPotential *potential;
    OpenMM_Force *force;
    check(OpenMMMaterials_EAMPotential_zhou2004(&copper, 1, &potential));
    check(OpenMMMaterials_EAMForce_create(potential, &force));
    for (int i = 0; i < ATOMS; i++)
        check(OpenMMMaterials_EAMForce_addParticle(force, copper));
    OpenMM_System_addForce(system, force);
    OpenMMMaterials_EAMPotential_destroy(potential);
    return now() - start;
}

static double seconds_to_first_step(OpenMM_System *system, const char *platform, const OpenMM_Vec3 *positions) {
    double start = now();
    OpenMM_Integrator *integrator = (OpenMM_Integrator *)OpenMM_VerletIntegrator_create(0.002);
    OpenMM_Context *context;
    OpenMM_State *state;
    check(OpenMMMaterials_Context_create(system, integrator, platform, NULL, &context));
    check(OpenMMMaterials_Context_setPositions(context, positions, ATOMS));
    check(OpenMMMaterials_Integrator_step(integrator, 1));
    check(OpenMMMaterials_Context_getState(context, OpenMM_State_Energy, false, -1, &state));
    double seconds = now() - start;
    OpenMM_State_destroy(state);
    OpenMM_Context_destroy(context);
    OpenMM_Integrator_destroy(integrator);
    return seconds;
}

int main(int argc, char **argv) {
    static OpenMM_Vec3 positions[ATOMS];
    check(OpenMMMaterials_loadPlugins(NULL));
    OpenMM_System *system = OpenMM_System_create();
    const double edge = CELLS * SPACING;
    OpenMM_System_setDefaultPeriodicBoxVectors(system, &(OpenMM_Vec3){edge, 0, 0}, &(OpenMM_Vec3){0, edge, 0},
                                               &(OpenMM_Vec3){0, 0, edge});
    for (int site = 0, side = 2 * CELLS; site < 2 * ATOMS; site++) {
        int x = site / (side * side), y = site / side % side, z = site % side;
        if ((x + y + z) % 2 == 0)
            positions[OpenMM_System_addParticle(system, 63.546)] =
                (OpenMM_Vec3){x * SPACING / 2, y * SPACING / 2, z * SPACING / 2};
    }

    /* The first of each two runs compiles the kernels. */
    double first_step[2], building = 0;
    for (int with_force = 0; with_force < 2; with_force++) {
        if (with_force)
            building = seconds_to_add_force(system);
        for (int run = 0; run < 2; run++)
            first_step[with_force] = seconds_to_first_step(system, argc > 1 ? argv[1] : NULL, positions);
    }
    printf("setup from C  atoms=%d force_s=%.3f context_s=%.3f openmm_s=%.3f\n", ATOMS, building,
           first_step[1] - first_step[0], first_step[0]);
    OpenMM_System_destroy(system);
    return EXIT_SUCCESS;
}
