"""Every short-range form, cutoff mode, Coulomb method and EAM family: its values, and that forces are gradients."""

import itertools

import numpy as np
import pytest

import openmm_materials as om
from harness import all_pairs
from harness.accuracy import tolerance
from harness.cases import ANGSTROM, EV, METHODS
from harness.potentials import FAMILIES
from harness.run import Run, reference
from harness.structures import SHEAR, crystal, draw, lattice, metal, salt

HOSTS = pytest.mark.platforms("Reference", "CPU")
DOUBLES = pytest.mark.platforms("Reference", "CUDA:double", "OpenCL:double")


def ripple(r):
    return 30 * np.exp(-r) * np.cos(1.5 * r)


FORMS = {
    "lennard_jones": {"form": "lennard_jones", "parameters": [0.2, 2.6]},
    "buckingham": {"form": "buckingham", "parameters": [3000, 0.34, 60]},
    "born_mayer_huggins": {"form": "born_mayer_huggins", "parameters": [0.5, 0.317, 3.0, 70, -140]},
    "morse": {"form": "morse", "parameters": [0.8, 1.2, 3.1]},
    "zbl": {"form": "zbl", "parameters": [74, 79]},
    "tabulated": {"form": om.Tabulated(ripple(np.linspace(1, 8, 4000)) * EV, 0.1, 0.8), "energy": ripple},
    "expression": {
        "form": om.Expression("A*exp(-x)*cos(1.5*x); x=r/length", A=30 * EV, length=ANGSTROM),
        "energy": ripple,
    },
}
MODES = {"plain": {}, "shift": {"shift": True}, "switch": {"switch": 3.5}}


def with_terms(terms, types):
    case = salt("none", size=3, charges={}, terms=terms, cutoff=6.0).strained(SHEAR)
    return case.but(species=draw(types, len(case), np.random.default_rng(5)))


def one_form(form, mode):
    return with_terms([{"types": ["A", "A"], "cutoff": 5.3, **FORMS[form], **MODES[mode]}], ["A"])


def every_form():
    """Six types have 21 pairs: one for each form in each mode, with cutoffs that all differ."""
    kinds = zip(itertools.combinations_with_replacement("ABCDEF", 2), itertools.product(FORMS, MODES), strict=True)
    terms = [
        {"types": types, "cutoff": 4.5 + 0.07 * index, **FORMS[form], **MODES[mode]}
        for index, (types, (form, mode)) in enumerate(kinds)
    ]
    return with_terms(terms, "ABCDEF")


def assert_forces_and_virial_are_gradients(run, limit=2e-6):
    case, results, step = run.case, run.results(), 1e-6

    def slope(vary):
        return (run.move_to(vary(step)).energy() - run.move_to(vary(-step)).energy()) / (2 * step)

    direction = np.random.default_rng(6).normal(size=results.forces.shape)
    work = slope(lambda h: case.but(positions=case.positions + h * direction))
    assert work == pytest.approx(-(results.forces * direction).sum(), abs=limit * np.abs(results.forces).sum())
    for row, column in zip(*np.tril_indices(3), strict=True):
        strain = np.outer(np.eye(3)[row], np.eye(3)[column])
        work = slope(lambda h, strain=strain: case.strained(np.eye(3) + h / 10 * strain)) * 10
        assert work == pytest.approx(-results.virial[row, column], abs=limit * np.abs(results.atom_virials).sum())


@HOSTS
@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("form", FORMS)
def test_one_form(platform, form, mode):
    run = Run(platform, one_form(form, mode))
    run.assert_matches(all_pairs.evaluate(run.case))
    if platform.is_double:
        assert_forces_and_virial_are_gradients(run)


def test_every_form_and_mode_together(platform):
    run = Run(platform, every_form())
    run.assert_matches(all_pairs.evaluate(run.now()))
    if platform.is_double:
        assert_forces_and_virial_are_gradients(run)


def test_terms_on_one_pair_add_up(platform):
    terms = [
        {"types": ["A", "B"], "cutoff": 3.0, **FORMS["zbl"], "switch": 2.0},
        {"types": ["B", "A"], "cutoff": 4.3, **FORMS["morse"]},
        {"types": ["A", "B"], **FORMS["lennard_jones"], "shift": True},
        {"types": ["A", "A"], "cutoff": 7.5, **FORMS["morse"]},
    ]
    run = Run(platform, with_terms(terms, "AB"))
    run.assert_matches(all_pairs.evaluate(run.now()))


@pytest.mark.parametrize("method", METHODS)
def test_coulomb_method_with_exceptions_and_a_dielectric(platform, method):
    exceptions = [(atom, atom + 5, 0.1 * (atom % 7), 0.25 * (atom % 3)) for atom in range(0, 200, 4)]
    exceptions += [(atom, atom + 1, 0, 0) for atom in range(0, 200, 8)]
    charges = {} if method == "none" else {"Na": 1, "Cl": -1}
    run = Run(platform, salt(method, exceptions=exceptions, dielectric=1.7, charges=charges).strained(SHEAR))
    run.assert_matches(all_pairs.evaluate(run.now()))
    if platform.is_double:
        assert_forces_and_virial_are_gradients(run, 2e-5 if method == "pme" else 2e-6)


