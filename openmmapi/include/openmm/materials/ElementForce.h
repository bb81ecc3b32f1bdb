#ifndef OPENMM_MATERIALS_ELEMENT_FORCE_H
#define OPENMM_MATERIALS_ELEMENT_FORCE_H

#include "openmm/materials/MaterialsForce.h"

namespace OpenMMMaterials {

/** A force whose particles each have one of a potential's elements, or none. */
class ElementForce : public MaterialsForce {
public:
    /** Each of these returns the index of the first particle that it adds. */
    int addParticle(const TypeName &element);
    int addParticles(const std::vector<TypeName> &elements);

    /** Particle i is of the element names[codes[i]], or takes no part if its code is MAT_NO_TYPE. */
    int addParticles(const std::vector<std::string> &names, const int *codes, int count);

    TypeName getParticleElement(int index) const { return getType(index); }
    void setParticleElement(int index, const TypeName &element) { setType(index, element); }

protected:
    using MaterialsForce::MaterialsForce;

    /** Particles keep their elements by name, so this throws, and changes nothing, if one in use is not there. */
    void setElements(const std::vector<std::string> &elements);

private:
    int findType(const std::string &name) final;
};

} // namespace OpenMMMaterials
#endif
