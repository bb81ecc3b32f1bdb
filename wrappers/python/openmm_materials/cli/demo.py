"""Melt a built-in metal on the fastest platform present.

Heats a copper crystal until it melts, then runs at constant energy and reports the temperature, energy drift and speed.
"""

import argparse
import shutil
import time
from collections.abc import Iterator

import numpy as np
import openmm
from openmm import unit
from tqdm import tqdm

from .. import EAMForce, EAMPotential, eV, getPluginLoadFailures, getSupportedPlatforms
from ..units import Floats

LATTICE_CONSTANT = 0.378  # nm: the density of the liquid
BATH_TEMPERATURE = 2000.0  # K
TIME_STEP = 0.002  # ps
REPORTS = 20

#: Unit cells along an edge and steps in each stage, which make for a run of a few seconds.
SIZES = {"CUDA": (30, 10000), "OpenCL": (16, 2000), "CPU": (10, 2000), "Reference": (5, 1000)}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--platform", choices=SIZES, help="the default is the fastest")
    parser.add_argument("--cells", type=_positive, help="unit cells of four atoms along each edge")
    parser.add_argument("--steps", type=_positive, help="steps in each of the two stages")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a positive whole number, not {text!r}")
    return int(text)


def _choose_platform(requested: str | None) -> str:
    failures = getPluginLoadFailures()
    if requested in failures:
        raise openmm.OpenMMException(f"{requested} cannot be used. {failures[requested]}")
    if requested is None and "CUDA" in failures and shutil.which("nvidia-smi"):
        print(f"This machine has an NVIDIA driver, but CUDA cannot be used. {failures['CUDA']}")
    supported = [requested] if requested else getSupportedPlatforms()
    if not supported:
        raise openmm.OpenMMException(f"No platform can be used. {failures['Reference']}")
    return supported[0]


def _crystal(cells: int) -> tuple[openmm.System, Floats]:
    corners = np.indices((cells,) * 3).reshape(3, -1).T
    basis = np.array([[0, 0, 0], [0, 0.5, 0.5], [0.5, 0, 0.5], [0.5, 0.5, 0]])
    positions = LATTICE_CONSTANT * (corners[:, None] + basis).reshape(-1, 3)
    potential = EAMPotential.zhou2004(["Cu"])
    system = openmm.System()
    system.setDefaultPeriodicBoxVectors(*(cells * LATTICE_CONSTANT * np.eye(3)))
    mass = potential.masses[0].value_in_unit(unit.dalton)
    for _ in positions:
        system.addParticle(mass)
    force = EAMForce(potential)
    force.addParticles(["Cu"] * len(positions))
    system.addForce(force)
    return system, positions


def _advance(context: openmm.Context, steps: int, label: str) -> Iterator[tuple[float, float, float]]:
    """Runs with a progress bar, yielding the time in ps, the temperature in K and the energy in eV an atom."""
    atoms = context.getSystem().getNumParticles()
    with tqdm(total=steps, desc=label, unit="step") as bar:
        for done in np.linspace(0, steps, min(REPORTS, steps) + 1).astype(int):
            context.getIntegrator().step(int(done - bar.n))
            state = context.getState(energy=True)
            kinetic = state.getKineticEnergy()
            temperature = (2 * kinetic / (3 * atoms * unit.MOLAR_GAS_CONSTANT_R)).value_in_unit(unit.kelvin)
            bar.set_postfix_str(f"{temperature:.0f} K", refresh=False)
            bar.update(int(done - bar.n))
            yield done * TIME_STEP, temperature, (kinetic + state.getPotentialEnergy()).value_in_unit(eV) / atoms


def _crystal_order(context: openmm.Context) -> float:
    """The amplitude of the (200) reflection: 1 for the perfect lattice, and near 0 for a liquid."""
    positions = context.getState(positions=True).getPositions(asNumpy=True).value_in_unit(unit.nanometer)
    return float(np.abs(np.exp(4j * np.pi * positions / LATTICE_CONSTANT).mean(axis=0)).mean())


def run(args: argparse.Namespace) -> int:
    platform = _choose_platform(args.platform)
    cells, steps = args.cells or SIZES[platform][0], args.steps or SIZES[platform][1]
    system, positions = _crystal(cells)
    print(f"Melting {len(positions):,} copper atoms on the {platform} platform.", flush=True)

    integrator = openmm.CompoundIntegrator()
    integrator.addIntegrator(openmm.LangevinMiddleIntegrator(BATH_TEMPERATURE, 5.0, TIME_STEP))
    integrator.addIntegrator(openmm.VerletIntegrator(TIME_STEP))
    context = openmm.Context(system, integrator, openmm.Platform.getPlatform(platform))
    context.setPositions(positions)
    context.setVelocitiesToTemperature(2 * BATH_TEMPERATURE)  # half goes into potential energy
    for _ in _advance(context, steps, "heating"):
        pass

    integrator.setCurrentIntegrator(1)
    start = time.perf_counter()
    times, temperatures, energies = np.transpose(list(_advance(context, steps, "constant energy")))
    rate = steps / (time.perf_counter() - start)

    order = _crystal_order(context)
    print(f"temperature    {temperatures.mean():.0f} K")
    print(f"crystal order  {order:.2f} ({'melted' if order < 0.2 else 'still a crystal'})")
    print(f"energy drift   {np.polyfit(times, energies, 1)[0]:.1e} eV/atom/ps")
    print(
        f"speed          {rate * len(positions) / 1e6:.3g} million atom-steps/s, {rate * TIME_STEP * 86.4:.4g} ns/day"
    )
    return 0