@DOUBLES
@pytest.mark.parametrize("name", [*FAMILIES, "Cu-Ni"])
def test_eam_forces_and_virial_are_gradients(platform, name):
    run = Run(platform, metal(name).strained(SHEAR))
    assert_forces_and_virial_are_gradients(run)
    assert_forces_and_virial_are_gradients(run.move_to(metal(name, spacing=2.6).strained(SHEAR)))


@pytest.mark.parametrize("family", ["alloy", "adp"])
def test_atoms_past_the_density_table_are_counted(platform, family):
    run = Run(platform, metal(family))
    run.energy()
    assert run.statistics()["atoms_past_table"] == 0
    run.move_to(metal(family, spacing=2.6)).assert_matches(all_pairs.evaluate(run.now()))
    assert run.statistics()["atoms_past_table"] == len(run.case)


@pytest.mark.parametrize("count", [40, 70])
def test_many_types(platform, count):
    names, random = [f"T{index}" for index in range(count)], np.random.default_rng(7)
    terms = [
        {"types": types, "form": "morse", "parameters": random.uniform([0.2, 1, 2.6], [0.8, 1.6, 3.2]), "shift": True}
        for types in itertools.combinations_with_replacement(names, 2)
    ]
    charges = dict(zip(names, random.uniform(-1, 1, count), strict=True))
    case = salt("dsf", terms=terms, charges=charges)
    run = Run(platform, case.but(species=(*names, *draw(names, len(case) - count, random))))
    run.assert_matches(all_pairs.evaluate(run.now()))


def test_all_seventeen_built_in_metals(platform):
    run = Run(platform, metal("Cu-Ag-Au-Ni-Pd-Pt-Al-Pb-Fe-Mo-Ta-W-Mg-Co-Ti-Zr-Cr", spacing=4.0))
    run.assert_matches(all_pairs.evaluate(run.now()))


@HOSTS
@pytest.mark.parametrize(("rule", "mean"), [("LorentzBerthelot", 2.6), ("Geometric", np.sqrt(2.4 * 2.8))])
def test_mixing_rules(platform, rule, mean):
    def lennard_jones(types, *parameters):
        return {"types": types, "form": "lennard_jones", "parameters": parameters}

    like = [lennard_jones("AA", 0.1, 2.4), lennard_jones("BB", 0.4, 2.8)]
    run = Run(
        platform, with_terms(like, "AB"), prepare=lambda _, forces: forces[0].setMixingRule(getattr(forces[0], rule))
    )
    run.assert_matches(all_pairs.evaluate(with_terms([*like, lennard_jones("AB", 0.2, mean)], "AB")))


def test_tail_correction(platform):
    epsilon, sigma, cutoff = 0.2, 2.6, 5.3
    case = one_form("lennard_jones", "plain")
    case = case.but(species=(None,) * 16 + case.species[16:])
    run = Run(platform, case, prepare=lambda _, forces: forces[0].setUseTailCorrection(True))
    for stretch in (1, 1.05):
        run.move_to(case.strained(stretch * np.eye(3)))
        expected, x = all_pairs.evaluate(run.now()), sigma / cutoff
        factor = np.pi * 200 / np.linalg.det(run.case.cell) * epsilon * sigma**3
        energy, virial = factor * 8 / 3 * (x**9 / 3 - x**3), factor * 16 / 3 * (2 * x**9 / 3 - x**3) * np.eye(3)
        expected.atom_energies[16:] += energy
        expected.atom_virials[16:] += virial
        expected.energy += 200 * energy
        expected.virial += 200 * virial
        run.assert_matches(expected)


@pytest.mark.parametrize("model", ["Cu-Ni", "fs", "adp", "dsf"])
def test_lone_pairs_at_every_distance(platform, model):
    """Each pair is judged alone, so that large forces at short range cannot hide an error elsewhere."""
    template = crystal(model)
    cell, centers = lattice(np.zeros((1, 3)), (3, 6, 6), 19)
    reach = 9.0 if template.pair else template.eam[0].tables.cutoff
    run = Run(platform, template)
    for shortest, longest in ((0.2, 2.0), (2.0, 1.02 * reach)):
        gaps = np.geomspace(shortest, longest, 108)[:, None] * [0.6, 0.48, 0.64]
        run.move_to(template.but(cell=cell, positions=np.concatenate([centers, centers + gaps])))
        found, expected = run.results(), reference(run.now())
        for quantity in ("forces", "atom_energies"):
            values, wanted = (np.reshape(getattr(each, quantity), (216, -1)) for each in (found, expected))
            errors = np.linalg.norm(values - wanted, axis=1) / np.maximum(np.linalg.norm(wanted, axis=1), 1)
            assert errors.max() <= 5 * tolerance(platform, template.family, quantity), quantity
