"""Our forces among the rest of OpenMM: integrators, the minimizer, barostats and force groups."""

import numpy as np
import openmm as mm
import pytest
from openmm import unit

from harness import all_pairs
from harness.accuracy import Results, assert_matches
from harness.cases import ANGSTROM, EV, MASS
from harness.platforms import REFERENCE
from harness.run import Run, reference, weak_nonbonded_force
from harness.structures import MODELS, SHEAR, all_charges_different, crystal, metal, mixed_forces, straddling_slab


def capped(integrator):
    """OpenMM's platforms choose slightly different steps if left to themselves."""
    integrator.setMaximumStepSize(0.002)
    return integrator


# At 0 K the thermostats draw no random force, so every platform follows one path.
INTEGRATORS = {
    "Verlet": lambda: mm.VerletIntegrator(0.002),
    "LangevinMiddle": lambda: mm.LangevinMiddleIntegrator(0, 1, 0.002),
    "Brownian": lambda: mm.BrownianIntegrator(0, 50, 0.002),
    "NoseHoover": lambda: mm.NoseHooverIntegrator(1000, 5, 0.002),
    "VariableVerlet": lambda: capped(mm.VariableVerletIntegrator(1e-3)),
    "VariableLangevin": lambda: capped(mm.VariableLangevinIntegrator(0, 1, 1e-3)),
    "MTS": lambda: mm.MTSIntegrator(0.004, [(0, 2)]),
}
BAROSTATS = {
    "isotropic": lambda: mm.MonteCarloBarostat(1, 300, 1),
    "anisotropic": lambda: mm.MonteCarloAnisotropicBarostat(mm.Vec3(1, 1, 1), 300, True, True, True, 1),
    "membrane": lambda: mm.MonteCarloMembraneBarostat(1, 0, 300, 0, 0, 1),
    "flexible": lambda: mm.MonteCarloFlexibleBarostat(1, 300, 1),
}


def barostat(kind="isotropic"):
    force = BAROSTATS[kind]()
    force.setRandomNumberSeed(1)
    return force


@pytest.mark.one_precision
@pytest.mark.parametrize("name", INTEGRATORS)
def test_integrator_follows_references_path(platform, name):
    run, expected = (Run(where, metal(), INTEGRATORS[name]()).heat(1000).step(60) for where in (platform, REFERENCE))
    assert np.abs(run.now().positions - run.case.positions).max() > 0.1
    assert run.now().positions == pytest.approx(expected.now().positions, abs=2e-3)
    run.assert_matches(all_pairs.evaluate(run.now()))


@pytest.mark.platforms("Reference", "CPU")
@pytest.mark.parametrize("model", MODELS)
def test_energy_is_conserved(platform, model):
    options = {"ewald_tolerance": 1e-4} if model == "pme" else {}
    run = Run(platform, crystal(model, **options), mm.VerletIntegrator(0.001)).heat(2000)
    energies = [run.step(20).total_energy() for _ in range(8)]
    assert np.ptp(energies) / len(run.case) < 1e-4


@pytest.mark.parametrize("model", ["Cu", "dsf"])
def test_minimizer_finds_the_perfect_crystal(platform, model):
    run = Run(platform, crystal(model, rattle=0.15))
    platform.minimize(run.context, 1)
    assert run.energy() == pytest.approx(reference(crystal(model, rattle=0)).energy, abs=1e-5 * len(run.case))
    run.step(5).assert_forces_match_reference()


@pytest.mark.one_precision
@pytest.mark.parametrize(("kind", "model"), [*((kind, "alloy") for kind in BAROSTATS), ("isotropic", "pme")])
def test_barostat_expands_a_compressed_crystal(platform, kind, model):
    case = crystal(model).strained(0.95 * SHEAR)
    run = Run(platform, case, others=[barostat(kind)]).heat(300)
    for _ in range(2):
        run.step(15 if model == "pme" else 60).assert_matches_reference()
    assert np.linalg.det(run.now().cell) > 1.01 * np.linalg.det(case.cell)


@pytest.mark.one_precision
def test_flexible_barostat_on_a_box_smaller_than_the_cutoff(platform):
    case = metal(cells=(2, 1, 1))
    case.cell[1, 0] = case.cell[0, 0] / 2  # The barostat will flip this tilt by a lattice vector.
    run = Run(platform, case, others=[barostat("flexible")]).heat(300)
    for _ in range(5):
        run.step(40).assert_matches(all_pairs.evaluate(run.now()))
    assert not np.allclose(run.now().cell, case.cell)


