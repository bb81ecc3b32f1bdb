"""relax, judged by the forces and the stress that Reference finds in the state that it leaves."""

import numpy as np
import openmm as mm
import pytest
from openmm import unit

import openmm_materials as om
from harness.cases import EV
from harness.platforms import REFERENCE
from harness.run import Run, plain, weak_nonbonded_force
from harness.structures import MEDIUM, SHEAR, crystal, metal, oxide, random_positions, straddling_slab, too_close
from harness.water import water

FORCE = om.eV / unit.angstrom
one_precision = pytest.mark.one_precision


def largest_force(run):
    return np.abs(Run(REFERENCE, run.now()).atom_forces()).max()


def pressure_of(run):
    return om.getPressureTensor(Run(REFERENCE, run.now()).context).value_in_unit(unit.bar)


def without_first_atom(case):
    return case.but(positions=case.positions[1:], species=case.species[1:])


@pytest.mark.parametrize("model", ["alloy", "adp", "dsf", "pme"])
def test_the_result_describes_the_state_that_is_left(platform, model):
    run = Run(platform, crystal(model)).heat(300)
    velocities, result = run.velocities(), om.relax(run.context)
    assert (result.converged, result.message) == (True, "")
    assert 5 < result.evaluations < 80
    assert result.maxForce <= 1e-3 * FORCE
    assert largest_force(run) == pytest.approx(result.maxForce / FORCE, abs=1e-4)
    assert result.energy / om.eV == pytest.approx(Run(REFERENCE, run.now()).energy(), abs=5e-3)
    assert np.array_equal(run.velocities(), velocities)
    run.step(5).assert_forces_match_reference()


@pytest.mark.all_precisions
def test_it_reaches_the_limit_of_each_precision(platform):
    limit = 1e-8 if platform.is_double else 1e-3 if platform.precision == "single" else 1e-4
    run = Run(platform, metal(size=MEDIUM if platform.name == "CUDA" else 3))
    assert om.relax(run.context, limit * FORCE).converged
    assert np.abs(run.atom_forces()).max() <= 1.2 * limit


def test_a_relaxed_state_takes_one_evaluation_and_is_not_moved(platform):
    run = Run(platform, metal("Cu", rattle=0))
    before = run.now().positions
    assert om.relax(run.context).evaluations == 1
    assert np.array_equal(run.now().positions, before)


def test_the_box_reaches_a_stress(platform):
    run = Run(platform, metal())
    result = om.relax(run.context, pressure={"xx": 20000, "yy": 0, "zz": -5000, "xy": 3000, "xz": 0, "yz": -1000})
    assert result.converged and result.evaluations < 120
    assert result.maxPressureError < 30 * unit.bar
    assert largest_force(run) < 1.1e-3
    assert pressure_of(run) == pytest.approx(np.array([[20, 3, 0], [3, 0, -1], [0, -1, -5]]) * 1000, abs=30)


@one_precision
def test_a_number_keeps_the_shape_of_the_box(platform):
    case = oxide(rattle=0.05).strained(SHEAR * 1.04)
    run = Run(platform, case)
    assert om.relax(run.context, pressure=0).converged
    cell = run.now().cell
    assert cell == pytest.approx(case.cell * cell[0, 0] / case.cell[0, 0], abs=1e-5)
    assert np.trace(pressure_of(run)) / 3 == pytest.approx(0, abs=40)


@one_precision
def test_a_slab_relaxes_in_its_plane(platform):
    run = Run(platform, straddling_slab())
    assert om.relax(run.context, pressure={"xx": 0, "yy": 0}).converged
    assert run.now().cell[2] == pytest.approx(run.case.cell[2])
    assert np.diag(pressure_of(run)) == pytest.approx(0, abs=40)


@one_precision
def test_held_coordinates_stay(platform):
    def fix(system, _):
        system.setParticleMass(5, 0)

    run = Run(platform, metal(), prepare=fix)
    before, fixed = run.now().positions, np.random.default_rng(1).random((216, 3)) < 0.3
    assert om.relax(run.context, fixed=fixed).converged
    fixed[5] = True
    assert np.array_equal(run.now().positions[fixed], before[fixed])
    forces = np.abs(run.atom_forces())
    assert forces[~fixed].max() < 1.05e-3 < 0.1 < forces[fixed].max()


