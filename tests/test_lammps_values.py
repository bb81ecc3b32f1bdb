"""LAMMPS's results on the built-in and made-up potentials. These need no published file."""

import pytest

from harness import all_pairs
from harness.accuracy import assert_matches
from harness.lammps_values import CASES, PATH, stored
from harness.platforms import REFERENCE
from harness.run import Run


@pytest.mark.one_precision
@pytest.mark.parametrize("name", CASES)
def test_matches_lammps(platform, name):
    case, expected = stored(PATH, name, CASES[name]())
    Run(platform, case).assert_matches(expected)


@pytest.mark.parametrize("name", CASES)
def test_the_numpy_evaluator_matches_lammps(name):
    case, expected = stored(PATH, name, CASES[name]())
    assert_matches(all_pairs.evaluate(case), expected, REFERENCE, case.family)
