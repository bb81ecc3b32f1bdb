#include "ForceProxy.h"
#include "openmm/materials/MonteCarloSwaps.h"

namespace OpenMMMaterials {
namespace {

class MonteCarloSwapsProxy : public ForceProxy {
public:
    MonteCarloSwapsProxy() : ForceProxy("MonteCarloSwaps", typeid(MonteCarloSwaps)) {}

private:
    void writeForce(const PluginForce &force, Node &node) const override {
        writeElementNames(static_cast<const MonteCarloSwaps &>(force).getElements(), node);
    }

    std::unique_ptr<PluginForce> readForce(const Node &node) const override {
        return std::make_unique<MonteCarloSwaps>(0, 0, 0, readElementNames(node));
    }
};

const MonteCarloSwapsProxy proxy;

} // namespace
} // namespace OpenMMMaterials
