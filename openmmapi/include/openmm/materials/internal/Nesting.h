#ifndef OPENMM_MATERIALS_NESTING_H
#define OPENMM_MATERIALS_NESTING_H

#include "openmm/KernelFactory.h"
#include "openmm/kernels.h"

namespace OpenMMMaterials {

class MaterialsForceImpl;

/**
 * CustomCVForce and ATMForce evaluate a copy of a force in an inner Context, which has no link to the user's. Only the
 * user's knows how the positions were wrapped and whether a step was taken, so this makes that link.
 */
class Nesting {
public:
    Nesting(const MaterialsForceImpl &force, OpenMM::ContextImpl &context);
    ~Nesting();
    Nesting(const Nesting &) = delete;
    Nesting &operator=(const Nesting &) = delete;

    /** The Context that the user made. */
    OpenMM::ContextImpl &getOutermost() const { return *outermost; }

    /** All of our forces in a Context that the user made, and in its inner Contexts, in the order of their making. */
    static std::vector<const MaterialsForceImpl *> findForces(const OpenMM::ContextImpl &outermost);

    /** Both of those forces ask for their own kernel just after making their inner Contexts. This listens for that,
     * and still has the platform's own factory, `Stock`, make the kernel. */
    template <class Stock> static void watch(OpenMM::Platform &platform) {
        struct Listener : Stock {
            OpenMM::KernelImpl *createKernelImpl(std::string name, const OpenMM::Platform &platform,
                                                 OpenMM::ContextImpl &context) const override {
                adoptInnerContexts(context);
                return Stock::createKernelImpl(name, platform, context);
            }
        };
        auto *listener = new Listener();
        platform.registerKernelFactory(OpenMM::CalcCustomCVForceKernel::Name(), listener);
        platform.registerKernelFactory(OpenMM::CalcATMForceKernel::Name(), listener);
    }

private:
    static void adoptInnerContexts(OpenMM::ContextImpl &outer);

    const MaterialsForceImpl &force;
    OpenMM::ContextImpl *outermost;
    const OpenMM::System *outermostSystem;
};

} // namespace OpenMMMaterials
#endif
