"""Describe a potential file: its format, elements, grids and cutoff, and anything odd."""

import argparse
import itertools
import textwrap
from importlib.util import find_spec
from pathlib import Path

from openmm import OpenMMException, unit

from .. import EAMPotential, MEAMPotential, eV
from ..element_force import Potential
from ._oddities import oddities
from ._potential import add_potential_arguments, load_potential

FAMILIES = {
    "eam": "funcfl, put on one grid as LAMMPS does",
    "eam/alloy": "setfl",
    "eam/fs": "Finnis-Sinclair",
    "eam/he": "Finnis-Sinclair with negative densities",
    "adp": "angular-dependent",
    "eam/cd": "concentration-dependent",
    "meam": "modified embedded-atom",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_potential_arguments(parser)
    parser.add_argument(
        "--plot",
        nargs="?",
        const="",
        metavar="IMAGE",
        help="draw the functions into a PNG, PDF or SVG file (default: the potential's name with .png, here)",
    )


def run(args: argparse.Namespace) -> int:
    if args.plot is not None and not find_spec("matplotlib"):
        raise OpenMMException("--plot needs Matplotlib: pip install matplotlib")
    if args.plot and Path(args.plot).suffix.lower() not in (".png", ".pdf", ".svg"):
        raise OpenMMException(f"The image's name must end in .png, .pdf or .svg, and {args.plot} does not.")
    potential = load_potential(args)
    if args.plot is not None and isinstance(potential, MEAMPotential):
        raise OpenMMException("--plot draws an EAM file's tables, and MEAM has none.")
    _describe(potential)
    found = list(oddities(potential, args.files)) if isinstance(potential, EAMPotential) else potential.notes
    print("\nWorth knowing:" if found else "\nNothing odd was found.")
    for sentence in found:
        print(f"  - {sentence}")
    if args.plot is not None and isinstance(potential, EAMPotential):
        from ._plot import plot

        names = [Path(file).name for file in args.files] or ["".join(potential.elements) + "_zhou2004"]
        image = args.plot or f"{names[0]}.png"
        plot(potential, f"{' + '.join(names)} ({potential.format})").savefig(image, dpi=130)
        print(f"\nWrote {image}")
    return 0


def _describe(potential: Potential) -> None:
    masses = potential.masses.value_in_unit(unit.dalton)
    elements = zip(potential.elements, potential.atomicNumbers, masses, strict=True)
    width = max(map(len, potential.elements))
    rows = {
        "Format": [f"{potential.format} ({FAMILIES[potential.format]})"],
        "Comment": textwrap.wrap(potential.comment, 100),
        "Elements": [f"{name:<{width}}  Z = {number:<3} mass {mass:.10g}" for name, number, mass in elements],
        "Cutoff": [f"{potential.cutoff.value_in_unit(unit.angstrom):.10g} Å"],
    }
    rows |= _grids(potential) if isinstance(potential, EAMPotential) else _references(potential)
    for label, lines in rows.items():
        for index, line in enumerate(lines):
            print(f"{'' if index else label:<11}{line}")


def _grids(potential: EAMPotential) -> dict[str, list[str]]:
    tables = potential.tables
    rows = {
        "Distances": [f"{len(tables.r)} points from 0 to {tables.r[-1]:.6g} Å, {tables.rSpacing:.6g} Å apart"],
        "Densities": [
            f"{len(tables.rho)} points from {tables.rhoMin:.6g} to {tables.rho[-1]:.6g}, {tables.rhoSpacing:.6g} apart"
        ],
    }
    if tables.mixing is not None:
        rows["h(x)"] = ["coefficients " + " ".join(f"{h:.10g}" for h in tables.mixing)]
    return rows


def _references(potential: MEAMPotential) -> dict[str, list[str]]:
    lines = []
    for pair in itertools.combinations_with_replacement(potential.elements, 2):
        name, energy, distance, has_seconds, has_zbl = potential.referenceStructure(*pair)
        values = f"{energy.value_in_unit(eV):.6g} eV at {distance.value_in_unit(unit.angstrom):.6g} Å"
        lines.append(f"{'-'.join(pair):<8}{name:<5}{values}{', second neighbors' * has_seconds}{', ZBL' * has_zbl}")
    return {"References": lines}
