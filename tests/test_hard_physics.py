"""Motions and shapes that defeat a careless neighbor list, and systems large enough to need many tiles."""

import functools
import itertools

import numpy as np
import openmm as mm
import pytest

import openmm_materials as om
from harness.accuracy import rms
from harness.cases import EV, MASS
from harness.platforms import FAST, REFERENCE, Platform
from harness.potentials import FAMILIES
from harness.run import Run
from harness.structures import LARGE, MEDIUM, SHEAR, all_charges_different, crystal, metal, salt, with_atom_at

ON_FAST_PLATFORMS = pytest.mark.platforms(*FAST)


def reordered(case, order):
    return case.but(positions=case.positions[order], species=tuple(case.species[atom] for atom in order))


def shuffled(case):
    return reordered(case, np.random.default_rng(11).permutation(len(case)))


@ON_FAST_PLATFORMS
@pytest.mark.parametrize("model", [*FAMILIES, "Cu", "dsf"])
def test_thousands_of_atoms(platform, model):
    Run(platform, shuffled(crystal(model, MEDIUM).strained(SHEAR))).heat(2000).step(30).assert_matches_reference()


@ON_FAST_PLATFORMS
def test_thousands_of_atoms_with_pme(platform):
    case = salt("pme", MEDIUM, cutoff=13.0)  # A long cutoff keeps the mesh small.
    Run(platform, shuffled(case.strained(SHEAR))).heat(2000).step(2).assert_forces_match_reference()


@ON_FAST_PLATFORMS
def test_thousands_of_different_charges_with_exceptions(platform):
    case = all_charges_different(salt(size=MEDIUM))
    exceptions = [(atom, atom + 4, 0.5, 1) for atom in range(0, len(case) - 4, 3)]
    Run(platform, case.with_pair(exceptions=exceptions)).heat(1000).step(10).assert_matches_reference()


@pytest.mark.platforms("CPU", "OpenCL:single", "CUDA:single", "CUDA:mixed")
@pytest.mark.parametrize("shape", ["slab", "wire", "sphere"])
def test_open_shapes_among_particles_that_take_no_part(platform, shape):
    case = metal("fs", LARGE if platform.name == "CUDA" else MEDIUM)
    periodic = {"slab": (False, True, True), "wire": (False, False, True), "sphere": (False, False, False)}[shape]
    inside = (
        np.linalg.norm((case.positions - np.diag(case.cell) / 2) * ~np.array(periodic), axis=1) < case.cell[0, 0] / 2.2
    )
    case = case.but(species=tuple(np.where(inside, np.array(case.species, dtype=object), None)), periodic=periodic)
    Run(platform, case.but(positions=case.positions - 11)).heat(2000).step(40).assert_matches_reference()


@pytest.mark.platforms("CUDA:single")
@pytest.mark.parametrize(("model", "size"), [("Cu", 32), ("dsf", 20)])
def test_hundreds_of_thousands_of_atoms(platform, model, size):
    Run(platform, crystal(model, size)).heat(3000).step(200).assert_forces_match_reference()


@pytest.mark.platforms("OpenCL", "CUDA:single")
@pytest.mark.parametrize("model", ["Cu", "pme"])
def test_random_order_in_more_atoms_than_the_cache_holds(platform, model):
    """A GPU then delivers its forces in another way, from the second list build on."""
    options = {"ewald_tolerance": 5e-4, "cutoff": 7.5} if model == "pme" else {}
    case = crystal(model, 50 if platform.name == "CUDA" else MEDIUM, **options)
    case = case.but(species=(None,) * 40 + case.species[40:])
    order = np.random.default_rng(11).permutation(len(case))
    expected, case = Run(platform, case).atom_forces()[order], reordered(case, order)
    run = Run(platform, case.but(positions=case.positions + 3))
    run.energy()
    assert rms(run.move_to(case).atom_forces() - expected) < 5e-5 * rms(expected)
    assert run.statistics()["list_builds"] > 1


@functools.cache
def liquid_run(platform, size):
    """3000 steps of a melt, and the slope of its energy in eV an atom a ps.

    In single precision OpenMM rounds each new position, and the energy wanders by an amount that grows with the
    coordinates. A run this long, around the origin, keeps that from passing for a drift.
    """
    case = metal(size=size, spacing=3.85, rattle=0.15)
    case = case.but(positions=case.positions - np.diag(case.cell) / 2)
    run = Run(platform, case, mm.VerletIntegrator(0.002)).heat(4000).step(200)
    run.integrator.setStepSize(0.001)
    times = 0.02 * np.arange(150)
    energies = [run.step(20).total_energy() / len(case) for _ in times]
    run.assert_forces_match_reference()
    assert rms(run.now().positions - case.positions) > 0.8
    return abs(np.polyfit(times, energies, 1)[0])


