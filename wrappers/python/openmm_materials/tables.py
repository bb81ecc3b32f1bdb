"""The samples that define an embedded-atom potential, and their form in C."""

import ctypes
from dataclasses import dataclass
from typing import Any

import numpy as np
import openmm

from . import _library
from .units import Floats

FORMATS = ("eam", "eam/alloy", "eam/fs", "eam/he", "adp", "eam/cd")

_GRID = {
    "rhoSpacing": "rho_spacing",
    "rSpacing": "r_spacing",
    "cutoff": "cutoff",
    "rhoMin": "rho_min",
    "rhoMax": "rho_max",
}


@dataclass(frozen=True, eq=False)
class EAMTables:
    """A potential's samples as its file holds them, in Å and eV.

    Tables of pairs are in the order (0,0), (1,0), (1,1), (2,0)...
    """

    format: str
    elements: tuple[str, ...]
    atomicNumbers: tuple[int, ...]
    masses: Floats
    rhoSpacing: float
    rSpacing: float
    cutoff: float
    rhoMin: float
    rhoMax: float
    embedding: Floats  #: [element][rho]
    density: Floats  #: [source][r], or [source][host][r] for eam/fs and eam/he
    rPhi: Floats  #: [pair][r]: the distance times the pair energy
    dipole: Floats | None = None  #: adp's u, [pair][r]
    quadrupole: Floats | None = None  #: adp's w, [pair][r]
    mixing: Floats | None = None  #: the coefficients of eam/cd's h(x)

    @property
    def rho(self) -> Floats:
        """The densities at which the embedding energy is sampled."""
        return self.rhoMin + self.rhoSpacing * np.arange(self.embedding.shape[-1], dtype=np.float64)

    @property
    def r(self) -> Floats:
        """The distances at which the other functions are sampled."""
        return self.rSpacing * np.arange(self.density.shape[-1], dtype=np.float64)


def _arrays(tables: _library.Tables) -> list[tuple[str, str, tuple[int, ...]]]:
    """The Python name, C name and shape of each array that tables of this format and size have."""
    count, length, format_name = tables.num_elements, tables.r_count, FORMATS[tables.format]
    pairs = (count * (count + 1) // 2, length)
    arrays: list[tuple[str, str, tuple[int, ...]]] = [
        ("masses", "masses", (count,)),
        ("embedding", "embedding", (count, tables.rho_count)),
        ("density", "density", (count, count, length) if format_name in ("eam/fs", "eam/he") else (count, length)),
        ("rPhi", "r_phi", pairs),
    ]
    if format_name == "adp":
        arrays += [("dipole", "dipole", pairs), ("quadrupole", "quadrupole", pairs)]
    if format_name == "eam/cd":
        arrays.append(("mixing", "mixing", (tables.num_mixing,)))
    return arrays


def from_c(tables: _library.Tables) -> EAMTables:
    """Copies the samples."""
    fields: dict[str, Any] = {name: getattr(tables, c_name) for name, c_name in _GRID.items()}
    for name, c_name, shape in _arrays(tables):
        fields[name] = np.ctypeslib.as_array(getattr(tables, c_name), shape).copy()
    names = tuple(map(_library.decode, tables.names[: tables.num_elements]))
    return EAMTables(FORMATS[tables.format], names, tuple(tables.atomic_numbers[: tables.num_elements]), **fields)


def to_c(tables: EAMTables) -> _library.Tables:
    """Checks the shapes, which C cannot. The result keeps its arrays alive."""
    if tables.format not in FORMATS:
        raise openmm.OpenMMException(f"The format {tables.format!r} is not one of {', '.join(FORMATS)}.")
    count = len(tables.elements)
    if len(tables.atomicNumbers) != count:
        raise openmm.OpenMMException(f"There are {count} elements but {len(tables.atomicNumbers)} atomic numbers.")
    result = _library.Tables(
        format=FORMATS.index(tables.format),
        num_elements=count,
        names=_library.to_strings(tables.elements),
        atomic_numbers=(ctypes.c_int * count)(*map(_library.to_int, tables.atomicNumbers)),
        rho_count=_library.to_int(np.atleast_1d(tables.embedding).shape[-1]),
        r_count=_library.to_int(np.atleast_1d(tables.density).shape[-1]),
        num_mixing=len(tables.mixing) if tables.format == "eam/cd" and tables.mixing is not None else 0,
        **{c_name: getattr(tables, name) for name, c_name in _GRID.items()},
    )
    for name, c_name, shape in _arrays(result):
        samples = np.array(getattr(tables, name), dtype=np.float64, order="C")
        if samples.shape != shape:
            raise openmm.OpenMMException(f"The array '{name}' has the shape {samples.shape}; expected {shape}.")
        setattr(result, c_name, ctypes.cast(np.ctypeslib.as_ctypes(samples), ctypes.POINTER(ctypes.c_double)))
    return result
