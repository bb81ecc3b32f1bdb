#include "openmm/materials/MEAMForce.h"
#include "Snapshot.h"
#include "core/meam/meam_potential.h"

namespace OpenMMMaterials {

MEAMForce::MEAMForce(const MEAMPotential &potential) : ElementForce("MEAMForce"), potential(potential) {
    setElements(potential.getElements());
}

void MEAMForce::setPotential(const MEAMPotential &replacement) {
    setElements(replacement.getElements());
    potential = replacement;
}

void MEAMForce::completeSnapshot(Snapshot &snapshot, const Snapshot * /*previous*/) const {
    snapshot.potential = potential.core;
    snapshot.model = mat_meam_model(potential.core.get());
}

} // namespace OpenMMMaterials