@pytest.mark.platforms("CPU", "OpenCL", "CUDA")
@pytest.mark.one_precision
def test_a_small_change_of_volume_builds_no_list(platform):
    run = Run(platform, metal())
    run.energy()
    builds, case = run.statistics()["list_builds"], run.case
    for scale in (1.003, 1, 0.997, 1):
        run.move_to(case.strained(scale * np.eye(3))).assert_forces_match_reference()
    assert run.statistics()["list_builds"] == builds


def test_pressure_tensor_adds_the_kinetic_part_of_every_particle(platform):
    case = metal().strained(SHEAR)
    run = Run(platform, case.but(species=(None,) * 5 + case.species[5:])).heat(3000).step(3)
    velocities, now = run.velocities(), run.now()
    density = (MASS * velocities.T @ velocities + reference(now).virial * EV) / np.linalg.det(now.cell * ANGSTROM)
    expected = density * 1e25 / 6.02214076e23  # kJ/mol/nm³ to bar
    assert run.force.getPressureTensor(run.context).value_in_unit(unit.bar) == pytest.approx(expected, abs=10)


def test_several_forces_in_their_own_groups(platform):
    def spread(_, forces):
        for group, force in enumerate(forces):
            force.setForceGroup(3 * group)

    case = mixed_forces()
    run = Run(platform, case, prepare=spread)
    parts = [case.but(eam=(each,), pair=None) for each in case.eam] + [case.but(eam=())]
    for groups, part in (([0], parts[0]), ([6], parts[2]), ([3], parts[1]), ([0, 3, 6], case)):
        expected = all_pairs.evaluate(part)
        assert_matches(run.energy_and_forces(groups), Results(expected.energy, expected.forces), platform, "pair")
    assert run.energy([1]) == 0
    assert not run.atom_forces([1]).any()


@pytest.mark.one_precision
def test_asking_for_other_quantities_leaves_the_run_alone(platform):
    def integrator():
        return mm.MTSIntegrator(0.002, [(0, 1)])  # It keeps its forces from one step to the next.

    watched = Run(platform, metal(), integrator()).heat(1000)
    for _ in range(10):
        watched.step(3).energy()
        watched.force.getVirial(watched.context)
        watched.force.getParticleVirials(watched.context)
    alone = Run(REFERENCE, metal(), integrator()).heat(1000).step(30)
    assert watched.now().positions == pytest.approx(alone.now().positions, abs=1e-3)


@pytest.mark.parametrize("model", ["fs", "dsf"])
def test_nonbonded_force_alongside(platform, model):
    case = crystal(model)
    if case.pair:
        case = all_charges_different(case).with_pair(exceptions=[(0, 4, 0.5, 1), (9, 200, 0, 1)])
    run = Run(platform, case, others=[weak_nonbonded_force(len(case))]).heat(1500)
    run.context.setVelocities(run.velocities() + np.array([1.5, -1, 2]))
    for steps in (1, 270, 260):
        run.step(steps).assert_matches_reference()
    swapped = list(run.case.species)
    swapped[3], swapped[7], swapped[100] = swapped[7], swapped[3], None
    run.change_to(run.now().but(species=tuple(swapped))).assert_matches_reference()


def test_nonbonded_force_does_not_tear_a_slab_across_an_open_axis(platform):
    case = straddling_slab()
    piston = mm.MonteCarloAnisotropicBarostat(mm.Vec3(1, 1, 1), 300, True, True, False, 10)
    run = Run(platform, case, others=[weak_nonbonded_force(len(case)), piston]).heat(600)

    def assert_whole():
        assert np.ptp(run.now().positions[:, 2]) < 25
        run.assert_matches_reference()

    run.assert_matches(reference(case))
    run.step(270)
    assert_whole()
    checkpoint, energy = run.context.createCheckpoint(), run.energy()
    run.move_to(case.but(positions=case.positions + case.cell[2]))
    assert_whole()
    run.step(270)
    assert_whole()
    run.context.loadCheckpoint(checkpoint)
    assert run.energy() == pytest.approx(energy, rel=1e-6)
    assert_whole()
    run.step(20)
    assert_whole()


@pytest.mark.one_precision
def test_a_system_with_no_periodic_axis_ignores_its_box(platform):
    case = metal().but(periodic=(False, False, False))
    run = Run(platform, case.but(cell=np.eye(3) * 0.5))
    assert not run.system.usesPeriodicBoundaryConditions()
    run.assert_matches(all_pairs.evaluate(case))


@pytest.mark.one_precision
def test_massless_particles_stay_and_still_act(platform):
    def freeze(system, _):
        for atom in range(40):
            system.setParticleMass(atom, 0)

    run = Run(platform, metal(), prepare=freeze).step(30)
    assert run.now().positions[:40] == pytest.approx(run.case.positions[:40], abs=1e-5)
    run.assert_matches_reference()
    assert np.isfinite(run.force.getPressureTensor(run.context) / unit.bar).all()
