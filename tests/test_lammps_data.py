"""Reading LAMMPS data files."""

import gzip

import numpy as np
import pytest

pytest.importorskip("ase")

import openmm_materials as om
from openmm_materials.ase import read_lammps_data, to_openmm, velocities

FILE = """Atoms of an oxide

3 atoms
2 atom types
0 8 xlo xhi
0 9 ylo yhi
0 10 zlo zhi
1 0 0 xy xz yz

Masses

1 24.305
2 15.9994

Atoms # charge

3 2 -1.0 4 4 4 0 0 1
1 1 2.0 0 0 0 0 0 0
2 2 -1.0 2 0 0 0 0 0

Velocities

1 10 0 0
2 0 20 0
3 0 0 30
"""
MASSES = "Masses\n\n1 24.305\n2 15.9994\n\n"
LABELS = "Atom Type Labels\n\n1 Mg\n2 O_a\n\n"


def read(tmp_path, text, **options):
    (tmp_path / "oxide.data").write_bytes(text.encode())
    return read_lammps_data(tmp_path / "oxide.data", **options)


@pytest.mark.parametrize(
    "text",
    [
        FILE,
        "\ufeff" + FILE.replace("\n", "\r\n").rstrip(),
        FILE.replace(" # charge", ""),
        FILE.replace("# charge", "# id type q x y z"),
        FILE.replace("Masses\n\n1 24.305\n2 15", LABELS + "Masses\n\nMg 24.305\nO_a 15")
        .replace(" 2 -1", " O_a -1")
        .replace(" 1 2.0", " Mg 2.0"),
    ],
    ids=["plain", "windows", "no_style", "other_comment", "labels"],
)
def test_everything_is_kept(text, tmp_path):
    atoms = read(tmp_path, text)
    assert list(atoms.symbols) == ["Mg", "O", "O"]
    assert atoms.arrays["type"].tolist() == [1, 2, 2]
    assert atoms.get_initial_charges().tolist() == [2, -1, -1]
    assert atoms.get_masses() == pytest.approx([24.305, 15.9994, 15.9994])
    assert atoms.positions == pytest.approx(np.array([[0, 0, 0], [2, 0, 0], [4, 4, 14]]))
    assert velocities(atoms)._value == pytest.approx(np.diag([1, 2, 3]))


@pytest.mark.parametrize(
    ("masses", "elements"),
    [
        (LABELS, None),
        ("Masses\n\n1 1 #Mg\n2 1 # O shell\n\n", None),
        ("", ["Mg", "O"]),
        (MASSES.replace("24.305", "1"), {1: "Mg"}),
    ],
)
def test_elements_are_found(masses, elements, tmp_path):
    assert list(read(tmp_path, FILE.replace(MASSES, masses), elements=elements).symbols) == ["Mg", "O", "O"]


@pytest.mark.parametrize("mass", [None, "1", "1.0 # type one", "40", "15.999 # Os"])
def test_an_element_is_never_guessed(mass, tmp_path):
    with pytest.raises(ValueError, match="which element type 1 is"):
        read(tmp_path, FILE.replace("24.305", mass) if mass else FILE.replace(MASSES, ""))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FILE[: FILE.index("2 2 -1")], "cut short"),
        (FILE[: FILE.index("3 0 0 30")], "cut short"),
        ("", "has no Atoms"),
        (FILE.replace(" # charge", "").replace("-1.0", "1").replace("2.0", "2"), "atom_style='charge' or 'molecular'"),
    ],
)
def test_a_damaged_or_ambiguous_file_is_refused(text, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, text)


def test_a_compressed_file_goes_to_openmm(tmp_path):
    (tmp_path / "alloy.data.gz").write_bytes(gzip.compress(FILE.replace("15.9994", "26.98").encode()))
    system, topology, _ = to_openmm(
        read_lammps_data(tmp_path / "alloy.data.gz"), om.EAMPotential.zhou2004(["Al", "Mg"])
    )
    assert [atom.element.symbol for atom in topology.atoms()] == ["Mg", "Al", "Al"]
    assert system.getParticleMass(1)._value == pytest.approx(26.98)
