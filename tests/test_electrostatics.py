"""Coulomb sums against known values and against OpenMM's NonbondedForce."""

from dataclasses import replace

import numpy as np
import openmm as mm
import pytest

import openmm_materials as om
from harness import all_pairs
from harness.accuracy import Results, assert_matches, rms
from harness.cases import ANGSTROM, EV, MASS, Case
from harness.platforms import REFERENCE
from harness.run import OTHER_GROUP, Run, reference, weak_nonbonded_force
from harness.structures import SHEAR, all_charges_different, lattice, oxide, salt, with_atom_at

MADELUNG = 1.747564594633
GPA = 160.21766  # in an eV/Å^3
NO_VIRIALS = dict.fromkeys(["virial", "atom_energies", "atom_virials"])
OXYGEN = (0.0066, 3.15)


def by_nonbonded_force(case, lennard_jones=None, bonds=()):
    """On Reference, since OpenMM's own PME is wrong on PoCL."""
    force = mm.NonbondedForce()
    force.setNonbondedMethod(force.PME)
    force.setCutoffDistance(case.pair["cutoff"] * ANGSTROM)
    force.setEwaldErrorTolerance(case.pair.get("ewald_tolerance", 1e-6))
    force.setUseDispersionCorrection(False)
    for name, charge in zip(case.species, case.charges, strict=True):
        epsilon, sigma = (lennard_jones or {}).get(name, (0, 1))
        force.addParticle(charge, sigma * ANGSTROM, epsilon * EV)
    force.createExceptionsFromBonds(list(bonds), 1, 1)
    return Run(REFERENCE, case.but(pair=None), others=[force]).energy_and_forces([OTHER_GROUP])


def water():
    random = np.random.default_rng(8)
    cell, centers = lattice(np.zeros((1, 3)), (4, 3, 6), 4.1)
    shape = np.array([[0, 0, 0], [0.757, 0.586, 0], [-0.757, 0.586, 0]])
    positions = np.concatenate([center + shape @ np.linalg.qr(random.normal(size=(3, 3)))[0] for center in centers])
    pair = {
        "cutoff": 6.0,
        "coulomb": "pme",
        "charges": {"O": -0.834, "H": 0.417},
        "terms": [{"types": "OO", "form": "lennard_jones", "parameters": OXYGEN}],
        "bonds": [(oxygen, oxygen + hydrogen) for oxygen in range(0, len(positions), 3) for hydrogen in (1, 2)],
        "coulomb_scales": (0, 0, 0.5),
        "pair_scales": (0, 0, 0.5),
    }
    return Case(cell, positions, ("O", "H", "H") * len(centers), pair=pair)


def test_madelung_constant_of_rock_salt(platform):
    primitive = (
        np.array([[1, 0, 0], [0.5, np.sqrt(3) / 2, 0], [0.5, np.sqrt(3) / 6, np.sqrt(2 / 3)]]) * 5.7 / np.sqrt(2)
    )
    cubic = salt("pme", rattle=0, terms=[])
    two_ions = cubic.but(
        cell=primitive, positions=np.array([[0, 0, 0], primitive.sum(axis=0) / 2]), species=("Na", "Cl")
    )
    for case in (cubic, two_ions):
        results = Run(platform, case).results()
        each = -MADELUNG * all_pairs.COULOMB / 5.7
        assert results.atom_energies == pytest.approx(each, rel=1e-5)
        assert results.energy == pytest.approx(each * len(case), rel=1e-5)
        assert results.virial == pytest.approx(each * len(case) / 3 * np.eye(3), abs=1e-4 * len(case))


def test_water_matches_nonbonded_force(platform):
    case = water()
    expected = by_nonbonded_force(case, {"O": OXYGEN}, case.pair["bonds"])
    run = Run(platform, case)
    assert_matches(run.energy_and_forces(), expected, platform, "erfc")
    # An exception follows its pair's nearest image, so a molecule may be split by the box.
    run.move_to(case.but(positions=case.positions % np.diag(case.cell)))
    assert_matches(run.energy_and_forces(), expected, platform, "erfc")


def test_pme_corrects_an_exception_past_the_cutoff(platform):
    case = salt("pme", cutoff=8.0, terms=[])
    atom = int(np.linalg.norm(case.positions - [5.7, 5.7, 5.7], axis=1).argmin())
    d = case.positions[0] - case.positions[atom]
    removed = 0.75 * all_pairs.COULOMB * case.charges[0] * case.charges[atom] / np.linalg.norm(d)
    expected = all_pairs.evaluate(case)
    expected.energy -= removed
    expected.atom_energies[[0, atom]] -= removed / 2
    expected.forces[[0, atom]] -= np.outer([1, -1], removed * d / (d @ d))
    expected.virial -= removed * np.outer(d, d) / (d @ d)
    expected.atom_virials[[0, atom]] -= removed * np.outer(d, d) / (d @ d) / 2
    Run(platform, case.with_pair(exceptions=[(0, atom, 0.25, 1)])).assert_matches(expected)


