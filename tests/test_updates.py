"""updateParametersInContext gives what a fresh Context would, without the atoms moving."""

import numpy as np
import openmm as mm
import pytest

import openmm_materials as om
from harness.cases import ANGSTROM, EV
from harness.potentials import potential
from harness.run import Run
from harness.structures import MEDIUM, all_charges_different, crystal, metal, salt


def with_species(case, changes):
    return case.but(species=tuple(changes.get(atom, name) for atom, name in enumerate(case.species)))


@pytest.mark.parametrize("model", ["fs", "cd", "dsf", "pme"])
def test_species_change(platform, model):
    run = Run(platform, with_species(crystal(model), {11: None})).heat(300).step(3)
    first, second = sorted(set(crystal(model).species))[:2]
    i, j = run.case.species.index(first), run.case.species.index(second)
    for changes in ({i: second, j: first}, {11: first}, {30: None, 31: None}, dict.fromkeys(range(216), second)):
        run.change_to(with_species(run.now(), changes)).assert_matches_reference()


@pytest.mark.one_precision
def test_from_no_members_to_all_and_back(platform):
    full = metal()
    empty = full.but(species=(None,) * len(full))
    run = Run(platform, empty)
    for _ in range(2):
        assert not any(np.any(values) for values in run.step(2).results().known().values())
        run.change_to(full).assert_matches_reference()
        run.change_to(empty)


@pytest.mark.one_precision
def test_monte_carlo_swaps_build_no_list(platform):
    run, random = Run(platform, metal("fs", MEDIUM)), np.random.default_rng(10)
    species = list(run.case.species)
    run.energy()
    builds = run.statistics()["list_builds"]
    for i, j in random.integers(len(species), size=(10, 2)).tolist():
        species[i], species[j] = species[j], species[i]
        run.force.setParticleElement(i, species[i])
        run.force.setParticleElement(j, species[j])
        run.force.updateParametersInContext(run.context)
        run.energy()
    if platform.name != "Reference":
        assert run.statistics()["list_builds"] == builds
    run.case = run.case.but(species=tuple(species))
    run.assert_matches_reference()


@pytest.mark.parametrize("method", ["dsf", "pme"])
def test_charges_change(platform, method):
    by_type = salt(method)
    run = Run(platform, by_type)
    one_off = by_type.with_pair(charges=np.where(np.arange(216) == 5, 0, by_type.charges))
    for case in (by_type.with_pair(charges={"Na": 0.7, "Cl": -0.7}), one_off, all_charges_different(by_type), by_type):
        run.energy()
        run.change_to(case).assert_matches_reference()


@pytest.mark.parametrize("model", ["alloy", "dsf"])
def test_periodic_axes_change(platform, model):
    run = Run(platform, crystal(model))
    for periodic in ((True, False, True), (False, False, False), (True, True, True)):
        run.energy()
        run.change_to(run.case.but(periodic=periodic)).assert_matches_reference()


@pytest.mark.one_precision
def test_potential_changes(platform):
    run = Run(platform, metal("Cu-Ni"))
    for name in ("adp", "Ag-Ni-Cu"):
        run.energy()
        run.force.setPotential(potential(name))
        run.change_to(run.case.but(eam=(potential(name),))).assert_matches_reference()


@pytest.mark.one_precision
def test_terms_exceptions_and_cutoff_change(platform):
    run = Run(platform, salt(exceptions=[(0, 4, 0, 0)]))
    run.energy()
    run.force.setExceptionParameters(0, 0, 5, 0.5, 0.2)
    run.force.addException(8, 13, 0, 1)
    run.force.addPairTerm("Na", "Cl", om.Morse(0.3 * EV, 1.2 / ANGSTROM, 3 * ANGSTROM))
    run.force.setCutoffDistance(1.1)
    morse = {"types": ["Na", "Cl"], "form": "morse", "parameters": [0.3, 1.2, 3]}
    changed = run.case.with_pair(
        cutoff=11.0, exceptions=[(0, 5, 0.5, 0.2), (8, 13, 0, 1)], terms=[*run.case.pair["terms"], morse]
    )
    run.change_to(changed).assert_matches_reference()


@pytest.mark.one_precision
def test_a_context_changes_only_when_an_update_succeeds(platform):
    run = Run(platform, metal())
    run.force.setParticleElement(0, None)
    run.assert_matches_reference()
    run.force.addParticle("Cu")
    with pytest.raises(mm.OpenMMException, match="particles"):
        run.force.updateParametersInContext(run.context)
    run.step(2).assert_forces_match_reference()
