/* The pressure of a whole System, with all of its forces. */
#ifndef OPENMM_MATERIALS_PRESSURE_H
#define OPENMM_MATERIALS_PRESSURE_H

#include "core/motion/loading.h"
#include "openmm/materials/MaterialsForce.h"
#include <map>
#include <string>

namespace OpenMMMaterials {

/**
 * In bar, with the kinetic part, for the forces that the integrator applies. Molecules count as wholes, so bonds,
 * constraints and virtual sites are all allowed for. An external force or an electric field has no share.
 */
Tensor getPressureTensor(OpenMM::Context &context);

/** Minus the energy's derivative by a strain that moves every atom, bonded or not, in kJ/mol. */
Tensor getVirial(OpenMM::Context &context);

/**
 * Target pressures in bar, by component: "xx", "yy", "zz", "xy", "xz" or "yz". "xx=yy" couples two, so that they have
 * one strain and their mean pressure is the target. "all" does that for every periodic axis, as a plain number does.
 */
struct PressureTargets : std::map<std::string, double> {
    using map::map;
    PressureTargets() = default;
    PressureTargets(double pressure) : map{{"all", pressure}} {} // NOLINT(google-explicit-constructor)

    /** Gives `loading` these targets in place of its own. */
    MatLoading applyTo(MatLoading loading) const;
};

} // namespace OpenMMMaterials
#endif