@pytest.mark.one_precision
@pytest.mark.parametrize("ewald_tolerance", [5e-4, 1e-5])
def test_pme_error_is_no_larger_than_nonbonded_forces(platform, ewald_tolerance):
    case = salt("pme", cutoff=8.0, terms=[], rattle=0.6, ewald_tolerance=ewald_tolerance).strained(SHEAR)
    exact = all_pairs.evaluate(case).forces
    theirs = rms(by_nonbonded_force(case).forces - exact)
    rounding = 1e-9 if platform.is_double else 2e-6 * rms(exact)
    assert rms(Run(platform, case).atom_forces() - exact) <= theirs + rounding


def test_net_charge_gets_a_neutralizing_background(platform):
    case = salt("pme", charges={"Na": 1, "Cl": -0.8}, terms=[], cutoff=8.0)
    run = Run(platform, case)
    run.assert_matches(all_pairs.evaluate(case))
    assert_matches(run.energy_and_forces(), by_nonbonded_force(case), platform, "erfc")


@pytest.mark.parametrize("method", ["debye", "dsf", "pme"])
def test_every_charge_different(platform, method):
    run = Run(platform, all_charges_different(salt(method)))
    run.assert_matches(all_pairs.evaluate(run.now()))


def test_an_exception_scales_the_nearest_image_alone(platform):
    exceptions = [(0, 4, 0, 0), (1, 5, 0.5, 0.25), (2, 3, 0.3, 1)]
    run = Run(platform, salt("dsf", size=1, rattle=0.3, exceptions=exceptions).strained(SHEAR))
    run.assert_matches(all_pairs.evaluate(run.now()))
    # Another image becomes the nearest after a move too small to rebuild a list.
    for offset in (-0.02, 0.02):
        positions = run.case.positions.copy()
        positions[3] = positions[2] + run.case.cell[1] * (0.5 + offset) + [0, 0, 2.2]
        run.move_to(run.case.but(positions=positions)).assert_matches(all_pairs.evaluate(run.now()))


@pytest.mark.one_precision
@pytest.mark.parametrize("cutoff", [9.0, 9.7, 10.0, 10.4, 11.0, 12.0])
def test_the_default_tolerance_gives_an_oxides_pressure_and_forces(platform, cutoff):
    case = oxide(cutoff=cutoff, ewald_tolerance=om.ChargedPairForce(1).getEwaldErrorTolerance())
    exact, found = all_pairs.evaluate(case), Run(platform, case).results()
    assert np.abs(found.virial - exact.virial).max() / np.linalg.det(case.cell) * GPA < 0.05
    assert rms(found.forces - exact.forces) < 1e-3


@pytest.mark.one_precision
def test_the_energy_has_no_step_where_the_mesh_grows(platform):
    """With a coarse mesh, so that a step would stand far above the rounding."""
    case = salt("pme", terms=[], rattle=0.8, ewald_tolerance=2e-2).strained(np.diag([1, 1.002, 1.004]))
    run, scales = Run(platform, case), np.linspace(1, 1.2, 401)
    energies = np.array([run.move_to(case.strained(scale * np.eye(3))).energy() for scale in scales])
    errors = energies * scales - all_pairs.evaluate(case).energy
    assert np.abs(np.diff(errors)).max() < 0.1 * np.ptp(errors)


def polar_slab(axis, **pair):
    """Rock salt with its anions moved along the open axis."""
    case = salt("pme", size=2, **pair).strained(SHEAR).but(periodic=tuple(k != axis for k in range(3)))
    return case.but(positions=case.positions + np.outer(case.charges < 0, 0.7 * np.eye(3)[axis]) - 40)


@pytest.mark.parametrize(("axis", "anion"), [(2, -1), (2, -0.9), (0, -1), (1, -1.1)])
def test_pme_in_a_polar_or_charged_slab(platform, axis, anion):
    run = Run(platform, polar_slab(axis, charges={"Na": 1, "Cl": anion}))
    run.assert_matches(all_pairs.evaluate(run.now()))


