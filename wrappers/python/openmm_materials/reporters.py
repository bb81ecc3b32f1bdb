"""Reporters for `openmm.app.Simulation`: the pressure tensor, and trajectories with per-atom energy and stress."""

from collections.abc import Sequence
from ctypes import c_bool, c_int
from typing import Any

import numpy as np
import openmm
from numpy.typing import NDArray
from openmm import app, unit

from ._library import NO_TYPE, fetch, to_context
from .force import MaterialsForce
from .pressure import StressBarostat, getPressureTensor
from .record_file import File, RecordFile
from .species import ParticleTypes, particle_types
from .units import eV

_SYMBOLS = ("X", *(app.Element.getByAtomicNumber(number).symbol for number in range(1, 104)))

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


def _forces_with_whole_virial(context: openmm.Context) -> list[MaterialsForce]:
    """Our forces among those that the integrator applies. Raises if anything else would add to the virial."""
    system, groups = context.getSystem(), _applied_groups(context)
    applied = [force for force in system.getForces() if groups >> force.getForceGroup() & 1]
    ours = [MaterialsForce.cast(force) for force in applied if MaterialsForce.isinstance(force)]
    others = [force for force in applied if not MaterialsForce.isinstance(force)]
    unknown = [
        force.getName()
        for force in others
        if not (isinstance(force, _EXERT_NO_FORCE) or StressBarostat.isinstance(force))
    ]
    if system.getNumConstraints():
        unknown.append("constraints")
    sites = map(system.getVirtualSite, filter(system.isVirtualSite, range(system.getNumParticles())))
    if not all(isinstance(site, _AVERAGE_SITES) for site in sites):
        unknown.append("virtual sites")
    if unknown:
        raise openmm.OpenMMException(
            f"The System has {', '.join(dict.fromkeys(unknown))}, for which OpenMM gives no virial by atom, so the "
            "stress would be incomplete. To write the share of some forces alone, pass them as forces=[...]."
        )
    if not ours:
        raise openmm.OpenMMException("The integrator applies no EAMForce or ChargedPairForce to report on.")
    return ours


class _Reporter:
    _include: tuple[str, ...] = ()

    def __init__(self, file: File, reportInterval: int, append: bool) -> None:
        if reportInterval < 1 or reportInterval != int(reportInterval):
            raise ValueError(f"reportInterval must be a whole number of steps, at least 1, not {reportInterval!r}.")
        self._interval = int(reportInterval)
        self._file = RecordFile(file, append, self._record_length)

    @staticmethod
    def _record_length(first_line: bytes) -> int:
        return 1

    def describeNextReport(self, simulation: app.Simulation) -> dict[str, Any]:
        steps = self._interval - simulation.currentStep % self._interval
        return {"steps": steps, "periodic": False, "include": list(self._include)}


class PressureReporter(_Reporter):
    """Writes the whole System's pressure tensor in bar, kinetic part included, as comma-separated values.

    The velocities are those that the Context stores: half a step behind the positions for a leapfrog integrator.
    """

    _COLUMNS = ("Step", "Time (ps)", *(f"P{part} (bar)" for part in ("", "xx", "yy", "zz", "xy", "xz", "yz")))

    def __init__(self, file: File, reportInterval: int, append: bool = False) -> None:
        super().__init__(file, reportInterval, append)
        if self._file.is_new:
            self._file.write("#" + ",".join(f'"{name}"' for name in self._COLUMNS) + "\n")

    def report(self, simulation: app.Simulation, state: openmm.State) -> None:
        pressure = getPressureTensor(simulation.context).value_in_unit(unit.bar)
        (xx, xy, xz), (_, yy, yz), (_, _, zz) = pressure.tolist()
        values = (state.getTime().value_in_unit(unit.picosecond), (xx + yy + zz) / 3, xx, yy, zz, xy, xz, yz)
        self._file.write(",".join([str(state.getStepCount()), *(f"{value:.10g}" for value in values)]) + "\n")


