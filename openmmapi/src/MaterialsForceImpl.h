#ifndef OPENMM_MATERIALS_FORCE_IMPL_H
#define OPENMM_MATERIALS_FORCE_IMPL_H

#include "Nesting.h"
#include "Snapshot.h"
#include "core/model/volume_trial.h"
#include "openmm/Kernel.h"
#include "openmm/internal/ContextImpl.h"
#include "openmm/internal/ForceImpl.h"
#include "openmm/materials/MaterialsForce.h"
#include "openmm/materials/internal/MaterialsKernel.h"
#include <optional>
#include <typeindex>

namespace OpenMMMaterials {

/** Set while a State is made that holds no forces. OpenMM may compute them all the same, for the kinetic energy. */
extern thread_local bool forcesAreUnwanted;

/** Joins one of the forces to a platform's kernel, within one Context. */
class MaterialsForceImpl : public OpenMM::ForceImpl {
public:
    explicit MaterialsForceImpl(const MaterialsForce &owner);

    void initialize(OpenMM::ContextImpl &context) override;
    const OpenMM::Force &getOwner() const override { return owner; }
    double calcForcesAndEnergy(OpenMM::ContextImpl &context, bool includeForces, bool includeEnergy,
                               int groups) override;
    std::map<std::string, double> getDefaultParameters() override { return {}; }
    std::vector<std::string> getKernelNames() override { return {MaterialsKernel::Name()}; }

    void updateParameters(OpenMM::ContextImpl &context);

    /** Evaluates outside OpenMM's own force evaluation. Any forces that are asked for are added to the Context's. */
    MatTotals measure(OpenMM::ContextImpl &context, const MatRequest &request);

    bool isIn(int groups) const { return static_cast<unsigned>(groups) >> forceGroup & 1U; }
    const Snapshot &getSnapshot() const { return *snapshot; }
    MaterialsKernel &getKernel() { return kernel.getAs<MaterialsKernel>(); }
    int getNumParticles() const { return snapshot->model.num_particles; }
    long long getUpdates() const { return updates; }
    long long getOwnerSerialNumber() const { return ownerSerialNumber; }

    /** A helper that acts on a whole Context. Our first force there keeps it, if there is one, for the next call. */
    template <class Helper> static std::shared_ptr<Helper> helperFor(OpenMM::ContextImpl &context) {
        std::shared_ptr<void> unkept;
        const std::vector<MaterialsForceImpl *> ours = findIn(context);
        std::shared_ptr<void> &helper = ours.empty() ? unkept : ours[0]->helpers[typeid(Helper)];
        return std::static_pointer_cast<Helper>(helper ? helper : helper = std::make_shared<Helper>(context));
    }

    /** Ours among a Context's own forces, in these groups. */
    static std::vector<MaterialsForceImpl *> findIn(OpenMM::ContextImpl &context, int groups = -1);

private:
    std::unique_ptr<const Snapshot> takeSnapshot(const OpenMM::System &system) const;
    MatTotals evaluateTrial(OpenMM::ContextImpl &context, MatRequest request);
    void refuseRunaway();

    const MaterialsForce &owner;
    const long long ownerSerialNumber;
    std::unique_ptr<const Snapshot> snapshot; // declared before the kernel, which points into it
    OpenMM::Kernel kernel;
    std::optional<Nesting> nesting;
    MatHazards innerOverflow{}; // met during the step `innerOverflowStep`, inside a CustomCVForce or an ATMForce
    long long innerOverflowStep = 0, updates = 0;
    MatVolumeTrial trial{};
    std::map<std::type_index, std::shared_ptr<void>> helpers;
    double defaultBox[3][3]{};
    bool hasPositions = false;
};

} // namespace OpenMMMaterials
#endif
