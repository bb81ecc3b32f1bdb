"""A shell's charge can be many times its ion's, which must not push the collapse wall out among the bonds."""

import numpy as np
import openmm as mm
import pytest

from harness import all_pairs
from harness.cases import Case
from harness.run import Run
from harness.structures import FCC, lattice, rattled, with_atom_at

# Solid State Ionics 178, 1421 (2007).
IONS, SHELLS = {"Ce": 4, "Ce3": 3, "O": -2}, {"Ce": 4.6475, "Ce3": 15.092, "O": -6.5667}
WITH_OXYGEN = {"Ce": [755.1311, 0.429, 0], "Ce3": [1140.193, 0.386, 0], "O": [9533.421, 0.234, 224.88]}


def reduced_ceria(method, **pair):
    cell, sites = lattice(np.vstack([FCC, FCC + 0.25, (FCC + 0.75) % 1]), (2, 2, 2), 5.411)
    kinds = ["Ce3", "Ce3", *((["Ce"] * 4 + ["O"] * 8) * 8)[2:-1]]
    pair |= {
        "cutoff": 10.0,
        "coulomb": method,
        "charges": SHELLS | {f"{kind} core": IONS[kind] - SHELLS[kind] for kind in IONS},
        "terms": [{"types": [kind, "O"], "form": "buckingham", "parameters": p} for kind, p in WITH_OXYGEN.items()],
        "exceptions": [(i, i + len(kinds), 0, 0) for i in range(len(kinds))],
    }
    species = (*kinds, *(f"{kind} core" for kind in kinds))
    return rattled(Case(cell, np.tile(sites[:-1], (2, 1)), species, pair=pair), 0.03)


@pytest.mark.parametrize(("method", "pair"), [("pme", {"ewald_tolerance": 1e-7}), ("dsf", {"damping": 0.25})])
def test_the_wall_is_inside_every_bond(platform, method, pair):
    run = Run(platform, reduced_ceria(method, **pair), mm.VerletIntegrator(1e-6))
    assert run.step(2).energy() == pytest.approx(all_pairs.evaluate(run.now()).energy, rel=2e-5)


@pytest.mark.one_precision
def test_a_true_collapse_still_raises(platform):
    case = reduced_ceria("pme")
    with pytest.raises(mm.OpenMMException, match="collapsed"):
        Run(platform, with_atom_at(case, 4, case.positions[5] + [0.3, 0, 0])).step(3).energy()
