"""A Topology for a crystal, which costs nothing until it is looked into."""

import functools

import numpy as np
from numpy.typing import NDArray
from openmm import app

SYMBOLS = ("X", *(app.Element.getByAtomicNumber(number).symbol for number in range(1, 117)))


class LazyTopology(app.Topology):
    """Each atom is a residue of its own, as an ion is. Making their objects takes longer than thousands of steps."""

    def __init__(self, numbers: NDArray[np.int_]) -> None:
        super().__init__()
        del self._chains
        self._numAtoms = self._numResidues = len(numbers)
        self._numbers = numbers

    @functools.cached_property
    def _chains(self) -> list[app.Chain]:
        whole = app.Topology()
        chain = whole.addChain()
        chain.topology = self
        for number in self._numbers.tolist():
            element = app.Element.getByAtomicNumber(number) if number else None
            whole.addAtom(SYMBOLS[number], element, whole.addResidue(SYMBOLS[number], chain))
        return [chain]


def atomic_numbers(topology: app.Topology) -> NDArray[np.int_]:
    """0 for an atom with no element."""
    if isinstance(topology, LazyTopology) and "_chains" not in vars(topology):
        return topology._numbers
    return np.array([atom.element.atomic_number if atom.element else 0 for atom in topology.atoms()], int)
