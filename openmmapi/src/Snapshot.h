#ifndef OPENMM_MATERIALS_SNAPSHOT_H
#define OPENMM_MATERIALS_SNAPSHOT_H

#include "core/model.h"
#include <memory>
#include <string>
#include <vector>

namespace OpenMMMaterials {

/** Owns everything that a MatModel points to, so that a Context is unaffected by later changes to its force. */
struct Snapshot {
    MatModel model{};
    std::shared_ptr<const MatEamPotential> potential;
    std::shared_ptr<const MatPairField> field;
    long long fieldRevision = 0;
    std::vector<int> types;
    std::vector<std::string> typeNames;
    std::vector<char> typeChanged;
    std::vector<double> charges;
    std::vector<MatException> exceptions;
};

} // namespace OpenMMMaterials
#endif