@pytest.mark.one_precision
def test_pme_in_a_slab_ignores_the_open_vector_and_follows_an_ion_that_leaves(platform):
    case = polar_slab(2)
    run = Run(platform, case.but(cell=case.cell * [[1], [1], [0.4]]))
    for height in (0, 25, 120):
        run.move_to(with_atom_at(run.case, 0, case.positions[0] - [0, 0, height]))
        assert_matches(run.energy_and_forces(), replace(all_pairs.evaluate(run.now()), **NO_VIRIALS), platform, "erfc")
    run.heat(300).step(40).assert_matches_reference()


@pytest.mark.one_precision
def test_pme_refuses_two_open_axes(platform):
    with pytest.raises(mm.OpenMMException, match=r"PME.*(periodic|open)"):
        Run(platform, salt("pme").but(periodic=(False, True, False))).energy()


@pytest.mark.parametrize("method", ["none", "dsf", "pme"])
def test_an_electric_field_pushes_each_charge_and_has_no_virial(platform, method):
    field = np.array([0.02, -0.1, 0.3])
    case = salt(method, field=field)
    run = Run(platform, case.but(positions=case.positions + 30, species=(None, *case.species[1:])))
    case = run.now()
    expected, energies = all_pairs.evaluate(case), -case.charges * (case.positions @ field)
    run.assert_matches(expected + Results(energies.sum(), np.outer(case.charges, field), 0, energies, 0))


@pytest.mark.one_precision
def test_ions_that_drift_in_a_field_conserve_energy(platform):
    """The NonbondedForce makes a GPU wrap them, which must not change the field's energy."""
    case = salt("dsf", charges={"Na": 0.1, "Cl": 0.05}, field=(0, 0, 2))
    run = Run(platform, case, mm.VerletIntegrator(0.001), others=[weak_nonbonded_force(len(case))])
    start = run.total_energy()
    drift = run.step(600).now().positions[:, 2] - case.positions[:, 2]
    assert drift.mean() == pytest.approx(0.075 * 2 * EV * 100 / MASS * 0.6**2 / 2, rel=0.01)
    assert run.total_energy() == pytest.approx(start, abs=2e-3 * 2 * case.charges @ drift)


@pytest.mark.parametrize("method", ["dsf", "pme"])
def test_a_core_and_its_shell_may_sit_at_one_point(platform, method):
    whole = salt(method)
    ions = whole.but(positions=whole.positions[:108], species=whole.species[:108])
    case = ions.but(positions=np.tile(ions.positions, (2, 1)), species=ions.species + ("core",) * 108)
    case = case.with_pair(
        charges=np.concatenate([ions.charges - 2, np.full(108, 2)]), exceptions=[(i, i + 108, 0, 0) for i in range(108)]
    )
    run = Run(platform, case)
    for gap in (0, 1e-4, 0.05):
        run.move_to(case.but(positions=case.positions + np.repeat([0, gap], 108)[:, None])).assert_matches_reference()
    forces = run.move_to(case).atom_forces()
    assert rms(forces[:108] + forces[108:] - all_pairs.evaluate(ions).forces) < 1e-3


@pytest.mark.one_precision
def test_pme_keeps_its_accuracy_in_a_box_far_larger_than_the_default(platform):
    case = salt("pme", cutoff=10.0, rattle=0.4)
    run = Run(platform, case.strained(0.3 * np.eye(3))).move_to(case)
    run.assert_matches(all_pairs.evaluate(run.now()))


@pytest.mark.platforms("OpenCL:single", "CUDA:single")
def test_pme_leaves_openmms_reordering_off(platform):
    """Reordering also wraps the positions on the device, which a float then holds to more places."""
    case = salt("pme")
    run = Run(platform, case.but(positions=case.positions + 200 * case.cell.sum(axis=0))).heat(300).step(260)
    held = run.context.getState(positions=True).getPositions(asNumpy=True).value_in_unit(mm.unit.nanometer)
    assert np.array_equal(held, held.astype(np.float32))


@pytest.mark.platforms("OpenCL", "CUDA")
def test_pme_forces_alone_follow_the_box_and_the_charges(platform):
    """Without the energy, a GPU runs the mesh beside the pairs, and after some steps replays a recording of it."""
    run = Run(platform, salt("pme")).heat(300)
    for change in (
        lambda case: case.strained(0.995 * np.eye(3)),
        lambda case: case.with_pair(charges=0.4 * case.charges),
    ):
        for _ in range(2):
            expected = reference(run.step(45).now()).forces
            assert rms(run.atom_forces() - expected) < 1e-4 * max(rms(expected), 1)
        run.change_to(change(run.now()))
    expected = reference(run.step(1).now()).forces
    assert rms(run.atom_forces() - expected) < 1e-4 * max(rms(expected), 1)
