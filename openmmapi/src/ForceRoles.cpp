#include "ForceRoles.h"
#include "OpenMM.h"
#include "openmm/materials/MaterialsForce.h"
#include <cstring>
#include <typeinfo>

using namespace OpenMM;

namespace OpenMMMaterials {
namespace {

template <class... Classes> bool isAnyOf(const Force &force) {
    return (dynamic_cast<const Classes *>(&force) || ...);
}

template <class... Barostats> int frequencyAs(const Force &force) {
    return ((isAnyOf<Barostats>(force) ? static_cast<const Barostats &>(force).getFrequency() : 0) + ...);
}

} // namespace

Role roleOf(const Force &force) {
    if (isAnyOf<MaterialsForce>(force))
        return Role::Ours;
    if (isAnyOf<PluginForce, AndersenThermostat, CMMotionRemover, MonteCarloBarostat, MonteCarloAnisotropicBarostat,
                MonteCarloFlexibleBarostat, MonteCarloMembraneBarostat>(force))
        return Role::None;
    if (isAnyOf<CustomExternalForce>(force))
        return Role::External;
    // The Drude plugin may not be loaded, so its force is known by name.
    const bool isBonded = isAnyOf<HarmonicBondForce, CustomBondForce, HarmonicAngleForce, CustomAngleForce,
                                  PeriodicTorsionForce, RBTorsionForce, CMAPTorsionForce, CustomTorsionForce>(force) ||
                          std::strcmp(typeid(force).name(), "N6OpenMM10DrudeForceE") == 0;
    return isBonded ? Role::Bonded : Role::Other;
}

bool hasOtherPeriodicForces(const System &system) {
    for (int i = 0; i < system.getNumForces(); i++)
        if (roleOf(system.getForce(i)) > Role::None && system.getForce(i).usesPeriodicBoundaryConditions())
            return true;
    return false;
}

int monteCarloFrequency(const Force &force) {
    return frequencyAs<MonteCarloBarostat, MonteCarloAnisotropicBarostat, MonteCarloFlexibleBarostat,
                       MonteCarloMembraneBarostat>(force);
}

} // namespace OpenMMMaterials
