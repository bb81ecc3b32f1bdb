#include "openmm/materials/EAMForce.h"
#include "Snapshot.h"
#include "core/eam/eam_model.h"

namespace OpenMMMaterials {

EAMForce::EAMForce(const EAMPotential &potential) : ElementForce("EAMForce"), potential(potential) {
    setElements(potential.getElements());
}

void EAMForce::setPotential(const EAMPotential &replacement) {
    setElements(replacement.getElements());
    potential = replacement;
}

void EAMForce::completeSnapshot(Snapshot &snapshot, const Snapshot * /*previous*/) const {
    snapshot.potential = potential.core;
    snapshot.model = mat_eam_model(potential.core.get());
}

} // namespace OpenMMMaterials
