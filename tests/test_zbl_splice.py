"""EAMPotential.withZBL: a close dimer has ZBL's energy, and the crystal is unchanged."""

import dataclasses

import numpy as np
import openmm as mm
import pytest

import openmm_materials as om
from harness.cases import Case
from harness.platforms import REFERENCE
from harness.potentials import FAMILIES, potential
from harness.run import Run, reference
from harness.structures import metal

INNER, OUTER = 1.0, 2.0
NUMBERS = {"Cu": 29, "Ni": 28, "Fe": 26}


def dimer_energies(species, distances, platform=REFERENCE, **model):
    """In eV, over that of the two atoms apart."""
    apart = Case(np.eye(3) * 40, np.array([[0, 0, 0], [15.0, 0, 0]]), species, (False,) * 3, **model)
    run = Run(platform, apart)
    far = run.energy()
    return np.array(
        [run.move_to(apart.but(positions=np.outer([0, r], [0.6, 0.8, 0]))).energy() - far for r in distances]
    )


def assert_has_a_zbl_core(original, species, platform=REFERENCE):
    spliced, close = original.withZBL(INNER / 10, OUTER / 10), [0.3, 0.5, 0.7, 0.95]
    term = {"types": list(species), "form": "zbl", "parameters": [NUMBERS[name] for name in species]}
    zbl = dimer_energies(species, close, pair={"cutoff": 5.0, "terms": [term]})
    assert dimer_energies(species, close, platform, eam=(spliced,)) == pytest.approx(zbl, rel=1e-4)
    assert (np.diff(dimer_energies(species, np.arange(0.9, 2, 0.02), eam=(spliced,))) < 0).all()
    beyond = np.linspace(OUTER, 5, 40)
    assert (dimer_energies(species, beyond, eam=(spliced,)) == dimer_energies(species, beyond, eam=(original,))).all()


@pytest.mark.parametrize("family", FAMILIES)
def test_every_family(family):
    assert_has_a_zbl_core(potential(family), ("Cu", "Ni"))
    case = metal(family)
    spliced = case.but(eam=(potential(family).withZBL(0.1, 0.19),))
    assert (reference(spliced).forces == reference(case).forces).all()


@pytest.mark.one_precision
def test_every_platform(platform):
    assert_has_a_zbl_core(potential("Cu"), ("Cu", "Cu"), platform)


@pytest.mark.parametrize(
    ("file", "name"), [("Cu_mishin1.eam.alloy", "Cu"), ("Fe_mm.eam.fs", "Fe"), ("Cu_u3.eam", "Cu")]
)
def test_published_files_that_have_a_core_of_their_own(data, file, name, tmp_path):
    original = om.EAMPotential.read(data / "potentials" / file)
    assert_has_a_zbl_core(original, (name, name))
    original.withZBL(0.1, 0.2).write(tmp_path / "spliced")
    r = np.linspace(0.01, 0.4, 50)
    assert om.EAMPotential.read(tmp_path / "spliced").pair(name, name, r) == pytest.approx(
        original.withZBL(0.1, 0.2).pair(name, name, r)
    )


def test_atomic_numbers_come_from_the_names_and_not_from_the_file():
    def named(name):
        return om.EAMPotential(dataclasses.replace(potential("Cu").tables, elements=(name,), atomicNumbers=(1,)))

    assert named("Cu_1.5").withZBL(0.1, 0.2).atomicNumbers == [29]
    assert named("X").withZBL(0.1, 0.2, atomicNumbers=[74]).atomicNumbers == [74]
    with pytest.raises(mm.OpenMMException, match="atomic number of 'X'"):
        named("X").withZBL(0.1, 0.2)
    with pytest.raises(mm.OpenMMException, match="2 atomic numbers for 1"):
        named("X").withZBL(0.1, 0.2, [1, 2])


@pytest.mark.parametrize("distances", [(0, 0.2), (0.2, 0.1), (0.1, 0.1001), (1, 2), (np.nan, 0.2)])
def test_bad_distances(distances):
    with pytest.raises(mm.OpenMMException, match="inner distance must be positive"):
        potential("Cu").withZBL(*distances)