@ON_FAST_PLATFORMS
def test_a_liquid_keeps_its_forces_and_its_energy(platform):
    size = LARGE if platform.name == "CUDA" else MEDIUM
    double = Platform(platform.name, "double") if platform.is_gpu else REFERENCE
    drift = liquid_run(platform, size)
    assert drift <= 1e-6 or drift <= 2 * liquid_run(double, size)


def test_a_50_kev_knock_on_atom_misses_no_neighbor(platform):
    run = Run(platform, metal(cells=(6, 6, 6))).heat(300)
    speed = np.sqrt(2 * 5e4 * EV / MASS)
    run.integrator.setStepSize(0.005 / speed)
    start = run.kick(100, speed * np.array([1, 3, 5]) / np.sqrt(35)).total_energy()
    for _ in range(30):
        run.step(13).assert_forces_match_reference()
    assert np.linalg.norm(run.now().positions[100] - run.case.positions[100]) > 15
    assert run.total_energy() == pytest.approx(start, rel=1e-3)


@pytest.mark.parametrize("model", ["alloy", "dsf"])
def test_a_box_squeezed_to_half_its_volume_in_mid_run(platform, model):
    run = Run(platform, crystal(model, 6 if model == "alloy" else 3), mm.VerletIntegrator(0.0005)).heat(300)
    for volume_ratio in [0.5 ** (1 / 8)] * 8 + [2, 0.5]:
        run.step(3).move_to(run.now().strained(np.cbrt(volume_ratio) * np.eye(3))).assert_forces_match_reference()
    run.step(3).assert_matches_reference()


def test_memory_follows_the_atoms_and_not_the_vacuum(platform):
    case = metal(size=MEDIUM)
    run = Run(platform, case)
    run.energy()
    in_bulk = run.statistics()["bytes"]
    centered = case.positions - np.diag(case.cell) / 2
    two_clumps = centered + np.where(centered[:, 2:] > 0, 150, -150)
    for edge, positions in ((400, two_clumps), (3000, 0.8 * centered)):
        run.move_to(case.but(cell=edge * np.eye(3), positions=positions)).step(2).assert_forces_match_reference()
        assert run.statistics()["bytes"] < 4 * in_bulk + (8 << 20)


@pytest.mark.one_precision
def test_a_clump_with_thousands_of_neighbors_an_atom(platform):
    soft = {"types": ["Na", "Na"], "form": "morse", "parameters": [0.01, 0.3, 2.0], "shift": True}
    case = salt("none", MEDIUM, charges={}, terms=[soft], cutoff=6.0).but(species=("Na",) * 5832)
    positions = case.positions.copy()
    positions[::2] = positions[::2] / 7 + 0.3
    run = Run(platform, case)
    run.energy()
    run.move_to(case.but(positions=positions)).assert_forces_match_reference()


@ON_FAST_PLATFORMS
@pytest.mark.one_precision
def test_a_cutoff_too_long_for_a_gpus_shared_memory_with_exceptions(platform):
    case = all_charges_different(salt(cutoff=37.0, damping=0.08))
    case = case.with_pair(exceptions=[(atom, atom + 4, 0.5, 1) for atom in range(0, len(case) - 4, 3)])
    Run(platform, case).heat(1000).step(2).assert_matches_reference()


