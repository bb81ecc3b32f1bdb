"""A Cu(111) slab in TIP3P water from one createSystem, and the layers that the water forms on it."""

import argparse
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import openmm as mm
from ase.build import fcc111
from openmm import app, unit

import openmm_materials as om
from openmm_materials.ase import to_openmm

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--water", type=float, default=3.0, help="thickness of the water, in nm")
parser.add_argument("--steps", type=int, default=10000, help="steps of 2 fs to settle, and as many to sample")
options = parser.parse_args()

slab = fcc111("Cu", (8, 10, 6), a=3.63, orthogonal=True, periodic=True)
_, metal, metal_positions = to_openmm(slab, om.EAMPotential.zhou2004(["Cu"]))
width, depth, thickness = slab.cell.lengths() / 10

field = app.ForceField("tip3p.xml", str(Path(__file__).with_name("copper.xml")))
model = app.Modeller(app.Topology(), [])
model.addSolvent(field, boxSize=mm.Vec3(width, depth, options.water))
top = max(position[2] for position in model.positions)
model.add(metal, metal_positions + np.array([0, 0, top.value_in_unit(unit.nanometer) + 0.15]) * unit.nanometer)
model.topology.setUnitCellDimensions(mm.Vec3(width, depth, options.water + thickness + 0.2))

system = field.createSystem(model.topology, nonbondedMethod=app.PME, nonbondedCutoff=0.9 * unit.nanometer)
system.addForce(om.StressBarostat({"zz": 1 * unit.bar}, 300 * unit.kelvin))
integrator = mm.LangevinMiddleIntegrator(300 * unit.kelvin, 5 / unit.picosecond, 2 * unit.femtosecond)
platform = mm.Platform.getPlatform(om.getSupportedPlatforms()[0])
simulation = app.Simulation(model.topology, system, integrator, platform)
simulation.context.setPositions(model.positions)
om.relax(simulation.context, maxForce=0.5 * om.eV / unit.angstrom)
simulation.context.setVelocitiesToTemperature(300 * unit.kelvin)
simulation.step(options.steps)

symbols = np.array([atom.element.symbol for atom in model.topology.atoms()])
layer = len(slab) // 6
heights, spacings = [], []
for _ in range(50):
    simulation.step(options.steps // 50)
    state = simulation.context.getState(positions=True)
    z = state.getPositions(asNumpy=True).value_in_unit(unit.nanometer)[:, 2]
    period = state.getPeriodicBoxVectors()[2][2].value_in_unit(unit.nanometer)
    bottom, surface = z[symbols == "Cu"][:layer].mean(), z[symbols == "Cu"][-layer:].mean()
    oxygens = z[symbols == "O"]
    heights.append(np.minimum((oxygens - surface) % period, (bottom - oxygens) % period))
    spacings.append((surface - bottom) / 5)

counts, edges = np.histogram(heights, bins=np.arange(0, options.water / 2, 0.02))
density = counts / (len(heights) * 2 * width * depth * 0.02) / 33.43  # 33.43 molecules per nm3 is 1 g/cm3
middles = 10 * (edges[1:] + edges[:-1]) / 2
print(f"copper layer spacing: {10 * np.mean(spacings):.3f} A")
print(f"first water layer: {middles[density.argmax()]:.1f} A")
plt.plot(middles, density)
plt.gca().set(
    xlabel="height of oxygen above the surface (Å)", ylabel="density (g/cm³)", title="Water on Cu(111) at 300 K"
)
plt.savefig("metal_water.png", dpi=150)