@one_precision
def test_other_forces_take_part(platform):
    def others():
        bonds, wall = mm.HarmonicBondForce(), mm.CustomExternalForce("2000 * (z - 0.05)^2")
        bonds.addBond(0, 1, 0.22, 50000)
        wall.addParticle(0)
        pairs = weak_nonbonded_force(216)
        pairs.setUseSwitchingFunction(True)
        pairs.setSwitchingDistance(0.3)
        return [bonds, wall, pairs]

    run = Run(platform, metal(), others=others())
    result = om.relax(run.context)
    check = Run(REFERENCE, run.now(), others=others())
    assert np.abs(check.atom_forces((0, 1))).max() < 1.1e-3 < 0.1 < largest_force(run)
    assert result.energy / om.eV == pytest.approx(check.energy((0, 1)), abs=2e-3)


@pytest.mark.platforms("CPU", "CUDA", "OpenCL")
@one_precision
def test_rigid_water_stays_rigid(platform):
    system, positions = water(ours=True)
    context = platform.context(system)
    context.setPositions(positions)
    before = context.getState(energy=True).getPotentialEnergy()
    result = om.relax(context, maxForce=20)
    assert result.converged and plain(result.energy - before) < -500
    oxygen, hydrogen, _, site = (
        plain(context.getState(positions=True).getPositions(True)).reshape(-1, 4, 3).swapaxes(0, 1)
    )
    assert np.linalg.norm(hydrogen - oxygen, axis=1) == pytest.approx(0.09572, abs=1e-5)
    assert np.linalg.norm(site - oxygen, axis=1) == pytest.approx(0.0125, abs=1e-4)


@pytest.mark.parametrize("model", ["alloy", "Cu", "dsf"])
@pytest.mark.parametrize("distance", [0.3, 0.01])
@one_precision
def test_overlapping_atoms_are_parted(platform, model, distance):
    run = Run(platform, too_close(crystal(model), distance))
    assert om.relax(run.context).converged
    assert largest_force(run) < 1.1e-3
    assert run.energy() < Run(REFERENCE, crystal(model, rattle=0)).energy() + 12


@one_precision
def test_atoms_placed_at_random_become_a_glass(platform):
    case = metal()
    run = Run(platform, case.but(positions=random_positions(case.cell, 216, 0, np.random.default_rng(1))))
    assert om.relax(run.context, pressure=0).converged
    assert run.energy() / 216 < Run(REFERENCE, case).energy() / 216 + 0.3


@one_precision
def test_too_few_evaluations_are_reported(platform):
    run = Run(platform, metal())
    before = run.energy()
    with pytest.warns(RuntimeWarning, match="did not converge. It reached the limit on evaluations"):
        result = om.relax(run.context, maxEvaluations=6)
    assert (result.converged, result.evaluations) == (False, 6)
    assert run.energy() == pytest.approx(result.energy / om.eV, abs=1e-3)
    assert run.energy() < before - 5


def test_a_force_below_the_rounding_is_reported(platform):
    run = Run(platform, metal())
    with pytest.warns(RuntimeWarning, match="as small as this platform's precision allows"):
        result = om.relax(run.context, 1e-20)
    assert not result.converged and result.evaluations < 600
    assert np.abs(run.atom_forces()).max() < (1e-9 if platform.is_double else 1e-4)


@one_precision
def test_a_tension_that_breaks_the_crystal_is_reported(platform):
    with pytest.warns(RuntimeWarning, match="cannot hold the target pressure"):
        assert not om.relax(Run(platform, metal()).context, pressure=-1e6).converged


@pytest.mark.platforms("CPU", "CUDA", "OpenCL")
def test_the_energy_is_good_enough_to_subtract(platform):
    def vacancy(where, size):
        perfect = metal("Cu", size, spacing=3.6, rattle=0)
        whole, less = (om.relax(Run(where, case).context).energy for case in (perfect, without_first_atom(perfect)))
        return plain(less - whole * (1 - 1 / len(perfect))) / EV

    assert vacancy(platform, 24 if platform.name != "OpenCL" else MEDIUM) == pytest.approx(
        vacancy(REFERENCE, MEDIUM), abs=3e-3
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"maxForce": -1}, "largest force"),
        ({"maxForce": 0}, "must be positive"),
        ({"maxEvaluations": -3}, "number of evaluations"),
        ({"pressure": {"zz": 0}}, "z axis is open"),
        ({"pressure": {"z": 0}}, "not a component"),
        ({"fixed": [1, 5, 7]}, r"shape \(216, 3\)"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(mm.OpenMMException, match=message):
        om.relax(Run(REFERENCE, straddling_slab()).context, **options)
