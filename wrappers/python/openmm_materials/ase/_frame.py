"""OpenMM wants a along x, b in the xy plane and small tilts. ASE allows any cell, and vectors of length zero."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from ase import Atoms

from ..units import NM_IN_ANGSTROM, Floats

VACUUM = 30.0  # Å, around the atoms along an open axis that has no cell vector
_TILTS = ((2, 1), (2, 0), (1, 0))  # a box vector and the one that it leans along, in the order of reduction


@dataclass(frozen=True)
class Frame:
    rotation: Floats  # a row vector times this is in OpenMM's frame
    box: Floats  # nm; its periodic vectors span the same lattice as the cell's

    @classmethod
    def of(cls, atoms: Atoms) -> "Frame":
        vectors = _box_vectors(atoms)
        if np.linalg.det(vectors) < 0:
            vectors[2] *= -1  # the same lattice, and no mirror image
        x = _normalized(vectors[0])
        y = _normalized(vectors[1] - (vectors[1] @ x) * x)
        z = x[[1, 2, 0]] * y[[2, 0, 1]] - x[[2, 0, 1]] * y[[1, 2, 0]]
        rotation = np.array([x, y, z]).T
        return cls(rotation, _reduced(np.tril(vectors @ rotation) * NM_IN_ANGSTROM))

    def deformation_to(self, box: Floats, periodic: Sequence[bool]) -> Floats:
        """The least deformation that takes this lattice to that of a later box.

        A barostat keeps the tilts small by adding one vector to another, which is no deformation at all.
        """
        box = box.copy()
        for row, axis in _TILTS:
            if periodic[axis]:
                turns = box[row, axis] / box[axis, axis] - self.box[row, axis] / self.box[axis, axis]
                box[row] -= np.round(turns) * box[axis]
        return np.asarray(np.linalg.solve(self.box, box), float)


def _normalized(vector: Floats) -> Floats:
    return vector / float(np.sqrt(vector @ vector))


def _box_vectors(atoms: Atoms) -> Floats:
    """The cell, with open vectors made perpendicular to the others, so that reducing it mixes only periodic ones."""
    cell, periodic = atoms.cell.array, atoms.pbc
    if not np.isfinite(cell).all():
        raise ValueError(f"The cell is not finite: {cell.tolist()}.")
    given = cell.any(axis=1)
    if (periodic & ~given).any():
        raise ValueError(f"Axis {np.argmax(periodic & ~given)} is periodic, but its cell vector is zero.")
    with np.errstate(invalid="ignore"):
        vectors = np.array(cell if given.all() else atoms.cell.complete().array, dtype=float)
        if not abs(np.linalg.det(vectors)) > 1e-10 * np.linalg.norm(vectors, axis=1).prod():
            raise ValueError(f"The cell's vectors are not independent: {cell.tolist()}.")
    if not periodic.all():
        order = np.argsort(~periodic, kind="stable")
        directions, triangle = np.linalg.qr(vectors[order].T)
        for rank, axis in enumerate(order):
            if not periodic[axis]:
                vectors[axis] = directions[:, rank] * triangle[rank, rank]
            if not given[axis]:
                vectors[axis] = _normalized(vectors[axis])
                vectors[axis] *= np.ptp(np.nan_to_num(atoms.positions) @ vectors[axis]) + VACUUM
    return vectors


def _reduced(box: Floats) -> Floats:
    for row, axis in _TILTS:
        tilt = box[row, axis] / box[axis, axis]
        # A hexagonal cell's tilt is one half, give or take rounding: keep its sign, and clip it.
        box[row] -= np.sign(tilt) * np.ceil(abs(tilt) - 0.5 - 1e-12) * box[axis]
        box[row, axis] = min(max(box[row, axis], -box[axis, axis] / 2), box[axis, axis] / 2)
    return box
