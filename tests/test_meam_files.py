"""Reading MEAM files, and reaching a MEAMForce through each interface."""

import copy
import io
import pickle
from pathlib import Path

import numpy as np
import openmm as mm
import pytest
from openmm import app, unit

import openmm_materials as om
from harness.cases import EV, make_system
from harness.lammps_values import MEAM_PATH, meam_cell, stored
from harness.meam import ELEMENTS, VARIANTS, library, meam_potential
from harness.platforms import REFERENCE
from harness.run import Run, plain
from openmm_materials.cli import main

LIBRARY, PARAMETERS = VARIANTS["meam"]
CASE, EXPECTED = stored(MEAM_PATH, "meam", meam_cell("meam"))
STORED = Path(__file__).parent / "api" / "stored" / "meam.xml"


@pytest.fixture
def files(tmp_path):
    def write(library=LIBRARY, parameters=PARAMETERS):
        for name, text in ("library.meam", library), ("alloy.meam", parameters):
            (tmp_path / name).write_bytes(text.encode())
        return tmp_path / "library.meam", tmp_path / "alloy.meam"

    return write


def energy_of(potential):
    return Run(REFERENCE, CASE.but(eam=(potential,))).energy()


def energy_in(system):
    context = REFERENCE.context(system)
    context.setPositions(CASE.positions / 10)
    return plain(context.getState(energy=True).getPotentialEnergy()) / EV


SAVED_AS = {
    "clean": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "typographic_spaces": lambda text: text.replace(" ", "\u00a0").replace("\n", "\u2003\n"),
    "decimal_integers": lambda text: (
        text.replace(" 3\n", " 3.000\n").replace(" 12 ", " 12. ").replace("= 1\n", "= 1.0\n")
    ),
    "no_quotes_or_spaces": lambda text: text.replace("'", "").replace(" = ", "=").rstrip(),
    "comments": lambda text: text.replace("\n", " # (1,2) = 'x'\n\n"),
    "bare_titles": lambda text: text.replace(
        "'Ni'", "elt lat z ielement atwt alpha b0 b1 b2 b3 alat esub asub t0 t1 t2 t3 rozero ibar\n'Ni'"
    ),
    "a_later_namesake": lambda text: text + library(first="bcc") * (text == LIBRARY),
}


@pytest.mark.parametrize("how", SAVED_AS)
def test_it_reads_alike_however_it_was_saved(files, how):
    potential = om.MEAMPotential.read(*files(*map(SAVED_AS[how], (LIBRARY, PARAMETERS))))
    assert potential.elements == list(ELEMENTS)
    assert energy_of(potential) == pytest.approx(EXPECTED.energy, abs=1e-6)


def test_a_library_alone_is_enough(files):
    potential = om.MEAMPotential.read(files()[0], elements=["Co", "Ni", "Fe"])
    assert energy_of(potential) == pytest.approx(energy_of(meam_potential("defaults")), abs=1e-9)
    assert potential.masses.value_in_unit(unit.dalton) == [58.93, 58.69, 55.85]
    assert "Co-Ni has no parameters of its own" in potential.notes[0]


def test_what_lammps_ignores_is_noted():
    assert meam_potential("overrides").notes == [
        "Values for (2,1) differ from those for (1,2), and are ignored, as in LAMMPS."
    ]


RESTATED = "Ec(1,1) = 4.2\nre(1,1) = 2.46\nEc(2,2) = 4.4\nre(2,2) = 2.5\n"
SPLINE = "A comment\nmeam/spline 1 Ti\nspline3eq\n"
REFUSED = {
    "keyword": (LIBRARY, "rc = 4\nCmim(1,1,1) = 2", ELEMENTS, r"alloy.meam, line 2: expected a keyword.*'Cmim'"),
    "index": (LIBRARY, PARAMETERS, ["Ni", "Fe"], r"line 5: expected index 2 of delta, from 1 to 2.*'3'"),
    "few_indices": (LIBRARY, "Cmin(1,1) = 1", ELEMENTS, "line 1: expected index 3 of cmin"),
    "many_indices": (LIBRARY, "rho0(1,1) = 1", ELEMENTS, "expected '=' after the 1 indices of rho0"),
    "parameters_cut": (LIBRARY, "rc = 4\nEc(1,2) =", ELEMENTS, "line 2: expected the value of ec.*file ends"),
    "library_cut": (LIBRARY[:-9], PARAMETERS, ELEMENTS, "library.meam, line 10: expected the rozero of Co.*file ends"),
    "a_number_lost": (LIBRARY.replace(" 5.5", ""), PARAMETERS, ELEMENTS, "line 5: expected the ibar of Ni.*'Fe'"),
    "fraction": (LIBRARY, "ialloy = 1.5", ELEMENTS, "0, 1 or 2, but found '1.5'"),
    "structure": (LIBRARY, "lattce(1,2) = 'b3'", ELEMENTS, "a structure: fcc.*'b3'"),
    "ibar": (library(ibar=2), PARAMETERS, ELEMENTS, "line 2: the ibar of Ni must be"),
    "coordination": (LIBRARY.replace("'bcc' 8", "'bcc' 12"), PARAMETERS, ELEMENTS, "line 5: the z of Fe is 12"),
    "element": (LIBRARY, PARAMETERS, ["Ni", "Fe", "Cu"], "no element 'Cu'.*Ni, Fe, Co"),
    "twice": (LIBRARY, PARAMETERS, ["Ni", "Fe", "Ni"], "Ni is named twice"),
    "no_order": (LIBRARY, "Ec(1,2) = 4", None, "has 3 entries.*indices up to 2. Name the elements"),
    "wrong_order": (LIBRARY, RESTATED, ["Ni", "Fe"], "contradicts the order.*element 1.*of Fe, and not of Ni"),
    "wrong_default": (LIBRARY, RESTATED + "rho0(3) = 1", None, "contradicts the order"),
    "swapped_files": (PARAMETERS, LIBRARY, ELEMENTS, "line 1: expected the structure of rc in a MEAM library"),
    "empty": (LIBRARY, "", ELEMENTS, "alloy.meam is empty"),
    "units": ("# UNITS: real\n" + LIBRARY, PARAMETERS, ELEMENTS, "'metal' after UNITS"),
    "multi_state": (LIBRARY.replace(" 3\n", " 3 0 0 0 0 1 3\n"), PARAMETERS, ELEMENTS, "multi-state MEAM"),
    "spline": (SPLINE, PARAMETERS, None, "meam/spline"),
    "old_spline": ("Ti\n12\n-20 0\n", PARAMETERS, None, "meam/spline"),
}


