/* The C API from C: results, and a status with a message for each kind of bad input. */
#include "OpenMMMaterialsCWrapper.h"
#include "tests/api/leaks.h"
#include "tests/core/checks.h"

#define OK(call) succeeds((call), __LINE__)
#define REFUSED(call, part) refused((call), (part), __LINE__)

static void succeeds(OpenMMMaterials_Status status, int line) {
    check(status == OpenMMMaterials_Success, "success", OpenMMMaterials_getLastError(), __FILE__, line);
}

static void refused(OpenMMMaterials_Status status, const char *part, int line) {
    const char *message = status == OpenMMMaterials_Failure ? OpenMMMaterials_getLastError() : "";
    check(strstr(message, part) != NULL, part, message, __FILE__, line);
}

typedef struct {
    OpenMM_System *system;
    OpenMM_Integrator *integrator;
    OpenMM_Context *context;
} Run;

static OpenMMMaterials_Status start(Run *run, OpenMM_Force *force, int particles) {
    *run = (Run){OpenMM_System_create(), (OpenMM_Integrator *)OpenMM_VerletIntegrator_create(0.001), NULL};
    for (int i = 0; i < particles; i++)
        OpenMM_System_addParticle(run->system, 60);
    OpenMM_System_addForce(run->system, force);
    return OpenMMMaterials_Context_create(run->system, run->integrator, "Reference", NULL, &run->context);
}

static void finish(Run *run) {
    if (run->context)
        OpenMM_Context_destroy(run->context);
    OpenMM_Integrator_destroy(run->integrator);
    OpenMM_System_destroy(run->system);
}

static OpenMMMaterials_Status dimer_energy(const Run *run, double distance, double *energy) {
    const OpenMM_Vec3 positions[2] = {{0, 0, 0}, {distance, 0, 0}};
    OK(OpenMMMaterials_Context_setPositions(run->context, positions, 2));
    OpenMM_State *state;
    OpenMMMaterials_Status status =
        OpenMMMaterials_Context_getState(run->context, OpenMM_State_Energy, false, -1, &state);
    if (status == OpenMMMaterials_Success) {
        *energy = OpenMM_State_getPotentialEnergy(state);
        OpenMM_State_destroy(state);
    }
    return status;
}

static OpenMM_Force *copper_nickel_dimer(void) {
    const char *names[] = {"Cu", "Ni"};
    const int codes[] = {0, 1};
    OpenMMMaterials_EAMPotential *potential;
    OpenMM_Force *force;
    OK(OpenMMMaterials_EAMPotential_zhou2004(names, 2, &potential));
    OK(OpenMMMaterials_EAMForce_create(potential, &force));
    OpenMMMaterials_EAMPotential_destroy(potential);
    OK(OpenMMMaterials_EAMForce_addParticles(force, names, 2, codes, 2));
    return force;
}

static OpenMM_Force *ion_pair(double cutoff) {
    OpenMM_Force *force;
    OK(OpenMMMaterials_ChargedPairForce_create(cutoff, &force));
    OK(OpenMMMaterials_ChargedPairForce_setCoulombMethod(force, MAT_COULOMB_CUTOFF));
    OK(OpenMMMaterials_ChargedPairForce_addParticle(force, "Na", 1));
    OK(OpenMMMaterials_ChargedPairForce_addParticle(force, "Cl", -1));
    return force;
}

static void test_eam_dimer_is_the_sum_of_its_functions(void) {
    OpenMM_Force *force = copper_nickel_dimer();
    Run run;
    OK(start(&run, force, 2));
    double r = 0.25, energy = 0, energies[2], virial[9], virials[18];
    OK(dimer_energy(&run, r, &energy));

    OpenMMMaterials_EAMPotential *potential;
    MatSample at_copper, at_nickel, copper, nickel, pair;
    OK(OpenMMMaterials_EAMForce_getPotential(force, &potential));
    OK(OpenMMMaterials_EAMPotential_getDensity(potential, "Ni", "Cu", &r, 1, &at_copper));
    OK(OpenMMMaterials_EAMPotential_getDensity(potential, "Cu", "Ni", &r, 1, &at_nickel));
    OK(OpenMMMaterials_EAMPotential_getEmbedding(potential, "Cu", &at_copper.value, 1, &copper));
    OK(OpenMMMaterials_EAMPotential_getEmbedding(potential, "Ni", &at_nickel.value, 1, &nickel));
    OK(OpenMMMaterials_EAMPotential_getPair(potential, "Cu", "Ni", &r, 1, &pair));
    OpenMMMaterials_EAMPotential_destroy(potential);
    CHECK_NEAR(energy, copper.value + nickel.value + pair.value, 1e-9);

    OK(OpenMMMaterials_Force_getParticleEnergies(force, run.context, energies, 2));
    CHECK_NEAR(energies[0], copper.value + pair.value / 2, 1e-9);
    OK(OpenMMMaterials_Force_getVirial(force, run.context, virial));
    CHECK_NEAR(virial[0], -r * (copper.slope * at_copper.slope + nickel.slope * at_nickel.slope + pair.slope), 1e-9);
    OK(OpenMMMaterials_Force_getParticleVirials(force, run.context, virials, 2));
    CHECK_NEAR(virials[0] + virials[9], virial[0], 1e-9);
    REFUSED(OpenMMMaterials_Force_getParticleVirials(force, run.context, virials, 1), "the Context has 2");
    finish(&run);
}

