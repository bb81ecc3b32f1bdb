"""What acts on the atoms, and the System made from it."""

import os
from collections.abc import Callable, Iterable, Mapping

import openmm as mm
from ase import Atoms

from .. import EAMForce, EAMPotential, MaterialsForce
from ._frame import Frame

ForceMaker = Callable[[Atoms], mm.Force | Iterable[mm.Force]]
Source = EAMPotential | str | os.PathLike[str] | ForceMaker
ElementNames = Mapping[str, str | None]


class Model:
    def __init__(self, source: Source, elements: ElementNames | None) -> None:
        self.source = EAMPotential.read(source) if isinstance(source, str | os.PathLike) else source
        self.elements = dict(elements or {})
        if not self.is_potential and not callable(self.source):
            raise TypeError(f"Expected an EAMPotential, a path, or a function from Atoms to forces, not {source!r}.")
        if self.elements and not self.is_potential:
            raise ValueError("`elements` is for a potential. A function names its own particles.")

    @property
    def is_potential(self) -> bool:
        return isinstance(self.source, EAMPotential)

    def element(self, symbol: str) -> str | None:
        return self.elements.get(symbol, symbol)

    def make_system(self, atoms: Atoms, frame: Frame, masses: Iterable[float]) -> mm.System:
        system = mm.System()
        for mass in masses:
            system.addParticle(mass)
        system.setDefaultPeriodicBoxVectors(*frame.box.tolist())
        for force in self._make_forces(atoms):
            if not isinstance(force, mm.Force):
                raise TypeError(f"The function must return a Force or a list of them, not {force!r}.")
            if MaterialsForce.isinstance(force):
                MaterialsForce.cast(force).setPeriodicAxes(*atoms.pbc.tolist())
            system.addForce(force)
        return system

    def _make_forces(self, atoms: Atoms) -> list[mm.Force]:
        if isinstance(self.source, EAMPotential):
            force = EAMForce(self.source)
            force.addParticles([self.element(symbol) for symbol in atoms.get_chemical_symbols()])
            return [force]
        forces = self.source(atoms)
        return list(forces) if isinstance(forces, Iterable) else [forces]
