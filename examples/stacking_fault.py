"""The stacking-fault curve of copper: the energy of slip along <112> on one (111) plane.

Tilting the box slips the crystal against its own image. The atoms relax only across the plane.
"""

import argparse

import matplotlib.pyplot as plt
import numpy as np
import openmm as mm
from ase.build import fcc111
from openmm import unit

import openmm_materials as om
from openmm_materials.ase import to_openmm

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--potential", help="an EAM file for copper (default: the built-in one)")
options = parser.parse_args()

crystal = fcc111("Cu", (4, 4, 24), a=3.6, orthogonal=True, periodic=True)  # y is along <112>
potential = om.EAMPotential.read(options.potential) if options.potential else om.EAMPotential.zhou2004(["Cu"])
system, _, positions = to_openmm(crystal, potential)
context = mm.Context(system, mm.VerletIntegrator(0.001), mm.Platform.getPlatform(om.getSupportedPlatforms()[0]))
context.setPositions(positions)
tight = 2e-4 * om.eV / unit.angstrom
om.relax(context, tight, pressure=0)
perfect = context.getState(positions=True)
a, b, c = perfect.getPeriodicBoxVectors(asNumpy=True).value_in_unit(unit.nanometer)
partial = b / 6  # a Shockley partial, since the box is four rows of atoms wide

slips, energies = np.linspace(0, 1, 21), []
for slip in slips:
    context.setState(perfect)
    context.setPeriodicBoxVectors(a, b, c - slip * partial)
    result = om.relax(context, tight, pressure={"zz": 0}, fixed=np.tile([True, True, False], (len(crystal), 1)))
    energies.append(result.energy.value_in_unit(om.eV))

gammas = 160.2177 * (np.array(energies) - energies[0]) / (a[0] * b[1])  # from eV/nm^2 to mJ/m^2
print(f"unstable fault: {gammas.max():.1f} mJ/m2")
print(f"intrinsic fault: {gammas[-1]:.1f} mJ/m2")
plt.plot(slips, gammas, "o-")
plt.gca().set(xlabel="slip (Shockley partials)", ylabel="fault energy (mJ/m²)", title="Copper (111), along <112>")
plt.savefig("stacking_fault.png", dpi=150)
