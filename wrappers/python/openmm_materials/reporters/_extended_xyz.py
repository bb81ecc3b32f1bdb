import contextlib
from collections.abc import Iterator, Sequence
from typing import Any, BinaryIO

import numpy as np
import openmm
from openmm import app

from ..topology import SYMBOLS
from ._frame import Frame
from ._own_forces import OwnForces
from ._record_file import File, skip_lines
from ._reporter import Reporter
from ._rows import Column, Style, lines

_VOIGT = ((0, 0), (1, 1), (2, 2), (1, 2), (0, 2), (0, 1))


class ExtendedXYZReporter(Reporter):
    """Writes positions with per-atom energy and stress, in Å and eV, for OVITO and ASE.

    An atom's stress is minus its virial over the box's volume, as in ASE, with no kinetic part. `wrap` moves atoms
    into the box along periodic axes. A System with other forces or with constraints is refused, unless `forces` names
    those whose share is wanted. `velocities` adds them, in Å/ps. The file is whole when `Simulation.step` returns.
    """

    def __init__(
        self,
        file: File,
        reportInterval: int,
        append: bool = False,
        wrap: bool = True,
        forces: Sequence[openmm.Force] | None = None,
        velocities: bool = False,
    ) -> None:
        self._forces, self._wrap, self._run_goes_on = OwnForces(forces), wrap, False
        self._include = ("positions", "velocities") if velocities else ("positions",)
        super().__init__(file, reportInterval, append, _skip_frame)

    def describeNextReport(self, simulation: app.Simulation) -> dict[str, Any]:
        self._forces.of(simulation.context)  # refuses before the first step, rather than at the first report
        return super().describeNextReport(simulation)

    def report(self, simulation: app.Simulation, state: openmm.State) -> None:
        frame, forces = Frame(simulation, state), self._forces.of(simulation.context)
        frame.read_energies(forces, virials_too=True)
        self._writer.start(_format(frame, self._wrap, "velocities" in self._include))
        if not self._run_goes_on:
            self._writer.wait()

    @contextlib.contextmanager
    def _beside_the_run(self) -> Iterator[None]:
        self._run_goes_on = True
        try:
            yield
        finally:
            self._run_goes_on = False
            self._writer.wait()


def _skip_frame(text: BinaryIO) -> bool:
    first = next((line for line in text if line.strip()), b"")
    return first.endswith(b"\n") and skip_lines(text, int(first) + 1)


def _format(frame: Frame, wrap: bool, velocities: bool) -> Iterator[bytes]:
    numbers, (names, types) = frame.atomic_numbers, frame.types
    volume = np.linalg.det(frame.box)
    properties = {
        "species:S": [Column(numbers, Style.WORD, SYMBOLS)],
        "pos:R": [Column(values, Style.FIXED) for values in (frame.wrapped if wrap else frame.unwrapped).T],
        "energies:R": [Column(frame.energies, Style.SIGNIFICANT)],
        "stresses:R": [Column(values, Style.SIGNIFICANT) for values in frame.virials(_VOIGT, -1 / volume)],
    }
    if velocities:
        properties["velo:R"] = [Column(values, Style.SIGNIFICANT) for values in frame.velocities.T]
    if (np.array([SYMBOLS.index(name) if name in SYMBOLS else -1 for name in names])[types] != numbers).any():
        properties["type_name:S"] = [Column(types, Style.WORD, names)]
    header = {
        "Lattice": '"' + " ".join(f"{value:.12g}" for value in frame.box.flat) + '"',
        "Properties": ":".join(f"{name}:{len(columns)}" for name, columns in properties.items()),
        "pbc": '"' + " ".join("T" if axis else "F" for axis in frame.periodic) + '"',
        "Time": f"{frame.time:.10g}",
        "Step": frame.step,
        "energy": f"{frame.energies.sum():.12g}",
    }
    yield f"{frame.count}\n{' '.join(f'{key}={value}' for key, value in header.items())}\n".encode()
    yield from lines([column for columns in properties.values() for column in columns])


_stock_simulate = app.Simulation._simulate


def _simulate(simulation: app.Simulation, *arguments: Any, **options: Any) -> None:
    """OpenMM does not tell a reporter that a run has ended, and users read this one's file as soon as it has."""
    with contextlib.ExitStack() as stack:
        for reporter in simulation.reporters:
            if isinstance(reporter, ExtendedXYZReporter):
                stack.enter_context(reporter._beside_the_run())
        _stock_simulate(simulation, *arguments, **options)


app.Simulation._simulate = _simulate
