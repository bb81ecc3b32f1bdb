"""Crystals, melts and random cells to test on.

A GPU compiles again for each new number of atoms, so most systems have one of three sizes.
"""

import itertools

import numpy as np

from harness.cases import Case
from harness.potentials import FAMILIES, potential

# Both lattices have 8 n³ atoms: 216, 5832 and 27000.
SMALL, MEDIUM, LARGE = 3, 9, 15
FCC = np.array([[0, 0, 0], [0, 0.5, 0.5], [0.5, 0, 0.5], [0.5, 0.5, 0]])
SHEAR = np.array([[1, 0, 0], [0.03, 1, 0], [-0.02, 0.04, 1]])

# Tosi and Fumi's sodium chloride.
SALT_TERMS = [
    {"types": ["Na", "Na"], "form": "born_mayer_huggins", "parameters": [0.2637, 0.317, 2.34, 1.04857, -0.49932]},
    {"types": ["Na", "Cl"], "form": "born_mayer_huggins", "parameters": [0.21096, 0.317, 2.755, 6.99049, -8.6757]},
    {"types": ["Cl", "Cl"], "form": "born_mayer_huggins", "parameters": [0.15822, 0.317, 3.17, 72.4015, -145.427]},
]
DAMPING = {"debye": 0.4, "wolf": 0.25, "dsf": 0.2}
MODELS = (*FAMILIES, "dsf", "pme")


def lattice(basis, cells, spacing):
    corners = np.indices(cells).reshape(3, -1).T
    return np.diag(cells) * float(spacing), ((corners[:, None] + basis) * spacing).reshape(-1, 3)


def rattled(case, amplitude=0.08, seed=1):
    return case.but(positions=case.positions + np.random.default_rng(seed).normal(0, amplitude, (len(case), 3)))


def draw(names, count, random):
    return tuple(names[index] for index in random.integers(len(names), size=count))


def metal(name="alloy", size=SMALL, spacing=3.63, rattle=0.08, cells=None):
    """An fcc crystal with the potential's elements at random, twice as long in z."""
    cell, positions = lattice(FCC, cells or (size, size, 2 * size), spacing)
    species = draw(potential(name).elements, len(positions), np.random.default_rng(0))
    return rattled(Case(cell, positions, species, eam=(potential(name),)), rattle)


def salt(method="dsf", size=SMALL, spacing=5.7, rattle=0.1, **pair):
    cell, positions = lattice(np.vstack([FCC, (FCC + 0.5) % 1]), (size,) * 3, spacing)
    terms = [{**term, "switch": 7.0} for term in SALT_TERMS]
    settings = {"cutoff": 9.0, "coulomb": method, "charges": {"Na": 1, "Cl": -1}, "terms": terms}
    if method in DAMPING:
        settings["damping"] = DAMPING[method]
    return rattled(Case(cell, positions, (("Na",) * 4 + ("Cl",) * 4) * size**3, pair=settings | pair), rattle)


def oxide(size=3, rattle=0.1, **pair):
    """Lewis and Catlow's MgO, with full charges."""
    terms = [
        {"types": ["Mg", "O"], "form": "buckingham", "parameters": [1428.5, 0.2945, 0]},
        {"types": ["O", "O"], "form": "buckingham", "parameters": [22764, 0.149, 27.88]},
    ]
    case = salt("pme", size, 4.2, rattle, charges={"Mg": 2, "O": -2}, terms=terms).with_pair(**pair)
    return case.but(species=tuple({"Na": "Mg", "Cl": "O"}[name] for name in case.species))


def crystal(model, size=SMALL, **options):
    """A salt if the model is a Coulomb method, and otherwise a metal."""
    is_salt = model in ("none", "cutoff", "pme", *DAMPING)
    return salt(model, size, **options) if is_salt else metal(model, size, **options)


def mixed_forces():
    """Two EAM forces and a pair force on the same atoms, each with members of its own."""
    terms = [{"types": ["Ag", "Cu"], "form": "morse", "parameters": [0.05, 1.3, 2.9], "shift": True}]
    return metal().but(eam=(potential("alloy"), potential("Ni")), pair={"cutoff": 6.0, "terms": terms})


def straddling_slab():
    """Half of it lies below the box along its open axis."""
    slab = metal()
    return slab.but(cell=slab.cell * [1, 1, 2], positions=slab.positions - [0, 0, 10], periodic=(True, True, False))


def all_charges_different(case, seed=2):
    scatter = np.random.default_rng(seed).normal(0, 0.05, len(case))
    return case.with_pair(charges=case.charges + scatter - scatter.mean())


def random_cell(volume, random):
    """In OpenMM's reduced form, with any tilt that it allows."""
    edges = random.uniform(0.6, 1.6, 3)
    edges *= np.cbrt(volume / edges.prod())
    return (np.eye(3) + np.tril(random.uniform(-0.499, 0.499, (3, 3)), -1)) * edges


def random_positions(cell, count, closest, random):
    """No two, in any image, are nearer than `closest`."""
    shifts = np.array(list(itertools.product(range(-2, 3), repeat=3))) @ cell
    positions = np.empty((0, 3))
    while len(positions) < count:
        trial = random.uniform(size=3) @ cell
        if not len(positions) or np.linalg.norm(positions[:, None] + shifts - trial, axis=2).min() > closest:
            positions = np.vstack([positions, trial])
    return positions


def with_atom_at(case, atom, position):
    positions = case.positions.copy()
    positions[atom] = position
    return case.but(positions=positions)


def too_close(case, distance, first=17, second=21):
    return with_atom_at(case, second, case.positions[first] + np.array([0.8, 0.6, 0]) * distance)
