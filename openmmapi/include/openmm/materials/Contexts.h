/* What concerns a whole Context, with however many of our forces. */
#ifndef OPENMM_MATERIALS_CONTEXTS_H
#define OPENMM_MATERIALS_CONTEXTS_H

#include "openmm/Context.h"
#include <array>
#include <string>
#include <vector>

namespace OpenMMMaterials {

/**
 * Context::getState, but `enforcePeriodicBox` leaves open axes alone, so that it does not tear a slab apart. It also
 * gives the energy of atoms that overlap so much that a GPU cannot hold their forces.
 */
OpenMM::State getState(OpenMM::Context &context, int types, bool enforcePeriodicBox = false, int groups = -1);

/** An axis is periodic unless one of our forces in the Context has it open. */
std::array<bool, 3> getPeriodicAxes(OpenMM::Context &context);

/** The mask of the force groups that move the atoms. A CustomIntegrator's program may use only some of its groups. */
int getAppliedForceGroups(const OpenMM::Context &context);

/**
 * The time by which the stored velocities are behind the positions. OpenMM's integrators are leapfrogs. A
 * CustomIntegrator is taken for one only if its kinetic energy needs the forces.
 */
double getVelocityLag(const OpenMM::Context &context);

/** The types that one force has in a Context. The arrays are valid until the force is next updated there. */
struct ParticleTypes {
    bool areElements; /* those of a potential, and not free names */
    const std::vector<std::string> &names;
    const std::vector<int> &indices;    /* by particle: into `names`, or MAT_NO_TYPE */
    const std::vector<char> &changed;   /* by particle: whether it has had another type; empty if none has */
    const std::vector<double> &charges; /* empty if the force has none */
};

/** One entry for each of our forces. */
std::vector<ParticleTypes> getParticleTypes(OpenMM::Context &context);

} // namespace OpenMMMaterials
#endif
