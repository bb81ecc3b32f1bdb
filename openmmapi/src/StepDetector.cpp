#include "StepDetector.h"
#include "openmm/CompoundIntegrator.h"
#include "openmm/CustomIntegrator.h"
#include "openmm/Force.h"
#include "openmm/System.h"
#include <cstring>
#include <typeinfo>

using namespace OpenMM;

namespace OpenMMMaterials {
namespace {

const Integrator &activeIntegrator(const Integrator &integrator) {
    const auto *compound = dynamic_cast<const CompoundIntegrator *>(&integrator);
    return compound ? activeIntegrator(compound->getIntegrator(compound->getCurrentIntegrator())) : integrator;
}

bool runsCustomIntegrator(ContextImpl &context) {
    return dynamic_cast<const CustomIntegrator *>(&activeIntegrator(context.getIntegrator())) != nullptr;
}

/** Whether getState(State::Energy), which is how a barostat tries a move, asks for forces too. */
bool energyComesWithForces(const Integrator &integrator) {
    struct Access : Integrator {
        using Integrator::kineticEnergyRequiresForce;
    };
    return (integrator.*&Access::kineticEnergyRequiresForce)();
}

} // namespace

void StepDetector::initialize(const System &system) {
    // The barostats have no common base class.
    for (int i = 0; i < system.getNumForces(); i++) {
        const Force &force = system.getForce(i);
        hasBarostat = hasBarostat || std::strstr(typeid(force).name(), "Barostat") != nullptr;
    }
}

void StepDetector::arm(ContextImpl &context) {
    armed = true;
    step = context.getStepCount();
}

bool StepDetector::isDynamics(ContextImpl &context, bool includeForces, bool includeEnergy) {
    armed = armed && context.getStepCount() == step;
    if (!armed || !includeForces)
        return false;
    if (runsCustomIntegrator(context))
        return !(includeEnergy && hasBarostat && energyComesWithForces(context.getIntegrator()));
    // Any other integrator asks once a step, for forces alone. Disarming keeps a rewound step count from misleading us.
    armed = includeEnergy;
    return !includeEnergy;
}

bool StepDetector::mayMissStep(ContextImpl &context) const {
    return context.getStepCount() != step && runsCustomIntegrator(context);
}

} // namespace OpenMMMaterials
