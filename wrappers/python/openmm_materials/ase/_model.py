"""What acts on the atoms, and the System made from it."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import openmm as mm
from ase import Atoms
from ase.data import atomic_masses, atomic_numbers, chemical_symbols
from numpy.typing import NDArray
from openmm import unit

from .. import ChargedPairForce, EAMPotential, MaterialsForce
from .._library import address, call
from ..element_force import Potential, force_for
from ..units import Floats
from ._frame import Frame

ForceMaker = Callable[[Atoms], mm.Force | Iterable[mm.Force]]
Source = Potential | str | os.PathLike[str] | ForceMaker
ElementNames = Mapping[str, str | None] | Mapping[int, str | None]


class Model:
    def __init__(self, source: Source, elements: ElementNames | None) -> None:
        self.source = EAMPotential.read(source) if isinstance(source, str | os.PathLike) else source
        self.elements: dict[Any, str | None] = dict((elements or {}).items())
        if not self.is_potential and not callable(self.source):
            raise TypeError(f"Expected a potential, a path, or a function from Atoms to forces, not {source!r}.")
        if self.elements and not self.is_potential:
            raise ValueError("`elements` is for a potential. A function names its own particles.")

    @property
    def is_potential(self) -> bool:
        return isinstance(self.source, Potential)

    def names(self, atoms: Atoms) -> tuple[list[str | None], NDArray[np.intp]]:
        """The potential's names for the atoms, and each atom's index among them."""
        if not any(isinstance(key, int | np.integer) for key in self.elements):
            numbers, indices = np.unique(atoms.numbers, return_inverse=True)
            return [self.elements.get(chemical_symbols[z], chemical_symbols[z]) for z in numbers], indices
        if not atoms.has("type"):
            raise ValueError("`elements` has integer keys, but the atoms have no array 'type' from a LAMMPS data file.")
        types, indices = np.unique(atoms.arrays["type"], return_inverse=True)
        if missing := [key for key in types.tolist() if key not in self.elements]:
            raise ValueError(f"`elements` has no entry for the type {missing[0]}.")
        return [self.elements[key] for key in types.tolist()], indices

    def particle_names(self, atoms: Atoms) -> NDArray[np.object_]:
        names, indices = self.names(atoms)
        return np.array(names, object)[indices]

    def atomic_numbers(self, atoms: Atoms) -> NDArray[np.int_]:
        """An atom that the potential knows as another element is that element."""
        names, indices = self.names(atoms)
        named = np.array([atomic_numbers.get(name or "", 0) for name in names], int)[indices]
        return np.where(named > 0, named, atoms.numbers)

    def masses(self, atoms: Atoms) -> Floats:
        masses = np.array(atoms.get_masses(), dtype=float)
        if atoms.has("masses") or not isinstance(self.source, Potential):
            return masses
        in_file = dict(zip(self.source.elements, self.source.masses.value_in_unit(unit.dalton), strict=True))
        names, indices = self.names(atoms)
        own = np.array([_credible_mass(name, in_file[name]) if name in in_file else 0 for name in names])[indices]
        return np.where(own > 0, own, masses)

    def make_system(self, atoms: Atoms, frame: Frame, masses: Floats) -> mm.System:
        system = mm.System()
        call("System_addParticles", int(system.this), address(np.ascontiguousarray(masses, float)), len(atoms))
        system.setDefaultPeriodicBoxVectors(*frame.box.tolist())
        for force in self._make_forces(atoms):
            if not isinstance(force, mm.Force):
                raise TypeError(f"The function must return a Force or a list of them, not {force!r}.")
            if MaterialsForce.isinstance(force):
                MaterialsForce.cast(force).setPeriodicAxes(*atoms.pbc.tolist())
            if ChargedPairForce.isinstance(force):
                charged = ChargedPairForce.cast(force)
                charged.setElectricField(electric_field(charged) @ frame.rotation)
            system.addForce(force)
        return system

    def _make_forces(self, atoms: Atoms) -> list[mm.Force]:
        if isinstance(self.source, Potential):
            force = force_for(self.source)
            force.addParticles(self.particle_names(atoms))
            return [force]
        forces = self.source(atoms)
        return list(forces) if isinstance(forces, Iterable) else [forces]


def electric_field(force: ChargedPairForce) -> Floats:
    return np.array(force.getElectricField().value_in_unit(unit.volt / unit.nanometer))


def _credible_mass(name: str, in_file: float) -> float:
    """Some published files hold a placeholder, such as 1 for iron."""
    standard = atomic_masses[atomic_numbers[name]] if atomic_numbers.get(name) else in_file
    return in_file if abs(in_file - standard) <= 0.05 * standard else float(standard)
