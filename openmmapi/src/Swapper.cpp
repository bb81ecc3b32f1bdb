#include "Swapper.h"
#include "Caller.h"
#include "Checks.h"
#include "ForceRoles.h"
#include "MaterialsForceImpl.h"
#include "openmm/Integrator.h"
#include "openmm/materials/Contexts.h"
#include <utility>

using namespace OpenMM;
using std::vector;

namespace OpenMMMaterials {
namespace {

/** The one EAMForce that feels the swaps, or null if anything else does. */
const MatModel *findLocalModel(ContextImpl &context, const SwapCandidates &candidates, int groups) {
    if (hasOtherPeriodicForces(context.getSystem())) // a GPU may then hold each atom in an image of its own
        return nullptr;
    for (const ForceImpl *force : context.getForceImpls())
        if (groups & maskOf(force->getOwner()) && candidates.areFeltBy(force->getOwner()))
            return nullptr;
    vector<const MatModel *> felt;
    for (const MaterialsForceImpl *force : MaterialsForceImpl::findIn(context, groups))
        if (candidates.takePartIn(force->getSnapshot().types))
            felt.push_back(&force->getSnapshot().model);
    return felt.size() == 1 && felt[0]->family->id == MAT_FAMILY_EAM ? felt[0] : nullptr;
}

} // namespace

Swapper::Swapper(ContextImpl &context, vector<std::string> elements) : context(context), elements(std::move(elements)) {
    context.calcForcesAndEnergy(false, false, 0); // computes nothing, but throws if positions were never set
}

void Swapper::refresh() {
    int applied = getAppliedForceGroups(context.getOwner());
    applied = applied ? applied : context.getIntegrator().getIntegrationForceGroups();
    long long updatesNow = 0;
    vector<NamedParticles> named;
    for (const MaterialsForceImpl *force : MaterialsForceImpl::findIn(context, applied)) {
        const Snapshot &snapshot = force->getSnapshot();
        named.push_back({&snapshot.typeNames, &snapshot.types, snapshot.model.family->types_are_elements});
        updatesNow += force->getUpdates();
    }
    if (applied == groups && updatesNow == updates)
        return;
    updates = -1;
    candidates.emplace(context, named, elements);
    const MatModel *eam = findLocalModel(context, *candidates, applied);
    if (eam) {
        decltype(model) next(require(mat_swap_model_create, eam, candidates->particles.data(), countCandidates()),
                             mat_swap_model_destroy);
        if (!kernel)
            kernel = context.getPlatform().createKernel(MaterialsKernel::Name(), context);
        kernel->getAs<MaterialsKernel>().setModel(context, next->model);
        model = std::move(next);
    } else {
        kernel.reset();
        model.reset();
    }
    groups = applied, updates = updatesNow;
}

void Swapper::run(MatSwapRun &run) {
    if (!isLocal())
        return runWhole(run);
    MatRequest request{};
    request.swaps = &run;
    kernel->getAs<MaterialsKernel>().evaluate(context, request);
    context.systemChanged(); // so that no integrator reuses the forces
}

void Swapper::runWhole(MatSwapRun &run) {
    MatEnergyAt *energyAt = [](void *data, const double(*positions)[3], double *energy) {
        auto &self = *static_cast<Swapper *>(data);
        try {
            const auto *first = reinterpret_cast<const Vec3 *>(positions);
            self.context.setPositions({first, first + self.context.getSystem().getNumParticles()});
            const OwnEvaluation own(Caller::Minimizer, self.context);
            *energy = self.context.calcForcesAndEnergy(false, true, self.groups);
            return true;
        } catch (...) {
            self.failure = std::current_exception();
            return false;
        }
    };
    vector<Vec3> positions;
    context.getPositions(positions);
    const bool succeeded = mat_swap_by_whole_energies(
        candidates->particles.data(), reinterpret_cast<const int(*)[2]>(candidates->groups.data()), countCandidates(),
        reinterpret_cast<double(*)[3]>(positions.data()), energyAt, this, &run);
    context.setPositions(positions);
    if (!succeeded)
        std::rethrow_exception(failure);
}

} // namespace OpenMMMaterials
