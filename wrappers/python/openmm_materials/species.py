"""Which element each particle is, now that its type may have been changed during a run."""

from ctypes import POINTER, byref, c_int
from typing import NamedTuple

import numpy as np
import openmm
from numpy.typing import NDArray

from . import _library


class ParticleTypes(NamedTuple):
    """The types that one force has in a Context."""

    are_elements: bool  # those of a potential, and not free names
    names: list[str]
    indices: NDArray[np.intc]  # by particle: into `names`, or NO_TYPE
    changed: NDArray[np.bool_]  # by particle: whether it has had another type
    charges: NDArray[np.float64] | None

    def atomic_numbers(self) -> NDArray[np.int_]:
        """By particle: the element that its type's name starts with, or 0."""
        return np.array([*(_library.FUNCTIONS["getAtomicNumber"](name.encode()) for name in self.names), 0])[
            self.indices
        ]

    def follow_changes(self, numbers: NDArray[np.int_]) -> NDArray[np.int_]:
        """Updates the atomic numbers that the particles had at first.

        A name need not be its element's symbol, so a particle becomes what those that always had its new type are.
        """
        if not self.changed.any():
            return numbers
        current = self.atomic_numbers()
        for index in range(len(self.names)):
            of_type = self.indices == index
            if len(originals := numbers[of_type & ~self.changed]):
                current[of_type] = originals[0]
        return np.where(self.changed & (current > 0), current, numbers)


def particle_types(context: openmm.Context, changed_only: bool = False) -> list[ParticleTypes]:
    """A copy for each of our forces in the Context, or for those in which a particle's type has changed."""
    entries, count = POINTER(_library.ParticleTypes)(), c_int()
    _library.call("Context_getParticleTypes", _library.to_context(context), byref(entries), byref(count))
    return [_copy(entry) for entry in entries[: count.value] if entry.changed or not changed_only]


def _copy(entry: _library.ParticleTypes) -> ParticleTypes:
    shape = (entry.numParticles,)
    return ParticleTypes(
        entry.areElements,
        [_library.decode(name) for name in entry.names[: entry.numNames]],
        np.ctypeslib.as_array(entry.indices, shape).copy(),
        np.ctypeslib.as_array(entry.changed, shape).copy() if entry.changed else np.zeros(shape, bool),
        np.ctypeslib.as_array(entry.charges, shape).copy() if entry.charges else None,
    )
