import os
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import openmm
from numpy.typing import ArrayLike, NDArray
from openmm import app

from ..analysis import STRUCTURES
from ..topology import SYMBOLS
from ._dump_format import binary_frame, skip_binary_frame, skip_text_frame, text_frame
from ._frame import Frame
from ._own_forces import OwnForces
from ._reporter import Reporter
from ._rows import Column, Style

_BAR_A3_IN_EV = 1.602176634e6
_STRESSES = ((0, 0), (1, 1), (2, 2), (0, 1), (0, 2), (1, 2))

#: Gives the columns of the file, by LAMMPS's names, for one that the user asked for.
Maker = Callable[[Frame], dict[str, Column]]


def _component(name: str, vectors: str, axis: int, style: Style) -> Maker:
    return lambda frame: {name: Column(getattr(frame, vectors)[:, axis], style)}


def _types(frame: Frame) -> dict[str, Column]:
    names, indices = frame.types
    are_numbers = len(names) > 1 and all(name.isdecimal() for name in names[:-1])
    numbers = [*map(int, names[:-1])] if are_numbers else [*range(1, len(names))]
    return {"type": Column(np.array([*numbers, max(numbers, default=0) + 1])[indices], Style.INTEGER)}


def _stresses(frame: Frame) -> dict[str, Column]:
    stresses = frame.virials(_STRESSES, -_BAR_A3_IN_EV)
    return {f"c_stress[{k}]": Column(values, Style.SIGNIFICANT) for k, values in enumerate(stresses, 1)}


_VECTORS = {"{}": "wrapped", "{}u": "unwrapped", "v{}": "velocities", "f{}": "forces"}
_MAKERS: dict[str, Maker] = {
    "id": lambda frame: {"id": Column(np.arange(1, frame.count + 1), Style.INTEGER)},
    "type": _types,
    "element": lambda frame: {"element": Column(frame.atomic_numbers, Style.WORD, SYMBOLS)},
    **{
        name.format(letter): _component(
            name.format(letter), vectors, axis, Style.FIXED if name[0] == "{" else Style.SIGNIFICANT
        )
        for name, vectors in _VECTORS.items()
        for axis, letter in enumerate("xyz")
    },
    "charge": lambda frame: {"q": Column(frame.charges, Style.SIGNIFICANT)},
    "energy": lambda frame: {"c_epot": Column(frame.energies, Style.SIGNIFICANT)},
    "stress": _stresses,
    "structure": lambda frame: {"c_cna": Column(frame.structure, Style.INTEGER)},
    "centrosymmetry": lambda frame: {"c_centro": Column(frame.centrosymmetry, Style.FIXED)},
}
_MAKERS["q"] = _MAKERS["charge"]


class DumpReporter(Reporter):
    """Writes LAMMPS's dump format in metal units: binary if the path ends in .bin, and otherwise text.

    The columns are any of id, type, element, x, y, z, xu, yu, zu, vx, vy, vz, fx, fy, fz, charge, energy, stress,
    structure and centrosymmetry. `particles` are the indices, or a mask, of the atoms to write. `hide` leaves out those
    of one structure, or of several: "fcc", "hcp", "bcc", "ico" or "other". `forces` is as for ExtendedXYZReporter, and
    `neighbors` as for getCentrosymmetry.

    Frames are written beside the run. Before reading the file, call close() or leave a `with` block.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        interval: int,
        columns: Sequence[str] = ("id", "type", "x", "y", "z"),
        particles: ArrayLike | None = None,
        hide: str | Sequence[str] | None = None,
        append: bool = False,
        *,
        forces: Sequence[openmm.Force] | None = None,
        neighbors: int = 12,
    ) -> None:
        self._columns = _choose("column", columns, list(_MAKERS))
        self._hidden = [STRUCTURES.index(name) for name in _choose("structure", hide or (), STRUCTURES)]
        self._particles = None if particles is None else np.array(particles)
        self._forces, self._neighbors = OwnForces(forces), neighbors
        self._is_binary = os.fspath(path).endswith(".bin")
        if not self._columns:
            raise ValueError("A dump needs at least one column.")
        if self._is_binary and "element" in self._columns:
            raise ValueError("A binary dump holds only numbers, so it cannot have the column 'element'. Use 'type'.")
        wanted = {
            "positions": {"x", "y", "z", "xu", "yu", "zu"},
            "velocities": {"vx", "vy", "vz"},
            "forces": {"fx", "fy", "fz"},
        }
        self._include = tuple(kind for kind, names in wanted.items() if names & set(self._columns))
        super().__init__(path, interval, append, skip_binary_frame if self._is_binary else skip_text_frame)

    def describeNextReport(self, simulation: app.Simulation) -> dict[str, Any]:
        """Refuses before the first step, rather than at the first report."""
        if {"energy", "stress"} & set(self._columns):
            self._forces.of(simulation.context)
        if self._particles is not None:
            self._particles = _as_mask(self._particles, simulation.system.getNumParticles())
        return super().describeNextReport(simulation)

    def report(self, simulation: app.Simulation, state: openmm.State) -> None:
        self.describeNextReport(simulation)
        frame = Frame(simulation, state)
        if {"energy", "stress"} & set(self._columns):
            frame.read_energies(self._forces.of(simulation.context), "stress" in self._columns)
        if "structure" in self._columns or self._hidden:
            frame.read_structure()
        if "centrosymmetry" in self._columns:
            frame.read_centrosymmetry(self._neighbors)
        self._writer.start(_format(frame, self._columns, self._particles, self._hidden, self._is_binary))


def _format(
    frame: Frame, names: list[str], shown: NDArray[Any] | None, hidden: list[int], is_binary: bool
) -> Iterator[bytes]:
    if hidden:
        shown = ~np.isin(frame.structure, hidden) & (True if shown is None else shown)
    columns = {
        title: column if shown is None else column._replace(values=column.values[shown])
        for name in names
        for title, column in _MAKERS[name](frame).items()
    }
    yield from (binary_frame if is_binary else text_frame)(frame, columns)


def _choose(kind: str, chosen: str | Sequence[str], known: Sequence[str]) -> list[str]:
    names = chosen.split() if isinstance(chosen, str) else list(chosen)
    if unknown := [name for name in names if name not in known]:
        raise ValueError(f"There is no {kind} {unknown[0]!r}. They are {', '.join(known)}.")
    return names


def _as_mask(particles: NDArray[Any], count: int) -> NDArray[np.bool_]:
    if particles.dtype == bool and particles.shape == (count,):
        return particles
    if particles.size and (particles.dtype.kind not in "iu" or particles.min() < 0 or particles.max() >= count):
        raise ValueError(f"`particles` must be indices from 0 to {count - 1}, or a mask of {count} True or False.")
    return np.isin(np.arange(count), particles)
