"""Files for LAMMPS's pair_style table."""

import numpy as np
import openmm as mm
import pytest
from openmm import app

import openmm_materials as om
from harness import all_pairs
from harness.cases import EV
from harness.run import Run
from harness.structures import SALT_TERMS, salt

TERM = SALT_TERMS[1]
COUNT = 2001
GRIDS = {
    "R 1.0 9.0": np.linspace(1, 9, COUNT),
    "RSQ 1.0 9.0": np.sqrt(np.linspace(1, 81, COUNT)),
    "R 0 9.0 FPRIME 0 0": np.linspace(0, 9, COUNT),
    "": np.geomspace(1, 9, COUNT),
}


def section(keyword, header, unit=1):
    r = GRIDS[header]
    with np.errstate(all="ignore"):
        energies, slopes = all_pairs.short_range(TERM, 10, r) * unit
    rows = (f"{k + 1} {r[k]:.8g} {energies[k]:.15g} {-slopes[k]:.15g}" for k in range(COUNT))
    rows = ["1 0.0 inf -inf", *list(rows)[1:]] if r[0] == 0 else rows
    # Distances are exact only where they count.
    rows = rows if header else (f"{k + 1} {r[k]:.17g} {energies[k]:.15g} {-slopes[k]:.15g}" for k in range(COUNT))
    return f"{keyword}\nN {COUNT} {header}\n\n" + "\n".join(rows) + "\n\n"


def read(tmp_path, text, keyword="NaCl", **options):
    (tmp_path / "salt.table").write_bytes(text.encode())
    return om.Tabulated.read(tmp_path / "salt.table", keyword, **options)


@pytest.mark.one_precision
@pytest.mark.parametrize("header", GRIDS)
def test_every_grid_gives_the_formula(platform, tmp_path, header):
    form = read(tmp_path, "# Tosi and Fumi\n\n" + section("Other", "R 1.0 9.0", 2) + section("NaCl", header))
    run = Run(platform, salt("none", terms=[{"types": TERM["types"], "form": form, "cutoff": 8.5}]))
    run.assert_matches(all_pairs.evaluate(run.now().with_pair(terms=[{**TERM, "cutoff": 8.5}])))


def test_units_come_from_the_file_or_the_caller(tmp_path):
    metal, real = section("NaCl", "R 1.0 9.0"), section("NaCl", "R 1.0 9.0", EV / 4.184)
    expected = pytest.approx(read(tmp_path, metal).energies, rel=1e-13)
    assert read(tmp_path, real, units="real").energies == expected
    assert read(tmp_path, "# DATE: 2020-01-01 UNITS: real\n" + real).energies == expected
    with pytest.raises(mm.OpenMMException, match=r"line 1.*units are real, not metal"):
        read(tmp_path, "# UNITS: real\n" + real, units="metal")


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace(" ", "\t").rstrip(),
        lambda text: text.replace("\n\n", "\n").replace("\n7 ", " # a note\n\n  7 "),
    ],
)
def test_however_it_was_saved(tmp_path, save):
    text = section("NaCl", "R 1.0 9.0")
    assert read(tmp_path, save(text)) == read(tmp_path, text)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text.replace("NaCl", "KCl"), "no section 'NaCl'. Its sections are: KCl"),
        (lambda text: text.replace("N 2001", "N 2002"), r"line \d+.*row 2002 of 2002"),
        (lambda text: text.replace("N 2001", "N 2000"), "line 2004.*the end of the section"),
        (lambda text: text.replace("N 2001", "N many"), "line 2.*the number of rows"),
        (lambda text: text.replace("N 2001", "N 2001 BITMAP 1 9"), "line 2.*BITMAP"),
        (lambda text: text.replace("\n9 ", "\n9 x"), "line 12.*the distance of row 9"),
        (lambda text: text.replace("\n9 ", "\n9 0.5 "), "line 12.*a distance above"),
        (lambda text: text.replace("\n9 ", "\n9 1.01 nan "), "line 12.*a finite energy in row 9"),
    ],
)
def test_damage_is_named(tmp_path, damage, cause):
    with pytest.raises(mm.OpenMMException, match=cause):
        read(tmp_path, damage(section("NaCl", "")))


def test_in_a_force_field(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    form = read(tmp_path, section("NaCl", "RSQ 1.0 9.0"))
    (tmp_path / "salt.xml").write_text("""<ForceField>
      <AtomTypes><Type name="Na" class="Na" element="Na" mass="23"/></AtomTypes>
      <Residues><Residue name="NA"><Atom name="Na" type="Na"/></Residue></Residues>
      <ChargedPairForce coulomb="none" cutoff="0.8"><Atom type="Na" charge="0"/>
        <Tabulated type1="Na" type2="Na" file="salt.table" keyword="NaCl"/>
      </ChargedPairForce></ForceField>""")
    topology = app.Topology()
    topology.addAtom("Na", app.element.sodium, topology.addResidue("NA", topology.addChain()))
    system = app.ForceField(str(tmp_path / "salt.xml")).createSystem(topology)
    force = om.ChargedPairForce.cast(system.getForce(0))
    assert form in force.getPairTerm(0)
