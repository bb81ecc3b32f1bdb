"""The pressure of a whole System, against the derivative of its energy and against OpenMM's own."""

import numpy as np
import openmm as mm
import pytest
from openmm import unit

import openmm_materials as om
from harness.cases import ANGSTROM, EV, MASS
from harness.platforms import REFERENCE
from harness.run import Run, plain, weak_nonbonded_force
from harness.structures import SHEAR, metal, mixed_forces, salt
from harness.water import water

BAR = 16.60539067  # in a kJ/mol/nm^3
PAIRS = [(first, first + 1) for first in range(0, 216, 4)]


def pressure_of(context):
    return om.getPressureTensor(context).value_in_unit(unit.bar)


def virial_by_differences(run, bodies=(), groups=(0, 1)):
    """Strains the centers of the bodies, and every other atom, on Reference. In kJ/mol."""
    case, step, virial = run.now(), 1e-5, np.zeros((3, 3))
    centers = case.positions.copy()
    for body in bodies:
        centers[list(body)] = centers[list(body)].mean(axis=0)
    for row, column in zip(*np.tril_indices(3), strict=True):
        for sign in (-1, 1):
            strain = np.zeros((3, 3))
            strain[row, column] = sign * step
            run.move_to(case.but(cell=case.cell + case.cell @ strain, positions=case.positions + centers @ strain))
            virial[row, column] -= sign * run.energy(groups) * EV / (2 * step)
    return virial + np.tril(virial, -1).T


def assert_pressure(run, virial):
    """The differences that OpenMM's forces need are of floats, and good to a few bar in so small a box."""
    expected = virial * BAR / np.linalg.det(run.case.cell * ANGSTROM)
    assert np.abs(expected).max() > 1000
    assert pressure_of(run.context) == pytest.approx(expected, abs=0.5 if run.platform.is_double else 15)


def springs(periodic=False):
    bonds = mm.HarmonicBondForce()
    for pair in PAIRS:
        bonds.addBond(*pair, 0.2, 20000)
    bonds.setUsesPeriodicBoundaryConditions(periodic)
    return bonds


def smooth_pair_force():
    force = weak_nonbonded_force(216)
    force.setUseSwitchingFunction(True)
    force.setSwitchingDistance(0.3)
    force.setUseDispersionCorrection(False)
    for atom in range(216):
        force.setParticleParameters(atom, 0, 0.24, 2)
    return force


def wall():
    force = mm.CustomExternalForce("300 * z^2")
    for atom in range(216):
        force.addParticle(atom)
    return force


def test_our_forces_and_the_kinetic_part_add_up(platform):
    run = Run(platform, mixed_forces().strained(SHEAR)).heat(500)
    velocities = run.velocities()
    virial = sum(plain(force.getVirial(run.context)) for force in run.forces)
    assert plain(om.getVirial(run.context)) == pytest.approx(virial, abs=0.01)
    assert_pressure(run, virial + MASS * velocities.T @ velocities)


@pytest.mark.parametrize("case", [metal(), metal().strained(SHEAR)], ids=["rectangular", "tilted"])
def test_a_nonbonded_force_adds_its_share(platform, case):
    expected = virial_by_differences(Run(REFERENCE, case, others=[smooth_pair_force()]))
    assert_pressure(Run(platform, case, others=[smooth_pair_force()]), expected)


def test_molecules_count_as_wholes(platform):
    expected = virial_by_differences(Run(REFERENCE, salt(), others=[springs()]), bodies=PAIRS)
    assert_pressure(Run(platform, salt(), others=[springs()]), expected)


def test_the_kinetic_part_is_that_of_the_molecules(platform):
    run = Run(platform, metal(), others=[springs()])
    cold, velocities = pressure_of(run.context), run.heat(900).velocities()
    for pair in PAIRS:
        velocities[list(pair)] = velocities[list(pair)].mean(axis=0)
    expected = MASS * velocities.T @ velocities * BAR / np.linalg.det(run.case.cell * ANGSTROM)
    assert pressure_of(run.context) - cold == pytest.approx(expected, abs=0.5)


def test_bonds_that_may_cross_the_box_are_strained(platform):
    expected = virial_by_differences(Run(REFERENCE, metal(), others=[springs(periodic=True)]))
    assert_pressure(Run(platform, metal(), others=[springs(periodic=True)]), expected)


def test_the_virial_strains_bonds_too(platform):
    expected = virial_by_differences(Run(REFERENCE, metal(), others=[springs()]))
    virial = plain(om.getVirial(Run(platform, metal(), others=[springs()]).context))
    assert virial == pytest.approx(expected, abs=0.01 if platform.is_double else 2)


def test_an_external_force_has_no_share_even_in_anothers_group(platform):
    expected = virial_by_differences(Run(REFERENCE, metal(), others=[smooth_pair_force()]))
    pair_force = smooth_pair_force()
    run = Run(platform, metal(), others=[pair_force, wall()])
    assert_pressure(run, expected)
    for atom in range(216):
        pair_force.setParticleParameters(atom, 0, 0.24, 0)
    pair_force.updateParametersInContext(run.context)
    assert_pressure(run, plain(run.force.getVirial(run.context)))


def test_only_the_forces_that_the_integrator_applies_count(platform):
    integrator = mm.VerletIntegrator(0.002)
    integrator.setIntegrationForceGroups({0})
    run = Run(platform, metal(), integrator, others=[smooth_pair_force()])
    assert_pressure(run, plain(run.force.getVirial(run.context)))


def test_our_force_may_be_inside_a_collective_variable(platform):
    def nest(system, forces):
        outer = mm.CustomCVForce("inner / 2")
        outer.addCollectiveVariable("inner", mm.XmlSerializer.clone(forces[0]))
        system.removeForce(0)
        system.addForce(outer)

    run = Run(platform, metal(), prepare=nest)
    assert_pressure(run, virial_by_differences(Run(REFERENCE, metal())) / 2)


def test_asking_changes_no_run(platform):
    def positions(ask):
        run = Run(platform, metal(), others=[smooth_pair_force(), springs()]).heat(600)
        for _ in range(3):
            ask(run.step(5).context)
        return run.now().positions

    assert positions(om.getPressureTensor) == pytest.approx(positions(id), abs=1e-5)


@pytest.mark.parametrize("ours", [False, True], ids=["NonbondedForce", "ChargedPairForce"])
def test_rigid_water_has_openmms_pressure(platform, ours):
    barostat = mm.MonteCarloAnisotropicBarostat(mm.Vec3(1, 1, 1), 300, True, True, True, 0)
    stock, positions = water()
    stock.addForce(barostat)
    expected, context = REFERENCE.context(stock), platform.context(water(ours)[0])
    expected.setPositions(positions)
    expected.setVelocitiesToTemperature(300, 1)
    context.setPositions(positions)
    context.setVelocities(expected.getState(velocities=True).getVelocities())
    diagonal = np.array(barostat.computeCurrentPressure(expected).value_in_unit(unit.bar))
    assert np.diag(pressure_of(context)) == pytest.approx(diagonal, abs=25)


def test_a_context_with_no_positions_is_refused(platform):
    with pytest.raises(mm.OpenMMException, match="positions have not been set"):
        om.getPressureTensor(platform.context(Run(REFERENCE, metal()).system))
