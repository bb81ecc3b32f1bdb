#ifndef OPENMM_MATERIALS_SWAPPER_H
#define OPENMM_MATERIALS_SWAPPER_H

#include "SwapCandidates.h"
#include "core/swaps/whole_swaps.h"
#include "openmm/Kernel.h"
#include <exception>
#include <memory>
#include <optional>

namespace OpenMMMaterials {

/** Makes swaps in one Context: local ones if a single EAMForce is all that feels them, and else by whole energies. */
class Swapper {
public:
    Swapper(OpenMM::ContextImpl &context, std::vector<std::string> elements);

    /** Catches up with the forces' updates and the integrator's groups. Call it before the others. */
    void refresh();

    int countCandidates() const { return static_cast<int>(candidates->particles.size()); }
    bool isLocal() const { return model != nullptr; }
    void run(MatSwapRun &run);

private:
    void runWhole(MatSwapRun &run);

    OpenMM::ContextImpl &context;
    const std::vector<std::string> elements;
    int groups = 0;
    long long updates = -1;
    std::optional<SwapCandidates> candidates;
    std::unique_ptr<MatSwapModel, void (*)(MatSwapModel *)> model{nullptr, mat_swap_model_destroy};
    std::optional<OpenMM::Kernel> kernel; // declared after the model, which it points to
    std::exception_ptr failure;
};

} // namespace OpenMMMaterials
#endif
