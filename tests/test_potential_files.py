"""Published potential files, and files as people save them."""

import csv
import os
import resource
import shutil
import subprocess
import sys

import numpy as np
import openmm as mm
import pytest

import openmm_materials as om
from harness.cases import Case
from harness.platforms import REFERENCE
from harness.run import Run

MALFORMED = {
    "nist_1987_Ackland-G-J_Mo_ipr1__Mo.AT1.fs": r"line 1207: expected a number \(value 1 of 1000 .*the file ends",
    "nist_1990_Ackland-G-J_Cu_ipr1__Cu2.eam.fs": "line 4: expected 26 element names",
    "nist_2013_Smirnova-D-E_U-Mo-Xe_ipr1__U_Mo_Xe.2013.eam.alloy": r"line 14797: expected .*value 1318 of 1318",
    "nist_2014_Bonny-G_W-H-He-2_ipr1__potential-WHHe-EAM2.eam.alloy": r"line 7: expected a number .*E\+0.0'",
}
BEYOND_LAMMPS = {
    "nist_2009_Zhakhovskii-V-V_Al_ipr1__Al-2009.eam.alloy": ["Al"],
    "nistorig__al-cu-set.txt": ["Al", "Cu"],
    "nistorig__almg.liu": ["Mg", "Al"],
}


@pytest.fixture(scope="module")
def index(wild):
    with open(wild / "INDEX.tsv", encoding="utf-8") as file:
        return {row["file"]: row for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)}


@pytest.fixture(scope="module")
def cluster(wild):
    def run(potential):
        positions = np.loadtxt(wild / "cluster32.txt")
        species = tuple(potential.elements[i % len(potential.elements)] for i in range(len(positions)))
        return Run(REFERENCE, Case(30 * np.eye(3), positions, species, (False, False, False), (potential,)))

    return run


@pytest.fixture
def alloy_file(tmp_path):
    path = tmp_path / "CuNi.eam.alloy"
    om.EAMPotential.zhou2004(["Cu", "Ni"]).write(path)
    return path


def assert_same_tables(potential, expected):
    np.testing.assert_equal(vars(potential.tables), vars(expected.tables))


def energy_past_table(potential, run):
    """The linear continuation of F, which LAMMPS leaves out for adp and eam/cd."""
    positions, species, tables = run.case.positions / 10, run.case.species, potential.tables
    total = 0
    for i, host in enumerate(species):
        distances = np.linalg.norm(positions - positions[i], axis=1)
        near = [(s, r) for s, r in zip(species, distances, strict=True) if 0 < r < tables.cutoff / 10]
        rho = sum(potential.density(source, r) for source, r in near)
        total += potential.embedding(host, rho, derivative=True) * max(rho - tables.rhoMax, 0)
    return (total * mm.unit.kilojoule_per_mole).value_in_unit(om.eV)


def test_every_file_that_lammps_loads_gives_its_energy(wild, index, cluster, tmp_path):
    loadable = {name: row for name, row in index.items() if row["lammps_22Jul2025"] == "loads"}
    assert set(index) == {*loadable, *MALFORMED, *BEYOND_LAMMPS}
    nameless = tmp_path / "potential"
    for name, row in loadable.items():
        shutil.copyfile(wild / name, nameless)
        potential = om.EAMPotential.read(nameless)
        assert " ".join(potential.elements) == row["elements"], name
        same_as_setfl = row["format"] == "eam/fs" and len(potential.elements) == 1
        assert potential.format == ("eam/alloy" if same_as_setfl else row["format"]), name
        if row["lammps_E_cluster32_eV"]:
            run, expected = cluster(potential), float(row["lammps_E_cluster32_eV"])
            if potential.format in ("adp", "eam/cd"):
                expected += energy_past_table(potential, run)
            assert run.energy() == pytest.approx(expected, rel=1e-9, abs=1e-9), name


@pytest.mark.parametrize("name", MALFORMED)
def test_malformed_file_is_refused_with_its_line(wild, name):
    with pytest.raises(mm.OpenMMException, match=f"{name}, {MALFORMED[name]}"):
        om.EAMPotential.read(wild / name)


@pytest.mark.parametrize("name", BEYOND_LAMMPS)
def test_file_that_lammps_refuses_needlessly_loads(wild, name):
    assert om.EAMPotential.read(wild / name).elements == BEYOND_LAMMPS[name]


def test_dynamo_original_equals_its_conversion(wild):
    original = wild / "nistorig__al-cu-set.txt"
    converted = om.EAMPotential.read(wild / "nist_1999_Liu-X-Y_Al-Cu_ipr1__al-cu-set.eam.alloy")
    assert_same_tables(om.EAMPotential.read(original), converted)
    assert om.EAMPotential.read(original, elements=["A", "B"]).elements == ["A", "B"]


@pytest.mark.parametrize(
    "name", ["lammps__NiAlH_jea.eam.fs", "lammps__PdHHe.eam.he", "lammps__Ni.adp", "lammps__FeCr.cdeam"]
)
def test_each_family_is_written_exactly_and_refused_when_cut_short(wild, name, tmp_path):
    potential = om.EAMPotential.read(wild / name)
    potential.write(tmp_path / "copy")
    copy = om.EAMPotential.read(tmp_path / "copy")
    assert_same_tables(copy, potential)
    text = (wild / name).read_bytes()
    for fraction in np.arange(0.02, 1, 0.06):
        (tmp_path / "short").write_bytes(text[: int(fraction * len(text))])
        with pytest.raises(mm.OpenMMException, match=r"short, line \d+: expected"):
            om.EAMPotential.read(tmp_path / "short")


