"""The melting point of copper, from a crystal and its melt that share a box at constant enthalpy.

Melting takes up heat and freezing gives it off, so the temperature settles where neither happens.
"""

import argparse

import matplotlib.pyplot as plt
import numpy as np
import openmm as mm
from ase.build import bulk
from openmm import unit

import openmm_materials as om
from openmm_materials.ase import to_openmm

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--potential", help="an EAM file for copper (default: the built-in one)")
parser.add_argument("--guess", type=float, default=1150, help="in K, within about 150 K of the melting point")
parser.add_argument("--cells", type=int, default=6, help="unit cells across the box, which is four times as long")
parser.add_argument("--steps", type=int, default=40000, help="steps of 5 fs at constant enthalpy")
options = parser.parse_args()

crystal = bulk("Cu", a=3.7, cubic=True).repeat((options.cells, options.cells, 4 * options.cells))
potential = om.EAMPotential.read(options.potential) if options.potential else om.EAMPotential.zhou2004(["Cu"])
system, _, positions = to_openmm(crystal, potential)
barostat = om.StressBarostat(1 * unit.bar, options.guess)
system.addForce(barostat)
integrator = mm.VerletIntegrator(5 * unit.femtosecond)
context = mm.Context(system, integrator, mm.Platform.getPlatform(om.getSupportedPlatforms()[0]))
context.setPositions(positions)
speed_squared_a_kelvin = 0.0083144626 / crystal.get_masses()[:, None]  # along one axis, in (nm/ps)^2
random = np.random.default_rng()


def hold_at(kelvins: np.ndarray, picoseconds: int) -> None:
    """Draws new velocities every 0.1 ps, with a temperature for each atom."""
    for _ in range(10 * picoseconds):
        context.setVelocities(random.normal(0, np.sqrt(speed_squared_a_kelvin * kelvins), (len(crystal), 3)))
        integrator.step(20)


def temperature() -> float:
    velocities = context.getState(velocities=True).getVelocities(asNumpy=True) / (unit.nanometer / unit.picosecond)
    return float(np.mean(velocities**2 / speed_squared_a_kelvin))


guess = np.full((len(crystal), 1), options.guess)
hold_at(guess, 2)
barostat.setPressure({"zz": 1})  # the crystal keeps its width while the upper half melts
hold_at(np.where(crystal.get_scaled_positions()[:, 2:] > 0.49, 2 * guess, guess), 4)
hold_at(guess, 2)

barostat.setPressure({"xx=yy": 1, "zz": 1})
temperatures = []
for _ in range(options.steps // 100):
    integrator.step(100)
    temperatures.append(temperature())

melting_point = float(np.mean(temperatures[len(temperatures) // 2 :]))
print(f"melting point: {melting_point:.0f} K")
plt.plot(0.5 * np.arange(len(temperatures)), temperatures)
plt.axhline(melting_point, color="black")
plt.gca().set(xlabel="time (ps)", ylabel="temperature (K)", title="Solid and liquid copper in one box, at 1 bar")
plt.savefig("melting_point.png", dpi=150, bbox_inches="tight")
