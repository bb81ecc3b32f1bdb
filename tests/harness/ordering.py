"""A ternary alloy's short-range order. From tests/, `python -m harness.ordering PATH_TO_LMP` stores LAMMPS's."""

import itertools
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from harness.potentials import potential
from harness.structures import metal

PATH = Path(__file__).parents[1] / "data" / "order_values.json"
ALLOY, SPACING, KELVIN = "Ni-Cu-Al", 3.7, 1500
BONDS = np.array([way for way in itertools.product((-1, 0, 1), repeat=3) if np.abs(way).sum() == 2])


def alloy(cells):
    case = metal(ALLOY, cells=cells, spacing=SPACING, rattle=0)
    return case.but(
        species=tuple(np.random.default_rng(0).permutation(np.resize(ALLOY.split("-"), len(case))).tolist())
    )


def warren_cowley(case):
    """For each pair of elements among nearest neighbors. It is 0 in a random alloy of any size."""
    shape = np.rint(2 * np.diag(case.cell) / SPACING).astype(int)
    places = np.rint(2 * case.positions / SPACING).astype(int) % shape
    kinds = np.array([ALLOY.split("-").index(name) for name in case.species])
    grid = np.full(shape, -1)
    grid[tuple(places.T)] = kinds
    around = grid[tuple(((places[:, None] + BONDS) % shape).T)].T
    random = np.bincount(kinds) / (len(case) - 1)
    return [1 - (around[kinds == a] == b).mean() / random[b] for a, b in itertools.combinations(range(3), 2)]


def sample_lammps(binary, folder):
    case, names = alloy((5, 5, 5)), ALLOY.split("-")
    potential(ALLOY).write(folder / "potential")
    script = [
        "units metal",
        f"region box block 0 {5 * SPACING} 0 {5 * SPACING} 0 {5 * SPACING}",
        "create_box 3 box",
        *(
            f"create_atoms {names.index(name) + 1} single {x} {y} {z}"
            for name, (x, y, z) in zip(case.species, case.positions, strict=True)
        ),
        "pair_style eam/alloy",
        f"pair_coeff * * potential {' '.join(names)}",
        "neighbor 0 bin",
        *(f"fix {a}{b} all atom/swap 1 100 {a}{b} {KELVIN} ke no types {a} {b}" for a, b in ((1, 2), (1, 3), (2, 3))),
        "run 50",
        "dump d all custom 2 dump type x y z",
        "run 1000\n",
    ]
    subprocess.run(
        [binary, "-log", "none", "-nocite", "-screen", "none"],
        input="\n".join(script),
        text=True,
        cwd=folder,
        check=True,
    )
    lines = (folder / "dump").read_text().splitlines()
    for first in range(0, len(lines), len(case) + 9):
        table = np.loadtxt(lines[first + 9 : first + 9 + len(case)])
        yield warren_cowley(case.but(positions=table[:, 1:], species=[names[int(kind) - 1] for kind in table[:, 0]]))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        blocks = np.array(list(sample_lammps(sys.argv[1], Path(scratch)))[:500]).reshape(10, -1, 3).mean(axis=1)
    values = {"mean": blocks.mean(axis=0), "error": blocks.std(axis=0, ddof=1) / np.sqrt(len(blocks))}
    PATH.write_text(json.dumps({key: value.round(5).tolist() for key, value in values.items()}) + "\n")
