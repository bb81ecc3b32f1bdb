"""An openmm.app.Simulation of a case, for the reporters."""

import numpy as np
import openmm as mm
from openmm import app

from harness.cases import ANGSTROM, make_system
from harness.platforms import REFERENCE
from harness.run import plain


def simulate(case, *reporters, platform=REFERENCE, edit=None, topology=None, integrator=None):
    system, _ = make_system(case)
    if edit:
        edit(system)
    where = mm.Platform.getPlatformByName(platform.name)
    integrator = integrator or mm.VerletIntegrator(0.002)
    simulation = app.Simulation(topology or app.Topology(), system, integrator, where, platform.properties)
    simulation.context.setPositions(case.positions * ANGSTROM)
    simulation.context.setVelocities(np.random.default_rng(1).normal(0, 0.6, (len(case), 3)))
    simulation.reporters.extend(reporters)
    return simulation


def present(simulation, case):
    state = simulation.context.getState(positions=True, velocities=True)
    return case.but(positions=plain(state.getPositions(True)) / ANGSTROM), plain(state.getVelocities(True))
