import functools

import openmm
from openmm import app, unit

from ..pressure import getPressureTensor
from ._record_file import File, skip_lines
from ._reporter import Reporter


class PressureReporter(Reporter):
    """Writes the whole System's pressure tensor in bar, kinetic part included, as comma-separated values.

    The velocities are those that the Context stores: half a step behind the positions for a leapfrog integrator.
    """

    _COLUMNS = ("Step", "Time (ps)", *(f"P{part} (bar)" for part in ("", "xx", "yy", "zz", "xy", "xz", "yz")))

    def __init__(self, file: File, reportInterval: int, append: bool = False) -> None:
        super().__init__(file, reportInterval, append, functools.partial(skip_lines, count=1))
        if self._writer.file.is_new:
            self._write_line("#" + ",".join(f'"{name}"' for name in self._COLUMNS))

    def report(self, simulation: app.Simulation, state: openmm.State) -> None:
        pressure = getPressureTensor(simulation.context).value_in_unit(unit.bar)
        (xx, xy, xz), (_, yy, yz), (_, _, zz) = pressure.tolist()
        values = (state.getTime().value_in_unit(unit.picosecond), (xx + yy + zz) / 3, xx, yy, zz, xy, xz, yz)
        self._write_line(",".join([str(state.getStepCount()), *(f"{value:.10g}" for value in values)]))

    def _write_line(self, line: str) -> None:
        self._writer.file.write([line.encode() + b"\n"])
