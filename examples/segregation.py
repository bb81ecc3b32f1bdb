"""Copper segregates to the surfaces of a nickel slab."""

import argparse

import matplotlib.pyplot as plt
import numpy as np
import openmm as mm
from ase.build import fcc111
from openmm import unit

import openmm_materials as om
from openmm_materials.ase import to_atoms, to_openmm

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--width", type=int, default=12, help="atoms along each edge of a layer, an even number")
parser.add_argument("--steps", type=int, default=3000, help="of 4 fs")
options = parser.parse_args()

KELVIN, LAYERS = 800, 24
slab = fcc111("Ni", (options.width, options.width, LAYERS), a=3.57, orthogonal=True)
slab.symbols[np.random.default_rng(1).permutation(len(slab))[: len(slab) // 10]] = "Cu"
system, _, positions = to_openmm(slab, om.EAMPotential.zhou2004(["Ni", "Cu"]))
system.addForce(om.MonteCarloSwaps(KELVIN, frequency=50, trialsPerAtom=0.5))
integrator = mm.LangevinMiddleIntegrator(KELVIN, 5 / unit.picosecond, 4 * unit.femtosecond)
context = mm.Context(system, integrator, mm.Platform.getPlatform(om.getSupportedPlatforms()[0]))
context.setPositions(positions)


def copper_by_layer() -> np.ndarray:
    """In percent."""
    atoms = to_atoms(context.getState(positions=True), slab)
    return 100 * np.reshape((atoms.symbols == "Cu")[atoms.positions[:, 2].argsort()], (LAYERS, -1)).mean(axis=1)


at_first = copper_by_layer()
integrator.step(options.steps // 2)
samples = []
for _ in range(10):
    integrator.step(options.steps // 20)
    samples.append(copper_by_layer())
profile = np.mean(samples, axis=0)

print(f"copper in the surfaces: {profile[[0, -1]].mean():.0f} %")
print(f"copper inside: {profile[3:-3].mean():.1f} %")
plt.plot(at_first, "o--", color="gray", label="at first")
plt.plot(profile, "o-", color="chocolate", label=f"at {KELVIN} K")
plt.gca().set(xlabel="layer", ylabel="copper (%)", title="A (111) slab of nickel with 10% copper")
plt.legend()
plt.savefig("segregation.png", dpi=150, bbox_inches="tight")
