#ifndef OPENMM_MATERIALS_EAM_FORCE_H
#define OPENMM_MATERIALS_EAM_FORCE_H

#include "openmm/materials/EAMPotential.h"
#include "openmm/materials/ElementForce.h"

namespace OpenMMMaterials {

/**
 * The embedded-atom method, for metals: E = Σ F(ρ_i) + ½ Σ Σ φ(r_ij), where ρ_i sums the densities of i's neighbors.
 * The potential decides the variant (eam, alloy, fs, he, adp or cd) and the cutoff. The box may be smaller than that.
 */
class EAMForce : public ElementForce {
public:
    explicit EAMForce(const EAMPotential &potential);

    const EAMPotential &getPotential() const { return potential; }

    /** Particles keep their elements by name, so the new potential must have those that are in use. */
    void setPotential(const EAMPotential &potential);

private:
    void completeSnapshot(Snapshot &snapshot, const Snapshot *previous) const override;
    EAMPotential potential;
};

} // namespace OpenMMMaterials
#endif
