"""LAMMPS's results for 25 small systems on published potentials."""

import json

import numpy as np
import pytest

import openmm_materials as om
from harness.accuracy import Results
from harness.cases import Case
from harness.run import Run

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
    "pair_dsf",
    "pair_wolf",
    "pair_debye",
    "pair_pme_salt",
    "pair_pme_quartz",
    "pair_bonded_cutoff",
    "pair_bonded_dsf",
    "pair_bonded_pme",
    "both_zbl_close_pair",
    "both_uranium_dioxide",
]


@pytest.fixture(scope="session")
def cases(data):
    return json.loads((data / "cases.json").read_text())


def test_no_case_is_left_out(cases):
    assert sorted(cases) == sorted(NAMES)


@pytest.mark.all_precisions
@pytest.mark.parametrize("name", NAMES)
def test_case_matches_lammps(platform, name, cases, wild):
    entry = cases[name]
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
