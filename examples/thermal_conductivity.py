"""The lattice's share of copper's thermal conductivity, from the heat flux's autocorrelation (Green and Kubo)."""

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
parser.add_argument("--temperature", type=float, default=900, help="in K")
parser.add_argument("--cells", type=int, default=5, help="unit cells along each edge")
parser.add_argument("--steps", type=int, default=200000, help="steps of 5 fs at constant energy")
options = parser.parse_args()

crystal = bulk("Cu", a=3.68, cubic=True).repeat(options.cells)
potential = om.EAMPotential.read(options.potential) if options.potential else om.EAMPotential.zhou2004(["Cu"])
system, _, positions = to_openmm(crystal, potential)
barostat = om.StressBarostat(1 * unit.bar, options.temperature)
system.addForce(barostat)
system.addForce(mm.CMMotionRemover(100))  # a drift would carry the energy along with it
integrator = mm.LangevinMiddleIntegrator(options.temperature, 5 / unit.picosecond, 5 * unit.femtosecond)
context = mm.Context(system, integrator, mm.Platform.getPlatform(om.getSupportedPlatforms()[0]))
context.setPositions(positions)
integrator.step(2000)
barostat.setPressure({})
integrator.setFriction(0)
integrator.step(200)

INTERVAL, LAGS = 0.02, 200  # ps between samples, and samples in the correlation
fluxes, kelvins = np.zeros((options.steps // 4, 3)), []
for sample, flux in enumerate(fluxes):
    integrator.step(4)
    flux[:] = om.getHeatFlux(context).value_in_unit_system(unit.md_unit_system)
    if sample % 50 == 0:
        kinetic = context.getState(energy=True).getKineticEnergy()
        kelvins.append(kinetic / (1.5 * (len(crystal) - 1) * unit.MOLAR_GAS_CONSTANT_R * unit.kelvin))

correlation = np.array([np.mean(fluxes[lag:] * fluxes[: len(fluxes) - lag]) for lag in range(LAGS)])
volume, kelvin = context.getState().getPeriodicBoxVolume() / unit.nanometer**3, np.mean(kelvins)
integral = INTERVAL * (np.cumsum(correlation) - (correlation[0] + correlation) / 2)
conductivities = 1.66054 * integral / (volume * 0.0083144626 * kelvin**2)  # from kJ/mol/ps/nm/K to W/m/K
print(f"temperature: {kelvin:.0f} K")
print(f"conductivity: {conductivities[LAGS // 2 :].mean():.2f} W/m/K")
plt.plot(INTERVAL * np.arange(LAGS), conductivities)
title = f"Copper's lattice at {kelvin:.0f} K"
plt.gca().set(xlabel="upper limit of the integral (ps)", ylabel="conductivity (W/m/K)", title=title)
plt.savefig("thermal_conductivity.png", dpi=150)
