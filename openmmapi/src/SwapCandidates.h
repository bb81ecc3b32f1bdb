#ifndef OPENMM_MATERIALS_SWAP_CANDIDATES_H
#define OPENMM_MATERIALS_SWAP_CANDIDATES_H

#include "openmm/internal/ContextImpl.h"
#include <array>
#include <string>
#include <vector>

namespace OpenMMMaterials {

/** One force's names for the particles. */
struct NamedParticles {
    const std::vector<std::string> *names;
    const std::vector<int> *types;
    bool areElements;
};

/** The particles that may be swapped. A particle's kind is its element, or else its type in the first force to give
 * one. */
struct SwapCandidates {
    /** Throws if an element is unknown, or if there are not two kinds. */
    SwapCandidates(OpenMM::ContextImpl &context, std::vector<NamedParticles> forces,
                   const std::vector<std::string> &elements);

    /** Whether any has a type in a force. */
    bool takePartIn(const std::vector<int> &types) const;

    /** Whether a force that is not one of ours may change when they are exchanged. */
    bool areFeltBy(const OpenMM::Force &force) const;

    std::vector<int> particles;             // grouped by kind
    std::vector<std::array<int, 2>> groups; // for each of those: where its group starts and ends
};

} // namespace OpenMMMaterials
#endif
