"""What is particular to the CPU platform: its SIMD variants, its threads and its tables."""

import numpy as np
import openmm as mm
import pytest

import openmm_materials as om
from harness import potentials
from harness.cases import Case
from harness.platforms import Platform
from harness.run import Run, reference
from harness.structures import MEDIUM, MODELS, SHEAR, crystal, draw, metal, salt, with_atom_at

pytestmark = pytest.mark.platforms("CPU")


@pytest.fixture(params=["avx512", "avx2", "baseline"])
def variant(request, platform, monkeypatch):
    monkeypatch.setenv("OPENMM_MATERIALS_SIMD", request.param)
    try:
        Run(platform, metal("Cu"))
    except mm.OpenMMException as error:
        if request.param == "baseline" or "this processor supports" not in str(error):
            raise
        pytest.skip(f"this processor has no {request.param}")
    return platform


def with_threads(count):
    class Threaded(Platform):
        properties = {"Threads": str(count)}  # noqa: RUF012

    return Threaded("CPU")


def dimers(potential, distances):
    """Far apart in open space, so that nothing averages out the error at any one distance."""
    positions = np.repeat(np.indices((len(distances), 1, 1)).reshape(3, -1).T * 3.0 * distances.max(), 2, axis=0)
    positions[1::2, 1] += distances
    species = draw(potential.elements, len(positions), np.random.default_rng(0))
    return Case(np.eye(3) * 30, positions, species, periodic=(False,) * 3, eam=(potential,))


@pytest.mark.parametrize("model", ["Cu", "meam", *MODELS])
@pytest.mark.parametrize("periodic", [(True, True, True), (True, False, True)], ids=["bulk", "slab"])
def test_every_variant_follows_a_hot_tilted_crystal(variant, model, periodic):
    case = crystal("wolf" if model == "pme" and not all(periodic) else model)
    run = Run(variant, case.but(cell=case.cell @ SHEAR, positions=case.positions @ SHEAR, periodic=periodic))
    run.heat(3000).step(60).assert_matches_reference()
    assert run.statistics()["list_builds"] > 2


@pytest.mark.parametrize("model", ["Cu", "fs", "adp", "cd", "meam"])
def test_every_variant_from_a_collision_to_past_the_cutoff(variant, model):
    potential = metal(model).eam[0]
    for low, high in [(0.01, 0.5), (0.5, 2), (2, 4), (4, 6)]:
        case = dimers(potential, np.linspace(low, high, 300))
        Run(variant, case).assert_matches(reference(case))


def test_an_unknown_variant_is_refused(platform, monkeypatch):
    monkeypatch.setenv("OPENMM_MATERIALS_SIMD", "avx9000")
    with pytest.raises(mm.OpenMMException, match=r"avx9000.*avx512, avx2 or baseline"):
        Run(platform, metal("Cu"))


@pytest.mark.parametrize("model", ["alloy", "meam", "pme"])
def test_a_run_does_not_depend_on_the_number_of_threads(platform, model):

    case = salt(model, MEDIUM, ewald_tolerance=5e-4) if model == "pme" else metal(model, MEDIUM)
    one, three = (Run(with_threads(count), case).heat(3000).step(25).now().positions for count in (1, 3))
    assert np.array_equal(one, three)


def test_pairs_within_rounding_of_a_sharp_cutoff_fall_on_the_right_side(platform):
    case = salt("cutoff")
    distances = case.pair["cutoff"] * (1 + np.outer([-1, 1], np.geomspace(1e-11, 1e-5, len(case) // 4)).ravel())
    case = case.but(positions=dimers(metal("Cu").eam[0], distances).positions, periodic=(False,) * 3)
    Run(platform, case).assert_matches(reference(case))


def test_precision_does_not_fall_in_a_huge_box(platform):
    case = metal("Cu", rattle=0.02).but(cell=np.eye(3) * 1e7)
    case = case.but(positions=case.positions + 4e6)
    Run(platform, case).assert_matches(reference(case))


def test_an_overflow_in_an_exception_stops_dynamics(platform):
    terms = [{"types": ["Na", "Cl"], "form": "lennard_jones", "parameters": [0.1, 2.5]}]
    case = salt("none", charges={}, terms=terms, exceptions=[(0, 4, 0, 0.5)])
    run = Run(platform, with_atom_at(case, 4, case.positions[0] + 0.02))
    with pytest.raises(mm.OpenMMException, match=r"force on particle [04] is too large"):
        run.step(1)


def test_a_coordinate_that_blows_up_is_not_taken_for_a_small_move(platform):
    case = Case(np.eye(3) * 20, np.array([[0.0, 1, 1], [2.5, 1, 1]]), ("Cu", "Cu"), eam=metal("Cu").eam)
    run = Run(platform, case)
    run.energy()
    with pytest.raises(mm.OpenMMException, match="Particle 0"):
        run.move_to(with_atom_at(case, 0, [10 * 2.0**70, 1, 1])).energy()


def test_cd_leaves_a_pair_unscaled_where_an_atom_has_no_density(variant, monkeypatch, tmp_path):
    density = potentials.density
    monkeypatch.setattr(potentials, "density", lambda *pair: density(*pair) * (potentials.R < 3))
    (tmp_path / "short.cd").write_text(potentials.file_text("cd"))
    potential = om.EAMPotential.read(tmp_path / "short.cd")
    # The third atom is within reach of the second's pair term, but of no density.
    positions = np.array([[0, 0, 0], [2.4, 0, 0], [5.7, 0, 0]])
    case = Case(np.eye(3) * 30, positions, ("Ni", "Cu", "Ni"), eam=(potential,))
    Run(variant, case).assert_matches(reference(case))


def test_published_files_as_dimers(platform, wild):
    checked = 0
    for path in sorted(wild.iterdir()):
        try:
            potential = om.EAMPotential.read(path)
        except mm.OpenMMException:
            continue
        cutoff = potential.cutoff.value_in_unit(mm.unit.angstrom)
        for low, high in [(0.4, 0.7), (0.7, 1.01)]:
            case = dimers(potential, cutoff * np.linspace(low, high, 500))
            Run(platform, case).assert_matches(reference(case))
        checked += 1
    assert checked > 50
