#include "WholeSystem.h"
#include "Caller.h"
#include "Checks.h"
#include "ContextAccess.h"
#include "ForceRoles.h"
#include "MaterialsForceImpl.h"
#include "core/space/box.h"
#include "openmm/VerletIntegrator.h"
#include "openmm/materials/Contexts.h"
#include "openmm/serialization/XmlSerializer.h"
#include <algorithm>
#include <cmath>
#include <utility>

using namespace OpenMM;
using std::vector;

namespace OpenMMMaterials {
namespace {

constexpr double CONSTRAINT_TOLERANCE = 1e-10; // OpenMM stops at the rounding of a float by itself

} // namespace

/**
 * A second Context with copies of OpenMM's forces, for when those that must be strained cannot be in the user's: they
 * share a group with an external force, or a GPU has compiled them for a rectangular box.
 */
struct WholeSystem::Twin {
    Twin(ContextImpl &original, const vector<bool> &isOther, int groups)
        : system(XmlSerializer::clone(original.getSystem())), isOther(isOther), groups(groups) {
        // Group 0 is what is strained, and group 1 is whatever shared a group with that.
        for (int i = system->getNumForces() - 1; i >= 0; i--) {
            Force &force = system->getForce(i);
            if (roleOf(force) <= Role::None)
                system->removeForce(i);
            else
                force.setForceGroup(isOther[i] ? 0 : groups & maskOf(force) ? 1 : 2);
        }
        Vec3 a, b, c;
        system->getDefaultPeriodicBoxVectors(a, b, c);
        system->setDefaultPeriodicBoxVectors(a, b[0] == 0 ? b + Vec3(1e-12, 0, 0) : b, c);
        Platform &platform = original.getPlatform();
        std::map<std::string, std::string> properties;
        for (const std::string &name : platform.getPropertyNames())
            properties[name] = platform.getPropertyValue(original.getOwner(), name);
        integrator.setIntegrationForceGroups(1);
        context = std::make_unique<Context>(*system, integrator, platform, properties);
        whole = std::make_unique<WholeSystem>(implOf(*context));
    }

