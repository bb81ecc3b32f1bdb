"""What both forces share."""

import copy
from collections.abc import Iterable
from ctypes import POINTER, c_bool, c_char_p, c_int, c_void_p
from typing import Any, ClassVar, TypeVar

import numpy as np
import openmm
from openmm import unit

from . import _library
from ._library import NO_TYPE, address, call, fetch, to_bytes, to_context, to_int, to_strings

Self = TypeVar("Self", bound="MaterialsForce")

#: An element or a type. An integer stands for its digits.
Name = str | int


class MaterialsForce(openmm.Force):
    """The base of EAMForce and ChargedPairForce.

    A force needs as many particles as its System, and changes reach an existing Context only through
    `updateParametersInContext`.
    """

    _classes: ClassVar[dict[int, type["MaterialsForce"]]] = {}

    def __init_subclass__(cls, kind: int | None = None) -> None:
        if kind is not None:
            MaterialsForce._classes[kind] = cls

    def _create(self, name: str, *arguments: Any) -> None:
        # Only OpenMM's own module can make the object that System.addForce takes over.
        call("Force_handOver", fetch(c_void_p, name, *arguments))
        self.this = openmm.XmlSerializer.deserialize('<Force type="OpenMMMaterialsHandOver" />').this

    @property
    def this(self) -> Any:
        """SWIG's pointer, which OpenMM cannot have once a System has deleted the force."""
        self._handle()
        return self._pointer

    @this.setter
    def this(self, pointer: Any) -> None:
        self._pointer, self._on_offer = pointer, False
        self._address = c_void_p(int(pointer))
        self._serial_number = _library.serial_number(self._address)

    @property
    def thisown(self) -> bool:
        """Whether a System may take the force.

        `addForce` reads this, takes the force, and only then clears it. Ctrl-C in between would leave the force with
        two owners, so Python gives it up as soon as it is asked.
        """
        self._on_offer |= self.this.own(False)
        return self._on_offer

    @thisown.setter
    def thisown(self, owned: bool) -> None:
        self._on_offer = False
        self.this.own(owned)

    def _handle(self) -> c_void_p:
        if _library.serial_number(self._address) != self._serial_number:
            raise openmm.OpenMMException(
                "This force no longer exists: the System that owned it was deleted, or removed it. "
                "Keep a reference to the System."
            )
        return self._address

    @classmethod
    def _class_of(cls, force: object) -> type["MaterialsForce"] | None:
        found = cls._classes.get(_library.force_kind(int(force.this))) if isinstance(force, openmm.Force) else None
        return found if found and issubclass(found, cls) else None

    @classmethod
    def isinstance(cls, force: object) -> bool:
        """Whether a force is of this class. `System.getForce` returns a plain Force, so Python's test cannot tell."""
        return cls._class_of(force) is not None

    @classmethod
    def cast(cls: type[Self], force: openmm.Force) -> Self:
        """The same force, with this class's methods."""
        found = cls._class_of(force)
        if found is None:
            raise TypeError(f"This is not a living {cls.__name__}. If its System is gone, so is the force.")
        if isinstance(force, cls):
            return force
        result: Self = object.__new__(found)
        result.this = force.this
        return result

    def __copy__(self: Self) -> Self:
        duplicate = object.__new__(type(self))
        duplicate.__dict__.update(copy.deepcopy(self._attributes()))
        duplicate.this = openmm.XmlSerializer.clone(self).this
        return duplicate

    def __getstate__(self) -> tuple[str, dict[str, Any]]:
        return openmm.XmlSerializer.serialize(self), self._attributes()

    def __setstate__(self, state: tuple[str, dict[str, Any]]) -> None:
        self.this = openmm.XmlSerializer.deserialize(state[0]).this
        self.__dict__.update(state[1])

    def _attributes(self) -> dict[str, Any]:
        """Those that a user or a subclass added."""
        self._handle()
        own = ("_pointer", "_on_offer", "_address", "_serial_number")
        return {key: value for key, value in vars(self).items() if key not in own}

    def __repr__(self) -> str:
        alive = _library.serial_number(self._address) == self._serial_number
        return f"<{type(self).__name__} {f'of {self.getNumParticles()} particles' if alive else '(deleted)'}>"

    def getNumParticles(self) -> int:
        return int(fetch(c_int, "Force_getNumParticles", self._handle()).value)

    def setPeriodicAxes(self, x: bool, y: bool, z: bool) -> None:
        """Chooses the box vectors along which images repeat. All three do unless this is called."""
        if not all(axis in (True, False) for axis in (x, y, z)):
            raise TypeError(f"Expected True or False for each axis, not {x!r}, {y!r} and {z!r}.")
        call("Force_setPeriodicAxes", self._handle(), c_bool(x), c_bool(y), c_bool(z))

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
        call("Force_setTimingEnabled", self._handle(), to_context(context), c_bool(enabled))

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
