#ifndef OPENMM_MATERIALS_HINDSIGHT_H
#define OPENMM_MATERIALS_HINDSIGHT_H

#include "core/model.h"
#include "openmm/internal/ContextImpl.h"

namespace OpenMMMaterials {

/**
 * Keeps the hazards of evaluations that were not known to be dynamics, and raises them once a step proves to have used
 * them. That covers inner Contexts, and a CustomIntegrator that never updates the Context's state.
 * Each function takes the user's own Context.
 */
class Hindsight {
public:
    /** `decisive` means that, if a step ends with no other evaluation, it applied these forces in full. */
    void note(OpenMM::ContextImpl &context, const MatHazards &hazards, bool decisive);

    /** Call this before every evaluation. */
    void review(OpenMM::ContextImpl &context, const MatModel &model);

    void forget() { last = overflow = {}; }

private:
    long long step = 0;
    MatHazards last{};     // of the last evaluation, if that was decisive
    MatHazards overflow{}; // of any since the step began
};

} // namespace OpenMMMaterials
#endif