    const std::unique_ptr<System> system;
    const vector<bool> isOther;
    const int groups;
    VerletIntegrator integrator{0};
    std::unique_ptr<Context> context;
    std::unique_ptr<WholeSystem> whole;
};

/** No exception may pass through core's C. */
template <class Action> void WholeSystem::guarded(MatSystem *system, Action action) {
    auto &self = *static_cast<WholeSystem *>(system);
    try {
        if (!self.failed)
            action(self);
    } catch (...) {
        self.failed = true;
        self.failure = self.failure ? self.failure : std::current_exception();
    }
}

WholeSystem::WholeSystem(ContextImpl &context)
    : MatSystem{}, context(context), kernel(context.getPlatform().createKernel(MaterialsKernel::Name(), context)) {
    const System &system = context.getSystem();
    particles = system.getNumParticles();
    is_double = getKernel().isDoublePrecision();
    has_constraints = system.getNumConstraints() > 0;
    for (int i = 0; i < particles; i++)
        hasVirtualSites |= system.isVirtualSite(i);
    if (!hasOtherPeriodicForces(system))
        getKernel().allowTilt();
    connectParticles();
    connectForces();
}

WholeSystem::~WholeSystem() = default;

void WholeSystem::connectParticles() {
    fail = [](MatSystem *system, const char *message) {
        guarded(system, [&](WholeSystem &) { throw OpenMMException(message); });
    };
    fill = [](MatSystem *system, MatMotionArray array, const void *data, size_t bytes) {
        guarded(system, [&](WholeSystem &self) { self.getKernel().fillArray(array, data, bytes); });
    };
    run = [](MatSystem *system, int task, const MatMotionSettings *settings, double *sums) {
        guarded(system, [&](WholeSystem &self) { self.getKernel().runTask(task, *settings, sums); });
    };
    set_box = [](MatSystem *system) {
        guarded(system, [](WholeSystem &self) { self.getKernel().setBox(reinterpret_cast<const Vec3 *>(self.box)); });
    };
    reduce_box = [](MatSystem *system) { guarded(system, [](WholeSystem &self) { self.reduceBox(); }); };
    constrain_positions = [](MatSystem *system) {
        guarded(system, [](WholeSystem &self) {
            if (self.has_constraints)
                self.context.applyConstraints(CONSTRAINT_TOLERANCE);
            if (self.hasVirtualSites)
                self.context.computeVirtualSites();
        });
    };
    constrain_velocities = [](MatSystem *system) {
        guarded(system, [](WholeSystem &self) { self.context.applyVelocityConstraints(CONSTRAINT_TOLERANCE); });
    };
}

void WholeSystem::connectForces() {
    compute_forces = [](MatSystem *system, double *energy, double virial[3][3]) {
        guarded(system, [&](WholeSystem &self) {
            OwnEvaluation own(Caller::Minimizer, self.context);
            own.virial = virial;
            const double found = self.context.calcForcesAndEnergy(true, energy != nullptr, self.groups);
            if (energy)
                *energy = found;
        });
    };
    compute_our_virial = [](MatSystem *system, double virial[3][3]) {
        guarded(system, [&](WholeSystem &self) { self.computeOurVirial(virial); });
    };
    other_energy = [](MatSystem *system) {
        double energy = 0;
        guarded(system, [&](WholeSystem &self) { energy = self.computeOtherEnergy(self.otherGroups); });
        return energy;
    };
    for_other_forces = [](MatSystem *system, bool shears) {
        guarded(system, [&](WholeSystem &self) {
            if ((self.otherGroups & self.externalGroups) || (shears && !self.getKernel().canTilt()))
                system = &self.updateTwin();
        });
        return system;
    };
}

std::shared_ptr<WholeSystem> WholeSystem::of(ContextImpl &context) {
    return MaterialsForceImpl::helperFor<WholeSystem>(context);
}

void WholeSystem::checkLoading(const MatLoading &loading, const bool axes[3]) {
    require(mat_check_loading, &loading, axes);
    if (mat_loading_shears(&loading) && !getKernel().canTilt())
        throw OpenMMException(
            "The box cannot be sheared: on a GPU, OpenMM compiles its own periodic forces for a rectangular box if "
            "the System's default box is one. Give that a tilt, however small, before making the Context.");
}

void WholeSystem::readBox() {
    auto *vectors = reinterpret_cast<Vec3 *>(box);
    context.getPeriodicBoxVectors(vectors[0], vectors[1], vectors[2]);
}

/** Bonds that cross the box may tie all the atoms together, so then they are strained as any other force is. */
void WholeSystem::sortForces(Bodies &kind) {
    const vector<ForceImpl *> &forces = context.getForceImpls();
    for (const ForceImpl *force : forces)
        if (roleOf(force->getOwner()) == Role::Bonded && force->getOwner().usesPeriodicBoundaryConditions())
            kind = Bodies::Rigid;
    isOther.clear();
    otherGroups = externalGroups = 0;
    for (const ForceImpl *force : forces) {
        const int mask = maskOf(force->getOwner()) & groups;
        const Role role = roleOf(force->getOwner());
        isOther.push_back(mask && (role == Role::Other || (role == Role::Bonded && kind == Bodies::Rigid)));
        otherGroups |= isOther.back() ? mask : 0;
        externalGroups |= role == Role::External ? mask : 0;
    }
    has_other_forces = otherGroups != 0;
}

void WholeSystem::findBodies(Bodies kind) {
    bodiesFound.reset();
    bodies = 0;
    if (const auto links = findLinks(context, kind == Bodies::Molecules, groups); !links.empty()) {
        vector<vector<int>> partners(particles);
        for (const auto &[first, second] : links)
            partners[first].push_back(second), partners[second].push_back(first);
        vector<int> firstMembers{0}, members;
        for (const vector<int> &body : ContextImpl::findMolecules(particles, partners)) {
            members.insert(members.end(), body.begin(), body.end());
            firstMembers.push_back(countOf(members));
        }
        getKernel().fillArray(MAT_MOTION_first_member, firstMembers.data(), firstMembers.size() * sizeof(int));
        getKernel().fillArray(MAT_MOTION_members, members.data(), members.size() * sizeof(int));
        bodies = countOf(firstMembers) - 1;
    }
    bodiesFound = kind;
}

void WholeSystem::begin(Bodies kind) {
    failed = false;
    failure = nullptr;
    if (!bodiesFound)
        context.calcForcesAndEnergy(false, false, 0); // computes nothing, but throws if positions were never set
    const int lastGroups = std::exchange(groups, getAppliedForceGroups(context.getOwner()));
    groups = groups ? groups : context.getIntegrator().getIntegrationForceGroups();
    std::copy_n(getPeriodicAxes(context.getOwner()).begin(), 3, periodic);
    readBox();
    sortForces(kind);
    if (bodiesFound != kind || groups != lastGroups)
        findBodies(kind);
}

void WholeSystem::end() {
    context.systemChanged(); // so that no integrator reuses the forces
    if (failed)
        std::rethrow_exception(failure ? failure : twin->whole->failure);
}

/** OpenMM's own way to set the box sees to the particles that it has wrapped. */
void WholeSystem::reduceBox() {
    if (mat_reduce_box(box))
        context.setPeriodicBoxVectors(Vec3(box[0][0], 0, 0), Vec3(box[1][0], box[1][1], 0),
                                      Vec3(box[2][0], box[2][1], box[2][2]));
}

void WholeSystem::computeOurVirial(double virial[3][3]) {
    MatRequest request{};
    request.virial = request.omit_field = true;
    request.forces = bodies > 0;
    if (request.forces)
        context.calcForcesAndEnergy(true, false, 0); // clears the forces
    for (MaterialsForceImpl *force : MaterialsForceImpl::findIn(context, groups)) {
        const MatTotals totals = force->measure(context, request);
        for (int k = 0; k < 9; k++)
            virial[k / 3][k % 3] += totals.virial[k / 3][k % 3];
    }
}

double WholeSystem::computeOtherEnergy(int energyGroups) {
    OwnEvaluation own(Caller::Barostat, context);
    own.skipsOurForces = true;
    return context.calcForcesAndEnergy(false, true, energyGroups);
}

/** Nothing tells us when the user updates one of OpenMM's forces, but the two Contexts' energies then differ. */
WholeSystem &WholeSystem::updateTwin() {
    vector<Vec3> positions;
    context.getPositions(positions);
    for (bool isNew = !twin || twin->isOther != isOther || twin->groups != otherGroups;; isNew = true) {
        if (isNew)
            twin = std::make_unique<Twin>(context, isOther, otherGroups);
        WholeSystem &copy = *twin->whole;
        copy.getKernel().setBox(reinterpret_cast<const Vec3 *>(box));
        copy.context.setPositions(positions);
        for (const auto &[name, value] : copy.context.getParameters())
            copy.context.setParameter(name, context.getParameter(name));
        copy.begin(*bodiesFound);
        if (isNew)
            return copy;
        const double energy = computeOtherEnergy(otherGroups);
        if (std::abs(copy.computeOtherEnergy(3) - energy) <= (is_double ? 1e-9 : 1e-5) * (std::abs(energy) + particles))
            return copy;
    }
}

} // namespace OpenMMMaterials
