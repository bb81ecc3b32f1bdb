"""The dielectric constant of MgO at 300 K, from a shell model in an electric field, with OpenMM's Drude integrator.

The parameters are from Lewis and Catlow, J. Phys. C 18, 1149 (1985). Each oxygen is a core and a light shell, joined by
a spring. The terms between ions act on the shells.
"""

import argparse

import numpy as np
import openmm as mm
from ase.build import bulk
from openmm import unit

import openmm_materials as om

eV, angstrom = om.eV, unit.angstrom
COULOMB = 14.399645 * eV * angstrom  # between two unit charges
SHELL_CHARGE, SHELL_MASS, SPRING = -2.86902, 0.4, 74.92 * eV / angstrom**2
CHARGES = {"Mg": 2, "O": -2 - SHELL_CHARGE, "shell": SHELL_CHARGE}
MASSES = {"Mg": 24.305, "O": 15.999 - SHELL_MASS, "shell": SHELL_MASS}
FIELD = 0.5  # V/nm

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--cells", type=int, default=5, help="unit cells along each edge")
parser.add_argument("--steps", type=int, default=10000, help="steps of 0.5 fs in each of the two stages")
options = parser.parse_args()

crystal = bulk("MgO", "rocksalt", a=4.2, cubic=True).repeat(options.cells)
cores = np.flatnonzero(crystal.symbols == "O")
types = [*crystal.symbols, *["shell"] * len(cores)]
charges = np.array([CHARGES[name] for name in types])
sites = np.vstack([crystal.positions, crystal.positions[cores]]) / 10

ions = om.ChargedPairForce(10 * angstrom)
ions.setCoulombMethod(ions.PME)
ions.setElectricField([0, 0, FIELD])
ions.addParticles(types, charges)
ions.addPairTerm("Mg", "shell", om.Buckingham(1428.5 * eV, 0.2945 * angstrom, 0))
ions.addPairTerm("shell", "shell", om.Buckingham(22764 * eV, 0.149 * angstrom, 27.88 * eV * angstrom**6))
springs = mm.DrudeForce()
polarizability = COULOMB * SHELL_CHARGE**2 / SPRING
for shell, core in enumerate(cores.tolist(), start=len(crystal)):
    ions.addException(core, shell, 0, 0)
    springs.addParticle(shell, core, -1, -1, -1, SHELL_CHARGE, polarizability, 1, 1)

system = mm.System()
system.setDefaultPeriodicBoxVectors(*crystal.cell[:] / 10)
for name in types:
    system.addParticle(MASSES[name])
for force in ions, springs, om.StressBarostat(1 * unit.bar, 300 * unit.kelvin):
    system.addForce(force)

# The ions are kept at 300 K, and each shell's motion about its core at 1 K.
integrator = mm.DrudeLangevinIntegrator(300, 20, 1, 50, 0.5 * unit.femtosecond)
context = mm.Context(system, integrator, mm.Platform.getPlatform(om.getSupportedPlatforms()[0]))
context.setPositions(sites)
integrator.step(options.steps)

edges, polarizations = [], []
for _ in range(options.steps // 20):
    integrator.step(20)
    state = context.getState(positions=True)
    edge = state.getPeriodicBoxVectors()[2][2].value_in_unit(unit.nanometer)
    moved = state.getPositions(asNumpy=True).value_in_unit(unit.nanometer) / edge - sites / (crystal.cell[2, 2] / 10)
    edges.append(edge)
    polarizations.append(charges @ (moved - np.round(moved))[:, 2] / edge**2)  # e/nm^2

VACUUM_PERMITTIVITY = 0.05526349  # e/V/nm
print(f"lattice constant: {10 * np.mean(edges) / options.cells:.3f} A")
print(f"dielectric constant: {1 + np.mean(polarizations) / (VACUUM_PERMITTIVITY * FIELD):.2f}")
