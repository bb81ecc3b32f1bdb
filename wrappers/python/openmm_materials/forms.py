"""The short-range forms of a ChargedPairForce. Each keeps its parameters as numbers in nm and kJ/mol."""

import os
from ctypes import POINTER, byref, c_double, c_int
from dataclasses import dataclass, fields
from typing import ClassVar

from openmm import unit

from ._library import call, to_bytes
from .units import Value, to_array, to_float

_ENERGY, _LENGTH, _NUMBER = unit.kilojoule_per_mole, unit.nanometer, unit.dimensionless


@dataclass(frozen=True)
class PairForm:
    """An energy as a function of distance."""

    _units: ClassVar[tuple[unit.Unit, ...]] = ()

    def __post_init__(self) -> None:
        for field, in_unit in zip(fields(self), self._units, strict=True):
            object.__setattr__(self, field.name, to_float(getattr(self, field.name), in_unit))

    def _parameters(self) -> list[float]:
        """In the order that the C API takes them."""
        return [getattr(self, field.name) for field in fields(self)]


@dataclass(frozen=True)
class LennardJones(PairForm):
    """4ε[(σ/r)¹² − (σ/r)⁶]"""

    epsilon: Value
    sigma: Value
    _units = (_ENERGY, _LENGTH)


@dataclass(frozen=True)
class Buckingham(PairForm):
    """A exp(−r/ρ) − C/r⁶"""

    A: Value
    rho: Value
    C: Value
    _units = (_ENERGY, _LENGTH, _ENERGY * _LENGTH**6)


@dataclass(frozen=True)
class BornMayerHuggins(PairForm):
    """A exp((σ − r)/ρ) − C/r⁶ + D/r⁸. D has LAMMPS's sign, so Tosi and Fumi's is negative here."""

    A: Value
    rho: Value
    sigma: Value
    C: Value
    D: Value
    _units = (_ENERGY, _LENGTH, _LENGTH, _ENERGY * _LENGTH**6, _ENERGY * _LENGTH**8)


@dataclass(frozen=True)
class Morse(PairForm):
    """D[exp(−2a(r − r0)) − 2 exp(−a(r − r0))]"""

    D: Value
    a: Value
    r0: Value
    _units = (_ENERGY, _LENGTH**-1, _LENGTH)


@dataclass(frozen=True)
class ZBL(PairForm):
    """The screened repulsion of two nuclei with these atomic numbers."""

    Z1: Value
    Z2: Value
    _units = (_NUMBER, _NUMBER)


@dataclass(frozen=True)
class Tabulated(PairForm):
    """A spline through energies that are evenly spaced from rMin to rMax."""

    energies: Value
    rMin: Value
    rMax: Value

    def __post_init__(self) -> None:
        object.__setattr__(self, "energies", tuple(to_array(self.energies, _ENERGY).tolist()))
        object.__setattr__(self, "rMin", to_float(self.rMin, _LENGTH))
        object.__setattr__(self, "rMax", to_float(self.rMax, _LENGTH))

    @classmethod
    def read(cls, path: str | os.PathLike[str], keyword: str, units: str | None = None) -> "Tabulated":
        """A section of a file for LAMMPS's pair_style table. An uneven grid is resampled.

        The file is in the units that its first line names, or else in `units`: "metal", the default, or "real".
        """
        parameters, count = POINTER(c_double)(), c_int()
        arguments = os.fsencode(path), keyword, units or ""
        call("readTabulated", *map(to_bytes, arguments), byref(parameters), byref(count))
        first, last, *energies = parameters[: count.value]
        return cls(energies, first, last)

    def _parameters(self) -> list[float]:
        return [self.rMin, self.rMax, *self.energies]


@dataclass(frozen=True, init=False)
class Expression(PairForm):
    """A function of r in nm that gives kJ/mol, written as for OpenMM's custom forces, with named constants."""

    expression: str
    constants: dict[str, float]

    def __init__(self, expression: str, /, **constants: Value) -> None:
        object.__setattr__(self, "expression", expression)
        object.__setattr__(self, "constants", {name: _in_md_units(value) for name, value in constants.items()})

    def _parameters(self) -> list[float]:
        return list(self.constants.values())


def _in_md_units(value: Value) -> float:
    return float(value.value_in_unit_system(unit.md_unit_system) if unit.is_quantity(value) else value)


#: In the order of MatPairForm.
FORMS: tuple[type[PairForm], ...] = (LennardJones, Buckingham, BornMayerHuggins, Morse, ZBL, Tabulated, Expression)
