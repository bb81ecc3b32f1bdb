"""A collision cascade in copper, with ZBL for the close encounters, and the vacancies that it leaves."""

import argparse

import matplotlib.pyplot as plt
import numpy as np
import openmm as mm
from ase.build import bulk
from openmm import app, unit
from scipy.spatial import KDTree

import openmm_materials as om
from openmm_materials.ase import to_openmm

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--cells", type=int, default=20, help="unit cells along each edge")
parser.add_argument("--energy", type=float, default=1000, help="of the knock-on atom, in eV")
parser.add_argument("--time", type=float, default=10, help="in ps")
options = parser.parse_args()


# A potential fitted to the crystal is arbitrary at short range. The splice ends well inside the bond length of 2.56 Å.
copper = om.EAMPotential.zhou2004(["Cu"]).withZBL(1.0 * unit.angstrom, 2.0 * unit.angstrom)
crystal = bulk("Cu", a=3.615, cubic=True).repeat(options.cells)
system, topology, positions = to_openmm(crystal, copper)
integrator = mm.VerletIntegrator(2 * unit.femtosecond)
platform = mm.Platform.getPlatform(om.getSupportedPlatforms()[0])
context = app.Simulation(topology, system, integrator, platform).context
context.setPositions(positions)
context.setVelocitiesToTemperature(200 * unit.kelvin)  # settles at 100 K
integrator.step(200)

# A direction of high index, which is no channel.
velocities = context.getState(velocities=True).getVelocities(asNumpy=True)
speed = unit.sqrt(2 * options.energy * om.eV / system.getParticleMass(0))
velocities[0] = speed * np.array([1, 3, 5]) / np.sqrt(35)
context.setVelocities(velocities)
context.setTime(0)

sites = KDTree(crystal.positions, boxsize=crystal.cell.lengths())
times, vacancies, energies = [0.0], [0], []
while times[-1] < options.time:
    # No atom may move more than 0.02 Å in a step.
    fastest = np.linalg.norm(context.getState(velocities=True).getVelocities(asNumpy=True), axis=1).max()
    integrator.setStepSize(min(0.002 / fastest, 0.002))
    integrator.step(25)
    state = context.getState(positions=True, energy=True)
    _, occupied = sites.query(state.getPositions(asNumpy=True).value_in_unit(unit.angstrom))
    times.append(state.getTime().value_in_unit(unit.picosecond))
    vacancies.append(len(crystal) - len(np.unique(occupied)))  # sites that are nearest to no atom
    energies.append((state.getPotentialEnergy() + state.getKineticEnergy()).value_in_unit(om.eV))

print(f"most vacancies: {max(vacancies)}")
print(f"surviving Frenkel pairs: {vacancies[-1]}")
print(f"energy change: {energies[-1] - energies[0]:.2f} eV")
plt.semilogx(times[1:], vacancies[1:])
plt.gca().set(xlabel="time (ps)", ylabel="vacancies", title=f"A cascade of {options.energy:.0f} eV in copper at 100 K")
plt.savefig("cascade.png", dpi=150)
