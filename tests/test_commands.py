"""The commands inspect, properties and doctor."""

import dataclasses
import re

import pytest

import openmm_materials as om
from openmm_materials.cli import doctor, main


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        assert main([str(argument) for argument in arguments]) == status
        printed = capsys.readouterr()
        return printed.out + printed.err

    return run


def test_inspect_describes_a_file(command):
    om.EAMPotential.zhou2004(["Cu", "Ni"]).write("CuNi.eam.fs")
    output = command("inspect", "CuNi.eam.fs")
    for part in (
        "eam/fs",
        "Zhou, Johnson",
        "Ni  Z = 28  mass 58.6934",
        "Cutoff     5.71575",
        "2000 points",
        "Nothing odd",
    ):
        assert part in output


def test_inspect_lists_what_is_odd(command):
    tables = om.EAMPotential.zhou2004(["Cu", "Ni"]).tables
    changes = {"elements": ("Cu", "Ni_hot"), "atomicNumbers": (1, 28), "masses": [1, 58], "cutoff": 4.0}
    odd = dataclasses.replace(tables, **changes, embedding=tables.embedding + 0.5, density=tables.density - 0.5)
    om.EAMPotential(odd).write("odd.eam")
    output = command("inspect", "odd.eam")
    for part in (
        "suggests pair_style eam, but in LAMMPS it needs eam/alloy",
        "Cu has atomic number 1",
        "Cu has mass 1",
        "Ni_hot is not a chemical symbol",
        "nothing past the cutoff is used",
        "energy jumps at the cutoff",
        "F(0) = 0.5 eV",
        "densities are negative",
    ):
        assert part in output


@pytest.mark.parametrize(
    ("name", "part"),
    [
        ("nist_2011_Bonny-G_Fe-Ni-Cr_ipr1__FeNiCr.eam.alloy", "rho(r) of Fe starts with INF or NaN"),
        ("nist_2012_Norman-G-E_Au_ipr1__Au_5T.eam.alloy", "past the end of the tables"),
        ("lammps__ptvoterlammps.eam", "as large as 1e+20"),
        ("lammps__FeCr.cdeam", "coefficients 1.054732 -1.046606"),
        ("lammps__PdHHe.eam.he", "points from -137.8"),
        ("lammps__Ni.adp", "angular-dependent"),
    ],
)
def test_inspect_and_plot_published_files(command, wild, tmp_path, name, part):
    pytest.importorskip("matplotlib")
    assert part in command("inspect", wild / name, "--plot")
    assert (tmp_path / f"{name}.png").read_bytes().startswith(b"\x89PNG")


def test_plot_goes_only_to_an_image(command, tmp_path):
    pytest.importorskip("matplotlib")
    command("inspect", "--builtin", "Cu", "Ni", "--plot", "alloy.svg")
    assert "Cu-Ni" in (tmp_path / "alloy.svg").read_text("utf-8")
    om.EAMPotential.zhou2004("Cu").write("Cu.eam")
    assert "must end in .png" in command("inspect", "--plot", "Cu.eam", "Cu.eam", status=1)
    assert om.EAMPotential.read("Cu.eam").elements == ["Cu"]


@pytest.mark.parametrize("name", ["inspect", "properties"])
def test_bad_input_is_one_line(command, tmp_path, name):
    if name == "properties":
        pytest.importorskip("ase")
    (tmp_path / "short").write_text("\n\n\n1 Cu\n")
    assert re.fullmatch(r"openmm-materials: short, line 4: expected the grid .*\n", command(name, "short", status=1))
    assert "No such file" in command(name, "missing", status=1)
    assert "--builtin" in command(name, status=1)


def figures(output):
    return {label: float(value) for label, value in re.findall(r"^  (\S.*?)  +(-?[\d.]+) ", output, re.MULTILINE)}


def test_properties_of_published_iron(command, wild):
    pytest.importorskip("ase")
    output = command("properties", wild / "nist_2003_Mendelev-M-I_Fe-2_ipr3__Fe_2.eam.fs")
    assert output.startswith("Fe, bcc\n")
    expected = {
        "Lattice constant": 2.855325,
        "Cohesive energy": 4.122435,
        "C11": 243.36,
        "C12": 145.01,
        "C44": 116.04,
        "Bulk modulus": 177.79,
        "Vacancy formation": 1.7126,
        "(100) surface": 1785.3,
        "(110) surface": 1650.6,
        "(111) surface": 1997.9,
    }
    assert figures(output) == pytest.approx(expected, rel=2e-4)


def test_properties_passes_over_a_false_minimum(command, wild):
    pytest.importorskip("ase")
    alloy = wild / "nist_2018_Farkas-D_Fe-Ni-Cr-Co-Cu_ipr2__FeNiCrCoCu-heafixed.setfl"
    assert figures(command("properties", alloy, "--element", "Cu"))["Lattice constant"] == pytest.approx(3.62, abs=1e-3)


def test_properties_of_built_in_metals(command):
    pytest.importorskip("ase")
    copper = command("properties", "--builtin", "Cu", "Ni", "--element", "Cu")
    assert copper.startswith("Cu, fcc\n")
    assert figures(copper)["Lattice constant"] == pytest.approx(3.615, abs=1e-3)
    assert figures(copper)["Cohesive energy"] == pytest.approx(3.54, abs=1e-3)
    assert re.search("hcp at .* is lower", command("properties", "--builtin", "Ti"))
    assert re.match("Fe, fcc\n.*bcc at .* is lower", command("properties", "--builtin", "Fe", "--near", 3.6), re.DOTALL)
    assert "unstable against shear" in command("properties", "--builtin", "Al", "--lattice", "bcc", status=1)
    assert "Its elements are Cu" in command("properties", "--builtin", "Cu", "--element", "Ni", status=1)


# One run covers every precision, which on PoCL would take minutes of compiling.
@pytest.mark.platforms("Reference", "CPU", "CUDA:single")
def test_doctor_passes_a_working_platform(command, platform):
    output = command("doctor", "--platform", platform.name)
    assert f"OpenMM-Materials  {om.__version__}" in output
    assert platform.name == "Reference" or re.search(rf"{platform.name}.* EAM .* DSF .* PME .* ok", output)
    assert output.endswith("All is well.\n")


def test_doctor_fails_a_platform_that_disagrees_or_is_missing(command, monkeypatch):
    assert "FAILED" in command("doctor", "--platform", "Abacus", status=1)
    evaluate = doctor._evaluate
    monkeypatch.setattr(doctor, "getSupportedPlatforms", lambda: ["CPU", "Reference"])

    def one_percent_off(make_force, name, properties):
        return [value * (1 if name == "Reference" else 1.01) for value in evaluate(make_force, "Reference", {})]

    monkeypatch.setattr(doctor, "_evaluate", one_percent_off)
    assert re.search(r"CPU +EAM 1.0e-02 .* FAILED", command("doctor", "--platform", "CPU", status=1))
