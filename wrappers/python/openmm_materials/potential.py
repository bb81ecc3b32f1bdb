"""Embedded-atom potentials: read, built in, or made from arrays or functions."""

import os
import weakref
from collections.abc import Callable, Iterable, Sequence
from ctypes import POINTER, byref, c_char_p, c_int, c_void_p
from functools import partial
from typing import Any

import numpy as np
import openmm
from openmm import unit

from . import _library
from ._library import address, call, fetch, to_bytes, to_int, to_strings
from .tables import FORMATS, EAMTables, from_c, to_c
from .units import KJ_PER_MOL_IN_EV, NM_IN_ANGSTROM, Floats, Value, to_array, to_float

PathLike = str | os.PathLike[str]


class EAMPotential:
    """An embedded-atom potential of any family. It never changes, so forces can share one.

    Get one from `read`, `zhou2004`, `fromArrays` or `fromFunctions`. The constructor takes the `tables` of another,
    which `dataclasses.replace` can alter.
    """

    def __init__(self, tables: EAMTables, comment: str = "") -> None:
        if not isinstance(tables, EAMTables):
            raise TypeError(f"Expected EAMTables, not {tables!r}. To load a file, use EAMPotential.read().")
        self._adopt(fetch(c_void_p, "EAMPotential_create", byref(to_c(tables)), to_bytes(comment)))

    def _adopt(self, handle: c_void_p) -> None:
        self._handle = handle
        weakref.finalize(self, _library.FUNCTIONS["EAMPotential_destroy"], handle).atexit = False
        self._tables: _library.Tables = fetch(POINTER(_library.Tables), "EAMPotential_getTables", handle).contents

    @classmethod
    def _from_call(cls, name: str, *arguments: Any) -> "EAMPotential":
        potential = cls.__new__(cls)
        potential._adopt(fetch(c_void_p, name, *arguments))
        return potential

    @classmethod
    def read(cls, *paths: PathLike, elements: str | Iterable[str] | None = None) -> "EAMPotential":
        """Reads a file, whose content tells its format, or mixes several funcfl files.

        `elements` replaces the names that the files give or imply.
        """
        files = to_strings([os.fsencode(path) for path in paths])
        names = to_strings(() if elements is None else to_names(elements))
        return cls._from_call("EAMPotential_read", files, len(files), names, len(names))

    @classmethod
    def zhou2004(cls, elements: str | Iterable[str]) -> "EAMPotential":
        """The built-in metals of Zhou, Johnson and Wadley (2004). Their cross terms were not fitted to alloys."""
        names = to_strings(to_names(elements))
        return cls._from_call("EAMPotential_zhou2004", names, len(names))

    @classmethod
    def fromArrays(
        cls,
        elements: str | Iterable[str],
        masses: Value,
        *,
        embedding: Value,
        density: Value,
        pair: Value | None = None,
        cutoff: Value,
        rhoMax: float,
        rMax: Value | None = None,
        atomicNumbers: Sequence[int] | None = None,
    ) -> "EAMPotential":
        """Makes a potential from samples that are evenly spaced from 0 to `rhoMax`, or to `rMax` (the cutoff).

        `embedding` is [element][rho], `density` is [source][r] or [source][host][r], and `pair` is the symmetric
        [element][element][r] of φ itself. A sample at r = 0 need not be finite.
        """
        names = to_names(elements)
        energies = np.atleast_2d(to_array(embedding, unit.kilojoule_per_mole)) / KJ_PER_MOL_IN_EV
        densities = np.atleast_2d(to_array(density, unit.dimensionless))
        cutoff = to_float(cutoff, unit.nanometer) / NM_IN_ANGSTROM
        last_r = cutoff if rMax is None else to_float(rMax, unit.nanometer) / NM_IN_ANGSTROM
        if last_r < cutoff * (1 - 2 / max(densities.shape[-1], 1)):
            raise openmm.OpenMMException("The tables end at rMax, which is short of the cutoff.")
        r = np.linspace(0, last_r, densities.shape[-1])
        tables = EAMTables(
            format="eam/fs" if densities.ndim == 3 else "eam/alloy",
            elements=names,
            atomicNumbers=(0,) * len(names) if atomicNumbers is None else tuple(atomicNumbers),
            masses=np.atleast_1d(to_array(masses, unit.dalton)),
            rhoSpacing=rhoMax / max(energies.shape[-1] - 1, 1),
            rSpacing=last_r / max(len(r) - 1, 1),
            cutoff=cutoff,
            rhoMin=0.0,
            rhoMax=rhoMax,
            embedding=energies,
            density=densities,
            rPhi=_pack_pairs(pair, len(names), r),
        )
        return cls(tables)

    @classmethod
    def fromFunctions(
        cls,
        elements: str | Iterable[str],
        masses: Value,
        *,
        embedding: Callable[[str, Any], Value],
        density: Callable[[str, str, Any], Value],
        pair: Callable[[str, str, Any], Value] | None = None,
        cutoff: Value,
        rhoMax: float,
        numPoints: int = 5000,
        atomicNumbers: Sequence[int] | None = None,
    ) -> "EAMPotential":
        """Tabulates `embedding(element, rho)`, `density(source, host, r)` and `pair(element1, element2, r)`.

        Each function may work on NumPy arrays or on single numbers. r is in nm and is never 0.
        """
        names = to_names(elements)
        _check_size(len(names), to_int(numPoints))
        rho = np.linspace(0, rhoMax, numPoints)
        r = np.linspace(0, to_float(cutoff, unit.nanometer), numPoints)[1:]

        def by_pair(function: Callable[[str, str, Any], Value], in_unit: unit.Unit) -> Floats:
            rows = [[_tabulate(partial(function, a, b), r, in_unit) for b in names] for a in names]
            return np.insert(rows, 0, np.nan, axis=2)  # core extrapolates to r = 0

        densities = by_pair(density, unit.dimensionless)
        same_for_all_hosts = (densities[:, :, 1:] == densities[:, :1, 1:]).all()
        return cls.fromArrays(
            names,
            masses,
            embedding=[_tabulate(partial(embedding, name), rho, unit.kilojoule_per_mole) for name in names],
            density=densities[:, 0] if same_for_all_hosts else densities,
            pair=None if pair is None else by_pair(pair, unit.kilojoule_per_mole),
            cutoff=cutoff,
            rhoMax=rhoMax,
            atomicNumbers=atomicNumbers,
        )

    def withZBL(self, inner: Value, outer: Value, atomicNumbers: Sequence[int] | None = None) -> "EAMPotential":
        """A copy for collision cascades: below `inner` atoms repel by ZBL alone, and past `outer` nothing changes.

        The elements' names give the atomic numbers, unless `atomicNumbers` has one for each.
        """
        distances = (to_float(distance, unit.nanometer) for distance in (inner, outer))
        given = [] if atomicNumbers is None else list(map(to_int, atomicNumbers))
        return self._from_call(
            "EAMPotential_withZBL", self._handle, *distances, (c_int * len(given))(*given), len(given)
        )

    def write(self, path: PathLike) -> None:
        """Writes a file that LAMMPS reads, in the potential's own format, or as eam/fs for a path ending in .fs."""
        call("EAMPotential_write", self._handle, to_bytes(os.fsencode(path)))

    @property
    def format(self) -> str:
        """The LAMMPS pair style: eam, eam/alloy, eam/fs, eam/he, adp or eam/cd."""
        return FORMATS[int(self._tables.format)]

    @property
    def elements(self) -> list[str]:
        return [_library.decode(name) for name in self._tables.names[: self._tables.num_elements]]

    @property
    def masses(self) -> unit.Quantity:
        return unit.Quantity(self._tables.masses[: self._tables.num_elements], unit.dalton)

    @property
    def atomicNumbers(self) -> list[int]:
        """As the file gives them, which is sometimes wrong."""
        return list(self._tables.atomic_numbers[: self._tables.num_elements])

    @property
    def cutoff(self) -> unit.Quantity:
        return unit.Quantity(self._tables.cutoff * NM_IN_ANGSTROM, unit.nanometer)

    @property
    def tables(self) -> EAMTables:
        """A copy of the samples, in Å and eV."""
        return from_c(self._tables)

    @property
    def comment(self) -> str:
        """The file's comment lines, which credit its authors."""
        return self._remarks()[0]

    @property
    def notes(self) -> list[str]:
        """What the reader mended or ignored."""
        return self._remarks()[1].splitlines()

    def _remarks(self) -> list[str]:
        remarks = c_char_p(), c_char_p()
        call("EAMPotential_getRemarks", self._handle, *map(byref, remarks))
        return [_library.decode(remark.value or b"") for remark in remarks]

    def embedding(self, element: str, rho: Value, derivative: bool = False) -> Floats:
        """F(ρ) in kJ/mol, or its slope."""
        return self._sample("getEmbedding", [element], to_array(rho, unit.dimensionless), derivative)

    def density(self, source: str, r: Value, host: str | None = None, derivative: bool = False) -> Floats:
        """The density that `source` gives `host` (itself by default) at r, or its slope in 1/nm."""
        return self._sample("getDensity", [source, host or source], to_array(r, unit.nanometer), derivative)

    def pair(self, element1: str, element2: str, r: Value, derivative: bool = False) -> Floats:
        """φ(r) in kJ/mol, or its slope in kJ/mol/nm."""
        return self._sample("getPair", [element1, element2], to_array(r, unit.nanometer), derivative)

    def _sample(self, name: str, elements: list[str], points: Floats, derivative: bool) -> Floats:
        samples = np.empty((*points.shape, 2))
        arguments = *map(to_bytes, elements), address(points), to_int(points.size), address(samples)
        call("EAMPotential_" + name, self._handle, *arguments)
        return np.take(samples, int(derivative), axis=-1)

    def __reduce__(self) -> tuple[Any, ...]:
        return EAMPotential, (self.tables, self.comment)

    def __repr__(self) -> str:
        return f"<EAMPotential {self.format} of {', '.join(self.elements)}, cutoff {self._tables.cutoff:.4g} Å>"


