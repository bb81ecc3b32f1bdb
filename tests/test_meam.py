"""MEAM's numbers: against LAMMPS, against its own energy, and from one platform to another."""

import json
import tarfile

import numpy as np
import openmm as mm
import pytest

import openmm_materials as om
from harness.accuracy import Results
from harness.cases import Case
from harness.lammps_values import MEAM_PATH, meam_cell, stored
from harness.meam import VARIANTS
from harness.platforms import REFERENCE
from harness.run import Run, weak_nonbonded_force
from harness.structures import MEDIUM, SHEAR, metal, straddling_slab, too_close, with_atom_at


@pytest.mark.parametrize("name", VARIANTS)
def test_each_keyword_and_structure_matches_lammps(platform, name):
    case, expected = stored(MEAM_PATH, name, meam_cell(name))
    Run(platform, case).assert_matches(expected)


@pytest.fixture(scope="module")
def published(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("published")
    with tarfile.open(data / "meam.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder / "meam"


@pytest.mark.all_precisions
@pytest.mark.parametrize("elements", [(1,), (2,), (3, 4, 5, 6)], ids=["pure", "binary", "more"])
def test_published_potentials_match_lammps(platform, published, elements):
    entries = json.loads((published / "cases.json").read_text())
    chosen = {name: entry for name, entry in entries.items() if len(entry["elements"]) in elements}
    assert chosen
    misses = []
    for name, entry in chosen.items():
        files = [published / name / entry[key] for key in ("library", "parameters")]
        potential = om.MEAMPotential.read(*files, entry["elements"])
        case = Case(np.array(entry["cell"]), np.array(entry["positions"]), tuple(entry["species"]), eam=(potential,))
        try:
            Run(platform, case).assert_matches(Results(**{key: np.array(v) for key, v in entry["expected"].items()}))
        except AssertionError as miss:
            misses.append(f"{name}: {miss}")
    assert not misses, "\n".join(misses)


@pytest.mark.parametrize("name", VARIANTS)
def test_the_force_and_the_virial_are_the_energys_slopes(name):
    case, random, step = meam_cell(name), np.random.default_rng(3), 1e-6
    run, move, strain = Run(REFERENCE, case), random.normal(size=(len(case), 3)), np.tril(random.normal(size=(3, 3)))
    results = run.results()

    def energy(amount):
        return run.move_to(
            case.but(positions=case.positions + amount * move).strained(np.eye(3) + amount * strain)
        ).energy()

    slope = -(results.forces * move).sum() - (results.virial * strain).sum()
    assert (energy(step) - energy(-step)) / (2 * step) == pytest.approx(slope, rel=1e-6, abs=1e-5)


def with_meam(case):
    return case.but(eam=metal("meam").eam, species=metal("meam").species)


SHAPES = {
    "tilted": lambda: metal("meam").strained(SHEAR),
    "slab": lambda: with_meam(straddling_slab()),
    "cluster": lambda: with_atom_at(metal("meam").but(periodic=(False,) * 3), 5, [90, 0, 0]),
    "some_none": lambda: metal("meam").but(species=("Ni", None, "Co", "Fe") * 54),
    "one_element": lambda: metal("meam").but(species=("Fe",) * 216),
    "one_cell": lambda: metal("meam", cells=(1, 1, 1)),
    "large": lambda: metal("meam", MEDIUM),
    "hundreds_of_neighbors": lambda: metal("meam", spacing=2, rattle=0.05),
    "thousands_of_neighbors": lambda: metal("meam", cells=(1, 1, 1), spacing=0.95, rattle=0.02),
}


@pytest.mark.platforms("CPU", "OpenCL", "CUDA")
@pytest.mark.parametrize("shape", SHAPES)
def test_shapes_match_reference(platform, shape):
    Run(platform, SHAPES[shape]()).assert_matches_reference()


def molten(platform, **options):
    return Run(platform, metal("meam", spacing=3.75), mm.VerletIntegrator(0.001), **options).heat(7000)


@pytest.mark.one_precision
def test_a_melt_conserves_its_energy(platform):
    run = molten(platform).step(200)
    before = run.total_energy()
    assert abs(run.step(500).total_energy() - before) / len(run.case) < 3e-4
    run.assert_matches_reference()


@pytest.mark.one_precision
def test_a_run_repeats_bit_for_bit(platform):
    first, second = (molten(platform).step(150).now().positions for _ in range(2))
    assert (first == second).all()


@pytest.mark.one_precision
def test_it_follows_reordering_squeezing_and_new_elements(platform):
    run = molten(platform, others=[weak_nonbonded_force(216)]).step(260)
    run.assert_matches_reference()
    run.change_to(run.now().strained(0.85 * np.eye(3)).but(species=("Co", "Ni", None) * 72))
    run.assert_matches_reference()


@pytest.mark.one_precision
def test_atoms_at_one_point_are_refused(platform):
    with pytest.raises(mm.OpenMMException, match="17 and 21 are at the same point"):
        Run(platform, too_close(metal("meam"), 0)).energy()


@pytest.mark.one_precision
def test_overlapping_atoms_stop_dynamics_but_not_relaxation(platform):
    case = too_close(metal("meam"), 0.02)
    with pytest.raises(mm.OpenMMException, match="too large"):
        Run(platform, case).step(3).energy()
    assert om.relax(Run(platform, case).context, maxForce=10).converged


@pytest.mark.one_precision
def test_a_crystal_relaxes_and_is_held_at_its_fitted_spacing(platform):
    nickel = metal("meam", spacing=3.6, rattle=0.03).but(species=("Ni",) * 216)
    run = Run(platform, nickel)
    assert om.relax(run.context, pressure=0).converged
    assert run.now().cell[0, 0] / 3 == pytest.approx(2.5 * 2**0.5, abs=1e-3)
    assert run.energy() / 216 == pytest.approx(-4.4, abs=1e-4)
    run = Run(platform, nickel, mm.LangevinMiddleIntegrator(20, 20, 0.002), others=[om.StressBarostat(0, 20)])
    assert run.step(400).now().cell[0, 0] / 3 == pytest.approx(2.5 * 2**0.5, abs=0.006)
