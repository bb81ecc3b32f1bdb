"""Presses a sphere into Cu(111), and dumps only the dislocations and faults under it, for OVITO."""

import argparse

import ase.io
import matplotlib.pyplot as plt
import numpy as np
import openmm as mm
from ase.build import fcc111
from ase.constraints import FixAtoms
from openmm import app, unit

import openmm_materials as om
from openmm_materials.ase import to_openmm
from openmm_materials.reporters import DumpReporter

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--width", type=int, default=40, help="atoms across the slab, an even number")
parser.add_argument("--steps", type=int, default=120, help="steps of 5 fs for each of 50 moves of the indenter")
options = parser.parse_args()

slab = fcc111("Cu", (options.width, options.width, options.width // 2), a=3.615, orthogonal=True, vacuum=0)
slab.set_constraint(FixAtoms(mask=slab.positions[:, 2] < 3))
system, topology, positions = to_openmm(slab, om.EAMPotential.zhou2004(["Cu"]))
x, y, top = slab.cell.lengths() / 10 * [0.5, 0.5, 1]
radius = 0.7 * x

# As LAMMPS's `fix indent`, with a stiffness of 10 eV/Å^3.
indenter = mm.CustomExternalForce(f"321600 * max(0, {radius} - r)^3; r = sqrt((x-{x})^2 + (y-{y})^2 + (z-height)^2)")
indenter.addGlobalParameter("height", top + radius)
indenter.setForceGroup(1)
for atom in np.flatnonzero(slab.positions[:, 2] > 6 * top):
    indenter.addParticle(atom)
system.addForce(indenter)
integrator = mm.LangevinMiddleIntegrator(10 * unit.kelvin, 1 / unit.picosecond, 5 * unit.femtosecond)
simulation = app.Simulation(topology, system, integrator, mm.Platform.getPlatform(om.getSupportedPlatforms()[0]))
simulation.context.setPositions(positions)
om.relax(simulation.context, 0.01 * om.eV / unit.angstrom)

depths, loads = np.linspace(0, 0.17 * radius, 50), []
inside = om.getStructureTypes(simulation.context) == 1  # the two surfaces would hide the rest
columns = ("id", "element", "x", "y", "z", "structure")
with DumpReporter("nanoindentation.dump", 5 * options.steps, columns, particles=inside, hide="fcc") as dump:
    simulation.reporters.append(dump)
    for depth in depths:
        simulation.context.setParameter("height", top + radius - depth)
        simulation.step(options.steps)
        forces = simulation.context.getState(forces=True, groups={1}).getForces(asNumpy=True)
        loads.append(-1.602177 * forces.value_in_unit(om.eV / unit.angstrom)[:, 2].sum())

defects = ase.io.read("nanoindentation.dump", index=-1)
assert isinstance(defects, ase.Atoms)
is_fault = defects.arrays["c_cna"].ravel() == 2
print(f"largest load: {max(loads):.0f} nN")
print(f"atoms in the dump: {100 * len(defects) / len(slab):.1f} %")
print(f"atoms in stacking faults: {is_fault.sum()}")
_, (curve, picture) = plt.subplots(1, 2, figsize=(11, 4), width_ratios=(1, 1.6), layout="constrained")
curve.plot(10 * depths, loads)
curve.set(xlabel="depth (Å)", ylabel="load (nN)", title=f"A sphere of {radius:.1f} nm radius on Cu(111)")
picture.scatter(*defects.positions[is_fault, 1:].T, s=12, color="crimson", label="stacking faults")
picture.scatter(
    *defects.positions[~is_fault, 1:].T, s=12, color="gray", alpha=0.5, label="dislocation cores, and the dent"
)
picture.set(xlabel="y (Å)", ylabel="z (Å)", xlim=(0, 20 * y), ylim=(0, 10 * top + 2), aspect="equal")
picture.legend(loc="lower left")
plt.savefig("nanoindentation.png", dpi=150)
