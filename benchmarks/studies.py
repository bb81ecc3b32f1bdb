"""The scenarios that time a whole study: equilibrating, straining and relaxing."""

import dataclasses
import time

import numpy as np
from openmm import unit

import lammps_peer
import openmm_materials as om
from scenario import Measurement, scenario, start
from systems import ANGSTROM, STANDARD_SIZES, Array
from timing import Dynamics, Figures, Job

FREE = {"xx": 0, "yy": 0, "zz": 0}
BAR_IN_GPA = 1e-4


def under_pressure(job: Job, pressure: dict[str, int]) -> tuple[Dynamics, om.StressBarostat]:
    """It has run through a first update, so that all its kernels are compiled."""
    job = dataclasses.replace(job, integrator="langevin")
    crystal, barostat = job.crystal(), om.StressBarostat(pressure, job.workload["start_temperature"] / 2)
    dynamics = Dynamics(job, crystal, crystal.force(), [barostat])
    dynamics.time(barostat.getFrequency())
    return dynamics, barostat


def in_hundreds(steps: int) -> int:
    return 100 * max(1, steps // 100)


@scenario(*STANDARD_SIZES)
def npt(job: Job) -> Measurement:
    """StressBarostat on three axes with LangevinMiddleIntegrator, beside the same Context at a fixed volume"""
    dynamics, barostat = under_pressure(job, FREE)

    def measure() -> Figures:
        steps = in_hundreds(dynamics.warm_up())
        figures = dynamics.measure(steps)
        barostat.setFrequency(0)
        return figures | {"nvt_us": dynamics.time(steps) / steps * 1e6}

    return measure


@scenario(*STANDARD_SIZES)
def equilibrate(job: Job) -> Measurement:
    """seconds for npt to take a lattice that is 1% too wide to within 0.002 Å of its last value, for good"""
    warm, _ = under_pressure(job, FREE)
    crystal, system = warm.crystal, warm.context.getSystem()
    cells = crystal.box[0, 0] / (job.workload["a"] * ANGSTROM)
    context = warm.job.context(system)
    context.setPositions(crystal.positions)
    fresh = context.createCheckpoint()
    context.getIntegrator().step(20)

    def lattice_constant() -> float:
        box = context.getState().getPeriodicBoxVectors(asNumpy=True).value_in_unit(unit.angstrom)
        return float(np.trace(box) / (3 * cells))

    def measure() -> Figures:
        warm.warm_up()
        box = warm.context.getState().getPeriodicBoxVectors(asNumpy=True).value_in_unit(unit.nanometer)
        stretch = 1.01 * np.trace(box) / np.trace(crystal.box)
        context.loadCheckpoint(fresh)
        context.setPeriodicBoxVectors(*crystal.box * stretch)
        context.setPositions(crystal.positions * stretch)
        context.setVelocities(crystal.velocities())
        begun, times, constants = time.perf_counter(), [], []
        for _ in range(100):
            context.getIntegrator().step(20)
            constants.append(lattice_constant())
            times.append(time.perf_counter() - begun)
        last = np.mean(constants[50:])
        settled = np.flatnonzero(np.abs(np.array(constants) - last) > 0.002).max(initial=-1) + 1
        return {"atoms": len(crystal), "s": times[settled], "steps": int(20 * settled + 20), "a": float(last)}

    return measure


@scenario(*STANDARD_SIZES)
def tension(job: Job) -> Measurement:
    """a strain of 1e-3 a ps with free sides, reading the pressure every 100 steps; the stresses are in GPa"""
    dynamics, barostat = under_pressure(job, FREE)
    stresses: list[Array] = []

    def advance(steps: int) -> None:
        for _ in range(steps // 100):
            dynamics.integrator.step(100)
            stresses.append(-BAR_IN_GPA * np.diag(om.getPressureTensor(dynamics.context).value_in_unit(unit.bar)))

    om.getPressureTensor(dynamics.context)

    def measure() -> Figures:
        steps = in_hundreds(dynamics.warm_up())
        barostat.setPressure({"yy": 0, "zz": 0})
        barostat.setStrainRate("xx", 1e-3)
        figures = dynamics.measure(steps, advance)
        return figures | {
            "last_stress": float(stresses[-1][0]),
            "side_stress": float(np.mean(stresses, axis=0)[1:].mean()),
        }

    return measure


@scenario(*STANDARD_SIZES, workload="hea_solid")
def relax(job: Job) -> Measurement:
    """seconds from the ideal lattice to a largest force of 1e-3 eV/Å; one of a single kind is shaken by 0.05 Å first"""
    dynamics = start(job)
    crystal, context = dynamics.crystal, dynamics.context
    is_alloy = "potential" in job.workload and len(job.workload["elements"]) > 1
    shake = np.random.default_rng(7).normal(0, 0 if is_alloy else 0.05 * ANGSTROM, crystal.positions.shape)
    om.relax(context, 0.1 * om.eV / unit.angstrom)

    def measure() -> Figures:
        context.setPositions(crystal.positions + shake)
        builds, begun = dynamics.statistics()["list_builds"], time.perf_counter()
        result = om.relax(context)
        seconds = time.perf_counter() - begun
        assert result.converged
        builds = dynamics.statistics()["list_builds"] - builds
        return {"atoms": len(crystal), "s": seconds, "evaluations": result.evaluations, "builds": builds}

    return measure


@scenario(*STANDARD_SIZES, workload="hea_solid")
def swaps(job: Job) -> Measurement:
    """millions of swap trials a second at 600 K, and the share of its rate that dynamics keeps afterward"""
    crystal, swaps = job.crystal(), om.MonteCarloSwaps(600, frequency=0)
    dynamics = Dynamics(job, crystal, crystal.force(), [swaps])
    context = dynamics.context
    swaps.attempt(context, 1)

    def rate_of(trials: int) -> float:
        before = swaps.getStatistics(context).trials
        seconds = dynamics.time(trials, lambda count: swaps.attempt(context, count))
        return (swaps.getStatistics(context).trials - before) / seconds / 1e6

    def measure() -> Figures:
        steps = dynamics.warm_up()
        before, state = dynamics.measure(steps), context.getState(positions=True, velocities=True)
        if not swaps.getStatistics(context).isLocal:
            return {"atoms": len(crystal), "trials": rate_of(job.min_steps)}
        rate_of(len(crystal)), dynamics.time(2)  # compiles what a random order needs
        figures = {
            "atoms": len(crystal),
            "trials": rate_of(20 * len(crystal)),
            "in_one_round": rate_of(len(crystal) // 10),
        }
        made = swaps.getStatistics(context)
        dynamics.warm_up()
        figures |= {"accepted": made.accepted / made.trials, "kept": dynamics.measure(steps)["rate"] / before["rate"]}
        swaps.setFrequency(100)
        figures["with_defaults"] = dynamics.measure(steps // 100 * 100 or 100)["rate"] / before["rate"]
        return figures | (lammps_peer.measure_swaps(job.lammps, crystal, state) if job.lammps else {})

    return measure