static void test_expression_term_and_its_xml(void) {
    OpenMM_Force *force = ion_pair(0.9);
    const char *names[] = {"A"};
    const double values[] = {3};
    OpenMMMaterials_PairTerm term = {.type1 = "Na",
                                     .type2 = "Cl",
                                     .form = MAT_FORM_EXPRESSION,
                                     .expression = "A/r^2",
                                     .parameterNames = names,
                                     .parameters = values,
                                     .numParameters = 1};
    OK(OpenMMMaterials_ChargedPairForce_addPairTerm(force, &term));
    Run run;
    OK(start(&run, force, 2));
    double energy = 0;
    OK(dimer_energy(&run, 0.5, &energy));
    CHECK_NEAR(energy, 12 - 2 * MAT_COULOMB, 1e-9);

    char *xml;
    OpenMM_System *copy;
    OK(OpenMMMaterials_XmlSerializer_serializeSystem(run.system, &xml));
    finish(&run);
    OK(OpenMMMaterials_XmlSerializer_deserializeSystem(xml, &copy));
    OK(OpenMMMaterials_ChargedPairForce_getPairTerm(OpenMM_System_getForce(copy, 0), 0, &term));
    CHECK(strcmp(term.expression, "A/r^2") == 0 && strcmp(term.parameterNames[0], "A") == 0 && term.parameters[0] == 3);
    OpenMM_System_destroy(copy);

    char *version = strstr(strstr(xml, "<Force "), "version=\"1\"");
    version[strlen("version=\"")] = '9';
    REFUSED(OpenMMMaterials_XmlSerializer_deserializeSystem(xml, &copy), "newer");
    version[strlen("version=\"")] = 'x';
    REFUSED(OpenMMMaterials_XmlSerializer_deserializeSystem(xml, &copy), "damaged");
    REFUSED(OpenMMMaterials_XmlSerializer_deserializeSystem("<Force type=\"CMMotionRemover\"/>", &copy), "a System");
    version[strlen("version=\"")] = '1';
    const char *root_type = strstr(xml, "\"System\"") + strlen("\"System\"");
    for (char *end = strrchr(xml, '>'); end > root_type; end--) {
        *end = 0;
        REFUSED(OpenMMMaterials_XmlSerializer_deserializeSystem(xml, &copy), "cut short");
    }
    free(xml);
}

