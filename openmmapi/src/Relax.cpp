#include "openmm/materials/Relax.h"
#include "Checks.h"
#include "ContextAccess.h"
#include "WholeSystem.h"
#include "openmm/materials/Contexts.h"
#include <cmath>

using namespace OpenMM;

namespace OpenMMMaterials {
namespace {

/** OpenMM weights its constraints by mass, so a constrained particle moves as a lighter or a heavier one would. */
std::vector<float> findMobilities(const System &system, const std::vector<std::array<bool, 3>> &fixed) {
    const size_t count = system.getNumParticles();
    if (!fixed.empty() && fixed.size() != count)
        throw OpenMMException("`fixed` has " + std::to_string(fixed.size()) + " particles, but the System has " +
                              std::to_string(count) + ".");
    std::vector<float> mobilities(fixed.empty() && system.getNumConstraints() == 0 ? 0 : 3 * count, 1);
    for (int k = 0; k < system.getNumConstraints(); k++) {
        int pair[2];
        double length;
        system.getConstraintParameters(k, pair[0], pair[1], length);
        if (!fixed.empty() && fixed[pair[0]] != fixed[pair[1]])
            throw OpenMMException("Particles " + std::to_string(pair[0]) + " and " + std::to_string(pair[1]) +
                                  " share a constraint, so they must be held alike.");
        if (!fixed.empty() && (fixed[pair[0]][0] != fixed[pair[0]][1] || fixed[pair[0]][0] != fixed[pair[0]][2]))
            throw OpenMMException("Particle " + std::to_string(pair[0]) +
                                  " has a constraint, so it must be held along all three axes or none.");
        for (const int i : pair)
            std::fill_n(&mobilities[3 * static_cast<size_t>(i)], 3,
                        static_cast<float>(std::sqrt(4 / system.getParticleMass(i))));
    }
    for (size_t k = 0; k < 3 * fixed.size(); k++)
        mobilities[k] = fixed[k / 3][k % 3] ? 0 : mobilities[k];
    return mobilities;
}

} // namespace

MatRelaxResult relax(Context &context, const RelaxOptions &options) {
    require(mat_check_positive, "largest force", options.maxForce);
    require(mat_check_positive, "number of evaluations", options.maxEvaluations);
    const std::vector<float> mobilities = findMobilities(context.getSystem(), options.fixed);
    const MatRelaxOptions plain{options.maxForce, options.maxEvaluations, options.pressure.applyTo({}),
                                mobilities.empty() ? nullptr : mobilities.data()};
    const std::shared_ptr<WholeSystem> whole = WholeSystem::of(implOf(context));
    whole->checkLoading(plain.loading, getPeriodicAxes(context).data());
    MatRelaxResult result;
    whole->use(Bodies::Rigid, [&](MatSystem *system) { result = mat_relax(system, &plain); });
    return result;
}

} // namespace OpenMMMaterials
