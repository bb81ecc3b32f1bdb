"""Properties of cubic crystals at 0 K. They work with any ASE calculator, and take a crystal that has one."""

import math

import numpy as np
from ase import Atoms, units
from ase.build import surface
from ase.optimize import LBFGS
from scipy.optimize import brentq

from ..units import Floats

STRAIN = 1e-4
VACANCY_CELLS = 8
SLAB_CELLS = 10
MAX_STEPS = 1000


def _strained(crystal: Atoms, strain: Floats) -> Atoms:
    atoms = crystal.copy()
    atoms.calc = crystal.calc
    atoms.set_cell(crystal.cell.array @ (np.eye(3) + strain), scale_atoms=True)
    return atoms


def _relax(atoms: Atoms, force: float, what: str) -> Atoms:
    if not LBFGS(atoms, logfile=None).run(fmax=force, steps=MAX_STEPS):
        raise RuntimeError(f"The {what} did not relax in {MAX_STEPS} steps: the crystal may be unstable.")
    return atoms


def at_zero_pressure(crystal: Atoms, reach: float = 0.03) -> Atoms:
    """A copy of the cubic cell, scaled to zero pressure by at most the fraction `reach`."""

    def stress(strain: float) -> float:
        return float(_strained(crystal, strain * np.eye(3)).get_stress()[:3].mean())

    if not stress(-reach) < 0 < stress(reach):
        raise RuntimeError(f"The pressure does not pass through zero within {reach:.1%} of this lattice constant.")
    return _strained(crystal, brentq(stress, -reach, reach, xtol=1e-11) * np.eye(3))


def elastic_constants(crystal: Atoms) -> tuple[float, float, float]:
    """C11, C12 and C44 in GPa, with the ions relaxed."""

    def stiffness(direction: Floats) -> Floats:
        stretched, squeezed = (
            _relax(_strained(crystal, strain * direction), 1e-7, "strained cell").get_stress()
            for strain in (STRAIN, -STRAIN)
        )
        return np.asarray(stretched - squeezed) / (2 * STRAIN) / units.GPa

    normal = stiffness(np.diag([1.0, 0, 0]))
    shear = stiffness(np.array([[0, 0, 0], [0, 0, 0.5], [0, 0.5, 0]]))
    return float(normal[0]), float(normal[1]), float(shear[3])


def _excess_energy(defective: Atoms, crystal: Atoms, what: str) -> float:
    bulk = crystal.get_potential_energy() / len(crystal)
    defective.calc = crystal.calc
    return float(_relax(defective, 1e-4, what).get_potential_energy() - len(defective) * bulk)


def vacancy_energy(crystal: Atoms) -> float:
    """The formation energy in eV, for a crystal of one element, relaxed in a fixed box of 8 x 8 x 8 cells."""
    return _excess_energy(crystal.repeat(VACANCY_CELLS)[1:], crystal, "vacancy")


def surface_energy(crystal: Atoms, indices: tuple[int, int, int]) -> float:
    """In mJ/m², for a crystal of one element, from a relaxed slab at least 10 cells thick."""
    slab = surface(crystal, indices, layers=math.ceil(SLAB_CELLS * math.hypot(*indices)))
    area = np.linalg.norm(np.cross(slab.cell[0], slab.cell[1]))
    return float(_excess_energy(slab, crystal, "slab") / (2 * area) / (1e-3 * units.J / units.m**2))
