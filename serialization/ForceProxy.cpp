#include "ForceProxy.h"
#include "core/model_check.h"

using OpenMM::OpenMMException;

namespace OpenMMMaterials {
namespace {

constexpr int FORMAT_VERSION = 1;
const char *const PERIODIC_ATTRIBUTES[] = {"periodicX", "periodicY", "periodicZ"};

} // namespace

ForceProxy::ForceProxy(const std::string &typeName, const std::type_info &type) : SerializationProxy(typeName) {
    registerProxy(type, this);
}

void ForceProxy::serialize(const void *object, Node &node) const {
    const auto &force = *static_cast<const MaterialsForce *>(object);
    write(node, "version", FORMAT_VERSION);
    writeText(node, "name", force.getName());
    write(node, "forceGroup", force.getForceGroup());
    for (int axis = 0; axis < 3; axis++)
        write<int>(node, PERIODIC_ATTRIBUTES[axis], force.getPeriodicAxes()[axis]);
    writeForce(force, node);
}

void *ForceProxy::deserialize(const Node &node) const {
    int version = 0;
    try {
        version = read<int>(node, "version");
        if (version < 1)
            refuse(node, "version", "must be at least 1");
        if (version <= FORMAT_VERSION) {
            std::unique_ptr<MaterialsForce> force = readForce(node);
            force->setName(readText(node, "name"));
            force->setForceGroup(read<int>(node, "forceGroup"));
            force->setPeriodicAxes(readFlag(node, PERIODIC_ATTRIBUTES[0]), readFlag(node, PERIODIC_ATTRIBUTES[1]),
                                   readFlag(node, PERIODIC_ATTRIBUTES[2]));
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
    Node &particles = node.createChildNode("Particles");
    write(particles, "count", force.getNumParticles());
    writeRuns(particles, "types", force.getParticleTypeIndices());
    return particles;
}

std::vector<int> ForceProxy::readParticleTypes(const Node &particles) {
    return readRuns<int>(particles, "types", readAtMost(particles, "count", MAT_MAX_PARTICLES));
}

} // namespace OpenMMMaterials
