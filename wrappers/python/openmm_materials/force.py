"""What the forces between atoms share."""

from collections.abc import Iterable
from ctypes import POINTER, c_bool, c_char_p, c_int, c_void_p
from typing import Any

import numpy as np
import openmm
from openmm import unit

from . import _library
from ._library import NO_TYPE, address, call, fetch, to_bytes, to_context, to_int, to_strings
from .plugin_force import PluginForce

#: An element or a type. An integer stands for its digits.
Name = str | int


class MaterialsForce(PluginForce):
    """The base of EAMForce, MEAMForce and ChargedPairForce.

    A force needs as many particles as its System, and changes reach an existing Context only through
    `updateParametersInContext`.
    """

    def __repr__(self) -> str:
        size = f"of {self.getNumParticles()} particles" if self._is_alive() else "(deleted)"
        return f"<{type(self).__name__} {size}>"

    def getNumParticles(self) -> int:
        return int(fetch(c_int, "Force_getNumParticles", self._handle()).value)

    def setPeriodicAxes(self, x: bool, y: bool, z: bool) -> None:
        """Chooses the box vectors along which images repeat. All three do unless this is called."""
        if not all(axis in (True, False) for axis in (x, y, z)):
            raise TypeError(f"Expected True or False for each axis, not {x!r}, {y!r} and {z!r}.")
        call("Force_setPeriodicAxes", self._handle(), x, y, z)

    def getPeriodicAxes(self) -> tuple[bool, bool, bool]:
        x, y, z = fetch(c_bool * 3, "Force_getPeriodicAxes", self._handle())
        return x, y, z

    def updateParametersInContext(self, context: openmm.Context) -> None:
        """Copies everything but the force group to the Context. If it raises, the Context is unchanged."""
        call("Force_updateParametersInContext", self._handle(), to_context(context))

    def getVirial(self, context: openmm.Context) -> unit.Quantity:
        """This force's 3×3 sum of d ⊗ f over pairs, in kJ/mol. It is positive under compression."""
        return self._measure("Force_getVirial", context, (3, 3), unit.kilojoule_per_mole)

    def getPressureTensor(self, context: openmm.Context) -> unit.Quantity:
        """This force's virial plus m v ⊗ v of all particles, over the box's volume: 3×3, in bar."""
        return self._measure("Force_getPressureTensor", context, (3, 3), unit.bar)

    def getParticleEnergies(self, context: openmm.Context) -> unit.Quantity:
        """Each particle's share of this force's energy, in kJ/mol."""
        count = self.getNumParticles()
        return self._measure("Force_getParticleEnergies", context, (count,), unit.kilojoule_per_mole, count)

    def getParticleVirials(self, context: openmm.Context) -> unit.Quantity:
        """Each particle's share of this force's virial: N×3×3, in kJ/mol."""
        count = self.getNumParticles()
        return self._measure("Force_getParticleVirials", context, (count, 3, 3), unit.kilojoule_per_mole, count)

    def _measure(
        self, name: str, context: openmm.Context, shape: tuple[int, ...], in_unit: unit.Unit, *arguments: int
    ) -> unit.Quantity:
        values = np.empty(shape)
        call(name, self._handle(), to_context(context), address(values), *arguments)
        return unit.Quantity(values, in_unit)

    def getStatistics(self, context: openmm.Context) -> dict[str, Any]:
        """list_builds, neighbors_per_atom, atoms_past_table, table_error, bytes, and seconds by phase."""
        statistics = fetch(_library.Statistics, "Force_getStatistics", self._handle(), to_context(context))
        result = {name: getattr(statistics, name) for name, _ in statistics._fields_}
        return result | {"seconds": dict(zip(_library.PHASES, statistics.seconds, strict=True))}

    def setTimingEnabled(self, context: openmm.Context, enabled: bool) -> None:
        """Starts or stops summing the time of each phase for `getStatistics`. Starting zeroes the times."""
        call("Force_setTimingEnabled", self._handle(), to_context(context), enabled)

    def _type_names(self) -> list[str | None]:
        indices = fetch(POINTER(c_int), "Force_getParticleTypeIndices", self._handle())[: self.getNumParticles()]
        names = {
            index: from_name(fetch(c_char_p, "Force_getTypeName", self._handle(), index))
            for index in set(indices) - {NO_TYPE}
        }
        return list(map(names.get, indices))


def to_name(name: Name | None) -> bytes | None:
    return None if name is None else to_bytes(name)


def from_name(name: c_char_p) -> str | None:
    return None if name.value is None else _library.decode(name.value)


def encode_names(particles: Iterable[Name | None]) -> tuple[Any, int, c_void_p, int]:
    """The distinct names and their number, then each particle's index among them and the number of particles."""
    if isinstance(particles, (str, bytes)):
        raise TypeError(f"Expected one name for each particle, as in [{particles!r}] * count.")
    if isinstance(particles, np.ndarray) and particles.ndim == 1 and particles.dtype.kind in "USiu":
        distinct = np.unique(particles)
        names, codes = distinct.tolist(), np.searchsorted(distinct, particles).astype(np.intc)
    else:
        listed = list(particles)
        names = [name for name in dict.fromkeys(listed) if name is not None]
        indices = {name: index for index, name in enumerate(names)} | {None: NO_TYPE}
        codes = np.fromiter(map(indices.__getitem__, listed), np.intc, len(listed))
    return to_strings(names), len(names), address(codes), to_int(len(codes))
