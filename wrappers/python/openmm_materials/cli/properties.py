"""Compute a cubic metal's lattice and elastic constants, and its cohesive, vacancy and surface energies."""

import argparse
import math
from importlib.util import find_spec
from typing import TYPE_CHECKING

import numpy as np
from openmm import OpenMMException, unit

from .. import EAMPotential
from ._potential import add_potential_arguments, load_potential

if TYPE_CHECKING:
    from ase import Atoms

    from ..ase import Calculator

LATTICE_CONSTANTS = {"fcc": math.sqrt(2), "bcc": 2 / math.sqrt(3), "hcp": 1}  # for a neighbor distance of 1
CUBIC = ("fcc", "bcc")
SURFACES = ((1, 0, 0), (1, 1, 0), (1, 1, 1))

# Potentials have false minima where they were never fitted. No metal has closer neighbors, or is bound more strongly.
SHORTEST_BOND = 2.0  # Å
LOWEST_ENERGY = -12.0  # eV


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_potential_arguments(parser)
    parser.add_argument("--element", nargs="+", metavar="NAME", help="the elements to study (default: all)")
    parser.add_argument("--lattice", choices=CUBIC, help="default: whichever has the lower energy")


def run(args: argparse.Namespace) -> int:
    if not find_spec("ase"):
        raise OpenMMException("This command needs ASE: pip install ase")
    potential = load_potential(args)
    failures = 0
    for index, element in enumerate(args.element or potential.elements):
        if index:
            print()
        try:
            _report(potential, element, args.lattice)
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


def _best_bond(lattice: str, cutoff: float, calculator: "Calculator") -> float | None:
    """The neighbor distance of the deepest bound minimum, to 0.25%."""
    bonds = np.exp(np.arange(math.log(SHORTEST_BOND), math.log(min(cutoff, 6.0)), 0.005))
    energies = np.array([_energy(_build(lattice, bond, calculator)) for bond in bonds])
    middle = energies[1:-1]
    minima = 1 + np.flatnonzero((middle < energies[:-2]) & (middle < energies[2:]))
    minima = minima[(energies[minima] > LOWEST_ENERGY) & (energies[minima] < -1e-3)]
    return float(bonds[minima[np.argmin(energies[minima])]]) if len(minima) else None


def _row(label: str, value: str) -> None:
    print(f"  {label:<20}{value}", flush=True)


def _report(potential: EAMPotential, element: str, lattice: str | None) -> None:
    from ..ase import Calculator, crystal

    calculator = Calculator(potential, elements={"X": element}, precision="double", platform="Reference")
    cutoff = potential.cutoff.value_in_unit(unit.angstrom)
    crystals = {}
    for name in LATTICE_CONSTANTS:
        if bond := _best_bond(name, cutoff, calculator):
            crystals[name] = crystal.at_zero_pressure(_build(name, bond, calculator), reach=0.005)
    energies = {name: _energy(atoms) for name, atoms in crystals.items()}
    candidates = [name for name in ([lattice] if lattice else CUBIC) if name in crystals]
    if not candidates:
        raise RuntimeError(f"the potential has no bound {lattice or 'fcc or bcc'} crystal of this element.")
    lattice = min(candidates, key=lambda name: energies[name])
    cell, energy = crystals[lattice], energies[lattice]
    lone_atom = cell[:1]
    lone_atom.pbc = False

    print(f"{element}, {lattice}")
    _row("Lattice constant", f"{cell.cell[0, 0]:.6f} Å")
    _row("Energy per atom", f"{energy:.6f} eV")
    _row("Cohesive energy", f"{calculator.get_potential_energy(lone_atom) - energy:.6f} eV")
    for name, other in energies.items():
        if other < energy - 1e-5:
            _row("Not ground state", f"{name} is lower by {1000 * (energy - other):.1f} meV an atom")
    c11, c12, c44 = crystal.elastic_constants(cell)
    for label, value in (("C11", c11), ("C12", c12), ("C44", c44), ("Bulk modulus", (c11 + 2 * c12) / 3)):
        _row(label, f"{value:.2f} GPa")
    if min(c11 - c12, c44) <= 0:
        raise RuntimeError(f"{lattice} is unstable against shear, so it has no vacancy or surface energies.")
    _row("Vacancy formation", f"{crystal.vacancy_energy(cell):.4f} eV")
    for indices in SURFACES:
        _row(f"({''.join(map(str, indices))}) surface", f"{crystal.surface_energy(cell, indices):.1f} mJ/m²")
