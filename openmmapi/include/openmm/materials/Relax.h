#ifndef OPENMM_MATERIALS_RELAX_H
#define OPENMM_MATERIALS_RELAX_H

#include "core/motion/relax.h"
#include "openmm/materials/Pressure.h"

namespace OpenMMMaterials {

struct RelaxOptions {
    /** It stops when no component of a force is larger than this. The default is 1e-3 eV/Å. */
    double maxForce = MAT_DEFAULT_MAX_FORCE;
    /** With none, the box stays as it is. */
    PressureTargets pressure;
    /** By particle and axis, the coordinates to hold; or empty. A particle with no mass is held too. */
    std::vector<std::array<bool, 3>> fixed;
    int maxEvaluations = MAT_DEFAULT_MAX_EVALUATIONS;
};

/**
 * Takes the Context to the nearest minimum of its energy, and leaves the velocities as they are. If it does not
 * converge, the result says why, and the Context has the best state that was found. In any precision, the result's
 * energy is good enough to subtract from another's.
 */
MatRelaxResult relax(OpenMM::Context &context, const RelaxOptions &options = {});

} // namespace OpenMMMaterials
#endif
