"""The free energy of solid copper, by turning an Einstein crystal into it (Frenkel and Ladd, 1984)."""

import argparse
from collections.abc import Iterator

import matplotlib.pyplot as plt
import numpy as np
import openmm as mm
from ase.build import bulk
from openmm import unit

import openmm_materials as om
from openmm_materials.ase import to_openmm

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--potential", help="an EAM file for copper (default: the built-in one)")
parser.add_argument("--temperature", type=float, default=600, help="in K")
parser.add_argument("--cells", type=int, default=6, help="unit cells along each edge")
parser.add_argument("--steps", type=int, default=6000, help="steps of 4 fs in each of eleven stages")
options = parser.parse_args()

HBAR, KT = 0.0635078, 0.0083144626 * options.temperature  # in kJ/mol ps, and kJ/mol
crystal = bulk("Cu", a=3.63, cubic=True).repeat(options.cells)
potential = om.EAMPotential.read(options.potential) if options.potential else om.EAMPotential.zhou2004(["Cu"])
count, mass, fractions = len(crystal), crystal.get_masses()[0], crystal.get_scaled_positions()


def start(system: mm.System, edge: float) -> mm.Context:
    system.setDefaultPeriodicBoxVectors(*np.eye(3) * edge)
    integrator = mm.LangevinMiddleIntegrator(options.temperature, 10 / unit.picosecond, 4 * unit.femtosecond)
    context = mm.Context(system, integrator, mm.Platform.getPlatform(om.getSupportedPlatforms()[0]))
    context.setPositions(fractions * edge)
    return context


def sample(context: mm.Context) -> Iterator[tuple[float, float]]:
    """Every 20 steps, the box's edge and the mean squared displacement about the center of mass."""
    context.getIntegrator().step(options.steps // 5)
    for _ in range(options.steps // 25):
        context.getIntegrator().step(20)
        state = context.getState(positions=True)
        edge = state.getPeriodicBoxVectors()[0][0] / unit.nanometer
        yield edge, (state.getPositions(asNumpy=True) / unit.nanometer - fractions * edge).var(axis=0).sum()


# The volume at 1 bar, and the springs with which the atoms would vibrate as far as they do in the metal.
metal, mixed = (to_openmm(crystal, potential)[0] for _ in range(2))
metal.addForce(om.StressBarostat(1 * unit.bar, options.temperature))
edge, squared = np.mean(list(sample(start(metal, crystal.cell[0, 0] / 10))), axis=0)
spring = 3 * KT / squared

springs = mm.CustomExternalForce(f"(1 - share) * {spring / 2} * ((x - x0)^2 + (y - y0)^2 + (z - z0)^2)")
mixture = mm.CustomCVForce("share * metal")
mixture.addCollectiveVariable("metal", mm.XmlSerializer.clone(mixed.getForce(0)))
for name in "x0", "y0", "z0":
    springs.addPerParticleParameter(name)
for atom, site in enumerate(fractions * edge):
    springs.addParticle(atom, site)
mixed.removeForce(0)
for force in springs, mixture:
    force.addGlobalParameter("share", 0)
    mixed.addForce(force)

context = start(mixed, edge)
nodes, weights = np.polynomial.legendre.leggauss(10)
shares, slopes = (nodes + 1) / 2, []
for share in shares:
    context.setParameter("share", share)
    gaps = [mixture.getCollectiveVariableValues(context)[0] / count - spring * msd / 2 for _, msd in sample(context)]
    slopes.append(np.mean(gaps))

# The center of mass is on no spring in the metal: it is free within the volume of one atom.
einstein = 3 * (count - 1) * KT * np.log(HBAR * np.sqrt(spring / mass) / KT)
center = -KT * np.log(edge**3 / count * (count * mass * KT / (2 * np.pi * HBAR**2)) ** 1.5)
print(f"lattice constant: {10 * edge / options.cells:.4f} A")
print(f"free energy: {((einstein + center) / count + weights @ slopes / 2) / 96.485332:.4f} eV an atom")
plt.plot(shares, np.array(slopes) / 96.485332, "o-")
title = f"From an Einstein crystal to copper, at {options.temperature:.0f} K"
plt.gca().set(xlabel="the metal's share, λ", ylabel="dF/dλ (eV an atom)", title=title)
plt.savefig("free_energy.png", dpi=150, bbox_inches="tight")
