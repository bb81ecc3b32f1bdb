"""Short-range order in a ternary alloy as it is cooled, from swaps between steps of dynamics at zero pressure."""

import argparse
import itertools

import matplotlib.pyplot as plt
import numpy as np
import openmm as mm
from ase import Atoms
from ase.build import bulk
from ase.neighborlist import neighbor_list
from openmm import unit

import openmm_materials as om
from openmm_materials.ase import to_atoms, to_openmm

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--cells", type=int, default=8, help="unit cells along each edge")
parser.add_argument("--steps", type=int, default=3000, help="steps of 4 fs at each temperature")
parser.add_argument("--temperatures", type=int, nargs="+", default=[900, 750, 600, 450, 300], help="in K")
options = parser.parse_args()

ELEMENTS = ["Ni", "Cu", "Pd"]
PAIRS = list(itertools.combinations(ELEMENTS, 2))
alloy = bulk("Ni", a=3.72, cubic=True).repeat(options.cells)
alloy.symbols = np.random.default_rng(1).permutation(np.resize(ELEMENTS, len(alloy)))
system, _, positions = to_openmm(alloy, om.EAMPotential.zhou2004(ELEMENTS))
swaps = om.MonteCarloSwaps(options.temperatures[0], frequency=50, trialsPerAtom=1)
barostat = om.StressBarostat(0, options.temperatures[0])
system.addForce(swaps)
system.addForce(barostat)
integrator = mm.LangevinMiddleIntegrator(options.temperatures[0], 5 / unit.picosecond, 4 * unit.femtosecond)
context = mm.Context(system, integrator, mm.Platform.getPlatform(om.getSupportedPlatforms()[0]))
context.setPositions(positions)


def warren_cowley(atoms: Atoms) -> list[float]:
    """For nearest neighbors: 0 in a random alloy, and negative for two elements that attract each other."""
    names = np.array(atoms.get_chemical_symbols())
    first, second = (names[ends] for ends in neighbor_list("ij", atoms, 3.15))
    return [1 - np.mean(second[first == a] == b) / np.mean(names == b) for a, b in PAIRS]


orders = []
for kelvin in options.temperatures:
    for each in integrator, swaps, barostat:
        each.setTemperature(kelvin)
    integrator.step(options.steps // 2)
    samples = []
    for _ in range(5):
        integrator.step(options.steps // 10)
        samples.append(warren_cowley(to_atoms(context.getState(positions=True), alloy)))
    orders.append(np.mean(samples, axis=0))

made = swaps.getStatistics(context)
print(f"accepted: {100 * made.accepted / made.trials:.0f} % of {made.trials} trials")
for pair, order in zip(PAIRS, np.transpose(orders), strict=True):
    print(f"{'-'.join(pair)} at {options.temperatures[-1]} K: {order[-1]:.2f}")
    plt.plot(options.temperatures, order, "o-", label="-".join(pair))
plt.axhline(0, color="gray", linewidth=0.5)
plt.gca().set(xlabel="temperature (K)", ylabel="Warren-Cowley parameter", title="Nearest neighbors in NiCuPd")
plt.legend()
plt.savefig("short_range_order.png", dpi=150, bbox_inches="tight")
