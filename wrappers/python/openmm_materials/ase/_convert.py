"""Atoms to OpenMM's objects and back."""

import openmm as mm
from ase import Atoms, units
from ase.calculators.singlepoint import SinglePointCalculator
from ase.constraints import FixAtoms
from openmm import app, unit

from .. import eV
from ..states import changed_types
from ..topology import LazyTopology
from ..units import NM_IN_ANGSTROM, Floats
from ._frame import Frame
from ._model import ElementNames, Model, Source

SPEED = unit.nanometer / unit.picosecond
ASE_SPEED = NM_IN_ANGSTROM * 1000 * units.fs  # ASE's unit of speed, in nm/ps


def to_openmm(
    atoms: Atoms, model: Source, elements: ElementNames | None = None
) -> tuple[mm.System, app.Topology, unit.Quantity]:
    """The System, Topology and positions for an `openmm.app.Simulation`.

    `model` and `elements` are as for `Calculator`. Masses are the potential's, unless `atoms` have had theirs set, and
    `FixAtoms` makes them zero, which holds a particle still. The atoms are rotated if OpenMM cannot take their cell as
    it lies; `to_atoms` undoes that.
    """
    frame, maker = Frame.of(atoms), Model(model, elements)
    system = maker.make_system(atoms, frame, _with_fixed_atoms(maker.masses(atoms), atoms))
    topology = LazyTopology(maker.atomic_numbers(atoms))
    if atoms.pbc.any():
        topology.setPeriodicBoxVectors([mm.Vec3(*vector) for vector in frame.box.tolist()])
    return system, topology, unit.Quantity(atoms.positions @ frame.rotation * NM_IN_ANGSTROM, unit.nanometer)


def velocities(atoms: Atoms) -> unit.Quantity:
    """The velocities that go with the positions from `to_openmm`."""
    return unit.Quantity(atoms.get_velocities() @ Frame.of(atoms).rotation * ASE_SPEED, SPEED)


def to_atoms(state: mm.State, original: Atoms) -> Atoms:
    """A copy of the Atoms given to `to_openmm`, in their orientation, with the State's cell, positions and species.

    It takes the State's velocities, energy and forces too, where the State has them.
    """
    frame = Frame.of(original)
    back = frame.rotation.T
    positions = state.getPositions(asNumpy=True).value_in_unit(unit.angstrom)
    if len(positions) != len(original):
        raise ValueError(f"The State has {len(positions)} particles, but there are {len(original)} atoms.")
    box = state.getPeriodicBoxVectors(asNumpy=True).value_in_unit(unit.nanometer)
    atoms = original.copy()
    atoms.positions = positions @ back
    atoms.cell = original.cell.array @ frame.rotation @ frame.deformation_to(box, original.pbc) @ back
    atoms.arrays.pop("momenta", None)
    for types in changed_types(state):
        atoms.numbers = types.follow_changes(atoms.numbers)
    has = state.getDataTypes()
    if has & mm.State.Velocities:
        atoms.set_velocities(state.getVelocities(asNumpy=True).value_in_unit(SPEED) @ back / ASE_SPEED)
    results = {}
    if has & mm.State.Energy:
        results["energy"] = state.getPotentialEnergy().value_in_unit(eV)
    if has & mm.State.Forces:
        results["forces"] = state.getForces(asNumpy=True).value_in_unit(eV / unit.angstrom) @ back
    if results:
        atoms.calc = SinglePointCalculator(atoms, **results)
    return atoms


def _with_fixed_atoms(masses: Floats, atoms: Atoms) -> Floats:
    for constraint in atoms.constraints:
        if not isinstance(constraint, FixAtoms):
            raise ValueError(
                f"OpenMM has no equivalent of ASE's {type(constraint).__name__}. Remove it, or use the Calculator."
            )
        masses[constraint.index] = 0
    return masses
