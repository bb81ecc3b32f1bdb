"""The embedded-atom force."""

from collections.abc import Iterable
from ctypes import c_char_p, c_void_p

from ._library import call, fetch, to_int
from .force import MaterialsForce, encode_names, from_name, to_name
from .potential import EAMPotential


class EAMForce(MaterialsForce):
    """The embedded-atom method, for metals. The potential decides the variant and the cutoff.

    Each particle has one of the potential's elements, or None if it takes no part.
    """

    def __init__(self, potential: EAMPotential) -> None:
        self._create("EAMForce_create", _handle_of(potential))

    def getPotential(self) -> EAMPotential:
        return EAMPotential._from_call("EAMForce_getPotential", self._handle())

    def setPotential(self, potential: EAMPotential) -> None:
        """Particles keep their elements by name, so the new potential must have those that are in use."""
        call("EAMForce_setPotential", self._handle(), _handle_of(potential))

    def addParticle(self, element: str | None) -> int:
        """Returns the particle's index."""
        call("EAMForce_addParticle", self._handle(), to_name(element))
        return self.getNumParticles() - 1

    def addParticles(self, elements: Iterable[str | None]) -> int:
        """Adds all of the particles or none, and returns the index of the first."""
        first = self.getNumParticles()
        call("EAMForce_addParticles", self._handle(), *encode_names(elements))
        return first

    def getParticleElement(self, index: int) -> str | None:
        return from_name(fetch(c_char_p, "EAMForce_getParticleElement", self._handle(), to_int(index)))

    def setParticleElement(self, index: int, element: str | None) -> None:
        call("EAMForce_setParticleElement", self._handle(), to_int(index), to_name(element))

    def getParticleElements(self) -> list[str | None]:
        return self._type_names()


def _handle_of(potential: EAMPotential) -> c_void_p:
    if not isinstance(potential, EAMPotential):
        raise TypeError(f"Expected an EAMPotential, not {potential!r}. To load a file, use EAMPotential.read().")
    return potential._handle
