"""Published potentials: LAMMPS's results for 25 small systems, and every file on the platforms that resample it."""

import json
from pathlib import Path

import numpy as np
import openmm as mm
import pytest

import openmm_materials as om
from harness.accuracy import Results
from harness.cases import Case
from harness.run import Run, reference
from harness.structures import draw, metal

PAIR_CASES = sorted((Path(__file__).parent / "data" / "pair_cases").glob("*.json"))  # these need no potential file
NAMES = [
    "eam_copper",
    "eam_one_atom_cell",
    "eam_past_rhomax",
    "eam_unwrapped_triclinic",
    "eam_slab",
    "eam_non_members",
    "eam_funcfl_mixed",
    "eam_fs_asymmetric",
    "eam_fs_small_cell",
    "eam_five_elements",
    "eam_two_band",
    "eam_he",
    "adp_nickel",
    "adp_three_elements",
    "cd_iron_chromium",
    "both_zbl_close_pair",
    "both_uranium_dioxide",
]


@pytest.fixture(scope="session")
def cases(data):
    return json.loads((data / "cases.json").read_text())


def test_no_case_is_left_out(cases):
    assert sorted(cases) == sorted(NAMES + [path.stem for path in PAIR_CASES])


def assert_matches_lammps(platform, entry, wild=None):
    case = Case(
        cell=np.array(entry["cell"]),
        positions=np.array(entry["positions"]),
        species=tuple(entry["species"]),
        periodic=tuple(entry["periodic"]),
        eam=tuple(om.EAMPotential.read(*(wild / file for file in eam["files"])) for eam in entry.get("eam", ())),
        pair=entry.get("pair"),
    )
    expected = Results(**{quantity: np.array(values) for quantity, values in entry["expected"].items()})
    Run(platform, case).assert_matches(expected)


@pytest.mark.all_precisions
@pytest.mark.parametrize("name", NAMES)
def test_case_matches_lammps(platform, name, cases, wild):
    assert_matches_lammps(platform, cases[name], wild)


@pytest.mark.all_precisions
@pytest.mark.parametrize("path", PAIR_CASES, ids=lambda path: path.stem)
def test_pair_case_matches_lammps(platform, path):
    assert_matches_lammps(platform, json.loads(path.read_text()))


@pytest.mark.platforms("CPU", "CUDA:single")
@pytest.mark.parametrize("share", range(8))
def test_every_published_file_matches_reference(platform, share, wild):
    run, misses = Run(platform, metal()), []
    for path in sorted(wild.glob("*__*"))[share::8]:
        try:
            potential = om.EAMPotential.read(path)
        except mm.OpenMMException:
            continue  # test_potential_files.py checks which files are refused.
        species = draw(potential.elements, len(run.case), np.random.default_rng(1))
        for atom in range(len(species)):
            run.force.setParticleElement(atom, None)
        run.force.setPotential(potential)
        for spacing, rattle in ((3.0, 0.1), (4.1, 0.35)):
            case = metal(spacing=spacing, rattle=rattle).but(eam=(potential,), species=species)
            try:
                run.change_to(case).assert_matches_reference()
            except AssertionError as miss:
                misses.append(f"{path.name} at {spacing} Å: {miss}")
            except mm.OpenMMException as error:
                assert "too large for a GPU" in str(error) and np.abs(reference(case).forces).max() > 1.1e6
    assert not misses, "; ".join(misses)
