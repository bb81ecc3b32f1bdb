"""Melts NaCl with the Tosi-Fumi potential and PME, then measures the liquid's density and structure at 1200 K."""

import argparse

import matplotlib.pyplot as plt
import numpy as np
import openmm as mm
from ase import Atoms
from ase.build import bulk
from ase.neighborlist import neighbor_list
from openmm import app, unit

import openmm_materials as om
from openmm_materials.ase import to_atoms, to_openmm

# Tosi and Fumi (1964): A, sigma, C and D in eV and Å, with rho = 0.317 Å.
TOSI_FUMI = {
    ("Na", "Na"): (0.26370, 2.340, 1.04857, -0.49932),
    ("Na", "Cl"): (0.21096, 2.755, 6.99049, -8.6757),
    ("Cl", "Cl"): (0.15822, 3.170, 72.4015, -145.427),
}
eV, angstrom = om.eV, unit.angstrom


def tosi_fumi(atoms: Atoms) -> om.ChargedPairForce:
    force = om.ChargedPairForce(10 * angstrom)
    force.setCoulombMethod(force.PME)
    force.setUseTailCorrection(True)
    force.addParticles(atoms.symbols, np.where(atoms.symbols == "Na", 1, -1))
    for types, (a, sigma, c, d) in TOSI_FUMI.items():
        dispersion = c * eV * angstrom**6, d * eV * angstrom**8
        force.addPairTerm(*types, om.BornMayerHuggins(a * eV, 0.317 * angstrom, sigma * angstrom, *dispersion))
    return force


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--cells", type=int, default=5, help="unit cells along each edge")
parser.add_argument("--steps", type=int, default=10000, help="steps of 4 fs in each of the three stages")
options = parser.parse_args()

crystal = bulk("NaCl", "rocksalt", a=6.4, cubic=True).repeat(options.cells)  # at about the liquid's density
system, topology, positions = to_openmm(crystal, tosi_fumi)
barostat = om.StressBarostat({}, 1200 * unit.kelvin)
system.addForce(barostat)
integrator = mm.LangevinMiddleIntegrator(2500 * unit.kelvin, 2 / unit.picosecond, 4 * unit.femtosecond)
platform = mm.Platform.getPlatform(om.getSupportedPlatforms()[0])
simulation = app.Simulation(topology, system, integrator, platform)
simulation.context.setPositions(positions)
simulation.context.setVelocitiesToTemperature(2500 * unit.kelvin)
simulation.step(options.steps)  # melt at a fixed volume

integrator.setTemperature(1200 * unit.kelvin)
barostat.setPressure(1 * unit.bar)
simulation.step(options.steps)

edges = np.linspace(0, 8, 81)
r, shells = (edges[1:] + edges[:-1]) / 2, np.diff(4 / 3 * np.pi * edges**3)
correlations = {types: np.zeros_like(r) for types in TOSI_FUMI}
volumes, frames = [], 20
for _ in range(frames):
    simulation.step(options.steps // frames)
    liquid = to_atoms(simulation.context.getState(positions=True), crystal)
    volumes.append(liquid.get_volume())
    i, j, distances = neighbor_list("ijd", liquid, edges[-1])
    for (first, second), g in correlations.items():
        counts = np.histogram(distances[(liquid.symbols == first)[i] & (liquid.symbols == second)[j]], edges)[0]
        g += counts * volumes[-1] / (shells * (len(liquid) / 2) ** 2 * frames)

print(f"density: {1.66054 * crystal.get_masses().sum() / np.mean(volumes):.3f} g/cm3")
print(f"Na-Cl peak: {r[correlations['Na', 'Cl'].argmax()]:.2f} A")
for types, g in correlations.items():
    plt.plot(r, g, label="–".join(types))
plt.gca().set(xlabel="r (Å)", ylabel="g(r)", title="Molten NaCl at 1200 K and 1 bar")
plt.legend()
plt.savefig("molten_nacl.png", dpi=150)
