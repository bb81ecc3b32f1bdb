"""Rigid TIP4P-Ew water, which has constraints and virtual sites."""

import functools

import numpy as np
import openmm as mm
from openmm import app, unit

import openmm_materials as om

CUTOFF, SWITCH = 0.8, 0.7  # nm
SWITCHED_AS_IN_OPENMM = "4*e*((s/r)^12 - (s/r)^6) * (1 - 10*x^3 + 15*x^4 - 6*x^5); x = max(0, 10*(r - 0.7))"


@functools.cache
def _stock_water():
    field, box = app.ForceField("tip4pew.xml"), app.Modeller(app.Topology(), [])
    box.addSolvent(field, model="tip4pew", boxSize=mm.Vec3(1.9, 1.9, 1.9))
    settings = {"nonbondedCutoff": CUTOFF, "switchDistance": SWITCH, "ewaldErrorTolerance": 1e-5}
    system = field.createSystem(box.topology, app.PME, removeCMMotion=False, useDispersionCorrection=False, **settings)
    context = mm.Context(system, mm.VerletIntegrator(0.002), mm.Platform.getPlatformByName("CPU"))
    context.setPositions(box.positions)
    om.relax(context, maxForce=300)
    return system, np.array(context.getState(positions=True).getPositions(asNumpy=True) / unit.nanometer)


def _as_ours(stock):
    force = om.ChargedPairForce(CUTOFF)
    force.setCoulombMethod(force.PME)
    force.setEwaldErrorTolerance(stock.getEwaldErrorTolerance())
    for atom in range(stock.getNumParticles()):
        force.addParticle("OHHM"[atom % 4], stock.getParticleParameters(atom)[0])
    _, sigma, epsilon = stock.getParticleParameters(0)
    force.addPairTerm("O", "O", om.Expression(SWITCHED_AS_IN_OPENMM, e=epsilon, s=sigma))
    for index in range(stock.getNumExceptions()):
        force.addException(*stock.getExceptionParameters(index)[:2], 0, 0)
    return force


def water(ours=False):
    """A System, with a NonbondedForce or with a ChargedPairForce in its place, and positions in nm."""
    stock, positions = _stock_water()
    system = mm.XmlSerializer.clone(stock)
    if ours:
        (index,) = (i for i, force in enumerate(system.getForces()) if isinstance(force, mm.NonbondedForce))
        system.addForce(_as_ours(system.getForce(index)))
        system.removeForce(index)
    return system, positions
