"""Which forces the energies and stresses of a trajectory come from."""

from collections.abc import Iterator, Sequence
from ctypes import c_int

import openmm

from .._library import FUNCTIONS, fetch, to_context
from ..force import MaterialsForce
from ..plugin_force import PluginForce

# These change velocities or the box, and exert no force.
_EXERT_NO_FORCE = (
    openmm.AndersenThermostat,
    openmm.CMMotionRemover,
    openmm.MonteCarloBarostat,
    openmm.MonteCarloAnisotropicBarostat,
    openmm.MonteCarloFlexibleBarostat,
    openmm.MonteCarloMembraneBarostat,
)
# A site at a weighted average of its parents passes its force on without changing the virial.
_AVERAGE_SITES = (openmm.TwoParticleAverageSite, openmm.ThreeParticleAverageSite)


def _applied_groups(context: openmm.Context) -> int:
    return int(fetch(c_int, "Context_getAppliedForceGroups", to_context(context)).value)


def _virtual_sites(system: openmm.System) -> Iterator[openmm.VirtualSite]:
    index = -1
    while (index := FUNCTIONS["System_findVirtualSite"](int(system.this), index + 1)) >= 0:
        yield system.getVirtualSite(index)


def _forces_with_whole_virial(context: openmm.Context) -> list[MaterialsForce]:
    """Our forces among those that the integrator applies. Raises if anything else would add to the virial."""
    system, groups = context.getSystem(), _applied_groups(context)
    applied = [force for force in system.getForces() if groups >> force.getForceGroup() & 1]
    ours = [MaterialsForce.cast(force) for force in applied if MaterialsForce.isinstance(force)]
    others = [force for force in applied if not MaterialsForce.isinstance(force)]
    unknown = [
        force.getName() for force in others if not (isinstance(force, _EXERT_NO_FORCE) or PluginForce.isinstance(force))
    ]
    if system.getNumConstraints():
        unknown.append("constraints")
    if not all(isinstance(site, _AVERAGE_SITES) for site in _virtual_sites(system)):
        unknown.append("virtual sites")
    if unknown:
        raise openmm.OpenMMException(
            f"The System has {', '.join(dict.fromkeys(unknown))}, for which OpenMM gives no virial by atom, so the "
            "stress would be incomplete. To write the share of some forces alone, pass them as forces=[...]."
        )
    if not ours:
        raise openmm.OpenMMException("The integrator applies no EAMForce, MEAMForce or ChargedPairForce to report on.")
    return ours


class OwnForces:
    """Those that the user names, or else all of ours, provided that nothing else has a share."""

    def __init__(self, chosen: Sequence[openmm.Force] | None) -> None:
        if chosen is not None and not chosen:
            raise ValueError("forces must name at least one EAMForce, MEAMForce or ChargedPairForce.")
        self._chosen = self._forces = [MaterialsForce.cast(force) for force in chosen or ()]
        self._checked: tuple[object, ...] = ()

    def of(self, context: openmm.Context) -> list[MaterialsForce]:
        system = context.getSystem()
        now = (context, system.getNumForces(), system.getNumConstraints(), _applied_groups(context))
        if now != self._checked:
            self._forces = self._chosen or _forces_with_whole_virial(context)
            self._checked = now
        return self._forces
