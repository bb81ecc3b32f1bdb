"""Pulls a copper nanowire along [001] at 300 K until it yields, and plots stress against strain."""

import argparse

import matplotlib.pyplot as plt
import numpy as np
import openmm as mm
from ase.build import bulk
from openmm import app, unit

import openmm_materials as om
from openmm_materials.ase import to_openmm

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--cells", type=int, default=8, help="unit cells across the wire, which is three times as long")
parser.add_argument("--steps", type=int, default=300, help="steps of 5 fs for each 0.2%% of strain")
options = parser.parse_args()

wire = bulk("Cu", a=3.63, cubic=True).repeat((options.cells, options.cells, 3 * options.cells))
across = wire.positions[:, :2] - wire.cell.lengths()[:2] / 2
wire = wire[np.linalg.norm(across, axis=1) < wire.cell[0, 0] / 2 - 0.1]
wire.pbc = (False, False, True)
metal_volume = len(wire) * (3.63 * unit.angstrom) ** 3 / 4

system, topology, positions = to_openmm(wire, om.EAMPotential.zhou2004(["Cu"]))
barostat = om.StressBarostat({"zz": 0}, 300 * unit.kelvin)
system.addForce(barostat)
integrator = mm.LangevinMiddleIntegrator(300 * unit.kelvin, 2 / unit.picosecond, 5 * unit.femtosecond)
platform = mm.Platform.getPlatform(om.getSupportedPlatforms()[0])
context = app.Simulation(topology, system, integrator, platform).context
context.setPositions(positions)
om.relax(context, pressure={"zz": 0})  # its surface pulls a thin wire shorter
context.setVelocitiesToTemperature(600 * unit.kelvin)  # half of it goes into potential energy


def mean_stress(samples: int = 5) -> float:
    """In GPa. The pressure is an average over the box, so scale it from the box's volume to the metal's."""
    pressure = 0.0
    for _ in range(samples):
        integrator.step(options.steps // samples)
        pressure += om.getPressureTensor(context).value_in_unit(unit.giga * unit.pascal)[2, 2] / samples
    return float(-pressure * (context.getState().getPeriodicBoxVolume() / metal_volume))


integrator.step(20 * options.steps)
barostat.setPressure({})
barostat.setStrainRate("zz", 0.002 / (options.steps * integrator.getStepSize()))
strains = 0.002 * (np.arange(125) + 0.5)
stresses = np.array([mean_stress() for _ in strains]) / (1 + strains)  # the force over the first cross-section

peak = stresses.argmax()
print(f"Young's modulus: {np.polyfit(strains[:16], stresses[:16], 1)[0]:.0f} GPa")
print(f"yield stress: {stresses[peak]:.2f} GPa")
print(f"yield strain: {100 * strains[peak]:.1f} %")
plt.plot(100 * strains, stresses)
title = f"A copper wire {0.363 * options.cells:.1f} nm thick, at 300 K"
plt.gca().set(xlabel="engineering strain (%)", ylabel="engineering stress (GPa)", title=title)
plt.savefig("nanowire_tension.png", dpi=150)
