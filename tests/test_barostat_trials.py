"""OpenMM's barostats compare energies, but must settle where the virial pressure is their target."""

import dataclasses

import numpy as np
import openmm as mm
import pytest

import openmm_materials as om
from harness.cases import EV
from harness.potentials import potential
from harness.run import Run, plain
from harness.structures import SALT_TERMS, metal, salt

BAR = 1602176.6  # in an eV/Å^3
BAROSTATS = {
    "isotropic": lambda: mm.MonteCarloBarostat(1, 1000, 1),
    "anisotropic": lambda: mm.MonteCarloAnisotropicBarostat(mm.Vec3(1, 1, 1), 1000, True, True, True, 1),
    "flexible": lambda: mm.MonteCarloFlexibleBarostat(1, 1000, 1),
}
pytestmark = pytest.mark.one_precision


def cut_short(shift, **pair):
    """The second shell lies around the terms' cutoff. Shifting them changes no force, and leaves no jump."""
    return salt("dsf", rattle=0.2, terms=[{**term, "cutoff": 4.05, "shift": shift} for term in SALT_TERMS], **pair)


def dimers(case):
    """Springs of no strength, which make a barostat move each pair of ions as one."""
    bonds = mm.HarmonicBondForce()
    for cation in np.flatnonzero(case.charges > 0).tolist():
        bonds.addBond(cation, cation + 4, 0.3, 0)
    return bonds


def box_after_trials(platform, case, kind, molecules=False):
    barostat = BAROSTATS[kind]()
    barostat.setRandomNumberSeed(7)
    others = [barostat, dimers(case)] if molecules else [barostat]
    return Run(platform, case, mm.VerletIntegrator(1e-6), others).step(40).now().cell


@pytest.mark.parametrize("molecules", [False, True])
@pytest.mark.parametrize("kind", BAROSTATS)
def test_a_jump_at_the_cutoff_changes_no_decision(platform, kind, molecules):
    unshifted, shifted = (box_after_trials(platform, cut_short(shift), kind, molecules) for shift in (False, True))
    assert np.abs(shifted - cut_short(True).cell).max() > 0.01
    assert unshifted == pytest.approx(shifted, abs=1e-5)


def test_an_electric_field_changes_no_decision(platform):
    boxes = [box_after_trials(platform, cut_short(True, field=(0, 0, volts)), "anisotropic") for volts in (0, 0.5)]
    assert boxes[1] == pytest.approx(boxes[0], abs=1e-5)


def unfinished_metal():
    """Its tables are cut off at the second shell, far from zero."""
    tables = dataclasses.replace(potential("alloy").tables, cutoff=3.63)
    return metal(rattle=0.1).but(eam=(om.EAMPotential(tables),))


JUMPS = {
    "terms": lambda: cut_short(False),
    "coulomb": lambda: salt("cutoff", cutoff=8.06),
    "debye": lambda: salt("debye", cutoff=8.06, damping=0.1),
    "eam": unfinished_metal,
}


@pytest.mark.parametrize("jump", JUMPS)
def test_a_barostat_sees_the_virial_pressure(platform, jump):
    barostat = mm.MonteCarloBarostat(1, 300)
    run = Run(platform, JUMPS[jump](), others=[barostat])
    energy, virial = run.energy(), plain(run.force.getVirial(run.context)) / EV
    pressure = np.trace(virial) / 3 / np.linalg.det(run.case.cell) * BAR
    assert barostat.computeCurrentPressure(run.context) / mm.unit.bar == pytest.approx(pressure, rel=0.01, abs=150)
    assert run.energy() == pytest.approx(energy, rel=1e-6)


@pytest.mark.slow
@pytest.mark.platforms("CPU", "CUDA")
@pytest.mark.parametrize("tail", [False, True])
def test_a_melts_mean_pressure_is_the_target(platform, tail):
    case = salt("dsf", spacing=6.4, terms=[{**term, "cutoff": 5.0} for term in SALT_TERMS])
    integrator, barostat = mm.LangevinMiddleIntegrator(1400, 2, 0.004), mm.MonteCarloBarostat(2000, 1400, 5)
    run = Run(platform, case, integrator, [barostat], lambda _, forces: forces[0].setUseTailCorrection(tail))
    run.step(5000)
    pressures = [np.trace(run.step(25).force.getPressureTensor(run.context) / mm.unit.bar) / 3 for _ in range(2000)]
    assert np.mean(pressures) == pytest.approx(2000, abs=120)
