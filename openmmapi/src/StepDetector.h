#ifndef OPENMM_MATERIALS_STEP_DETECTOR_H
#define OPENMM_MATERIALS_STEP_DETECTOR_H

#include "openmm/internal/ContextImpl.h"

namespace OpenMMMaterials {

/**
 * Tells the evaluations that move atoms from those of getState(), the minimizer and a barostat's trials, which may
 * visit absurd positions without harm. OpenMM does not say which is which, but only integrators call
 * updateContextState().
 */
class StepDetector {
public:
    void initialize(const OpenMM::System &system);

    /** Call this from updateContextState(). */
    void arm(OpenMM::ContextImpl &context);
    void disarm() { armed = false; }

    /** Call this once for every evaluation, whatever its force groups. */
    bool isDynamics(OpenMM::ContextImpl &context, bool includeForces, bool includeEnergy);

    /** Whether the integrator may be taking a step although isDynamics() cannot tell. */
    bool mayMissStep(OpenMM::ContextImpl &context) const;

private:
    bool armed = false, hasBarostat = false;
    long long step = -1;
};

} // namespace OpenMMMaterials
#endif
