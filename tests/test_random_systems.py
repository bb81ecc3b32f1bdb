"""Seeded random systems against an independent all-pairs sum, and the symmetries that any result must have."""

import itertools

import numpy as np
import pytest

from harness import all_pairs
from harness.accuracy import Results
from harness.run import Run
from harness.structures import MODELS, SHEAR, crystal, draw, metal, random_cell, random_positions, rattled

ALL_AXES = list(itertools.product([True, False], repeat=3))


def random_case(template, trial, random):
    """From one member to 60, from dense to dilute, among particles that take no part."""
    is_pme = template.pair and template.pair["coulomb"] == "pme"
    members = int(random.choice([1, 2, 5, 20, 60]))
    volume_each = random.choice([30, 40, 70] if template.pair else [11, 15, 40, 150])
    cell = random_cell(max(members * volume_each, 50), random)
    periodic = ALL_AXES[0 if is_pme or trial % 2 else trial // 2 % 8]
    chosen = random.permutation(len(template))[:members]
    positions = random.uniform(size=(len(template), 3)) @ cell
    positions[chosen] = random_positions(cell, members, 2.2 if template.pair else 1.7, random)
    positions += (random.integers(-3, 4, positions.shape) * periodic) @ cell + random.uniform(-20, 20, 3)
    species = np.full(len(template), None)
    species[chosen] = draw(sorted(set(template.species)), members, random)
    return template.but(cell=cell, positions=positions, species=tuple(species), periodic=periodic)


@pytest.mark.parametrize("model", MODELS)
def test_random_cells_match_the_sum_over_all_pairs(platform, model):
    template = crystal(model).strained(SHEAR)
    run, random = Run(platform, template), np.random.default_rng(MODELS.index(model))
    for trial in range(6 if model == "pme" else 16):
        run.change_to(random_case(template, trial, random))
        run.assert_matches(all_pairs.evaluate(run.now()))


@pytest.mark.parametrize("model", ["Cu-Ni", "adp", "dsf", "pme"])
def test_translation_permutation_and_supercell(platform, model):
    whole = crystal(model, rattle=0).strained(SHEAR)
    copies = np.array(list(itertools.product(range(3), repeat=3))) @ whole.cell / 3
    inside = np.flatnonzero(np.all(whole.positions @ np.linalg.inv(whole.cell) < 0.333, axis=1))
    unit = rattled(
        whole.but(
            cell=whole.cell / 3, positions=whole.positions[inside], species=tuple(np.array(whole.species)[inside])
        )
    )
    one = all_pairs.evaluate(unit)
    random = np.random.default_rng(3)
    supercell = whole.but(positions=(copies[:, None] + unit.positions).reshape(-1, 3), species=unit.species * 27)
    run = Run(platform, supercell)
    for order, shift in ((np.arange(216), 0), (np.arange(216), [-7.3, 4.1, 0.9]), (random.permutation(216), 0)):
        species = tuple(supercell.species[atom] for atom in order)
        run.change_to(supercell.but(positions=supercell.positions[order] + shift, species=species))
        source = order % len(unit)
        run.assert_matches(
            Results(
                27 * one.energy,
                one.forces[source],
                27 * one.virial,
                one.atom_energies[source],
                one.atom_virials[source],
            )
        )


def test_positions_far_outside_the_box(platform):
    case = metal().strained(SHEAR)
    images = np.random.default_rng(4).integers(-200, 200, (len(case), 3))
    run = Run(platform, case.but(positions=case.positions + images @ case.cell))
    held = run.now()
    run.assert_matches(all_pairs.evaluate(held.but(positions=held.positions - images @ case.cell)))


def test_atoms_on_the_faces_of_the_box(platform):
    case = metal(rattle=0)
    run = Run(platform, case)
    expected = all_pairs.evaluate(case)
    for shift in (0, -1e-17, -1e-9, 1e-9, -case.cell[0, 0], case.cell[0, 0]):
        run.move_to(case.but(positions=case.positions + shift)).assert_matches(expected)
