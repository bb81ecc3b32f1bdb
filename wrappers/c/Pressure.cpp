#include "Guard.h"
#include "openmm/System.h"

using namespace OpenMMMaterials;

namespace {

StressBarostat &barostat(const OpenMM_Force *force) {
    return toForce<StressBarostat>(force, "a StressBarostat");
}

PressureTargets toTargets(const OpenMMMaterials_PressureTarget *targets, int count) {
    needArray(targets, count, "targets");
    PressureTargets result;
    for (int k = 0; k < count; k++)
        if (!result.emplace(need(targets[k].components, "components"), targets[k].pressure).second)
            throw OpenMM::OpenMMException(std::string(targets[k].components) + " is given a target pressure twice.");
    return result;
}

} // namespace

OpenMMMaterials_Status OpenMMMaterials_getPressureTensor(OpenMM_Context *context, double result[9]) {
    return guard([&] { copyTensor(getPressureTensor(toContext(context)), NEED(result)); });
}

OpenMMMaterials_Status OpenMMMaterials_getVirial(OpenMM_Context *context, double result[9]) {
    return guard([&] { copyTensor(getVirial(toContext(context)), NEED(result)); });
}

OpenMMMaterials_Status OpenMMMaterials_StressBarostat_create(const OpenMMMaterials_PressureTarget *targets,
                                                             int numTargets, double temperature,
                                                             OpenMM_Force **result) {
    return guard([&] {
        NEED(result);
        *result = toHandle(new StressBarostat(toTargets(targets, numTargets), temperature));
    });
}

OpenMMMaterials_Status OpenMMMaterials_StressBarostat_getPressure(const OpenMM_Force *force,
                                                                  OpenMMMaterials_PressureTarget *result,
                                                                  int *numTargets) {
    thread_local PressureTargets targets;
    return guard([&] {
        targets = barostat(force).getPressure();
        *NEED(numTargets) = 0;
        for (const auto &[components, pressure] : targets)
            NEED(result)[(*numTargets)++] = {components.c_str(), pressure};
    });
}

OpenMMMaterials_Status OpenMMMaterials_StressBarostat_setPressure(OpenMM_Force *force,
                                                                  const OpenMMMaterials_PressureTarget *targets,
                                                                  int numTargets) {
    return guard([&] { barostat(force).setPressure(toTargets(targets, numTargets)); });
}

OpenMMMaterials_Status OpenMMMaterials_StressBarostat_getStrainRate(const OpenMM_Force *force, const char *component,
                                                                    double *result) {
    return guard([&] { *NEED(result) = barostat(force).getStrainRate(NEED(component)); });
}

OpenMMMaterials_Status OpenMMMaterials_StressBarostat_setStrainRate(OpenMM_Force *force, const char *component,
                                                                    double rate) {
    return guard([&] { barostat(force).setStrainRate(NEED(component), rate); });
}

SETTING(StressBarostat, Temperature, double)
SETTING(StressBarostat, Frequency, int)
SETTING(StressBarostat, RandomNumberSeed, int)

OpenMMMaterials_Status OpenMMMaterials_StressBarostat_updateParametersInContext(OpenMM_Force *force,
                                                                                OpenMM_Context *context) {
    return guard([&] { barostat(force).updateParametersInContext(toContext(context)); });
}

OpenMMMaterials_Status OpenMMMaterials_relax(OpenMM_Context *context, const OpenMMMaterials_RelaxOptions *options,
                                             MatRelaxResult *result) {
    return guard([&] {
        const OpenMMMaterials_RelaxOptions given = options ? *options : OpenMMMaterials_RelaxOptions{};
        RelaxOptions chosen;
        chosen.maxForce = given.maxForce == 0 ? chosen.maxForce : given.maxForce;
        chosen.maxEvaluations = given.maxEvaluations == 0 ? chosen.maxEvaluations : given.maxEvaluations;
        chosen.pressure = toTargets(given.targets, given.numTargets);
        if (const auto *fixed = reinterpret_cast<const std::array<bool, 3> *>(given.fixed))
            chosen.fixed.assign(fixed, fixed + toContext(context).getSystem().getNumParticles());
        NEED(result);
        *result = relax(toContext(context), chosen);
    });
}
