"""Atoms to OpenMM's objects and back."""

import numpy as np
import openmm as mm
from ase import Atoms, units
from ase.calculators.singlepoint import SinglePointCalculator
from ase.constraints import FixAtoms
from openmm import app, unit

from .. import eV
from ..units import NM_IN_ANGSTROM, Floats
from ._frame import Frame
from ._model import ElementNames, Model, Source

SPEED = unit.nanometer / unit.picosecond
ASE_SPEED = NM_IN_ANGSTROM * 1000 * units.fs  # ASE's unit of speed, in nm/ps


def to_openmm(
    atoms: Atoms, model: Source, elements: ElementNames | None = None
) -> tuple[mm.System, app.Topology, unit.Quantity]:
    """The System, Topology and positions for an `openmm.app.Simulation`.

    `model` and `elements` are as for `Calculator`. Masses are those of `atoms`, and `FixAtoms` makes them zero, which
    holds a particle still. The atoms are rotated if OpenMM cannot take their cell as it lies; `to_atoms` undoes that.
    """
    frame = Frame.of(atoms)
    system = Model(model, elements).make_system(atoms, frame, _masses(atoms).tolist())
    return (
        system,
        _topology(atoms, frame),
        unit.Quantity(atoms.positions @ frame.rotation * NM_IN_ANGSTROM, unit.nanometer),
    )


def velocities(atoms: Atoms) -> unit.Quantity:
    """The velocities that go with the positions from `to_openmm`."""
    return unit.Quantity(atoms.get_velocities() @ Frame.of(atoms).rotation * ASE_SPEED, SPEED)


def to_atoms(state: mm.State, original: Atoms) -> Atoms:
    """A copy of the Atoms given to `to_openmm`, in their orientation, with the State's cell and positions.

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
    atoms.cell = original.cell.array @ frame.rotation @ np.linalg.solve(frame.box, box) @ back
    atoms.arrays.pop("momenta", None)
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


def _masses(atoms: Atoms) -> Floats:
    masses = np.array(atoms.get_masses(), dtype=float)
    for constraint in atoms.constraints:
        if not isinstance(constraint, FixAtoms):
            raise ValueError(
                f"OpenMM has no equivalent of ASE's {type(constraint).__name__}. Remove it, or use the Calculator."
            )
        masses[constraint.index] = 0
    return masses


def _topology(atoms: Atoms, frame: Frame) -> app.Topology:
    """Each atom is a residue of its own, as an ion is."""
    topology = app.Topology()
    chain = topology.addChain()
    elements = {
        number: app.Element.getByAtomicNumber(number) if number else None for number in set(atoms.numbers.tolist())
    }
    for symbol, number in zip(atoms.get_chemical_symbols(), atoms.numbers.tolist(), strict=True):
        topology.addAtom(symbol, elements[number], topology.addResidue(symbol, chain))
    if atoms.pbc.any():
        topology.setPeriodicBoxVectors([mm.Vec3(*vector) for vector in frame.box.tolist()])
    return topology
