#include "MaterialsForceImpl.h"
#include "Caller.h"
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

thread_local bool forcesAreUnwanted = false;

MaterialsForceImpl::MaterialsForceImpl(const MaterialsForce &owner)
    : owner(owner), ownerSerialNumber(MaterialsForce::getSerialNumber(&owner)) {
    forceGroup = owner.getForceGroup();
}

std::unique_ptr<const Snapshot> MaterialsForceImpl::takeSnapshot(const System &system) const {
    auto next = std::make_unique<Snapshot>();
    MatModel &model = next->model;
    next->types = owner.types;
    next->typeNames = owner.typeNames;
    next->typeChanged = owner.typeChanged;
    next->typeChanged.resize(next->typeChanged.empty() ? 0 : next->types.size());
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
    nesting.emplace(*this, context);
}

void MaterialsForceImpl::updateParameters(ContextImpl &context) {
    auto next = takeSnapshot(context.getSystem());
    getKernel().setModel(context, next->model);
    snapshot = std::move(next);
    context.systemChanged();
}

/** An outer force may give an overflowing force no weight, so only the velocities after the step tell if it did harm.
 */
void MaterialsForceImpl::refuseRunaway() {
    ContextImpl &outermost = nesting->getOutermost();
    if (!innerOverflow.overflowed || outermost.getStepCount() == innerOverflowStep)
        return;
    const MatHazards overflow = std::exchange(innerOverflow, {});
    std::vector<Vec3> velocities;
    outermost.getVelocities(velocities);
    if (mat_has_runaway(reinterpret_cast<const double(*)[3]>(velocities.data()), countOf(velocities)))
        require(mat_refuse_hazards, &snapshot->model, &overflow);
}

double MaterialsForceImpl::calcForcesAndEnergy(ContextImpl &context, bool includeForces, bool includeEnergy,
                                               int groups) {
    hasPositions = true;
    if (!(static_cast<unsigned>(groups) >> forceGroup & 1U) || !(includeForces || includeEnergy))
        return 0;
    refuseRunaway();
    ContextImpl &outermost = nesting->getOutermost();
    const Caller caller = findCaller();
    MatRequest request{};
    request.forces = includeForces;
    request.energy = includeEnergy;
    request.moving = includeForces && caller == Caller::Integrator;
    request.dynamics = request.moving && &outermost == &context;
    const MatTotals totals = getKernel().evaluate(outermost, request);
    if (request.dynamics) {
        require(mat_refuse_hazards, &snapshot->model, &totals.hazards);
    } else if (request.moving && totals.hazards.overflowed) {
        mat_note_overflow(&innerOverflow, totals.hazards.particle);
        innerOverflowStep = outermost.getStepCount();
    } else if (caller == Caller::User && !forcesAreUnwanted) {
        require(mat_refuse_clipped_force, &totals.hazards);
    }
    return includeEnergy ? totals.energy : 0;
}

MatTotals MaterialsForceImpl::measure(ContextImpl &context, const MatRequest &request) {
    if (!hasPositions)
        context.calcForcesAndEnergy(false, false, 0); // computes nothing, but throws if positions were never set
    refuseRunaway();
    return getKernel().evaluate(nesting->getOutermost(), request);
}

} // namespace OpenMMMaterials
