#include "SwapCandidates.h"
#include "Checks.h"
#include "ForceRoles.h"
#include "openmm/CustomBondForce.h"
#include "openmm/CustomExternalForce.h"
#include "openmm/HarmonicBondForce.h"
#include <algorithm>
#include <map>
#include <set>
#include <utility>

using namespace OpenMM;
using std::string;
using std::vector;

namespace OpenMMMaterials {
namespace {

void checkElements(const vector<NamedParticles> &forces, const vector<string> &elements) {
    std::set<string> known;
    for (const NamedParticles &force : forces)
        known.insert(force.names->begin(), force.names->end());
    string listed;
    for (const string &name : known)
        listed += (listed.empty() ? "" : ", ") + name;
    const auto unknown =
        std::find_if(elements.begin(), elements.end(), [&](const string &name) { return !known.count(name); });
    if (unknown != elements.end())
        throw OpenMMException("MonteCarloSwaps is to swap '" + *unknown + "', but the forces know only " +
                              (listed.empty() ? "OpenMM's own particles" : listed) + ".");
}

} // namespace

SwapCandidates::SwapCandidates(ContextImpl &context, vector<NamedParticles> forces, const vector<string> &elements) {
    checkElements(forces, elements);
    const System &system = context.getSystem();
    vector<char> isTaken(system.getNumParticles());
    for (const auto &[first, second] : findLinks(context, true, -1))
        isTaken.at(first) = isTaken.at(second) = true;

    std::stable_partition(forces.begin(), forces.end(), [](const NamedParticles &force) { return force.areElements; });
    std::map<string, vector<int>> kinds;
    for (const NamedParticles &force : forces) {
        vector<vector<int> *> kindOf;
        for (const string &name : *force.names)
            kindOf.push_back(elements.empty() || std::count(elements.begin(), elements.end(), name) ? &kinds[name]
                                                                                                    : nullptr);
        for (int i = 0; i < std::min(countOf(isTaken), countOf(*force.types)); i++) {
            const int type = (*force.types)[i];
            if (type != MAT_NO_TYPE && !std::exchange(isTaken[i], true) && kindOf[type] &&
                system.getParticleMass(i) > 0)
                kindOf[type]->push_back(i);
        }
    }
    for (const auto &[name, members] : kinds) {
        groups.insert(groups.end(), members.size(), {countOf(particles), countOf(particles) + countOf(members)});
        particles.insert(particles.end(), members.begin(), members.end());
    }
    if (particles.empty() || groups[0][1] == countOf(particles))
        throw OpenMMException("MonteCarloSwaps has nothing to swap. It needs atoms of two elements or more in this "
                              "plugin's forces, apart from those that are fixed or bonded.");
}

bool SwapCandidates::takePartIn(const vector<int> &types) const {
    return std::any_of(particles.begin(), particles.end(), [&](int i) { return types[i] != MAT_NO_TYPE; });
}

bool SwapCandidates::areFeltBy(const Force &force) const {
    if (const auto *external = dynamic_cast<const CustomExternalForce *>(&force)) {
        std::set<int> held;
        vector<double> parameters;
        for (int k = 0, particle; k < external->getNumParticles(); k++)
            external->getParticleParameters(k, particle, parameters), held.insert(particle);
        return std::any_of(particles.begin(), particles.end(), [&](int i) { return held.count(i); });
    }
    return roleOf(force) > Role::None && !dynamic_cast<const HarmonicBondForce *>(&force) &&
           !dynamic_cast<const CustomBondForce *>(&force);
}

} // namespace OpenMMMaterials
