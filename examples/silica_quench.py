"""Quenches molten silica to a glass with the BKS potential, and counts the oxygen atoms around each silicon."""

import argparse

import matplotlib.pyplot as plt
import numpy as np
import openmm as mm
from ase import Atoms
from ase.neighborlist import neighbor_list
from ase.spacegroup import crystal
from openmm import app, unit

import openmm_materials as om
from openmm_materials.ase import to_atoms, to_openmm

# van Beest, Kramer and van Santen (1990): A, 1/rho and C in eV and Å. The last number is the radius of a repulsive
# core, without which a pair in the hot melt can cross its barrier and collapse.
BKS = {("Si", "O"): (18003.7572, 4.87318, 133.5381, 1.25), ("O", "O"): (1388.773, 2.76, 175.0, 1.70)}
eV, angstrom = om.eV, unit.angstrom


def bks(atoms: Atoms) -> om.ChargedPairForce:
    force = om.ChargedPairForce(9 * angstrom)
    force.setCoulombMethod(force.PME)
    force.addParticles(atoms.symbols, np.where(atoms.symbols == "Si", 2.4, -1.2))
    for types, (a, b, c, radius) in BKS.items():
        force.addPairTerm(*types, om.Buckingham(a * eV, angstrom / b, c * eV * angstrom**6), 5.5 * angstrom, shift=True)
        core = om.Expression("e*(s/r)^24", e=1 * eV, s=radius * angstrom)
        force.addPairTerm(*types, core, 2 * radius * angstrom, shift=True)
    return force


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--cells", type=int, default=4, help="unit cells of 24 atoms along each edge")
parser.add_argument(
    "--steps", type=int, default=30000, help="steps of 1.5 fs in the quench, after a fifth as many to melt"
)
options = parser.parse_args()

# Ideal cristobalite at 2.2 g/cm3, the density of the glass.
start = crystal(["Si", "O"], [(0, 0, 0), (1 / 8, 1 / 8, 1 / 8)], spacegroup=227, cellpar=7.13).repeat(options.cells)
system, topology, positions = to_openmm(start, bks)
integrator = mm.LangevinMiddleIntegrator(8000 * unit.kelvin, 10 / unit.picosecond, 1.5 * unit.femtosecond)
platform = mm.Platform.getPlatform(om.getSupportedPlatforms()[0])
simulation = app.Simulation(topology, system, integrator, platform)
simulation.context.setPositions(positions)
simulation.context.setVelocitiesToTemperature(8000 * unit.kelvin)
simulation.step(options.steps // 5)
for temperature in np.linspace(6000, 300, 50):
    integrator.setTemperature(temperature)
    simulation.step(options.steps // 50)

glass = to_atoms(simulation.context.getState(positions=True), start)
center, bonds = neighbor_list("iD", glass, {("Si", "O"): 2.0})
print(f"four-fold silicon: {100 * np.mean(np.bincount(center)[glass.symbols == 'Si'] == 4):.1f} %")
print(f"Si-O bond: {np.linalg.norm(bonds, axis=1).mean():.3f} A")

directions = bonds / np.linalg.norm(bonds, axis=1, keepdims=True)
for symbol, label in (("Si", "O–Si–O"), ("O", "Si–O–Si")):
    stars = (directions[center == atom] for atom in np.flatnonzero(glass.symbols == symbol))
    cosines = np.concatenate([(star @ star.T)[np.triu_indices(len(star), 1)] for star in stars])
    plt.hist(np.degrees(np.arccos(cosines)), bins=50, range=(80, 180), density=True, histtype="step", label=label)
plt.gca().set(xlabel="bond angle (°)", ylabel="probability density (1/°)", title="BKS silica glass at 300 K")
plt.legend()
plt.savefig("silica_quench.png", dpi=150)
