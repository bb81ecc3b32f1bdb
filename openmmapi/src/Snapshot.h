#ifndef OPENMM_MATERIALS_SNAPSHOT_H
#define OPENMM_MATERIALS_SNAPSHOT_H

#include "core/model/model.h"
#include <memory>
#include <string>
#include <vector>

namespace OpenMMMaterials {

/** Owns everything that a MatModel points to, so that a Context is unaffected by later changes to its force. */
struct Snapshot {
    MatModel model{};
    std::shared_ptr<const void> potential;
    long long revision = 0; /* of the force, when its potential was made */
    bool hasOtherPairForces = false;
    std::vector<int> types;
    std::vector<std::string> typeNames;
    std::vector<char> typeChanged;
    std::vector<double> charges;
    std::vector<MatException> exceptions;

    void describeParticles(MatModel &target) const {
        target.num_particles = static_cast<int>(types.size());
        target.types = types.data();
        target.charges = charges.empty() ? nullptr : charges.data();
        target.num_exceptions = static_cast<int>(exceptions.size());
        target.exceptions = exceptions.data();
    }
};

} // namespace OpenMMMaterials
#endif