def test_mixed_funcfl_files_keep_their_energy_as_setfl(wild, cluster, tmp_path):
    mixed = om.EAMPotential.read(wild / "lammps__Cu_u3.eam", wild / "lammps__Au_u3.eam")
    mixed.write(tmp_path / "CuAu")
    assert cluster(om.EAMPotential.read(tmp_path / "CuAu")).energy() == cluster(mixed).energy()


def test_built_in_alloy_matches_the_published_table(wild):
    published = om.EAMPotential.read(wild / "nist_2004_Zhou-X-W_Cu-Ag-Au_ipr2__CuAgAu_Zhou04.eam.alloy").tables
    built = om.EAMPotential.zhou2004(["Cu", "Ag", "Au"]).tables
    for name in ("rho", "r", "embedding", "density", "rPhi"):
        np.testing.assert_allclose(getattr(built, name), getattr(published, name), rtol=1e-9, atol=1e-9)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode("mac-roman"),
        lambda text: text.replace("Written", "Écrit").replace(" ", "\t").rstrip().encode("cp1252"),
        lambda text: text.replace("e+", "D+").replace("e-", "D-").encode() + b"\n \n",
    ],
    ids=["notepad", "classic-mac", "latin-tabs-no-final-newline", "fortran"],
)
def test_file_as_editors_save_it(alloy_file, save):
    clean = om.EAMPotential.read(alloy_file)
    alloy_file.write_bytes(save(alloy_file.read_text()))
    saved = om.EAMPotential.read(alloy_file)
    assert_same_tables(saved, clean)
    assert "Zhou" in saved.comment


def test_comment_of_several_lines_does_not_shift_the_header(tmp_path):
    potential = om.EAMPotential(om.EAMPotential.zhou2004("Cu").tables, "one\ntwo\n")
    potential.write(tmp_path / "Cu")
    assert om.EAMPotential.read(tmp_path / "Cu").comment.endswith("one two")


def test_utf16_file_is_refused_with_the_remedy(alloy_file):
    alloy_file.write_bytes(alloy_file.read_text().encode("utf-16"))
    with pytest.raises(mm.OpenMMException, match="save it as UTF-8"):
        om.EAMPotential.read(alloy_file)


@pytest.mark.parametrize("name", ["my potentials é", "銅 ニッケル", os.fsdecode(b"latin \xe9")], ids=ascii)
def test_unusual_path(alloy_file, name):
    potential = om.EAMPotential.read(alloy_file)
    path = alloy_file.parent / name
    with pytest.raises(mm.OpenMMException, match="No such file"):
        om.EAMPotential.read(path)
    potential.write(path)
    assert_same_tables(om.EAMPotential.read(str(path)), potential)


def test_real_units_are_converted(alloy_file):
    metal = om.EAMPotential.read(alloy_file).tables
    alloy_file.write_text(alloy_file.read_text().replace("UNITS: metal", "DATE: 2020-01-01 UNITS: real"))
    real = om.EAMPotential.read(alloy_file)
    np.testing.assert_allclose(real.tables.embedding * 23.060549, metal.embedding, rtol=1e-15)
    np.testing.assert_allclose(real.tables.rPhi * 23.060549, metal.rPhi, rtol=1e-15)
    np.testing.assert_array_equal(real.tables.density, metal.density)
    real.write(alloy_file)
    assert_same_tables(om.EAMPotential.read(alloy_file), real)


def run_python(script, *arguments, **environment):
    command = [sys.executable, "-c", script, *map(str, arguments)]
    result = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_decimal_comma_locale(alloy_file, tmp_path):
    command = ["localedef", "-i", "de_DE", "-f", "ISO-8859-1", str(tmp_path / "de_DE")]
    if not shutil.which("localedef") or subprocess.run(command, capture_output=True).returncode:
        pytest.skip("needs localedef and the source of the de_DE locale (Debian's `locales`)")
    script = """
import locale, pickle, sys
import openmm_materials as om
locale.setlocale(locale.LC_ALL, "de_DE")
pickle.loads(pickle.dumps(om.EAMPotential.read(sys.argv[1]))).write(sys.argv[2])
print(locale.str(0.5))
"""
    assert run_python(script, alloy_file, tmp_path / "copy", LOCPATH=str(tmp_path)) == "0,5\n"
    assert (tmp_path / "copy").read_bytes() == alloy_file.read_bytes()


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ("1 Cu\n2000000000 0.1 2000000000 0.1 5", "line 5: The density grid has 2000000000 points"),
        ("50000\n10 0.1 10 0.1 5", "line 4: expected from 1 to the limit of 128 elements"),
        ("100\n10 0.1 1000000 0.1 5", "limit of 40000000"),
        ("3\n2000000 0.1 2000000 0.1 5\n29 63.5 3.6 fcc\n1 2 3", "line 7: expected a number (value 4 of 2000000"),
    ],
)
def test_oversized_header_is_refused_before_allocating(tmp_path, header, message):
    (tmp_path / "huge").write_text(f"\n\n\n{header}\n")
    script = f"""
import resource, sys
import openmm, openmm_materials as om
used = int(open("/proc/self/statm").read().split()[0]) * {resource.getpagesize()}
resource.setrlimit(resource.RLIMIT_AS, (used + 30_000_000, resource.getrlimit(resource.RLIMIT_AS)[1]))
try:
    om.EAMPotential.read(sys.argv[1])
except openmm.OpenMMException as error:
    print(error)
"""
    assert message in run_python(script, tmp_path / "huge")


def test_oversized_file_is_refused_before_reading(tmp_path):
    with open(tmp_path / "sparse", "wb") as file:
        file.truncate(2**31)
    with pytest.raises(mm.OpenMMException, match="limit of 1 GiB"):
        om.EAMPotential.read(tmp_path / "sparse")
