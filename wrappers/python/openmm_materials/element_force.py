"""The forces whose particles each have one of a potential's elements."""

from collections.abc import Iterable
from ctypes import c_char_p, c_void_p
from typing import ClassVar, Generic, TypeVar

from ._library import call, fetch, to_int
from .force import MaterialsForce, encode_names, from_name, to_name
from .meam_potential import MEAMPotential
from .potential import EAMPotential

Potential = EAMPotential | MEAMPotential
_Potential = TypeVar("_Potential", EAMPotential, MEAMPotential)


class ElementForce(MaterialsForce, Generic[_Potential]):
    """Each particle has one of the potential's elements, or None if it takes no part."""

    _prefix: ClassVar[str]  # of its C functions
    _potential_class: type[_Potential]

    def __init__(self, potential: _Potential) -> None:
        self._create(self._prefix + "create", self._handle_of(potential))

    def getPotential(self) -> _Potential:
        return self._potential_class._from_call(self._prefix + "getPotential", self._handle())

    def setPotential(self, potential: _Potential) -> None:
        """Particles keep their elements by name, so the new potential must have those that are in use."""
        call(self._prefix + "setPotential", self._handle(), self._handle_of(potential))

    def addParticle(self, element: str | None) -> int:
        """Returns the particle's index."""
        call(self._prefix + "addParticle", self._handle(), to_name(element))
        return self.getNumParticles() - 1

    def addParticles(self, elements: Iterable[str | None]) -> int:
        """Adds all of the particles or none, and returns the index of the first."""
        first = self.getNumParticles()
        call(self._prefix + "addParticles", self._handle(), *encode_names(elements))
        return first

    def getParticleElement(self, index: int) -> str | None:
        return from_name(fetch(c_char_p, self._prefix + "getParticleElement", self._handle(), to_int(index)))

    def setParticleElement(self, index: int, element: str | None) -> None:
        call(self._prefix + "setParticleElement", self._handle(), to_int(index), to_name(element))

    def getParticleElements(self) -> list[str | None]:
        return self._type_names()

    def _handle_of(self, potential: _Potential) -> c_void_p:
        if not isinstance(potential, self._potential_class):
            name = self._potential_class.__name__
            article = "an" if name[0] == "E" else "a"
            raise TypeError(f"Expected {article} {name}, not {potential!r}. To load a file, use {name}.read().")
        return potential._handle


class EAMForce(ElementForce[EAMPotential]):
    """The embedded-atom method, for metals. The potential decides the variant and the cutoff."""

    _prefix, _potential_class = "EAMForce_", EAMPotential


class MEAMForce(ElementForce[MEAMPotential]):
    """The modified embedded-atom method, in which densities depend on angles and atoms screen the pairs beside them."""

    _prefix, _potential_class = "MEAMForce_", MEAMPotential


def force_for(potential: Potential) -> EAMForce | MEAMForce:
    return MEAMForce(potential) if isinstance(potential, MEAMPotential) else EAMForce(potential)
