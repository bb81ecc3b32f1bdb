#ifndef OPENMM_MATERIALS_CONTEXT_ACCESS_H
#define OPENMM_MATERIALS_CONTEXT_ACCESS_H

#include "openmm/Force.h"
#include "openmm/internal/ContextImpl.h"

namespace OpenMMMaterials {

/** OpenMM shows a Context's inside only to a Force. */
inline OpenMM::ContextImpl &implOf(OpenMM::Context &context) {
    struct Access : OpenMM::Force {
        using Force::getContextImpl;
        OpenMM::ForceImpl *createImpl() const override { return nullptr; }
    };
    return Access().getContextImpl(context);
}

} // namespace OpenMMMaterials
#endif
