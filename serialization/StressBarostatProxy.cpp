#include "ForceProxy.h"
#include "openmm/materials/StressBarostat.h"

namespace OpenMMMaterials {
namespace {

class StressBarostatProxy : public ForceProxy {
public:
    StressBarostatProxy() : ForceProxy("StressBarostat", typeid(StressBarostat)) {}

private:
    void writeForce(const PluginForce &force, Node &node) const override {
        const auto &barostat = static_cast<const StressBarostat &>(force);
        double rates[MAT_COMPONENTS];
        for (int c = 0; c < MAT_COMPONENTS; c++)
            rates[c] = barostat.getStrainRate(mat_component_names[c]);
        writeList(node, "strainRates", rates, MAT_COMPONENTS);
        const PressureTargets targets = barostat.getPressure();
        Node &group = writeGroup(node, "Targets", targets.size());
        for (const auto &[components, pressure] : targets)
            write(group.createChildNode("Target").setStringProperty("components", components), "pressure", pressure);
    }

    std::unique_ptr<PluginForce> readForce(const Node &node) const override {
        PressureTargets targets;
        for (const Node &target : readGroup(node, "Targets"))
            targets[target.getStringProperty("components")] = read<double>(target, "pressure");
        auto barostat = std::make_unique<StressBarostat>(targets, 0);
        const std::vector<double> rates = readList<double>(node, "strainRates", MAT_COMPONENTS);
        for (int c = 0; c < MAT_COMPONENTS; c++)
            barostat->setStrainRate(mat_component_names[c], rates[c]);
        return barostat;
    }
};

const StressBarostatProxy proxy;

} // namespace
} // namespace OpenMMMaterials
