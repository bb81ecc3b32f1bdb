"""A collision cascade in copper, with a ZBL core, electronic stopping and a thermostat at the border."""

import argparse

import matplotlib.pyplot as plt
import numpy as np
import openmm as mm
from ase.build import bulk
from openmm import unit

import openmm_materials as om
from openmm_materials.ase import to_openmm

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--cells", type=int, default=20, help="unit cells along each edge")
parser.add_argument("--energy", type=float, default=1000, help="of the knock-on atom, in eV")
parser.add_argument("--time", type=float, default=10, help="in ps")
options = parser.parse_args()

# A potential fitted to the crystal is arbitrary at short range. The splice ends well inside the bond length of 2.56 Å.
copper = om.EAMPotential.zhou2004(["Cu"]).withZBL(1.0 * unit.angstrom, 2.0 * unit.angstrom)
crystal = bulk("Cu", a=3.625, cubic=True).repeat(options.cells)
system, _, positions = to_openmm(crystal, copper)
edge, EV = crystal.cell[0, 0], 96.485332

# Between stretches of plain dynamics, this takes one step of no length, so no atom's data leaves the device. An atom
# above 10 eV feels Lindhard's drag of 2/ps, and the border is held at 100 K.
bath = mm.CustomIntegrator(0)
for name in "elapsed", "stopped", "speeds":
    bath.addGlobalVariable(name, 0)
for name in "friction", "before":
    bath.addPerDofVariable(name, 0)
bath.addComputePerDof("before", "v")
bath.addComputePerDof("v", f"v * exp(-2 * elapsed * step(m * dot(v, v) / 2 - {10 * EV}))")
bath.addComputeSum("stopped", "m * (before^2 - v^2) / 2")
bath.addComputePerDof("v", "a * v + sqrt((1 - a^2) * 0.0083145 * 100 / m) * gaussian; a = exp(-friction * elapsed)")
bath.addComputeSum("speeds", "(v / 10)^16")  # the fastest atom outweighs all the others
verlet, integrator = mm.VerletIntegrator(2 * unit.femtosecond), mm.CompoundIntegrator()
integrator.addIntegrator(verlet)
integrator.addIntegrator(bath)
context = mm.Context(system, integrator, mm.Platform.getPlatform(om.getSupportedPlatforms()[0]))
is_border = (np.abs(crystal.positions - edge / 2) > edge / 2 - 3.7).any(axis=1)
bath.setPerDofVariableByName("friction", np.outer(is_border, [5.0, 5.0, 5.0]))
context.setPositions(positions)
context.setVelocitiesToTemperature(200 * unit.kelvin)  # settles at 100 K
integrator.step(200)

# A direction of high index, which is no channel.
direction = np.array([1, 3, 5]) / np.sqrt(35)
struck = np.linalg.norm(crystal.positions - edge * (0.5 - 0.2 * direction), axis=1).argmin()
velocities = context.getState(velocities=True).getVelocities(asNumpy=True)
velocities[struck] = unit.sqrt(2 * options.energy * om.eV / system.getParticleMass(0)) * direction
context.setVelocities(velocities)


def use_bath(elapsed: float) -> float:
    """Returns the eV that the electrons took, and sets the step in which no atom moves more than 0.02 Å."""
    bath.setGlobalVariableByName("elapsed", elapsed)
    integrator.setCurrentIntegrator(1)
    integrator.step(1)
    integrator.setCurrentIntegrator(0)
    verlet.setStepSize(min(0.002 / (10 * bath.getGlobalVariableByName("speeds") ** (1 / 16)), 0.002))
    return float(bath.getGlobalVariableByName("stopped")) / EV


def positions_in(state: mm.State) -> np.ndarray:
    return np.asarray(state.getPositions(asNumpy=True).value_in_unit(unit.angstrom)) % edge


stopped, time, times, counts = use_bath(0), 0.0, [], [0]
for next_look in np.geomspace(0.05, options.time, 16):
    while time < next_look:
        step = verlet.getStepSize().value_in_unit(unit.picosecond)
        steps = 25 if step < 0.0005 else 75  # fast atoms change their speed quickly
        integrator.step(steps)
        stopped += use_bath(steps * step)
        time += steps * step
    is_defect = om.getStructureTypes(context) != 1
    if is_defect.sum() >= max(counts):
        peak, peak_defects = context.getState(positions=True), is_defect
    times.append(time)
    counts.append(is_defect.sum())

print(f"most atoms out of the lattice: {max(counts)}")
print(f"at the end: {counts[-1]}")
print(f"lost to the electrons: {stopped:.0f} eV")
_, (history, picture) = plt.subplots(1, 2, figsize=(10, 4.5), layout="constrained")
history.semilogx(times, counts[1:])
history.set(xlabel="time (ps)", ylabel="atoms that are not fcc", title=f"{options.energy:.0f} eV in copper at 100 K")
picture.scatter(*positions_in(peak)[peak_defects, 1:].T, s=14, color="lightgray", label="at the peak")
picture.scatter(
    *positions_in(context.getState(positions=True))[is_defect, 1:].T, s=14, color="crimson", label="at the end"
)
picture.set(xlabel="y (Å)", ylabel="z (Å)", xlim=(0, edge), ylim=(0, edge), aspect="equal")
picture.legend()
plt.savefig("cascade.png", dpi=150)
