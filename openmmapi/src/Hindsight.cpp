#include "Hindsight.h"
#include "Checks.h"
#include "core/faults.h"

using namespace OpenMM;

namespace OpenMMMaterials {
namespace {

bool hasRunaway(ContextImpl &context) {
    std::vector<Vec3> velocities;
    context.getVelocities(velocities);
    return mat_has_runaway(reinterpret_cast<const double(*)[3]>(velocities.data()),
                           static_cast<int>(velocities.size()));
}

} // namespace

void Hindsight::note(ContextImpl &context, const MatHazards &hazards, bool decisive) {
    step = context.getStepCount();
    last = decisive ? hazards : MatHazards{};
    if (hazards.overflowed) {
        overflow.overflowed = true;
        overflow.particle = hazards.particle;
    }
}

void Hindsight::review(ContextImpl &context, const MatModel &model) {
    const long long taken = context.getStepCount() - step;
    if (taken == 0)
        return;
    const Hindsight past = *this;
    forget();
    if (taken == 1)
        require(mat_refuse_hazards, &model, &past.last);
    // It may have been a trial of the minimizer's, or an outer force may have given it no weight.
    if (taken > 0 && past.overflow.overflowed && hasRunaway(context))
        require(mat_refuse_hazards, &model, &past.overflow);
}

} // namespace OpenMMMaterials
