#ifndef OPENMM_MATERIALS_NESTING_H
#define OPENMM_MATERIALS_NESTING_H

#include "openmm/internal/ContextImpl.h"

namespace OpenMMMaterials {

class MaterialsForceImpl;

/**
 * CustomCVForce and ATMForce evaluate a copy of a force in an inner Context, which has no link to the user's. Only the
 * user's knows how the positions were wrapped and whether a step was taken, so this makes that link.
 */
class Nesting {
public:
    Nesting(const MaterialsForceImpl &force, OpenMM::ContextImpl &context);
    ~Nesting();
    Nesting(const Nesting &) = delete;
    Nesting &operator=(const Nesting &) = delete;

    /** The Context that the user made. */
    OpenMM::ContextImpl &getOutermost() const { return *outermost; }

    /** All of our forces in a Context that the user made, and in its inner Contexts, in the order of their making. */
    static std::vector<const MaterialsForceImpl *> findForces(const OpenMM::ContextImpl &outermost);

private:
    class Listener;
    static void adoptInnerContexts(OpenMM::ContextImpl &outer);

    const MaterialsForceImpl &force;
    OpenMM::ContextImpl *outermost;
    const OpenMM::System *outermostSystem;
};

} // namespace OpenMMMaterials
#endif
