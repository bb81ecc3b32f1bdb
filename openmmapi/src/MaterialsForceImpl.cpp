#include "MaterialsForceImpl.h"
#include "Checks.h"
#include "core/faults.h"
#include "core/pme_mesh.h"
#include "openmm/System.h"
#include <algorithm>
#include <utility>

using namespace OpenMM;

namespace OpenMMMaterials {
namespace {

void choosePmeGrid(MatModel &model, const System &system) {
    Vec3 a, b, c;
    system.getDefaultPeriodicBoxVectors(a, b, c);
    const double box[3][3] = {{a[0], a[1], a[2]}, {b[0], b[1], b[2]}, {c[0], c[1], c[2]}};
    require(mat_pme_choose_grid, model.pair, box, model.pme_grid);
}

} // namespace

MaterialsForceImpl::MaterialsForceImpl(const MaterialsForce &owner)
    : owner(owner), ownerSerialNumber(MaterialsForce::getSerialNumber(&owner)) {
    forceGroup = owner.getForceGroup();
}

std::unique_ptr<const Snapshot> MaterialsForceImpl::takeSnapshot(const System &system) const {
    auto next = std::make_unique<Snapshot>();
    MatModel &model = next->model;
    next->types = owner.types;
    model.types = next->types.data();
    model.num_particles = countOf(next->types);
    std::copy_n(owner.periodic.begin(), 3, model.periodic);
    owner.completeSnapshot(*next, snapshot.get());
    require(mat_check_model, &model, snapshot ? getNumParticles() : system.getNumParticles());
    if (model.pair && snapshot && model.pair == snapshot->model.pair)
        std::copy_n(snapshot->model.pme_grid, 3, model.pme_grid);
    else if (model.pair && mat_pair_field_settings(model.pair)->method == MAT_COULOMB_PME)
        choosePmeGrid(model, system);
    return next;
}

void MaterialsForceImpl::initialize(ContextImpl &context) {
    // OpenMM leaks a Context that fails to initialize, so keep nothing in members until all has gone well.
    auto first = takeSnapshot(context.getSystem());
    Kernel created = context.getPlatform().createKernel(MaterialsKernel::Name(), context);
    created.getAs<MaterialsKernel>().setModel(context, first->model);
    snapshot = std::move(first);
    kernel = created;
    nesting.emplace(context);
    steps.initialize(context.getSystem());
}

void MaterialsForceImpl::updateParameters(ContextImpl &context) {
    auto next = takeSnapshot(context.getSystem());
    getKernel().setModel(context, next->model);
    snapshot = std::move(next);
    context.systemChanged();
}

void MaterialsForceImpl::updateContextState(ContextImpl &context, bool & /*forcesInvalid*/) {
    steps.arm(context);
    hindsight.forget();
}

MatTotals MaterialsForceImpl::evaluate(ContextImpl &context, MatRequest request) {
    ContextImpl &outermost = nesting->getOutermost();
    hindsight.review(outermost, snapshot->model);
    if (!request.forces)
        return getKernel().evaluate(outermost, request);
    const bool stepped = std::exchange(lastStepCount, outermost.getStepCount()) < outermost.getStepCount();
    const bool unannounced = steps.mayMissStep(context);
    request.moving = request.dynamics || (stepped && (unannounced || &outermost != &context));
    const MatTotals totals = getKernel().evaluate(outermost, request);
    if (request.dynamics)
        require(mat_refuse_hazards, &snapshot->model, &totals.hazards);
    hindsight.note(outermost, totals.hazards, unannounced);
    return totals;
}

double MaterialsForceImpl::calcForcesAndEnergy(ContextImpl &context, bool includeForces, bool includeEnergy,
                                               int groups) {
    hasPositions = true;
    MatRequest request{};
    request.forces = includeForces;
    request.energy = includeEnergy;
    request.dynamics = steps.isDynamics(context, includeForces, includeEnergy);
    if (!(static_cast<unsigned>(groups) >> forceGroup & 1U) || !(includeForces || includeEnergy))
        return 0;
    try {
        const MatTotals totals = evaluate(context, request);
        return includeEnergy ? totals.energy : 0;
    } catch (...) {
        // The step is abandoned, maybe by another of our forces, and the user may well minimize next.
        for (ForceImpl *impl : context.getForceImpls())
            if (auto *ours = dynamic_cast<MaterialsForceImpl *>(impl)) {
                ours->steps.disarm();
                ours->hindsight.forget();
            }
        throw;
    }
}

MatTotals MaterialsForceImpl::measure(ContextImpl &context, const MatRequest &request) {
    if (!hasPositions)
        context.calcForcesAndEnergy(false, false, 0); // computes nothing, but throws if positions were never set
    return evaluate(context, request);
}

} // namespace OpenMMMaterials