@pytest.mark.parametrize("fault", REFUSED)
def test_a_bad_file_is_refused(files, fault):
    *texts, elements, message = REFUSED[fault]
    with pytest.raises(mm.OpenMMException, match=message):
        om.MEAMPotential.read(*files(*texts), elements)


def test_the_order_that_the_file_means_is_accepted(files):
    potential = om.MEAMPotential.read(*files(LIBRARY, RESTATED), ["Fe", "Ni"])
    assert potential.referenceStructure("Fe", "Fe").name == "bcc"


def test_the_eam_reader_points_to_this_one(files):
    with pytest.raises(mm.OpenMMException, match="MEAMPotential"):
        om.EAMPotential.read(files()[0])


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda system: pickle.loads(pickle.dumps(system))])
def test_a_system_survives_copying(copied):
    system = copied(make_system(CASE)[0])
    assert energy_in(system) == pytest.approx(EXPECTED.energy, abs=1e-6)
    force = om.MEAMForce.cast(system.getForce(0))
    assert force.getParticleElements() == list(CASE.species)
    assert energy_of(pickle.loads(pickle.dumps(force.getPotential()))) == pytest.approx(EXPECTED.energy, abs=1e-6)


def test_a_stored_system_opens():
    assert energy_in(mm.XmlSerializer.deserialize(STORED.read_text())) == pytest.approx(EXPECTED.energy, abs=1e-6)


def test_a_new_potential_reaches_the_context(platform):
    run = Run(platform, CASE.but(eam=(om.MEAMPotential(LIBRARY, elements=ELEMENTS[::-1]),)))
    run.energy()
    run.force.setPotential(meam_potential("meam"))
    run.force.updateParametersInContext(run.context)
    run.assert_matches(EXPECTED)


def test_force_field_xml(files):
    library_path, parameters = files()
    types = "".join(f'<Type name="{name}" class="{name}" element="{name}" mass="58"/>' for name in ELEMENTS)
    residues = "".join(f'<Residue name="{name}"><Atom name="{name}" type="{name}"/></Residue>' for name in ELEMENTS)
    atoms = "".join(f'<Atom type="{name}" element="{name}"/>' for name in ELEMENTS)
    text = f"""<ForceField><AtomTypes>{types}</AtomTypes><Residues>{residues}</Residues>
        <MEAMForce library="{library_path}" parameters="{parameters}">{atoms}</MEAMForce></ForceField>"""
    topology = app.Topology()
    topology.setPeriodicBoxVectors(CASE.cell / 10)
    for name in CASE.species:
        topology.addAtom(name, app.Element.getBySymbol(name), topology.addResidue(name, topology.addChain()))
    system = app.ForceField(io.StringIO(text)).createSystem(topology, app.CutoffPeriodic)
    assert energy_in(system) == pytest.approx(EXPECTED.energy, abs=1e-6)


def test_ase():
    ase = pytest.importorskip("ase")
    from openmm_materials.ase import Calculator, to_openmm

    atoms = ase.Atoms(CASE.species, CASE.positions, cell=CASE.cell, pbc=True)
    atoms.calc = Calculator(meam_potential("meam"))
    assert atoms.get_forces() == pytest.approx(EXPECTED.forces, abs=1e-6)
    assert atoms.get_stress()[:3] * -atoms.get_volume() == pytest.approx(EXPECTED.virial[:3], abs=1e-5)
    system = to_openmm(atoms, meam_potential("meam"))[0]
    assert plain(system.getParticleMass(0)) == np.float64(58.69)
    assert energy_in(system) == pytest.approx(EXPECTED.energy, abs=1e-6)


def test_inspect_and_properties(files, capsys):
    pytest.importorskip("ase")
    library_path, parameters = map(str, files())
    assert main(["inspect", "--meam", library_path, parameters]) == 0
    assert "Ni-Fe   b2   4.5 eV at 2.44 Å, second neighbors, ZBL" in capsys.readouterr().out
    assert main(["properties", "--meam", library_path, "--names", "Ni"]) == 0
    printed = capsys.readouterr().out
    assert "Ni, fcc" in printed and "3.53553" in printed and "4.400000 eV" in printed
