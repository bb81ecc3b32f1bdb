#ifndef OPENMM_MATERIALS_EAM_FORCE_H
#define OPENMM_MATERIALS_EAM_FORCE_H

#include "openmm/materials/EAMPotential.h"
#include "openmm/materials/MaterialsForce.h"

namespace OpenMMMaterials {

/**
 * The embedded-atom method, for metals: E = Σ F(ρ_i) + ½ Σ Σ φ(r_ij), where ρ_i sums the densities of i's neighbors.
 * The potential decides the variant (eam, alloy, fs, he, adp or cd) and the cutoff. The box may be smaller than that.
 */
class EAMForce : public MaterialsForce {
public:
    explicit EAMForce(const EAMPotential &potential);

    const EAMPotential &getPotential() const { return potential; }

    /** Particles keep their elements by name, so the new potential must have those that are in use. */
    void setPotential(const EAMPotential &potential);

    /** Each of these returns the index of the first particle that it adds. */
    int addParticle(const TypeName &element);
    int addParticles(const std::vector<TypeName> &elements);

    /** Particle i is of the element names[codes[i]], or takes no part if its code is MAT_NO_TYPE. */
    int addParticles(const std::vector<std::string> &names, const int *codes, int count);

    TypeName getParticleElement(int index) const { return getType(index); }
    void setParticleElement(int index, const TypeName &element) { setType(index, element); }

private:
    void completeSnapshot(Snapshot &snapshot, const Snapshot *previous) const override;
    int findType(const std::string &name) override { return potential.getElementIndex(name); }
    EAMPotential potential;
};

} // namespace OpenMMMaterials
#endif
