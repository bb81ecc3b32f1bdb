#ifndef OPENMM_MATERIALS_WHOLE_SYSTEM_H
#define OPENMM_MATERIALS_WHOLE_SYSTEM_H

#include "core/motion/loading.h"
#include "openmm/Kernel.h"
#include "openmm/internal/ContextImpl.h"
#include "openmm/materials/internal/MaterialsKernel.h"
#include <exception>
#include <memory>
#include <optional>

namespace OpenMMMaterials {

/** What a strain moves as one. */
enum class Bodies {
    Molecules, // unless bonds cross the box, in which case it is as for the next
    Rigid      // whatever constraints and virtual sites hold together
};

/** Presents a Context to core/motion as a MatSystem. */
class WholeSystem : private MatSystem {
public:
    explicit WholeSystem(OpenMM::ContextImpl &context);
    ~WholeSystem();

    /** The one that our first force in the Context keeps, or a new one if there is no such force. */
    static std::shared_ptr<WholeSystem> of(OpenMM::ContextImpl &context);

    /** Calls action(MatSystem *) with the Context as it is now, and then throws if anything failed. */
    template <class Action> void use(Bodies kind, Action action) {
        begin(kind);
        action(static_cast<MatSystem *>(this));
        end();
    }

    /** Those that the integrator applies, while it is in use. */
    int getGroups() const { return groups; }

    /** Throws if the box cannot be loaded so. */
    void checkLoading(const MatLoading &loading, const bool axes[3]);

private:
    struct Twin;

    template <class Action> static void guarded(MatSystem *system, Action action);
    void connectParticles();
    void connectForces();
    void begin(Bodies kind);
    void end();
    void sortForces(Bodies &kind);
    void findBodies(Bodies kind);
    void readBox();
    void reduceBox();
    void computeOurVirial(double virial[3][3]);
    double computeOtherEnergy(int energyGroups);
    WholeSystem &updateTwin();
    MaterialsKernel &getKernel() { return kernel.getAs<MaterialsKernel>(); }

    OpenMM::ContextImpl &context;
    OpenMM::Kernel kernel;
    std::exception_ptr failure;
    std::optional<Bodies> bodiesFound;
    bool hasVirtualSites = false;
    int groups = 0;            // of the forces that the integrator applies
    std::vector<bool> isOther; // by force: see MatSystem
    int otherGroups = 0, externalGroups = 0;
    std::unique_ptr<Twin> twin;
};

} // namespace OpenMMMaterials
#endif
