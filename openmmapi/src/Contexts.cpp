#include "openmm/materials/Contexts.h"
#include "Checks.h"
#include "ContextAccess.h"
#include "MaterialsForceImpl.h"
#include "core/space/box.h"
#include "openmm/CompoundIntegrator.h"
#include "openmm/CustomIntegrator.h"
#include <regex>

using namespace OpenMM;

namespace OpenMMMaterials {
namespace {

using Triple = double[3];

void wrapMolecules(const Context &context, const std::array<bool, 3> &periodic, State &state) {
    Vec3 box[3];
    state.getPeriodicBoxVectors(box[0], box[1], box[2]);
    auto *positions = reinterpret_cast<Triple *>(const_cast<Vec3 *>(state.getPositions().data()));
    for (const std::vector<int> &molecule : context.getMolecules())
        mat_wrap_molecule(reinterpret_cast<const Triple *>(box), periodic.data(), molecule.data(), countOf(molecule),
                          positions);
}

/** A program reads the force of all the integrator's groups as `f`, and that of group 3 as `f3`. */
unsigned groupsInProgram(const CustomIntegrator &integrator) {
    static const std::regex force(R"(\bf(\d|[12]\d|3[01])?\b)");
    unsigned groups = 0;
    for (int step = 0; step < integrator.getNumComputations(); step++) {
        CustomIntegrator::ComputationType type;
        std::string variable, expression;
        integrator.getComputationStep(step, type, variable, expression);
        if (type != CustomIntegrator::ComputePerDof)
            continue;
        for (std::sregex_iterator match(expression.begin(), expression.end(), force), end; match != end; ++match)
            groups |= (*match)[1].matched ? 1U << std::stoi((*match)[1]) : integrator.getIntegrationForceGroups();
    }
    return groups;
}

const Integrator &currentIntegrator(const Integrator &integrator) {
    const auto *compound = dynamic_cast<const CompoundIntegrator *>(&integrator);
    return compound ? currentIntegrator(compound->getIntegrator(compound->getCurrentIntegrator())) : integrator;
}

} // namespace

State getState(Context &context, int types, bool enforcePeriodicBox, int groups) {
    struct Restore {
        const bool before = forcesAreUnwanted;
        ~Restore() { forcesAreUnwanted = before; }
    } const restore;
    forcesAreUnwanted = !(types & State::Forces);
    if (!enforcePeriodicBox || !(types & State::Positions))
        return context.getState(types, false, groups);
    const std::array<bool, 3> periodic = getPeriodicAxes(context);
    const bool hasOpenAxis = !(periodic[0] && periodic[1] && periodic[2]);
    State state = context.getState(types, !hasOpenAxis, groups);
    if (hasOpenAxis)
        wrapMolecules(context, periodic, state);
    return state;
}

std::array<bool, 3> getPeriodicAxes(Context &context) {
    std::array<bool, 3> periodic{true, true, true};
    for (const MaterialsForceImpl *force : Nesting::findForces(implOf(context)))
        for (int axis = 0; axis < 3; axis++)
            periodic[axis] &= force->getSnapshot().model.periodic[axis];
    return periodic;
}

int getAppliedForceGroups(const Context &context) {
    const Integrator &integrator = currentIntegrator(context.getIntegrator());
    const auto *custom = dynamic_cast<const CustomIntegrator *>(&integrator);
    return custom ? static_cast<int>(groupsInProgram(*custom)) : integrator.getIntegrationForceGroups();
}

double getVelocityLag(const Context &context) {
    static const std::regex force(R"(\bf\b)");
    const Integrator &integrator = currentIntegrator(context.getIntegrator());
    const auto *custom = dynamic_cast<const CustomIntegrator *>(&integrator);
    return custom && !std::regex_search(custom->getKineticEnergyExpression(), force) ? 0 : integrator.getStepSize() / 2;
}

std::vector<ParticleTypes> getParticleTypes(Context &context) {
    std::vector<ParticleTypes> result;
    for (const MaterialsForceImpl *force : Nesting::findForces(implOf(context))) {
        const Snapshot &snapshot = force->getSnapshot();
        result.push_back({snapshot.model.family->types_are_elements, snapshot.typeNames, snapshot.types,
                          snapshot.typeChanged, snapshot.charges});
    }
    return result;
}

} // namespace OpenMMMaterials
