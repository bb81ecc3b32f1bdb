#include "MaterialsForceImpl.h"
#include "Caller.h"
#include "Checks.h"
#include "ForceRoles.h"
#include "core/model/faults.h"
#include "openmm/CustomCVForce.h"
#include "openmm/CustomNonbondedForce.h"
#include "openmm/NonbondedForce.h"
#include "openmm/System.h"
#include <algorithm>
#include <utility>

using namespace OpenMM;

namespace OpenMMMaterials {

namespace {

/** Whether another force may act between the same pairs of atoms. */
bool hasOtherPairForces(const System &system, const Force &ours) {
    for (int i = 0; i < system.getNumForces(); i++) {
        const Force *force = &system.getForce(i);
        if (force != &ours &&
            (dynamic_cast<const MaterialsForce *>(force) || dynamic_cast<const NonbondedForce *>(force) ||
             dynamic_cast<const CustomNonbondedForce *>(force) || dynamic_cast<const CustomCVForce *>(force)))
            return true;
    }
    return false;
}

} // namespace

thread_local bool forcesAreUnwanted = false;

MaterialsForceImpl::MaterialsForceImpl(const MaterialsForce &owner)
    : owner(owner), ownerSerialNumber(MaterialsForce::getSerialNumber(&owner)) {
    forceGroup = owner.getForceGroup();
}

std::vector<MaterialsForceImpl *> MaterialsForceImpl::findIn(ContextImpl &context, int groups) {
    std::vector<MaterialsForceImpl *> found;
    for (ForceImpl *force : context.getForceImpls())
        if (auto *ours = dynamic_cast<MaterialsForceImpl *>(force); ours && ours->isIn(groups))
            found.push_back(ours);
    return found;
}

std::unique_ptr<const Snapshot> MaterialsForceImpl::takeSnapshot(const System &system) const {
    auto next = std::make_unique<Snapshot>();
    next->types = owner.types;
    next->typeNames = owner.typeNames;
    next->typeChanged = owner.typeChanged;
    next->typeChanged.resize(next->typeChanged.empty() ? 0 : next->types.size());
    next->hasOtherPairForces = hasOtherPairForces(system, owner);
    owner.completeSnapshot(*next, snapshot.get());

    MatModel &model = next->model;
    next->describeParticles(model);
    std::copy_n(owner.periodic.begin(), 3, model.periodic);
    std::copy_n(&defaultBox[0][0], 9, &model.default_box[0][0]);
    require(mat_check_model, &model, snapshot ? getNumParticles() : system.getNumParticles());
    return next;
}

void MaterialsForceImpl::initialize(ContextImpl &context) {
    // OpenMM leaks a Context that fails to initialize, so keep nothing in members until all has gone well.
    Vec3 box[3];
    context.getSystem().getDefaultPeriodicBoxVectors(box[0], box[1], box[2]);
    for (int k = 0; k < 9; k++)
        defaultBox[k / 3][k % 3] = box[k / 3][k % 3];
    auto first = takeSnapshot(context.getSystem());
    Kernel created = context.getPlatform().createKernel(MaterialsKernel::Name(), context);
    created.getAs<MaterialsKernel>().setModel(context, first->model);
    if (!hasOtherPeriodicForces(context.getSystem()))
        created.getAs<MaterialsKernel>().allowTilt();
    snapshot = std::move(first);
    kernel = created;
    nesting.emplace(*this, context);
}

void MaterialsForceImpl::updateParameters(ContextImpl &context) {
    auto next = takeSnapshot(context.getSystem());
    getKernel().setModel(context, next->model);
    snapshot = std::move(next);
    trial.begun = false;
    updates++;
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

MatTotals MaterialsForceImpl::evaluateTrial(ContextImpl &context, MatRequest request) {
    Vec3 vectors[3];
    context.getPeriodicBoxVectors(vectors[0], vectors[1], vectors[2]);
    MatBox box;
    require(mat_box_init, &box, reinterpret_cast<const double(*)[3]>(vectors), snapshot->model.periodic);
    const MatStrain strain = mat_trial_strain(&trial, &box);
    request.trial = &strain;
    request.virial = true;
    request.energy = !trial.begun;
    MatVolumeTrial last = std::exchange(trial, {});
    MatTotals totals = getKernel().evaluate(nesting->getOutermost(), request);
    totals.energy = mat_trial_energy(&last, &box, &strain, &totals);
    trial = last;
    return totals;
}

double MaterialsForceImpl::calcForcesAndEnergy(ContextImpl &context, bool includeForces, bool includeEnergy,
                                               int groups) {
    hasPositions = true;
    const OwnEvaluation *own = OwnEvaluation::find(context);
    if (!isIn(groups) || !(includeForces || includeEnergy) || (own && own->skipsOurForces))
        return 0;
    refuseRunaway();
    ContextImpl &outermost = nesting->getOutermost();
    const Caller caller = findCaller();
    MatRequest request{};
    request.forces = includeForces;
    request.energy = includeEnergy;
    request.virial = own && own->virial;
    request.heat_flux = own && own->heatFlux;
    request.moving = includeForces && caller == Caller::Integrator;
    request.dynamics = (request.moving && &outermost == &context) || request.heat_flux;
    request.omit_field_energy = caller == Caller::Barostat || request.heat_flux;
    const MatModel &model = snapshot->model;
    const bool isTrial = caller == Caller::Barostat && model.family->has_jumps(&model);
    trial.begun &= isTrial;
    const MatTotals totals = isTrial ? evaluateTrial(context, request) : getKernel().evaluate(outermost, request);
    for (int k = 0; own && own->virial && k < 9; k++)
        own->virial[k / 3][k % 3] += totals.virial[k / 3][k % 3];
    if (request.dynamics) {
        require(mat_refuse_hazards, &model, &totals.hazards);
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
