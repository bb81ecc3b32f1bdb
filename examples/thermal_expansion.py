"""The thermal expansion of copper, from its lattice constant under a barostat at rising temperatures."""

import argparse

import matplotlib.pyplot as plt
import numpy as np
import openmm as mm
from ase.build import bulk
from openmm import unit

import openmm_materials as om
from openmm_materials.ase import to_openmm


def lattice_constant(kelvin: float, cells: int, steps: int, device: int | None = None) -> float:
    """In Å, averaged over the second half of the run. `device` picks a GPU, where the platform has several."""
    crystal = bulk("Cu", a=3.63, cubic=True).repeat(cells)
    system, _, positions = to_openmm(crystal, om.EAMPotential.zhou2004(["Cu"]))
    system.addForce(om.StressBarostat(1 * unit.bar, kelvin))
    integrator = mm.LangevinMiddleIntegrator(kelvin, 5 / unit.picosecond, 5 * unit.femtosecond)
    if device is None:
        context = mm.Context(system, integrator, mm.Platform.getPlatform(om.getSupportedPlatforms()[0]))
    else:
        context = mm.Context(system, integrator, mm.Platform.getPlatformByName("CUDA"), {"DeviceIndex": str(device)})
    context.setPositions(positions)
    context.setVelocitiesToTemperature(2 * kelvin)  # half of it goes into potential energy
    integrator.step(steps // 2)
    edges = []
    for _ in range(steps // 40):
        integrator.step(20)
        edges.append(context.getState().getPeriodicBoxVectors()[0][0].value_in_unit(unit.angstrom))
    return float(np.mean(edges)) / cells


def report(temperatures: list[int], constants: list[float], picture: str) -> None:
    for kelvin, constant in zip(temperatures, constants, strict=True):
        print(f"lattice constant at {kelvin} K: {constant:.4f} A")
    slope, intercept = np.polyfit(temperatures, constants, 1)
    print(f"mean linear expansion: {1e6 * slope / intercept:.1f} ppm/K")
    plt.plot(temperatures, constants, "o-")
    plt.gca().set(xlabel="temperature (K)", ylabel="lattice constant (Å)", title="Copper at 1 bar")
    plt.savefig(picture, dpi=150, bbox_inches="tight")


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--cells", type=int, default=8, help="unit cells along each edge")
parser.add_argument("--steps", type=int, default=4000, help="steps of 5 fs at each temperature")
parser.add_argument("--temperatures", type=int, nargs="+", default=[100, 300, 500, 700, 900], help="in K")

if __name__ == "__main__":
    options = parser.parse_args()
    results = [lattice_constant(kelvin, options.cells, options.steps) for kelvin in options.temperatures]
    report(options.temperatures, results, "thermal_expansion.png")