class ExtendedXYZReporter(_Reporter):
    """Writes positions with per-atom energy and stress, in Å and eV, for OVITO and ASE.

    An atom's stress is minus its virial over the box's volume, as in ASE, with no kinetic part. `wrap` moves atoms
    into the box along periodic axes. A System with other forces or with constraints is refused, unless `forces` names
    those whose share is wanted.
    """

    _include = ("positions",)

    def __init__(
        self,
        file: File,
        reportInterval: int,
        append: bool = False,
        wrap: bool = True,
        forces: Sequence[openmm.Force] | None = None,
    ) -> None:
        if forces is not None and not forces:
            raise ValueError("forces must name at least one EAMForce or ChargedPairForce.")
        self._chosen = [MaterialsForce.cast(force) for force in forces or ()]
        self._wrap = wrap
        self._checked: tuple[object, ...] = ()
        self._forces: Sequence[MaterialsForce] = ()
        super().__init__(file, reportInterval, append)

    def describeNextReport(self, simulation: app.Simulation) -> dict[str, Any]:
        self._check(simulation)
        return super().describeNextReport(simulation)

    def _check(self, simulation: app.Simulation) -> None:
        """Refuses before the first step rather than at the first report, and again if the System has changed."""
        system = simulation.system
        groups = _applied_groups(simulation.context)
        now = (simulation.context, system.getNumForces(), system.getNumConstraints(), groups)
        if now != self._checked:
            self._forces = self._chosen or _forces_with_whole_virial(simulation.context)
            self._checked = now

    @staticmethod
    def _record_length(first_line: bytes) -> int:
        return int(first_line) + 2

    def report(self, simulation: app.Simulation, state: openmm.State) -> None:
        self._check(simulation)
        context, forces = simulation.context, self._forces
        box = state.getPeriodicBoxVectors(asNumpy=True).value_in_unit(unit.angstrom)
        positions = state.getPositions(asNumpy=True).value_in_unit(unit.angstrom)
        periodic = list(fetch(c_bool * 3, "Context_getPeriodicAxes", to_context(context)))
        if self._wrap:
            positions = positions - (np.floor(positions @ np.linalg.inv(box)) * periodic) @ box
        energies = np.sum([force.getParticleEnergies(context).value_in_unit(eV) for force in forces], axis=0)
        virials = np.sum([force.getParticleVirials(context).value_in_unit(eV) for force in forces], axis=0)
        stresses = _voigt(virials) / -np.linalg.det(box)
        types = particle_types(context)
        species = _species(simulation.topology, types)
        names = [column for column in [_type_names(types)] if column != species]
        header = {
            "Lattice": '"' + " ".join(f"{value:.12g}" for value in box.flat) + '"',
            "Properties": "species:S:1:pos:R:3:energies:R:1:stresses:R:6" + ":type_name:S:1" * len(names),
            "pbc": '"' + " ".join("T" if axis else "F" for axis in periodic) + '"',
            "Time": f"{state.getTime().value_in_unit(unit.picosecond):.10g}",
            "Step": state.getStepCount(),
            "energy": f"{energies.sum():.12g}",
        }
        line = "%s" + " %.6f" * 3 + " %.8g" + " %.6e" * 6 + " %s" * len(names) + "\n"
        columns = np.column_stack([positions, energies, stresses]).T.tolist()
        rows = "".join(map(line.__mod__, zip(species, *columns, *names, strict=True)))
        self._file.write(f"{len(positions)}\n{' '.join(f'{key}={value}' for key, value in header.items())}\n{rows}")


def _species(topology: app.Topology, types: list[ParticleTypes]) -> list[str]:
    """A pair force's types are free names, such as "Os" for a surface oxygen, so they count last."""
    numbers = np.zeros(len(types[0].indices), int)
    if topology.getNumAtoms() == len(numbers):
        numbers[:] = [atom.element.atomic_number if atom.element else 0 for atom in topology.atoms()]
    for each in types:
        named = each.atomic_numbers()
        numbers = each.follow_changes(numbers)
        if each.are_elements:
            numbers = np.where(named > 0, named, numbers)
        elif set(each.names) <= set(_SYMBOLS):
            numbers = np.where(numbers > 0, numbers, named)
    return [_SYMBOLS[number] for number in numbers.tolist()]


def _type_names(types: list[ParticleTypes]) -> list[str]:
    """Each particle's name in the first force that it takes part in."""
    names = np.full(len(types[0].indices), "X", object)
    for each in reversed(types):
        words = np.array(["_".join(name.split()) or "_" for name in each.names], object)
        members = each.indices != NO_TYPE
        names[members] = words[each.indices[members]]
    return list(names)


def _voigt(tensors: NDArray[np.float64]) -> NDArray[np.float64]:
    """The symmetric part, in ASE's order: xx yy zz yz xz xy."""
    rows, columns = [0, 1, 2, 1, 0, 0], [0, 1, 2, 2, 2, 1]
    return (tensors[:, rows, columns] + tensors[:, columns, rows]) / 2
