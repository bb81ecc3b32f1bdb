/* What each force in a System has to do with its pressure. */
#ifndef OPENMM_MATERIALS_FORCE_ROLES_H
#define OPENMM_MATERIALS_FORCE_ROLES_H

#include "openmm/System.h"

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

/** The steps between a Monte Carlo barostat's attempts, or 0 for any other force. */
int monteCarloFrequency(const OpenMM::Force &force);

} // namespace OpenMMMaterials
#endif
