#include "ForceProxy.h"
#include "core/model/model_check.h"
#include <set>

using OpenMM::OpenMMException;

namespace OpenMMMaterials {
namespace {

constexpr int FORMAT_VERSION = 2;
const char *const PERIODIC_ATTRIBUTES[] = {"periodicX", "periodicY", "periodicZ"};

std::set<std::string> &ourTypeNames() {
    static std::set<std::string> names;
    return names;
}

/** Returns the earliest format version that holds them. A later setting is left out while it is at its initial value.
 */
int writeSettings(const PluginForce &force, Node &node) {
    int version = 1;
    for (const MatSetting *setting = force.getSettingsTable(); setting->name; setting++) {
        const std::vector<double> value = force.getSetting(setting->name);
        if (setting->format_version && value == std::vector(value.size(), setting->initial))
            continue;
        version = std::max(version, setting->format_version);
        if (setting->unset && !force.hasBeenSet(setting->name))
            node.setStringProperty(setting->attribute, setting->unset);
        else if (setting->kind == MAT_SETTING_CHOICE)
            node.setStringProperty(setting->attribute, setting->choices[static_cast<int>(value[0])]);
        else
            writeList(node, setting->attribute, value.data(), value.size());
    }
    return version;
}

std::vector<double> readSetting(const Node &node, const MatSetting &setting) {
    if (setting.kind == MAT_SETTING_FLAG)
        return {static_cast<double>(readFlag(node, setting.attribute))};
    if (setting.kind == MAT_SETTING_CHOICE)
        return {static_cast<double>(readChoice(node, setting.attribute, setting.choices))};
    return readList<double>(node, setting.attribute, mat_setting_size(&setting));
}

void readSettings(const Node &node, int version, PluginForce &force) {
    for (const MatSetting *setting = force.getSettingsTable(); setting->name; setting++) {
        const bool isLeftOut =
            setting->format_version && setting->format_version != version && !node.hasProperty(setting->attribute);
        if (!isLeftOut && !(setting->unset && node.getStringProperty(setting->attribute) == setting->unset))
            force.setSetting(setting->name, readSetting(node, *setting));
    }
}

} // namespace

ForceProxy::ForceProxy(const std::string &typeName, const std::type_info &type) : SerializationProxy(typeName) {
    registerProxy(type, this);
    ourTypeNames().insert(typeName);
}

bool ForceProxy::isOurs(const std::string &typeName) {
    return ourTypeNames().count(typeName) > 0;
}

void ForceProxy::serialize(const void *object, Node &node) const {
    const auto &force = *static_cast<const PluginForce *>(object);
    write(node, "version", writeSettings(force, node));
    writeText(node, "name", force.getName());
    write(node, "forceGroup", force.getForceGroup());
    writeForce(force, node);
}

void *ForceProxy::deserialize(const Node &node) const {
    int version = 0;
    try {
        version = read<int>(node, "version");
        if (version < 1)
            refuse(node, "version", "must be at least 1");
        if (version <= FORMAT_VERSION) {
            std::unique_ptr<PluginForce> force = readForce(node);
            force->setName(readText(node, "name"));
            force->setForceGroup(read<int>(node, "forceGroup"));
            readSettings(node, version, *force);
            return force.release();
        }
    } catch (const std::exception &exception) {
        throw OpenMMException("The XML of this " + getTypeName() + " is damaged. " + exception.what());
    }
    throw OpenMMException("The XML of this " + getTypeName() + " has format version " + std::to_string(version) +
                          ", which is newer than this release reads (up to " + std::to_string(FORMAT_VERSION) +
                          "). Upgrade OpenMM-Materials.");
}

Node &ForceProxy::writeParticles(const MaterialsForce &force, Node &node) {
    for (int axis = 0; axis < 3; axis++)
        write<int>(node, PERIODIC_ATTRIBUTES[axis], force.getPeriodicAxes()[axis]);
    Node &particles = node.createChildNode("Particles");
    write(particles, "count", force.getNumParticles());
    writeRuns(particles, "types", force.getParticleTypeIndices());
    return particles;
}

void ForceProxy::readPeriodicAxes(const Node &node, MaterialsForce &force) {
    force.setPeriodicAxes(readFlag(node, PERIODIC_ATTRIBUTES[0]), readFlag(node, PERIODIC_ATTRIBUTES[1]),
                          readFlag(node, PERIODIC_ATTRIBUTES[2]));
}

void ForceProxy::readElements(const Node &node, ElementForce &force) {
    readPeriodicAxes(node, force);
    const std::vector<int> types = readParticleTypes(node.getChildNode("Particles"));
    force.addParticles(force.getTypeNames(), types.data(), static_cast<int>(types.size()));
}

void ForceProxy::writeElementNames(const std::vector<std::string> &names, Node &node) {
    Node &elements = writeGroup(node, "Elements", names.size());
    for (const std::string &name : names)
        writeText(elements.createChildNode("Element"), "name", name);
}

std::vector<std::string> ForceProxy::readElementNames(const Node &node) {
    std::vector<std::string> names;
    for (const Node &element : readGroup(node, "Elements"))
        names.push_back(readText(element, "name"));
    return names;
}

std::vector<int> ForceProxy::readParticleTypes(const Node &particles) {
    return readRuns<int>(particles, "types", readAtMost(particles, "count", MAT_MAX_PARTICLES));
}

} // namespace OpenMMMaterials
