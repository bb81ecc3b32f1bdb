#ifndef OPENMM_MATERIALS_MEAM_FORCE_H
#define OPENMM_MATERIALS_MEAM_FORCE_H

#include "openmm/materials/ElementForce.h"
#include "openmm/materials/MEAMPotential.h"

namespace OpenMMMaterials {

/** The modified embedded-atom method, in which densities depend on angles and atoms screen the pairs beside them. */
class MEAMForce : public ElementForce {
public:
    explicit MEAMForce(const MEAMPotential &potential);

    const MEAMPotential &getPotential() const { return potential; }

    /** Particles keep their elements by name, so the new potential must have those that are in use. */
    void setPotential(const MEAMPotential &potential);

private:
    void completeSnapshot(Snapshot &snapshot, const Snapshot *previous) const override;
    MEAMPotential potential;
};

} // namespace OpenMMMaterials
#endif
