"""Common neighbor analysis and centrosymmetry, on known structures and against OVITO."""

import numpy as np
import openmm as mm
import pytest
from openmm import unit

import openmm_materials as om
from harness.cases import Case
from harness.platforms import REFERENCE
from harness.run import Run, weak_nonbonded_force
from harness.structures import MEDIUM, metal, rattled, straddling_slab, with_atom_at

pytest.importorskip("ase")

from ase.build import bulk, fcc111
from ase.cluster import Icosahedron

from openmm_materials.ase._frame import Frame

OTHER, FCC, HCP, BCC, ICO = range(5)


def case_of(atoms):
    frame = Frame.of(atoms)
    return metal("Cu").but(
        cell=10 * frame.box,
        positions=atoms.positions @ frame.rotation,
        species=("Cu",) * len(atoms),
        periodic=tuple(atoms.pbc.tolist()),
    )


def analyze(platform, case, neighbors=12, **options):
    context = Run(platform, case, **options).context
    return om.getStructureTypes(context), om.getCentrosymmetry(context, neighbors).value_in_unit(unit.angstrom**2)


def faulted():
    """Eleven layers leave one intrinsic fault, which is two layers of hcp."""
    return case_of(fcc111("Cu", (4, 6, 11), a=3.6, orthogonal=True, periodic=True))


@pytest.mark.parametrize(
    ("atoms", "kind", "neighbors", "centrosymmetry"),
    [
        (bulk("Cu", "fcc", a=3.6), FCC, 12, 0),
        (bulk("Cu", "bcc", a=2.9), BCC, 8, 0),
        (bulk("Cu", "bcc", a=6.1), BCC, 14, 0),
        (bulk("Cu", "hcp", a=2.5, covera=np.sqrt(8 / 3)), HCP, 12, 2.5**2),
    ],
    ids=["fcc", "bcc", "cesium", "hcp"],
)
def test_a_primitive_cell(platform, atoms, kind, neighbors, centrosymmetry):
    types, values = analyze(platform, case_of(atoms), neighbors)
    assert types.tolist() == [kind] * len(atoms)
    assert values == pytest.approx(centrosymmetry, abs=1e-4)


def test_a_stacking_fault_is_two_layers_of_hcp(platform):
    assert np.bincount(analyze(platform, faulted())[0]).tolist() == [0, 9 * 24, 2 * 24]


SAMPLES = {
    "hot": lambda: metal("Cu", MEDIUM, rattle=0.17),
    "hot_bcc": lambda: rattled(case_of(bulk("Cu", "bcc", a=2.9, cubic=True).repeat((3, 6, 6))), 0.19),
    "fault": lambda: rattled(faulted(), 0.13),
    "slab": straddling_slab,
    "icosahedron": lambda: rattled(case_of(Icosahedron("Cu", 4)), 0.05),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_ovito_agrees(platform, name):
    ovito = pytest.importorskip("ovito")
    from ovito.modifiers import CentroSymmetryModifier, CommonNeighborAnalysisModifier

    case, data = SAMPLES[name](), ovito.data.DataCollection()
    data.create_particles().create_property("Position", data=case.positions)
    data.create_cell(np.column_stack([case.cell.T, np.zeros(3)]), case.periodic)
    data.apply(CommonNeighborAnalysisModifier())
    data.apply(CentroSymmetryModifier())
    types, values = analyze(platform, case)
    assert len(set(types)) > 1
    assert types.tolist() == data.particles["Structure Type"][...].tolist()
    assert values == pytest.approx(data.particles["Centrosymmetry"][...], abs=1e-3)


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.platforms("CPU", "OpenCL", "CUDA")
def test_reference_agrees(platform, name):
    (types, values), expected = analyze(platform, SAMPLES[name]()), analyze(REFERENCE, SAMPLES[name]())
    assert types.tolist() == expected[0].tolist()
    assert values == pytest.approx(expected[1], abs=1e-3)


@pytest.mark.one_precision
def test_it_follows_a_run_in_which_openmm_reorders_the_atoms(platform):
    run = Run(platform, straddling_slab(), others=[weak_nonbonded_force(216)]).heat(500)
    for _ in range(2):
        types = om.getStructureTypes(run.step(130).context)
        assert types.tolist() == analyze(REFERENCE, run.now())[0].tolist()
        assert 20 < (types == FCC).sum() < 190


@pytest.mark.one_precision
def test_an_atom_that_has_left_gets_zero(platform):
    types, values = analyze(platform, with_atom_at(straddling_slab(), 7, [0, 0, 500]))
    assert (types[7], values[7]) == (OTHER, 0)
    assert (np.delete(values, 7) > 0).all()


@pytest.mark.one_precision
def test_a_system_without_our_forces(platform):
    case = metal(rattle=0.02)
    case = Case(case.cell, case.positions, case.species)
    assert set(analyze(platform, case, others=[weak_nonbonded_force(216)])[0]) == {FCC}


@pytest.mark.parametrize("neighbors", [0, 7, 34])
def test_a_bad_number_of_neighbors_is_refused(neighbors):
    with pytest.raises(mm.OpenMMException, match="even number of neighbors"):
        analyze(REFERENCE, metal(), neighbors)
