"""The scenarios that time something other than a step, and the drift of the energy."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import openmm as mm

import openmm_materials as om
from scenario import Measurement, scenario, start
from timing import Dynamics, Figures, Job, seconds_for


def periodic_nothing() -> mm.Force:
    """A barostat needs some periodic force."""
    force = mm.HarmonicBondForce()
    force.setUsesPeriodicBoundaryConditions(True)
    return force


@scenario("256k")
def barostat(job: Job) -> Measurement:
    """MonteCarloBarostat every 25 steps, beside the same Context without it, and the barostat with no force"""
    crystal = job.crystal()
    piston = mm.MonteCarloBarostat(1, job.workload["start_temperature"] / 2, 25)
    dynamics = Dynamics(job, crystal, crystal.force(), [piston])
    stock = Dynamics(job, crystal, None, [mm.MonteCarloBarostat(1, 300, 25), periodic_nothing()])

    def measure() -> Figures:
        # The barostat's first moves are 1% of the volume. It takes about 500 attempts to tune them.
        piston.setFrequency(1)
        dynamics.integrator.step(round(500 * job.warmup))
        piston.setFrequency(25)
        steps = 25 * max(1, dynamics.warm_up() // 25)
        figures, own = dynamics.measure(steps), sum(dynamics.phases(steps).values())
        piston.setFrequency(0)
        without, own_without = dynamics.measure(steps), sum(dynamics.phases(steps).values())
        return figures | {
            "builds_without": without["builds"],
            "attempt_us": (figures["us"] - without["us"]) * 25,
            "our_attempt_us": (own - own_without) * 25,
            "our_energy_us": sum(dynamics.phases(20, dynamics.read_energies).values()),
            "openmm_attempt_us": stock.time(steps) / steps * 25e6,
        }

    return measure


@scenario("32k", workload="hea_solid")
def update(job: Job) -> Measurement:
    """swapping two atoms' elements and reading the energy, beside a plain energy read"""
    crystal, random = job.crystal(), np.random.default_rng(6)
    force, species = crystal.eam_force(crystal.potential()), crystal.species()
    dynamics = Dynamics(job, crystal, force)
    repeats = job.min_steps
    pairs = iter(random.integers(len(crystal), size=(20 * repeats, 2)).tolist())

    def read() -> None:
        dynamics.context.getState(energy=True).getPotentialEnergy()

    def swap_and_read() -> None:
        i, j = next((i, j) for i, j in pairs if species[i] != species[j])
        species[i], species[j] = species[j], species[i]
        force.setParticleElement(i, species[i])
        force.setParticleElement(j, species[j])
        force.updateParametersInContext(dynamics.context)
        read()

    def measure() -> Figures:
        swap_and_read()
        plain, swapped = seconds_for(read, repeats), seconds_for(swap_and_read, repeats)
        return {"atoms": len(crystal), "swap_us": swapped * 1e6, "read_us": plain * 1e6, "reads": swapped / plain}

    return measure


@scenario("32k", workload="cu_liquid")
def drift(job: Job) -> Measurement:
    """the slope of the total energy over 50 times --min-steps, in eV an atom a ps"""
    dynamics = start(job)

    def measure() -> Figures:
        dynamics.warm_up()
        energies, stride = [], job.min_steps
        for _ in range(50):
            dynamics.integrator.step(stride)
            energies.append(sum(dynamics.energies()))
        times = np.arange(len(energies)) * stride * job.workload["dt"]
        return {"atoms": len(dynamics.crystal), "drift": float(np.polyfit(times, energies, 1)[0])}

    return measure


@scenario("2M")
def per_atom(job: Job) -> Measurement:
    """per-particle energies and virials into NumPy, nine times, beside filling a new array of the virials' size"""
    crystal = job.crystal()
    force = crystal.force()
    context = Dynamics(job, crystal, force).context
    reads: dict[str, Callable[[], object]] = {
        "energies": lambda: force.getParticleEnergies(context),
        "virials": lambda: force.getParticleVirials(context),
        "numpy_alone": lambda: np.ones((len(crystal), 3, 3)),
    }
    for read in reads.values():
        read()

    def measure() -> Figures:
        figures: Figures = {"atoms": len(crystal)}
        for name, read in reads.items():
            seconds = [seconds_for(read) for _ in range(9)]
            figures |= {f"{name}_s": float(np.median(seconds)), f"{name}_worst_s": max(seconds)}
        return figures

    return measure


@scenario("2M")
def setup(job: Job) -> Measurement:
    """building the force, and what it adds to making a Context and taking a first step, with kernels cached"""
    crystal = start(job).crystal
    system = crystal.empty_system()

    def first_step() -> float:
        begun = time.perf_counter()
        context = job.context(system)
        context.setPositions(crystal.positions)
        context.getIntegrator().step(1)
        context.getState(energy=True)
        return time.perf_counter() - begun

    def measure() -> Figures:
        without = min(first_step(), first_step())
        building = seconds_for(lambda: system.addForce(crystal.force()))
        added = first_step() - without
        return {"atoms": len(crystal), "force_s": building, "context_s": added, "openmm_s": without}

    return measure


@scenario("500")
def read_file(job: Job) -> Measurement:
    """reading a potential of about 10 MB: all the built-in metals as one file"""

    def measure() -> Figures:
        metals = ["Cu", "Ag", "Au", "Ni", "Pd", "Pt", "Al", "Pb", "Fe", "Mo", "Ta", "W", "Mg", "Co", "Ti", "Zr", "Cr"]
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "all.eam.alloy")
            built_in = om.EAMPotential.zhou2004(metals)
            om.EAMPotential.fromFunctions(
                metals,
                built_in.masses,
                embedding=built_in.embedding,
                density=lambda source, _, r: built_in.density(source, r),
                pair=built_in.pair,
                cutoff=built_in.cutoff,
                rhoMax=built_in.tables.rhoMax,
                numPoints=2400,
            ).write(path)
            return {"MB": path.stat().st_size / 1e6, "read_s": seconds_for(lambda: om.EAMPotential.read(path), 3)}

    return measure
