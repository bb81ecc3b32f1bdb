"""One benchmark's settings, and a Context that is timed under them."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import openmm as mm
from openmm import unit

import openmm_materials as om
from systems import BOLTZMANN, EV, Crystal, Workload, cells_for

Figures = dict[str, Any]


@dataclass(frozen=True)
class Job:
    scenario: str
    workload_name: str
    workload: Workload
    size: str
    platform: str
    precision: str | None
    threads: int | None
    integrator: str
    seconds: float
    min_steps: int
    warmup: float
    phases: bool
    lammps: Path | None

    def crystal(self, edge_factor: float = 1) -> Crystal:
        return Crystal.build(self.workload, round(cells_for(self.workload, self.size) * edge_factor))

    def context(self, system: mm.System) -> mm.Context:
        step = self.workload["dt"]
        if self.integrator == "langevin":
            integrator = mm.LangevinMiddleIntegrator(self.workload["start_temperature"] / 2, 1, step)
        else:
            integrator = mm.VerletIntegrator(step)
        return mm.Context(system, integrator, *self.where())

    def where(self) -> tuple[mm.Platform, dict[str, str]]:
        properties = {"Precision": self.precision, "Threads": self.threads}
        chosen = {name: str(value) for name, value in properties.items() if value}
        return mm.Platform.getPlatformByName(self.platform), chosen


def seconds_for(action: Callable[[], object], repeats: int = 1) -> float:
    start = time.perf_counter()
    for _ in range(repeats):
        action()
    return (time.perf_counter() - start) / repeats


class Dynamics:
    """Making one compiles the kernels, so that nothing is compiled while another benchmark is timed."""

    def __init__(self, job: Job, crystal: Crystal, force: om.MaterialsForce | None, others: Sequence[mm.Force] = ()):
        self.job, self.crystal, self.force = job, crystal, force
        system = crystal.empty_system()
        for each in [*others, force] if force else others:
            system.addForce(each)
        self.context = job.context(system)
        self.integrator = self.context.getIntegrator()
        self.context.setPositions(crystal.positions)
        self.context.setVelocities(crystal.velocities())
        self.integrator.step(1)
        self.energies()

    def energies(self) -> tuple[float, float]:
        """Potential and kinetic, in eV an atom."""
        state = self.context.getState(energy=True)
        per_atom = unit.kilojoule_per_mole * EV * len(self.crystal)
        return state.getPotentialEnergy() / per_atom, state.getKineticEnergy() / per_atom

    def read_energies(self, times: int) -> None:
        for _ in range(times):
            self.energies()

    def statistics(self) -> Figures:
        return self.force.getStatistics(self.context) if self.force else {}

    def time(self, steps: int, advance: Callable[[int], object] | None = None) -> float:
        """Seconds for so many steps. A GPU is waited for by reading the energy, and that read is counted."""
        start = time.perf_counter()
        (advance or self.integrator.step)(steps)
        if self.job.precision:
            self.energies()
        return time.perf_counter() - start

    def warm_up(self) -> int:
        """Runs the workload's untimed steps, and returns how many steps will fill the timed span."""
        half = max(1, round(self.job.workload["warmup"] * self.job.warmup / 2))
        self.time(half)
        return max(self.job.min_steps, round(self.job.seconds * half / self.time(half)))

    def speed(self, steps: int, seconds: float) -> Figures:
        atoms = len(self.crystal)
        return {"atoms": atoms, "rate": atoms * steps / seconds / 1e6, "us": seconds / steps * 1e6, "steps": steps}

    def measure(self, steps: int, advance: Callable[[int], object] | None = None) -> Figures:
        start_energy, before = sum(self.energies()), self.statistics()
        figures = self.speed(steps, self.time(steps, advance))
        if not self.force:
            return figures
        after, (potential, kinetic) = self.statistics(), self.energies()
        figures |= {
            "builds": after["list_builds"] - before["list_builds"],
            "neighbors": after["neighbors_per_atom"],
            "bytes": after["bytes"] / len(self.crystal),
            "table_error": after["table_error"],
            "T": kinetic * EV / (1.5 * BOLTZMANN),
            "energy_change": potential + kinetic - start_energy,
        }
        if self.job.phases:
            figures |= self.phases(max(self.job.min_steps, steps // 2))
        return figures

    def cost_of(self, action: Callable[[], object]) -> Callable[[], Figures]:
        """Measures a run that does this every 10 steps, beside one that does not."""
        action()

        def advance(steps: int) -> None:
            for _ in range(steps // 10):
                self.integrator.step(10)
                action()

        def measure() -> Figures:
            steps = 10 * max(1, self.warm_up() // 10)
            without, figures = self.measure(steps), self.measure(steps, advance)
            return figures | {"without_us": without["us"], "added": figures["us"] / without["us"] - 1}

        return measure

    def phases(self, steps: int, advance: Callable[[int], object] | None = None) -> Figures:
        """Microseconds a step in each phase, over further steps: the timers slow the run."""
        assert self.force
        self.force.setTimingEnabled(self.context, True)
        (advance or self.integrator.step)(steps)
        seconds = self.statistics()["seconds"]
        self.force.setTimingEnabled(self.context, False)
        return {f"{phase}_us": value / steps * 1e6 for phase, value in seconds.items() if value}
