#ifndef OPENMM_MATERIALS_FORCE_PROXY_H
#define OPENMM_MATERIALS_FORCE_PROXY_H

#include "Fields.h"
#include "openmm/materials/MaterialsForce.h"
#include "openmm/serialization/SerializationProxy.h"

namespace OpenMMMaterials {

/** Stores what both forces share. Files of every earlier version must keep opening: see docs/serialization.md. */
class ForceProxy : public OpenMM::SerializationProxy {
public:
    /** Registers itself with OpenMM, so an instance must be static. */
    ForceProxy(const std::string &typeName, const std::type_info &type);
    void serialize(const void *object, Node &node) const final;
    void *deserialize(const Node &node) const final;

protected:
    virtual void writeForce(const MaterialsForce &force, Node &node) const = 0;
    virtual std::unique_ptr<MaterialsForce> readForce(const Node &node) const = 0;

    static Node &writeParticles(const MaterialsForce &force, Node &node);
    static std::vector<int> readParticleTypes(const Node &particles);
};

} // namespace OpenMMMaterials
#endif
