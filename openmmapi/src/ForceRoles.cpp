#include "ForceRoles.h"
#include "OpenMM.h"
#include "openmm/internal/ContextImpl.h"
#include "openmm/internal/ForceImpl.h"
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

int maskOf(const Force &force) {
    return static_cast<int>(1U << force.getForceGroup());
}

std::vector<std::pair<int, int>> findLinks(ContextImpl &context, bool withBonds, int groups) {
    const System &system = context.getSystem();
    std::vector<std::pair<int, int>> links(system.getNumConstraints());
    double length;
    for (int i = 0; i < static_cast<int>(links.size()); i++)
        system.getConstraintParameters(i, links[i].first, links[i].second, length);
    for (int i = 0; i < system.getNumParticles(); i++)
        for (int k = 0; system.isVirtualSite(i) && k < system.getVirtualSite(i).getNumParticles(); k++)
            links.emplace_back(i, system.getVirtualSite(i).getParticle(k));
    for (const ForceImpl *force : context.getForceImpls())
        if (withBonds && (groups & maskOf(force->getOwner())))
            for (const auto &bond : force->getBondedParticles())
                links.push_back(bond);
    return links;
}

int monteCarloFrequency(const Force &force) {
    return frequencyAs<MonteCarloBarostat, MonteCarloAnisotropicBarostat, MonteCarloFlexibleBarostat,
                       MonteCarloMembraneBarostat>(force);
}

} // namespace OpenMMMaterials
