"""LAMMPS's results on the built-in and made-up potentials. These need no published file."""

import json

import numpy as np
import pytest

from harness import all_pairs
from harness.accuracy import Results, assert_matches
from harness.lammps_values import CASES, PATH
from harness.platforms import REFERENCE
from harness.run import Run


def stored(name):
    entry = {key: np.array(values) for key, values in json.loads(PATH.read_text())[name].items()}
    case = CASES[name]().but(positions=entry.pop("positions"), species=tuple(entry.pop("species").tolist()))
    return case, Results(**entry)


@pytest.mark.one_precision
@pytest.mark.parametrize("name", CASES)
def test_matches_lammps(platform, name):
    case, expected = stored(name)
    Run(platform, case).assert_matches(expected)


@pytest.mark.parametrize("name", CASES)
def test_the_numpy_evaluator_matches_lammps(name):
    case, expected = stored(name)
    assert_matches(all_pairs.evaluate(case), expected, REFERENCE, case.family)
