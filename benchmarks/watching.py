"""The scenarios that time looking at a run, and starting one."""

import runpy
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
import openmm as mm
from ase import Atoms
from openmm import app

import openmm_materials as om
from openmm_materials.ase import to_openmm
from openmm_materials.reporters import DumpReporter, ExtendedXYZReporter
from scenario import Measurement, scenario, start
from systems import ANGSTROM, STANDARD_SIZES
from timing import Figures, Job

INTERVAL = 1000


def to_simulation(job: Job) -> Callable[[], app.Simulation]:
    """Makes the Atoms, and returns what takes them through their first step."""
    crystal = job.crystal()
    atoms = Atoms(
        np.array(crystal.symbols())[crystal.kinds], crystal.positions / ANGSTROM, cell=crystal.box / ANGSTROM, pbc=True
    )
    velocities, path = crystal.velocities(), "library" not in job.workload and job.workload.get("potential")

    def make() -> app.Simulation:
        system, topology, positions = to_openmm(atoms, (path or (lambda _: crystal.force())))
        simulation = app.Simulation(topology, system, mm.VerletIntegrator(job.workload["dt"]), *job.where())
        simulation.context.setPositions(positions)
        simulation.context.setVelocities(velocities)
        simulation.step(1)
        simulation.context.getState(energy=True)
        return simulation

    return make


def with_reporter(job: Job, name: str, make: Callable[[Path, int], Any]) -> Measurement:
    """The time includes the wait for the last frame. `frame_s` is that of a frame at every step."""
    simulation, folder = to_simulation(job)(), tempfile.TemporaryDirectory()
    atoms = simulation.system.getNumParticles()

    def seconds_with(interval: int, steps: int) -> float:
        Path(folder.name, name).unlink(missing_ok=True)
        simulation.currentStep, begun = 0, time.perf_counter()
        with make(Path(folder.name, name), interval) as reporter:
            simulation.reporters[:] = [reporter]
            simulation.step(steps)
        return time.perf_counter() - begun

    seconds_with(1, 1)

    def measure() -> Figures:
        step = seconds_with(INTERVAL, 300) / 300
        steps = INTERVAL * max(1, round(4 * job.seconds / step / INTERVAL))
        figures = {"atoms": atoms, "us": seconds_with(INTERVAL, steps) / steps * 1e6, "steps": steps}
        return figures | {"without_us": step * 1e6, "frame_s": seconds_with(1, 10) / 10 - step}

    return measure


@scenario(*STANDARD_SIZES)
def dump(job: Job) -> Measurement:
    """positions, energy and stress as a text dump, every 1000 steps"""
    return with_reporter(job, "run.dump", lambda path, every: DumpReporter(path, every, "id type x y z energy stress"))


@scenario(*STANDARD_SIZES)
def xyz(job: Job) -> Measurement:
    """the same as extended XYZ"""
    return with_reporter(job, "run.xyz", ExtendedXYZReporter)


@scenario(*STANDARD_SIZES)
def structure(job: Job) -> Measurement:
    """common neighbor analysis every 1000 steps, with the defects dumped"""
    return with_reporter(job, "run.dump", lambda path, every: DumpReporter(path, every, hide="fcc"))


@scenario(*STANDARD_SIZES)
def heat_flux(job: Job) -> Measurement:
    """the heat flux every 10 steps, beside the same Context without it"""
    dynamics = start(job)
    return dynamics.cost_of(lambda: om.getHeatFlux(dynamics.context))


@scenario(*STANDARD_SIZES)
def first_step(job: Job) -> Measurement:
    """seconds from Atoms to the end of a Simulation's first step, with kernels cached"""
    make = to_simulation(job)
    kept = [make()]

    def measure() -> Figures:
        begun = time.perf_counter()
        kept.append(make())
        return {"atoms": kept[0].system.getNumParticles(), "s": time.perf_counter() - begun}

    return measure


@scenario("256k")
def cascade_example(job: Job) -> Measurement:
    """examples/cascade.py at 10 keV: the share of its run, from the knock-on to the results, that is not in steps"""
    script, step = Path(__file__).parents[1] / "examples" / "cascade.py", mm.CompoundIntegrator.step
    cells = round(job.crystal().box[0, 0] / (job.workload["a"] * ANGSTROM))

    def run(picoseconds: float) -> Figures:
        spans: list[tuple[float, float, int]] = []

        def timed_step(integrator: mm.CompoundIntegrator, steps: int) -> None:
            begun = time.perf_counter()
            step(integrator, steps)
            spans.extend([(begun, time.perf_counter(), steps)] * (1 < steps < 200))

        with (
            mock.patch("matplotlib.pyplot.savefig"),
            redirect_stdout(StringIO()),
            mock.patch.object(mm.CompoundIntegrator, "step", timed_step),
            mock.patch.object(sys, "argv", ["", f"--cells={cells}", "--energy=10000", f"--time={picoseconds}"]),
        ):
            runpy.run_path(str(script))
        whole = spans[-1][1] - spans[0][0]
        return {
            "s": whole,
            "steps": sum(steps for *_, steps in spans),
            "host_share": 1 - sum(end - begun for begun, end, _ in spans) / whole,
        }

    run(0.02)
    return lambda: run(10)
