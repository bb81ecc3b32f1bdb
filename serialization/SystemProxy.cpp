#include "ForceProxy.h"
#include "openmm/System.h"
#include "openmm/serialization/SerializationProxy.h"
#include <algorithm>

using namespace OpenMM;

namespace OpenMMMaterials {
namespace {

const char *const PROMISE = "materialsEndMark", *const END_MARK = "MaterialsEndMark";

bool holdsOurForce(const Node &node) {
    const std::string none, &type = node.getStringProperty("type", none);
    return ForceProxy::isOurs(type) || std::any_of(node.getChildren().begin(), node.getChildren().end(), holdsOurForce);
}

/**
 * OpenMM takes a System that stops between two forces for a whole one. So one that holds a force of ours ends in a
 * mark, which its first tag promises. OpenMM's own proxy still does the work, and other Systems are written as before.
 */
class MarkedSystemProxy : public SerializationProxy {
public:
    MarkedSystemProxy() : SerializationProxy("System"), stock(getProxy(typeid(System))) {
        registerProxy(typeid(System), this);
    }

    ~MarkedSystemProxy() override { registerProxy(typeid(System), &stock); }

    void serialize(const void *object, Node &node) const override {
        stock.serialize(object, node);
        if (holdsOurForce(node.getChildNode("Forces"))) {
            node.setBoolProperty(PROMISE, true);
            node.createChildNode(END_MARK);
        }
    }

    void *deserialize(const Node &node) const override {
        const auto isMark = [](const Node &child) { return child.getName() == END_MARK; };
        if (node.hasProperty(PROMISE) && std::none_of(node.getChildren().begin(), node.getChildren().end(), isMark))
            throw OpenMMException("The XML of this System is damaged: it has been cut short.");
        return stock.deserialize(node);
    }

private:
    const SerializationProxy &stock;
};

const MarkedSystemProxy proxy;

} // namespace
} // namespace OpenMMMaterials
