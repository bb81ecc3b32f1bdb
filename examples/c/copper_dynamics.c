/* Runs a copper crystal at constant energy. Usage: copper_dynamics [platform] */
#include "OpenMMMaterialsCWrapper.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { CELLS = 4, ATOMS = 4 * CELLS * CELLS * CELLS };
static const double LATTICE_CONSTANT = 0.3615; /* nm */

static void check(OpenMMMaterials_Status status) {
    if (status != OpenMMMaterials_Success) {
        fprintf(stderr, "%s\n", OpenMMMaterials_getLastError());
        exit(EXIT_FAILURE);
    }
}

static OpenMM_System *create_system(void) {
    const char *copper = "Cu";
    OpenMMMaterials_EAMPotential *potential;
    const MatEamTables *tables;
    OpenMM_Force *force;
    check(OpenMMMaterials_EAMPotential_zhou2004(&copper, 1, &potential));
    check(OpenMMMaterials_EAMPotential_getTables(potential, &tables));
    check(OpenMMMaterials_EAMForce_create(potential, &force));

    OpenMM_System *system = OpenMM_System_create();
    for (int i = 0; i < ATOMS; i++) {
        OpenMM_System_addParticle(system, tables->masses[0]);
        check(OpenMMMaterials_EAMForce_addParticle(force, copper));
    }
    OpenMM_System_addForce(system, force); /* the System now owns it */
    OpenMMMaterials_EAMPotential_destroy(potential);

    double edge = CELLS * LATTICE_CONSTANT;
    OpenMM_Vec3 a = {edge, 0, 0}, b = {0, edge, 0}, c = {0, 0, edge};
    OpenMM_System_setDefaultPeriodicBoxVectors(system, &a, &b, &c);
    return system;
}

static void place_atoms(OpenMM_Context *context) {
    OpenMM_Vec3 positions[ATOMS];
    int count = 0;
    double half = LATTICE_CONSTANT / 2;
    for (int x = 0; x < 2 * CELLS; x++)
        for (int y = 0; y < 2 * CELLS; y++)
            for (int z = (x + y) % 2; z < 2 * CELLS; z += 2)
                positions[count++] = (OpenMM_Vec3){x * half, y * half, z * half};
    check(OpenMMMaterials_Context_setPositions(context, positions, ATOMS));
}

/* Prints a line, and returns the total energy in eV an atom. */
static double report(OpenMM_Context *context, const OpenMM_Force *force) {
    OpenMM_State *state;
    double pressure[9];
    check(OpenMMMaterials_Context_getState(context, OpenMM_State_Energy, false, -1, &state));
    check(OpenMMMaterials_Force_getPressureTensor(force, context, pressure));
    double energy = (OpenMM_State_getPotentialEnergy(state) + OpenMM_State_getKineticEnergy(state)) / MAT_EV / ATOMS;
    printf("%4.1f ps  %.5f eV/atom  %6.0f bar\n", OpenMM_State_getTime(state), energy,
           (pressure[0] + pressure[4] + pressure[8]) / 3);
    OpenMM_State_destroy(state);
    return energy;
}

int main(int argc, char **argv) {
    check(OpenMMMaterials_loadPlugins(NULL));
    OpenMM_System *system = create_system();
    OpenMM_Integrator *integrator = (OpenMM_Integrator *)OpenMM_VerletIntegrator_create(0.002);
    OpenMM_Context *context;
    check(OpenMMMaterials_Context_create(system, integrator, argc > 1 ? argv[1] : NULL, NULL, &context));
    printf("%d copper atoms on %s\n", ATOMS, OpenMM_Platform_getName(OpenMM_Context_getPlatform(context)));
    place_atoms(context);
    check(OpenMMMaterials_Context_setVelocitiesToTemperature(context, 600, 1));

    const OpenMM_Force *force = OpenMM_System_getForce(system, 0);
    double initial = report(context, force), change = 0;
    for (int i = 0; i < 5; i++) {
        check(OpenMMMaterials_Integrator_step(integrator, 100));
        change = report(context, force) - initial;
    }

    OpenMM_Context_destroy(context);
    OpenMM_Integrator_destroy(integrator);
    OpenMM_System_destroy(system);
    return fabs(change) < 1e-3 ? EXIT_SUCCESS : EXIT_FAILURE;
}