static void test_bad_parameters(void) {
    OpenMM_Force *eam = copper_nickel_dimer(), *pair = ion_pair(0.9), *unused;
    const char *name = "Cu";
    const int code = 1;
    REFUSED(OpenMMMaterials_EAMForce_addParticle(eam, "Fe"), "Cu, Ni");
    REFUSED(OpenMMMaterials_EAMForce_addParticles(eam, &name, 1, &code, 1), "out of range");
    REFUSED(OpenMMMaterials_EAMForce_addParticles(eam, &name, 1, &code, -1), "negative");
    REFUSED(OpenMMMaterials_EAMForce_addParticles(eam, &name, 1, NULL, 1), "'codes' is NULL");
    REFUSED(OpenMMMaterials_EAMForce_getParticleElement(eam, 2, &name), "out of range");
    REFUSED(OpenMMMaterials_EAMForce_setParticleElement(eam, -1, "Cu"), "out of range");

    REFUSED(OpenMMMaterials_ChargedPairForce_create(NAN, &unused), "finite");
    REFUSED(OpenMMMaterials_ChargedPairForce_addParticle(pair, "Na", INFINITY), "finite");
    REFUSED(OpenMMMaterials_ChargedPairForce_setCoulombMethod(pair, 99), "out of range");
    OK(OpenMMMaterials_ChargedPairForce_addException(pair, 0, 1, 0, 0));
    REFUSED(OpenMMMaterials_ChargedPairForce_addException(pair, 1, 0, 0, 0), "Duplicate");
    REFUSED(OpenMMMaterials_ChargedPairForce_addException(pair, 0, 2, 0, 0), "out of range");
    const double parameters[] = {1, NAN};
    OpenMMMaterials_PairTerm term = {.type1 = "Na", .type2 = "Cl", .parameters = parameters, .numParameters = 2};
    REFUSED(OpenMMMaterials_ChargedPairForce_addPairTerm(pair, &term), "finite");
    term.form = MAT_FORM_MORSE;
    REFUSED(OpenMMMaterials_ChargedPairForce_addPairTerm(pair, &term), "takes 3 parameters");
    term.form = (MatPairForm)99;
    REFUSED(OpenMMMaterials_ChargedPairForce_addPairTerm(pair, &term), "no pair form");

    REFUSED(OpenMMMaterials_EAMForce_addParticle(pair, "Cu"), "not an EAMForce");
    OpenMMMaterials_Force_destroy(eam);
    OpenMMMaterials_Force_destroy(pair);
    REFUSED(OpenMMMaterials_EAMForce_addParticle(eam, "Cu"), "destroyed");
    REFUSED(OpenMMMaterials_EAMForce_addParticle(NULL, "Cu"), "not an EAMForce");

    OpenMMMaterials_EAMPotential *potential;
    const char *path = "no such file.eam";
    REFUSED(OpenMMMaterials_EAMPotential_read(&path, 1, NULL, 0, &potential), path);
}

static void test_bad_systems(void) {
    Run run;
    double energy, virial[9];
    IGNORING_LEAKS(REFUSED(start(&run, copper_nickel_dimer(), 3), "has 2 particles, but the System has 3"));
    finish(&run);

    OpenMM_Force *force = copper_nickel_dimer();
    OK(start(&run, force, 2));
    REFUSED(OpenMMMaterials_Force_getVirial(force, run.context, virial), "positions have not been set");
    REFUSED(dimer_energy(&run, 0, &energy), "same point");
    REFUSED(OpenMMMaterials_Integrator_step(run.integrator, 1), "same point");
    REFUSED(dimer_energy(&run, NAN, &energy), "not finite");
    OK(dimer_energy(&run, 0.25, &energy));
    OK(OpenMMMaterials_LocalEnergyMinimizer_minimize(run.context, 1, 10));
    const OpenMM_Vec3 box[3] = {{2, 0, 0}, {0, NAN, 0}, {0, 0, 2}};
    OK(OpenMMMaterials_Context_setPeriodicBoxVectors(run.context, box));
    REFUSED(dimer_energy(&run, 0.25, &energy), "box vectors are not finite");
    OpenMM_Context *unused;
    REFUSED(OpenMMMaterials_Context_create(run.system, run.integrator, "Abacus", NULL, &unused), "Abacus");
    finish(&run);
}

static void test_a_dimer_relaxes_and_its_box_is_strained(void) {
    Run run;
    OpenMM_Force *barostat;
    OpenMMMaterials_PressureTarget targets[6] = {{"xw", 0}};
    REFUSED(OpenMMMaterials_StressBarostat_create(targets, 1, 300, &barostat), "not a component");
    OK(OpenMMMaterials_StressBarostat_create(NULL, 0, 300, &barostat));
    OK(OpenMMMaterials_StressBarostat_setStrainRate(barostat, "zz", 0.5));
    REFUSED(OpenMMMaterials_StressBarostat_setPressure(barostat, &(OpenMMMaterials_PressureTarget){"zz", 1}, 1),
            "both");
    OK(start(&run, copper_nickel_dimer(), 2));
    OpenMM_System_addForce(run.system, barostat);
    OpenMM_Context_reinitialize(run.context, OpenMM_False);

    double stretched, pressure[9];
    MatRelaxResult result;
    OK(dimer_energy(&run, 0.28, &stretched));
    OK(OpenMMMaterials_getPressureTensor(run.context, pressure));
    CHECK(pressure[0] < -100 && pressure[4] == 0);
    OK(OpenMMMaterials_relax(run.context, NULL, &result));
    CHECK(result.converged && result.energy < stretched - 10);
    OK(OpenMMMaterials_getPressureTensor(run.context, pressure));
    CHECK(fabs(pressure[0]) < 1);

    OpenMM_State *state;
    OK(OpenMMMaterials_Integrator_step(run.integrator, 200));
    OK(OpenMMMaterials_Context_getState(run.context, 0, false, -1, &state));
    CHECK(fabs(OpenMM_State_getPeriodicBoxVolume(state) - 8.8) < 1e-9);
    OpenMM_State_destroy(state);
    finish(&run);
}

