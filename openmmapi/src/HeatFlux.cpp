#include "Caller.h"
#include "ContextAccess.h"
#include "MaterialsForceImpl.h"
#include "WholeSystem.h"
#include "openmm/materials/Analysis.h"
#include "openmm/materials/Contexts.h"

using namespace OpenMM;

namespace OpenMMMaterials {

Vec3 getHeatFlux(Context &context) {
    ContextImpl &impl = implOf(context);
    const std::shared_ptr<WholeSystem> whole = WholeSystem::of(impl);
    double sums[MAT_MOTION_SUMS]{};
    whole->use(Bodies::Rigid, [&](MatSystem *system) {
        const std::vector<MaterialsForceImpl *> forces = MaterialsForceImpl::findIn(impl, whole->getGroups());
        if (forces.empty() || system->has_other_forces || system->bodies > 0)
            throw OpenMMException(
                "The heat flux needs a System in which only this plugin's forces act between the particles. OpenMM "
                "gives no share by atom of its own forces, constraints or virtual sites.");
        OwnEvaluation own(Caller::User, impl);
        own.heatFlux = true;
        impl.calcForcesAndEnergy(true, false, whole->getGroups());
        MatMotionSettings settings{};
        settings.particles = system->particles, settings.velocity_lag = getVelocityLag(context);
        for (MaterialsForceImpl *force : forces) {
            settings.with_velocities = force == forces[0];
            force->getKernel().runTask(MAT_TASK_SUM_HEAT_FLUX, settings, sums);
        }
    });
    return {sums[0], sums[1], sums[2]};
}

} // namespace OpenMMMaterials
