"""LAMMPS data files. ASE reads them, but would take type 1 for hydrogen, or a mass for whichever element is nearest."""

import io
import os
import re
from collections.abc import Mapping, Sequence

import numpy as np
from ase import Atoms
from ase.data import atomic_masses, atomic_numbers, chemical_symbols
from ase.io import lammpsdata
from ase.io.formats import open_with_compression

_HEAVIEST = 96  # past curium, elements share their masses
_STYLES = ("atomic", "charge", "full", "bond", "angle", "molecular")


def read_lammps_data(
    path: str | os.PathLike[str],
    elements: Mapping[int, str] | Sequence[str] | None = None,
    atom_style: str | None = None,
) -> Atoms:
    """Atoms with the file's types, charges, velocities and masses, which must be in `metal` units.

    A type's element comes from `elements`, which is by type or in their order, or else from its label, from the comment
    on its mass, or from the mass itself. `atom_style` is needed only where the file leaves it in doubt.
    """
    with open_with_compression(os.fspath(path), "rb") as file:
        text = "\n".join(file.read().decode("utf-8-sig", "replace").splitlines()) + "\n"
    try:
        labels = {int(row[0]): row[1] for row in _rows(text, "Atom Type Labels")}
        text = _with_numbers_for(labels, text)
        comments = {int(row[0]): row[3] for row in _rows(text, "Masses") if row[2:3] == ["#"] and row[3:]}
        style = atom_style or _find_style(text)
        atoms: Atoms = lammpsdata.read_lammps_data(io.StringIO(text), Z_of_type=_NoElements(), atom_style=style)
    except (ValueError, RuntimeError, LookupError, StopIteration, UnboundLocalError) as error:
        cause = (
            error
            if isinstance(error, ValueError | RuntimeError)
            else "It has no Atoms, is cut short, or has lost a line."
        )
        raise ValueError(f"Cannot read {path} as a LAMMPS data file. {cause}") from error
    given = elements if isinstance(elements, Mapping) else dict(enumerate(elements or (), 1))
    types, firsts, indices = np.unique(atoms.arrays["type"], return_index=True, return_inverse=True)
    masses = atoms.get_masses()[firsts] if atoms.has("masses") else np.zeros(len(types))
    numbers = np.zeros(len(types), int)
    for index, (key, mass) in enumerate(zip(types.tolist(), masses, strict=True)):
        name = given.get(key) or _identify(labels.get(key), comments.get(key), mass)
        if name is None:
            raise ValueError(f"{path} does not say which element type {key} is. Name it: elements={{{key}: 'Cu'}}.")
        if name not in atomic_numbers:
            raise ValueError(f"`elements` gives {name!r} for type {key}, which is no element's symbol.")
        numbers[index] = atomic_numbers[name]
    atoms.numbers = numbers[indices]
    return atoms


class _NoElements(dict[int, int]):
    def __bool__(self) -> bool:
        return True

    def __missing__(self, key: int) -> int:
        return 0


def _section(text: str, title: str) -> re.Match[str] | None:
    """Its comment and its lines. The first line of a file is never a title."""
    return re.search(rf"\n[ \t]*{title}[ \t]*(?:#(.*))?\n\s*((?:.*\S.*\n)*)", text)


def _rows(text: str, title: str, most: int = -1) -> list[list[str]]:
    lines = section[2].split("\n", most)[:-1] if (section := _section(text, title)) else []
    return [line.replace("#", " # ", 1).split() for line in lines if not line.lstrip().startswith("#")]


def _with_numbers_for(labels: dict[int, str], text: str) -> str:
    numbers = {label: str(key) for key, label in labels.items()}
    for title in ("Masses", "Atoms") if labels else ():
        if section := _section(text, title):
            lines = re.sub(r"#.*|[^\s#]+", lambda word: numbers.get(word[0], word[0]), section[2])
            text = text[: section.start(2)] + lines + text[section.end(2) :]
    return text


def _find_style(text: str) -> str:
    section = _section(text, "Atoms")
    if section and (named := re.match(r"\s*(\w+)", section[1] or "")) and named[1] in _STYLES:
        return named[1]
    rows = [row[: row.index("#")] if "#" in row else row for row in _rows(text, "Atoms", 100)]
    width = len(rows[0]) % 3
    if width != 0:
        return "atomic" if width == 2 else "full"
    if all(row[2].isdigit() and row[2] != "0" for row in rows):
        raise ValueError(
            "Its third column may be a charge or a type. Say which with atom_style='charge' or 'molecular'."
        )
    return "charge"


def _identify(label: str | None, comment: str | None, mass: float) -> str | None:
    """None if there is no sign of the element, or the signs disagree. A mass of 1 is a placeholder."""
    misses = np.abs(atomic_masses[1 : _HEAVIEST + 1] - mass)
    by_mass = chemical_symbols[misses.argmin() + 1] if misses.min() < min(0.05, 0.004 * mass) else None
    for name in label, comment:
        symbol = re.match(r"[A-Z][a-z]?(?![A-Za-z])", name or "")
        if symbol and atomic_numbers.get(symbol[0]):
            return symbol[0] if by_mass in (None, symbol[0]) else None
    return by_mass
