#include "Nesting.h"
#include "Caller.h"
#include "openmm/KernelFactory.h"
#include "openmm/internal/ATMForceImpl.h"
#include "openmm/internal/ContextImpl.h"
#include "openmm/internal/CustomCVForceImpl.h"
#include "openmm/kernels.h"
#include "openmm/materials/internal/PrivateMember.h"
#include <algorithm>
#include <mutex>

using namespace OpenMM;

namespace OpenMMMaterials {
namespace {

struct LiveNestings {
    std::mutex mutex;
    std::vector<Nesting *> all;
};

LiveNestings &liveNestings() {
    static auto *nestings = new LiveNestings(); // never deleted, since a static Context can outlive it
    return *nestings;
}

/** An inner Context's System is a private member of the ForceImpl that made it, so its address gives it away. */
template <class Impl> bool holds(const ForceImpl *candidate, const System *system) {
    const auto *impl = dynamic_cast<const Impl *>(candidate);
    const std::less<const void *> before;
    return impl && before(impl, system) && before(system, impl + 1);
}

PRIVATE_MEMBER(factories, Platform, kernelFactories, std::map<std::string, KernelFactory *>);

} // namespace

/**
 * Both outer forces ask for their own kernel just after making their inner Contexts. This hears that, and leaves the
 * making of the kernel to the factory that was there, whether OpenMM's or another plugin's.
 */
class Nesting::Listener : public KernelFactory {
public:
    static void addTo(Platform &platform) {
        for (const std::string &name : {CalcCustomCVForceKernel::Name(), CalcATMForceKernel::Name()}) {
            const auto found = (platform.*factories()).find(name);
            if (found != (platform.*factories()).end() && !dynamic_cast<Listener *>(found->second))
                found->second = new Listener(*found->second);
        }
    }

    KernelImpl *createKernelImpl(std::string name, const Platform &platform, ContextImpl &context) const override {
        adoptInnerContexts(context);
        return original.createKernelImpl(name, platform, context);
    }

private:
    explicit Listener(const KernelFactory &original) : original(original) {}
    const KernelFactory &original;
};

Nesting::Nesting(const MaterialsForceImpl &force, ContextImpl &context)
    : force(force), outermost(&context), outermostSystem(&context.getSystem()) {
    LiveNestings &live = liveNestings();
    std::lock_guard lock(live.mutex);
    live.all.push_back(this);
    if (isMakingInnerContext())
        Listener::addTo(context.getPlatform());
}

Nesting::~Nesting() {
    LiveNestings &live = liveNestings();
    std::lock_guard lock(live.mutex);
    live.all.erase(std::find(live.all.begin(), live.all.end(), this));
}

std::vector<const MaterialsForceImpl *> Nesting::findForces(const ContextImpl &outermost) {
    LiveNestings &live = liveNestings();
    std::lock_guard lock(live.mutex);
    std::vector<const MaterialsForceImpl *> forces;
    for (const Nesting *nesting : live.all)
        if (nesting->outermost == &outermost)
            forces.push_back(&nesting->force);
    return forces;
}

void Nesting::adoptInnerContexts(ContextImpl &outer) {
    LiveNestings &live = liveNestings();
    std::lock_guard lock(live.mutex);
    for (Nesting *nesting : live.all)
        for (const ForceImpl *impl : outer.getForceImpls())
            if (holds<CustomCVForceImpl>(impl, nesting->outermostSystem) ||
                holds<ATMForceImpl>(impl, nesting->outermostSystem)) {
                nesting->outermost = &outer;
                nesting->outermostSystem = &outer.getSystem();
            }
}

} // namespace OpenMMMaterials