static void test_a_dimer_is_looked_at(void) {
    Run run;
    int types[2] = {9, 9};
    double energy, values[2], flux[3];
    OK(start(&run, copper_nickel_dimer(), 2));
    OK(dimer_energy(&run, 0.25, &energy));
    OK(OpenMMMaterials_getStructureTypes(run.context, types, 2));
    CHECK(types[0] == 0 && types[1] == 0);
    REFUSED(OpenMMMaterials_getStructureTypes(run.context, types, 1), "2");
    REFUSED(OpenMMMaterials_getCentrosymmetry(run.context, 7, values, 2), "even number");
    OK(OpenMMMaterials_Integrator_step(run.integrator, 5));
    OK(OpenMMMaterials_getHeatFlux(run.context, flux));
    CHECK(flux[0] != 0 && flux[1] == 0);
    finish(&run);
}

static void test_a_meam_dimer_has_its_fitted_energy(void) {
    const char *library = "O dim 1 8 16 4.6 2.3 2.3 2.1 1.5 1.21 2.5 0.8 1 11.8 8.4 -6.2 1 0", *names[] = {"O"};
    OpenMMMaterials_MEAMPotential *potential;
    OpenMMMaterials_MEAMPair pair;
    OpenMM_Force *force;
    REFUSED(OpenMMMaterials_MEAMPotential_create(library, "rc = four", NULL, 0, &potential), "line 1");
    OK(OpenMMMaterials_MEAMPotential_create(library, NULL, names, 1, &potential));
    OK(OpenMMMaterials_MEAMPotential_getPair(potential, 0, 0, &pair));
    OK(OpenMMMaterials_MEAMForce_create(potential, &force));
    OpenMMMaterials_MEAMPotential_destroy(potential);
    REFUSED(OpenMMMaterials_EAMForce_addParticle(force, "O"), "not an EAMForce");
    OK(OpenMMMaterials_MEAMForce_addParticles(force, names, 1, (int[]){0, 0}, 2));
    Run run;
    double energy;
    OK(start(&run, force, 2));
    OK(dimer_energy(&run, pair.distance, &energy));
    CHECK(fabs(energy + 5 * MAT_EV) < 1e-4);
    finish(&run);
}

static void test_a_dimers_atoms_change_places(void) {
    Run run;
    OpenMM_Force *swaps;
    OpenMMMaterials_SwapStatistics made;
    long long accepted;
    double energy;
    OK(OpenMMMaterials_MonteCarloSwaps_create(300, NULL, 0, &swaps));
    REFUSED(OpenMMMaterials_MonteCarloSwaps_setFrequency(swaps, -1), "frequency");
    OK(start(&run, copper_nickel_dimer(), 2));
    OpenMM_System_addForce(run.system, swaps);
    OpenMM_Context_reinitialize(run.context, OpenMM_False);
    REFUSED(OpenMMMaterials_MonteCarloSwaps_attempt(swaps, run.context, 1, &accepted), "positions have not been set");
    OK(dimer_energy(&run, 0.25, &energy));
    OK(OpenMMMaterials_MonteCarloSwaps_attempt(swaps, run.context, 5, &accepted));
    OK(OpenMMMaterials_MonteCarloSwaps_getStatistics(swaps, run.context, &made));
    CHECK(accepted == 5 && made.trials == 5 && made.isLocal && fabs(made.energyChange) < 1e-9);
    finish(&run);
}

int main(void) {
    OK(OpenMMMaterials_loadPlugins(NULL));
    CHECK(OpenMMMaterials_getPluginLoadFailure("Reference") == NULL);
    test_eam_dimer_is_the_sum_of_its_functions();
    test_expression_term_and_its_xml();
    test_bad_parameters();
    test_bad_systems();
    test_a_dimer_relaxes_and_its_box_is_strained();
    test_a_dimer_is_looked_at();
    test_a_meam_dimer_has_its_fitted_energy();
    test_a_dimers_atoms_change_places();
    return 0;
}