def to_names(elements: str | Iterable[str]) -> tuple[str, ...]:
    return (elements,) if isinstance(elements, str) else tuple(elements)


def _check_size(num_elements: int, num_points: int) -> None:
    """Refuses a size past the limits before Python allocates for it."""
    shape = _library.Tables(format=FORMATS.index("eam/alloy"), num_elements=num_elements)
    shape.rho_count = shape.r_count = num_points
    shape.rho_spacing = shape.r_spacing = shape.cutoff = 1.0
    call("EAMPotential_checkShape", byref(shape))


def _tabulate(function: Callable[[Any], Value], points: Floats, in_unit: unit.Unit) -> Floats:
    try:
        values = function(points.copy())
    except (TypeError, ValueError):  # what math.exp and `if r < x` make of an array
        values = [function(point) for point in points.tolist()]
    return np.broadcast_to(to_array(values, in_unit), points.shape)


def _pack_pairs(pair: Value | None, num_elements: int, r: Floats) -> Floats:
    shape = (num_elements, num_elements, len(r))
    phi = np.zeros(shape) if pair is None else np.array(to_array(pair, unit.kilojoule_per_mole), ndmin=3)
    if phi.shape != shape:
        raise openmm.OpenMMException(f"The array 'pair' has the shape {phi.shape}; expected {shape}.")
    if not np.allclose(phi, phi.swapaxes(0, 1), rtol=1e-10, atol=1e-12, equal_nan=True):
        raise openmm.OpenMMException("The pair energy must be the same for (a, b) as for (b, a).")
    with np.errstate(invalid="ignore"):  # 0 × inf at r = 0, which core extrapolates
        return np.asarray(phi[np.tril_indices(num_elements)] * r / KJ_PER_MOL_IN_EV)
