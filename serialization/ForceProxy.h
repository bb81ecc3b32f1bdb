#ifndef OPENMM_MATERIALS_FORCE_PROXY_H
#define OPENMM_MATERIALS_FORCE_PROXY_H

#include "Fields.h"
#include "openmm/materials/ElementForce.h"
#include "openmm/serialization/SerializationProxy.h"

namespace OpenMMMaterials {

/**
 * Stores what all of our forces share: the name, the group and the table of settings. Files of every earlier version
 * must keep opening: see docs/serialization.md.
 */
class ForceProxy : public OpenMM::SerializationProxy {
public:
    /** Registers itself with OpenMM, so an instance must be static. */
    ForceProxy(const std::string &typeName, const std::type_info &type);
    void serialize(const void *object, Node &node) const final;
    void *deserialize(const Node &node) const final;

    /** Whether XML's name for a type is that of one of our forces. */
    static bool isOurs(const std::string &typeName);

protected:
    /** These two store the rest. */
    virtual void writeForce(const PluginForce &force, Node &node) const = 0;
    virtual std::unique_ptr<PluginForce> readForce(const Node &node) const = 0;

    /** Writes the periodic axes too. */
    static Node &writeParticles(const MaterialsForce &force, Node &node);
    static std::vector<int> readParticleTypes(const Node &particles);
    static void readPeriodicAxes(const Node &node, MaterialsForce &force);

    /** Both of those, for a force that has its potential. */
    static void readElements(const Node &node, ElementForce &force);

    static void writeElementNames(const std::vector<std::string> &names, Node &node);
    static std::vector<std::string> readElementNames(const Node &node);
};

} // namespace OpenMMMaterials
#endif