@ON_FAST_PLATFORMS
@pytest.mark.one_precision
def test_a_clump_in_a_thin_gas(platform):
    case = metal(size=MEDIUM)
    gas = np.indices((15, 15, 13)).reshape(3, -1).T[: len(case) // 2] * 60.0 + 70
    positions = np.vstack([case.positions[: len(case) // 2], gas])
    run = Run(platform, case.but(cell=1000 * np.eye(3), positions=positions))
    run.heat(1000).step(20).assert_matches_reference()


@pytest.mark.platforms("OpenCL", "CUDA")
@pytest.mark.one_precision
@pytest.mark.parametrize("model", ["Cu", "pme"])
def test_a_solid_keeps_its_lists_until_an_atom_breaks_free(platform, model):
    run = Run(platform, crystal(model, rattle=0.01)).heat(300).step(1500)
    builds = run.statistics()["list_builds"]
    run.step(500).assert_forces_match_reference()
    assert run.statistics()["list_builds"] - builds <= 4
    run.integrator.setStepSize(0.0005)
    run.kick(7, [3, 7, 9])
    for _ in range(10):
        run.step(15).assert_forces_match_reference()
    assert run.statistics()["list_builds"] > builds


@pytest.mark.platforms("CUDA:single")
@pytest.mark.parametrize(("model", "size", "limit"), [("Cu", 32, 800), ("dsf", 20, 4000)])
def test_gpu_memory_an_atom(platform, model, size, limit):
    run = Run(platform, crystal(model, size)).heat(600).step(100)
    assert 0 < run.statistics()["bytes"] / len(run.case) <= limit


def test_an_atom_that_leaves_an_open_axis_for_good(platform):
    case = metal().but(periodic=(True, True, False))
    top = int(case.positions[:, 2].argmax())
    run = Run(platform, case).heat(300).kick(top, [3, 2, 40])
    run.energy()
    at_first = run.statistics()["bytes"]
    for _ in range(3):
        run.step(60).assert_matches_reference()
    assert run.now().positions[top, 2] > 100
    for height in (1e4, -1e7, 1e12):
        run.move_to(with_atom_at(run.now(), top, [1, 1, height])).step(3).assert_matches_reference()
        assert run.statistics()["bytes"] < 2 * at_first + (8 << 20)


@pytest.mark.all_precisions
@pytest.mark.platforms("CPU", "OpenCL:mixed", "CUDA:mixed")
@pytest.mark.parametrize("periodic", [(False, False, False), (True, False, False), (True, True, False)], ids=str)
def test_a_body_far_along_the_open_axes(platform, periodic):
    case = metal().but(periodic=periodic)
    run, away = Run(platform, case), np.logical_not(periodic) * np.array([1, -0.7, 0.9])
    for distance in (3e7, 4e9):
        run.move_to(case.but(positions=case.positions + distance * away)).assert_forces_match_reference()
    halves = np.where(case.positions[:, 2:] > 10, 1e9, -1e9) * away
    run.move_to(case.but(positions=case.positions + halves)).assert_forces_match_reference()
    if platform.is_gpu:
        with pytest.raises(mm.OpenMMException, match="farther out along an open axis"):
            run.move_to(case.but(positions=case.positions + 1e12 * away)).energy()
        run.move_to(case).assert_forces_match_reference()


@pytest.mark.parametrize("model", ["alloy", "dsf"])
def test_set_positions_to_something_unrelated(platform, model):
    case = crystal(model)
    run = Run(platform, case).heat(1000).step(10)
    exchanged = case.positions.copy()
    exchanged[[4, 208]] = exchanged[[208, 4]]
    one_image_over = with_atom_at(case, 7, case.positions[7] + case.cell[1]).positions
    for positions in (case.positions, exchanged, case.positions, one_image_over, shuffled(case).positions):
        run.move_to(case.but(positions=positions)).assert_forces_match_reference()


def test_no_sequence_of_small_moves_and_strains_hides_a_neighbor(platform):
    """The force grows steeply from the cutoff inward, so a pair that is noticed 0.002 Å late shows."""
    spring = {"types": ["Na", "Na"], "form": om.Expression("k*(0.4-r)^2", k=100 * EV), "shift": True}
    case = salt("none", charges={}, terms=[spring], cutoff=4.0, spacing=8, rattle=0.8).but(species=("Na",) * 216)
    case, random = case.strained(SHEAR), np.random.default_rng(12)
    run, oracle = Run(platform, case), Run(REFERENCE, case)
    for motion, squeeze, shear in itertools.product([0, 0.02, 0.11], [0, 0.007], [0, 0.005]):
        headings = motion * random.choice([-1, 1], (216, 1)) * np.eye(3)[random.integers(3)]  # Pairs meet head-on.
        strain = (1 - squeeze) * np.eye(3) + shear * np.tril(random.uniform(-1, 1, (3, 3)), -1)
        moved = case
        for _ in range(50):
            moved = moved.but(positions=moved.positions + headings).strained(strain)
            found = run.move_to(moved).atom_forces()
            assert np.abs(found - oracle.move_to(run.now()).atom_forces()).max() < 4e-3
