"""What a user should know about a potential before trusting it. Everything is in the file's Å and eV."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from openmm import app, unit

from .. import EAMPotential
from ..units import KJ_PER_MOL_IN_EV, NM_IN_ANGSTROM

# The pair style that each ending suggests.
SUGGESTED_STYLES = {".eam": "eam", ".alloy": "eam/alloy", ".setfl": "eam/alloy", ".fs": "eam/fs", ".adp": "adp"}


def pairs(potential: EAMPotential) -> list[tuple[str, str]]:
    """In the order of the file's tables."""
    return [(b, a) for i, a in enumerate(potential.elements) for b in potential.elements[: i + 1]]


def densities(potential: EAMPotential) -> list[tuple[str, str | None]]:
    """Each source, with its host if the density depends on one."""
    hosts = potential.elements if potential.format in ("eam/fs", "eam/he") else (None,)
    return [(source, host) for source in potential.elements for host in hosts]


def oddities(potential: EAMPotential, paths: list[str]) -> Iterator[str]:
    yield from potential.notes
    yield from _file_names(potential, paths)
    yield from _elements(potential)
    yield from _cutoff(potential)
    yield from _values(potential)


def _file_names(potential: EAMPotential, paths: list[str]) -> Iterator[str]:
    styles = {potential.format}
    if potential.format == "eam/alloy" and len(potential.elements) == 1:
        styles.add("eam/fs")
    for path in map(Path, paths):
        suggested = SUGGESTED_STYLES.get(path.suffix.lower(), potential.format)
        if suggested not in styles:
            yield f"The name {path.name} suggests pair_style {suggested}, but in LAMMPS it needs {potential.format}."


def _elements(potential: EAMPotential) -> Iterator[str]:
    masses = potential.masses.value_in_unit(unit.dalton)
    for name, number, mass in zip(potential.elements, potential.atomicNumbers, masses, strict=True):
        try:
            element = app.Element.getBySymbol(name)
        except KeyError:
            yield f"{name} is not a chemical symbol."
            continue
        if number != element.atomic_number:
            yield f"{name} has atomic number {number} in the file; it is {element.atomic_number}."
        standard = element.mass.value_in_unit(unit.dalton)
        if abs(mass - standard) > 0.02 * standard:
            yield f"{name} has mass {mass:g} in the file; its standard mass is {standard:.5g}."


def _cutoff(potential: EAMPotential) -> Iterator[str]:
    tables = potential.tables
    end = tables.r[-1]
    if tables.cutoff > end + 1.5 * tables.rSpacing:
        yield f"The cutoff is {tables.cutoff - end:.3g} Å past the end of the tables, whose last values hold until it."
    if tables.cutoff < 0.95 * end:
        yield f"The tables run on to {end:.4g} Å, but nothing past the cutoff is used."
    r = tables.cutoff * NM_IN_ANGSTROM * (1 - 1e-12)
    jump, a, b = max((abs(float(potential.pair(a, b, r))) / KJ_PER_MOL_IN_EV, a, b) for a, b in pairs(potential))
    if jump > 1e-4:
        yield f"The energy jumps at the cutoff, by {jump:.2g} eV for a {a}-{b} pair."
    jump, source = max((abs(float(potential.density(s, r, host))), s) for s, host in densities(potential))
    if jump > 1e-5 * tables.rhoMax:
        yield f"The density from {source} jumps at the cutoff, by {jump:.2g}."


def _values(potential: EAMPotential) -> Iterator[str]:
    tables = potential.tables
    for name in potential.elements:
        alone = float(potential.embedding(name, 0.0)) / KJ_PER_MOL_IN_EV
        if abs(alone) > 1e-4:
            yield f"A lone {name} atom has energy F(0) = {alone:.4g} eV."
    lowest = tables.density[..., tables.r < tables.cutoff].min()
    if lowest < -1e-6 * tables.rhoMax:
        yield f"Some densities are negative, down to {lowest:.3g}."
    largest = max(np.abs(table).max() for table in (tables.embedding, tables.density, tables.rPhi))
    if largest > 1e10:
        yield f"The tables hold values as large as {largest:.2g}."
