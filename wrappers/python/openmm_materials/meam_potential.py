"""Modified embedded-atom potentials."""

import os
import weakref
from collections.abc import Iterable
from ctypes import c_void_p
from typing import Any, NamedTuple

import openmm
from openmm import unit

from . import _library
from ._library import decode, fetch, to_bytes, to_strings
from .potential import PathLike, to_names


class ReferenceStructure(NamedTuple):
    """The structure whose energy a pair of elements is made to give."""

    name: str
    cohesiveEnergy: unit.Quantity
    distance: unit.Quantity  # between nearest neighbors
    secondNeighbors: bool
    zbl: bool


class MEAMPotential:
    """A modified embedded-atom potential. It never changes, so forces can share one.

    Get one from `read`. The constructor takes the same files' contents.
    """

    def __init__(
        self, libraryText: str | bytes, parameterText: str | bytes = "", elements: str | Iterable[str] | None = None
    ) -> None:
        texts = to_bytes(libraryText), to_bytes(parameterText)
        self._adopt(fetch(c_void_p, "MEAMPotential_create", *texts, *_to_elements(elements)))

    def _adopt(self, handle: c_void_p) -> None:
        self._handle = handle
        weakref.finalize(self, _library.FUNCTIONS["MEAMPotential_destroy"], handle).atexit = False
        self._summary = fetch(_library.MEAMSummary, "MEAMPotential_getSummary", handle)
        self._entries = [self._pair(index, index) for index in range(self._summary.numElements)]

    @classmethod
    def _from_call(cls, name: str, *arguments: Any) -> "MEAMPotential":
        potential = cls.__new__(cls)
        potential._adopt(fetch(c_void_p, name, *arguments))
        return potential

    @classmethod
    def read(
        cls, library: PathLike, parameters: PathLike | None = None, elements: str | Iterable[str] | None = None
    ) -> "MEAMPotential":
        """Reads the two files of LAMMPS's pair_coeff.

        `elements` are the entries to take from the library, in the order of the parameter file's indices. They may be
        left out if the library has no others.
        """
        paths = [None if path is None else to_bytes(os.fsencode(path)) for path in (library, parameters)]
        return cls._from_call("MEAMPotential_read", *paths, *_to_elements(elements))

    @property
    def format(self) -> str:
        """The LAMMPS pair style."""
        return "meam"

    @property
    def elements(self) -> list[str]:
        return [decode(entry.name) for entry in self._entries]

    @property
    def masses(self) -> unit.Quantity:
        return unit.Quantity([entry.mass for entry in self._entries], unit.dalton)

    @property
    def atomicNumbers(self) -> list[int]:
        """As the library gives them, which is often wrong."""
        return [entry.atomicNumber for entry in self._entries]

    @property
    def cutoff(self) -> unit.Quantity:
        return unit.Quantity(self._summary.cutoff, unit.nanometer)

    @property
    def comment(self) -> str:
        """The comments at the head of the files, which credit their authors."""
        return decode(self._summary.comment)

    @property
    def notes(self) -> list[str]:
        """What the reader ignored, or filled in by default."""
        return decode(self._summary.notes).splitlines()

    def referenceStructure(self, element1: str, element2: str) -> ReferenceStructure:
        for name in element1, element2:
            if name not in self.elements:
                raise openmm.OpenMMException(
                    f"The potential has no element {name!r}. Its elements are {', '.join(self.elements)}."
                )
        pair = self._pair(self.elements.index(element1), self.elements.index(element2))
        energy, distance = pair.cohesiveEnergy * unit.kilojoule_per_mole, pair.distance * unit.nanometer
        return ReferenceStructure(decode(pair.structure), energy, distance, pair.secondNeighbors, pair.zbl)

    def _pair(self, first: int, second: int) -> Any:
        return fetch(_library.MEAMPair, "MEAMPotential_getPair", self._handle, first, second)

    def __reduce__(self) -> tuple[Any, ...]:
        return MEAMPotential, (self._summary.libraryText, self._summary.parameterText, self.elements)

    def __repr__(self) -> str:
        return f"<MEAMPotential of {', '.join(self.elements)}, cutoff {10 * self._summary.cutoff:.4g} Å>"


def _to_elements(elements: str | Iterable[str] | None) -> tuple[Any, int]:
    names = to_strings(() if elements is None else to_names(elements))
    return names, len(names)
