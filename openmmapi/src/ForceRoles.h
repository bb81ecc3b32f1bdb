/* What each force in a System has to do with its pressure, and with moving its atoms. */
#ifndef OPENMM_MATERIALS_FORCE_ROLES_H
#define OPENMM_MATERIALS_FORCE_ROLES_H

#include "openmm/internal/ContextImpl.h"

namespace OpenMMMaterials {

enum class Role {
    Ours,     // gives its own virial
    None,     // exerts no force, as a barostat or a thermostat
    External, // acts from outside, as a wall does, and has no share
    Bonded,   // acts within molecules
    Other
};

Role roleOf(const OpenMM::Force &force);

/** Whether any force but ours uses the box. */
bool hasOtherPeriodicForces(const OpenMM::System &system);

/** The bit of a force's group. */
int maskOf(const OpenMM::Force &force);

/** The pairs of particles that constraints and virtual sites tie together, and if asked, the bonds in some groups. */
std::vector<std::pair<int, int>> findLinks(OpenMM::ContextImpl &context, bool withBonds, int groups);

/** The steps between a Monte Carlo barostat's attempts, or 0 for any other force. */
int monteCarloFrequency(const OpenMM::Force &force);

} // namespace OpenMMMaterials
#endif
