"""Compute a cubic metal's lattice and elastic constants, and its cohesive, vacancy and surface energies."""

import argparse
import contextlib
import math
from importlib.util import find_spec
from typing import TYPE_CHECKING

import numpy as np
from openmm import OpenMMException, unit

from .. import EAMPotential
from ..element_force import Potential
from ..units import KJ_PER_MOL_IN_EV
from ._potential import add_potential_arguments, load_potential

if TYPE_CHECKING:
    from ase import Atoms

    from ..ase import Calculator

LATTICE_CONSTANTS = {"fcc": math.sqrt(2), "bcc": 2 / math.sqrt(3), "hcp": 1}  # for a neighbor distance of 1
CUBIC = ("fcc", "bcc")
SURFACES = ((1, 0, 0), (1, 1, 0), (1, 1, 1))

# Potentials have false minima where they were never fitted, so the search stays within what a metal can be.
SHORTEST_BOND, LONGEST_BOND = 2.0, 6.0  # Å
LONGEST_BOND_IN_CUTOFFS = 0.8
LOWEST_ENERGY = -12.0  # eV
SEARCH_STEP = 0.002  # relative


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_potential_arguments(parser)
    parser.add_argument("--element", nargs="+", metavar="NAME", help="the elements to study (default: all)")
    parser.add_argument("--lattice", choices=CUBIC, help="default: whichever has the lower energy")
    parser.add_argument("--near", type=float, metavar="A", help="take the minimum nearest this lattice constant, in Å")


def run(args: argparse.Namespace) -> int:
    if not find_spec("ase"):
        raise OpenMMException("This command needs ASE: pip install ase")
    potential = load_potential(args)
    failures = 0
    for index, element in enumerate(args.element or potential.elements):
        if index:
            print()
        try:
            _report(potential, element, args)
        except RuntimeError as error:
            print(f"{element}: {error}")
            failures += 1
    return 1 if failures else 0


def _build(lattice: str, bond: float, calculator: "Calculator") -> "Atoms":
    from ase.build import bulk

    atoms = bulk("X", lattice, a=bond * LATTICE_CONSTANTS[lattice], cubic=lattice in CUBIC)
    atoms.calc = calculator
    return atoms


def _energy(atoms: "Atoms") -> float:
    return float(atoms.get_potential_energy()) / len(atoms)


def _minima(lattice: str, cutoff: float, calculator: "Calculator") -> list["Atoms"]:
    """The bound crystals of this lattice at zero pressure, the deepest first."""
    from ..ase.crystal import at_zero_pressure

    longest = min(LONGEST_BOND_IN_CUTOFFS * cutoff, LONGEST_BOND)
    bonds = np.exp(np.arange(math.log(SHORTEST_BOND), math.log(longest), SEARCH_STEP))
    energies = [_energy(_build(lattice, bond, calculator)) for bond in bonds]
    found = []
    for k in range(1, len(bonds) - 1):
        if LOWEST_ENERGY < energies[k] < min(energies[k - 1], energies[k + 1], -1e-3):
            with contextlib.suppress(RuntimeError):  # a jump where neighbors cross the cutoff, and no true minimum
                found.append(at_zero_pressure(_build(lattice, bonds[k], calculator), reach=SEARCH_STEP))
    return sorted(found, key=_energy)


def _row(label: str, value: str) -> None:
    print(f"  {label:<20}{value}", flush=True)


def _choose(minima: dict[str, list["Atoms"]], lattice: str | None, near: float | None) -> tuple[str, "Atoms"]:
    candidates = [(name, cell) for name in ([lattice] if lattice else CUBIC) for cell in minima[name]]
    if not candidates:
        raise RuntimeError(f"the potential has no bound {lattice or 'fcc or bcc'} crystal of this element.")
    return min(candidates, key=lambda found: _energy(found[1]) if near is None else abs(found[1].cell[0, 0] - near))


def _report(potential: Potential, element: str, args: argparse.Namespace) -> None:
    from ..ase import Calculator, crystal

    calculator = Calculator(potential, elements={"X": element}, platform="Reference")
    cutoff = potential.cutoff.value_in_unit(unit.angstrom)
    minima = {name: _minima(name, cutoff, calculator) for name in LATTICE_CONSTANTS}
    lattice, cell = _choose(minima, args.lattice, args.near)
    energy = _energy(cell)
    lone_atom = float(potential.embedding(element, 0)) / KJ_PER_MOL_IN_EV if isinstance(potential, EAMPotential) else 0

    print(f"{element}, {lattice}")
    _row("Lattice constant", f"{cell.cell[0, 0]:.6f} Å")
    _row("Cohesive energy", f"{-energy:.6f} eV (energy per atom {energy:.6f} eV)")
    if abs(lone_atom) > 1e-4:
        _row("Lone atom", f"{lone_atom:.6f} eV, which the cohesive energy leaves out")
    for name, cells in minima.items():
        if cells and (gain := energy - _energy(cells[0])) > 1e-5:
            _row(
                "Deeper minimum", f"{name} at a = {cells[0].cell[0, 0]:.4f} Å is lower by {1000 * gain:.3g} meV an atom"
            )
    c11, c12, c44 = crystal.elastic_constants(cell)
    for label, value in (("C11", c11), ("C12", c12), ("C44", c44), ("Bulk modulus", (c11 + 2 * c12) / 3)):
        _row(label, f"{value:.2f} GPa")
    if min(c11 - c12, c44) <= 0:
        raise RuntimeError(f"{lattice} is unstable against shear, so it has no vacancy or surface energies.")
    _row("Vacancy formation", f"{crystal.vacancy_energy(cell):.4f} eV")
    for indices in SURFACES:
        _row(f"({''.join(map(str, indices))}) surface", f"{crystal.surface_energy(cell, indices):.1f} mJ/m²")
