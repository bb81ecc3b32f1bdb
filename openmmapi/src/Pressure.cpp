#include "openmm/materials/Pressure.h"
#include "Checks.h"
#include "ContextAccess.h"
#include "WholeSystem.h"
#include "core/motion/pressure.h"

namespace OpenMMMaterials {
namespace {

Tensor toTensor(const double components[MAT_COMPONENTS], double scale) {
    Tensor tensor;
    for (int c = 0; c < MAT_COMPONENTS; c++) {
        const auto [a, b] = mat_component_axes[c];
        tensor[a][b] = tensor[b][a] = scale * components[c];
    }
    return tensor;
}

} // namespace

Tensor getPressureTensor(OpenMM::Context &context) {
    double pressure[MAT_COMPONENTS];
    WholeSystem::of(implOf(context))->use(Bodies::Molecules, [&](MatSystem *system) {
        const MatPressureParts parts = mat_measure_parts(system, &mat_every_component);
        mat_sum_pressure(system, &parts, pressure);
    });
    return toTensor(pressure, 1 / MAT_BAR);
}

Tensor getVirial(OpenMM::Context &context) {
    MatPressureParts parts;
    WholeSystem::of(implOf(context))->use(Bodies::Rigid, [&](MatSystem *system) {
        parts = mat_measure_parts(system, &mat_every_component);
    });
    return toTensor(parts.virial, 1);
}

MatLoading PressureTargets::applyTo(MatLoading loading) const {
    mat_clear_targets(&loading);
    for (const auto &[components, pressure] : *this)
        require(mat_add_target, &loading, components.c_str(), pressure);
    return loading;
}

} // namespace OpenMMMaterials
