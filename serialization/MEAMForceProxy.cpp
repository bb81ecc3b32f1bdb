#include "ForceProxy.h"
#include "openmm/materials/MEAMForce.h"

namespace OpenMMMaterials {
namespace {

class MEAMForceProxy : public ForceProxy {
public:
    MEAMForceProxy() : ForceProxy("MEAMForce", typeid(MEAMForce)) {}

private:
    void writeForce(const PluginForce &base, Node &node) const override {
        const auto &force = static_cast<const MEAMForce &>(base);
        Node &potential = node.createChildNode("Potential");
        writeText(potential, "library", force.getPotential().getLibraryText());
        writeText(potential, "parameters", force.getPotential().getParameterText());
        writeElementNames(force.getTypeNames(), potential);
        writeParticles(force, node);
    }

    std::unique_ptr<PluginForce> readForce(const Node &node) const override {
        const Node &potential = node.getChildNode("Potential");
        auto force = std::make_unique<MEAMForce>(MEAMPotential(
            readText(potential, "library"), readText(potential, "parameters"), readElementNames(potential)));
        readElements(node, *force);
        return force;
    }
};

const MEAMForceProxy proxy;

} // namespace
} // namespace OpenMMMaterials
