"""LAMMPS dumps, read back by ASE and by OVITO."""

import os
import subprocess
import sys

import numpy as np
import pytest
from openmm import unit

import openmm_materials as om
from harness.cases import ANGSTROM
from harness.run import reference
from harness.simulations import present, simulate
from harness.structures import SHEAR, metal, salt, straddling_slab
from openmm_materials.reporters import DumpReporter, ExtendedXYZReporter
from openmm_materials.reporters._rows import Column, Style, lines

ase_io = pytest.importorskip("ase.io")

EVERYTHING = "id type x y z xu yu zu vx vy vz fx fy fz charge energy stress structure centrosymmetry"
KINDS = pytest.mark.parametrize("name", ["run.dump", "run.bin"])


def read(path, columns="id type x y z"):
    if path.suffix == ".bin":  # ASE does not read the names in a binary file
        return ase_io.read(path, ":", "lammps-dump-binary", colnames=columns.split())
    return ase_io.read(path, ":", "lammps-dump-text")


def dump(path, case, steps=4, platform=None, **options):
    with DumpReporter(path, 2, **options) as reporter:
        simulation = simulate(case, reporter, **({"platform": platform} if platform else {}))
        simulation.step(steps)
    return simulation


def tilted_slab():
    return salt().strained(SHEAR).but(periodic=(True, True, False))


@KINDS
@pytest.mark.one_precision
def test_ase_reads_the_state(platform, name, tmp_path):
    case, columns = tilted_slab(), "id type xu yu zu vx vy vz fx fy fz q "
    simulation = dump(tmp_path / name, case, platform=platform, columns=columns + "energy")
    (_, atoms), (now, velocities) = read(tmp_path / name, columns + "c_epot"), present(simulation, case)
    expected = reference(now)
    assert atoms.pbc.tolist() == [True, True, False]
    assert atoms.cell.array == pytest.approx(case.cell)
    assert atoms.positions == pytest.approx(now.positions, abs=1e-6)
    assert atoms.get_velocities() * 98.22695 == pytest.approx(velocities / ANGSTROM, rel=1e-6)
    assert atoms.get_forces() == pytest.approx(expected.forces, abs=1e-4)
    assert atoms.get_initial_charges().tolist() == case.charges.tolist()
    assert atoms.arrays["c_epot"].ravel() == pytest.approx(expected.atom_energies, abs=1e-4)


@KINDS
@pytest.mark.parametrize("case", [tilted_slab(), straddling_slab()], ids=["tilted", "rectangular"])
def test_ovito_reads_every_column(name, case, tmp_path):
    import_file = pytest.importorskip("ovito.io").import_file
    simulation = dump(tmp_path / name, case, columns=EVERYTHING.replace("xu yu zu ", ""))
    pipeline, (now, velocities) = import_file(tmp_path / name), present(simulation, case)
    data, expected = pipeline.compute(1), reference(now)
    found = {key: values[...] for key, values in data.particles.items()}
    assert (pipeline.num_frames, data.attributes["Timestep"], data.cell.pbc) == (2, 4, (True, True, False))
    assert data.cell[:, :3] == pytest.approx(case.cell.T)
    fractions, moves = (
        values @ np.linalg.inv(case.cell) for values in (found["Position"], found["Position"] - now.positions)
    )
    assert 0 <= fractions[:, :2].min() < fractions[:, :2].max() < 1
    assert moves == pytest.approx(np.round(moves) * [1, 1, 0], abs=1e-6)
    assert found["Particle Identifier"].tolist() == list(range(1, 217))
    names = ("Na", "Cl") if case.pair else case.eam[0].elements
    assert [names[number - 1] for number in found["Particle Type"]] == list(case.species)
    assert found["Velocity"] == pytest.approx(velocities / ANGSTROM, rel=1e-6)
    assert found["Potential Energy"] == pytest.approx(expected.atom_energies, rel=1e-6)
    stresses = -1.602176634e6 * expected.atom_virials[:, [0, 1, 2, 0, 0, 1], [0, 1, 2, 1, 2, 2]]
    assert found["Stress Tensor"] == pytest.approx(stresses, rel=1e-6)
    assert found["Structure Type"].tolist() == om.getStructureTypes(simulation.context).tolist()
    assert found["c_centro"] == pytest.approx(om.getCentrosymmetry(simulation.context) / unit.angstrom**2, abs=1e-5)


def test_elements_are_named_in_compressed_text(tmp_path):
    dump(tmp_path / "run.dump.gz", metal(), columns=["id", "element", "x", "y", "z"])
    assert tuple(read(tmp_path / "run.dump.gz")[-1].symbols) == metal().species


@KINDS
def test_a_subset_without_its_crystal(name, tmp_path):
    chosen = np.arange(50, 200)
    simulation = dump(tmp_path / name, straddling_slab(), columns="id type xu yu zu", particles=chosen, hide="fcc")
    shown = chosen[om.getStructureTypes(simulation.context)[chosen] != 1]
    assert 10 < len(shown) < 100
    assert read(tmp_path / name, "id type xu yu zu")[-1].positions == pytest.approx(
        present(simulation, straddling_slab())[0].positions[shown], abs=1e-6
    )


def test_a_frame_of_many_blocks_is_whole_and_in_order():
    from openmm_materials.reporters._rows import Column, Style, lines

    values = np.random.default_rng(0).normal(size=50001)
    columns = Column(np.arange(len(values)), Style.INTEGER), Column(values, Style.SIGNIFICANT)
    table = np.loadtxt(b"".join(lines(columns)).decode().splitlines())
    assert (table[:, 0] == np.arange(len(values))).all() and table[:, 1] == pytest.approx(values, rel=1e-7)


@KINDS
@pytest.mark.filterwarnings("ignore:loadtxt")
def test_a_perfect_crystal_leaves_a_file_that_opens(name, tmp_path):
    dump(tmp_path / name, metal(rattle=0), hide="fcc")
    dump(tmp_path / name, metal(rattle=0), steps=2, append=True)
    counts = [216] if name == "run.bin" else [0, 0, 216]
    assert [len(atoms) for atoms in read(tmp_path / name)] == counts
    pipeline = pytest.importorskip("ovito.io").import_file(tmp_path / name)
    assert [data.particles.count for data in pipeline.frames] == counts


@KINDS
def test_a_killed_job_can_be_appended_to(name, tmp_path):
    path = tmp_path / name
    dump(path, metal().strained(SHEAR), steps=2, particles=[1, 2])
    frame = path.read_bytes()
    for length in range(len(frame) + 1):
        path.write_bytes(frame + frame[:length])
        DumpReporter(path, 2, append=True).close()
        assert path.read_bytes() == frame * (1 + (length == len(frame)))
    dump(path, metal(), append=True)
    assert [len(atoms) for atoms in read(path)] == [2, 2, 216, 216]


@KINDS
def test_another_kind_of_file_is_not_appended_to(name, tmp_path):
    (tmp_path / name).write_text("my notes\n")
    with pytest.raises(ValueError, match="Cannot append"):
        DumpReporter(tmp_path / name, 2, append=True)
    assert (tmp_path / name).read_text() == "my notes\n"


def run_script(folder, ending):
    start = """
import resource, signal
from harness.simulations import simulate
from harness.structures import metal
from openmm_materials.reporters import DumpReporter
case = metal()
simulation = simulate(case, DumpReporter("run.dump", 1))
"""
    paths = os.pathsep.join(map(os.path.abspath, sys.path))
    options = {"cwd": folder, "env": os.environ | {"PYTHONPATH": paths}, "capture_output": True, "text": True}
    return subprocess.run([sys.executable, "-c", start + ending], **options).stderr


@pytest.mark.parametrize("ending", ["", "; 1 / 0", "; del simulation"])
def test_no_frame_is_lost_without_close(ending, tmp_path):
    run_script(tmp_path, "simulation.step(3)" + ending)
    assert [len(atoms) for atoms in read(tmp_path / "run.dump")] == [216] * 3


@pytest.mark.parametrize("steps", [3, 10])
def test_a_full_disk_raises_and_leaves_whole_frames(steps, tmp_path):
    limit = "signal.signal(signal.SIGXFSZ, signal.SIG_IGN); resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))"
    assert "File too large: 'run.dump'" in run_script(tmp_path, f"{limit}; simulation.step({steps})")
    assert [len(atoms) for atoms in read(tmp_path / "run.dump")] == [216] * 2


def test_extended_xyz_can_have_velocities(tmp_path):
    simulation = simulate(metal(), ExtendedXYZReporter(tmp_path / "run.xyz", 2, velocities=True))
    simulation.step(2)
    velocities = present(simulation, metal())[1] / ANGSTROM
    assert ase_io.read(tmp_path / "run.xyz").arrays["velo"] == pytest.approx(velocities, rel=1e-7)
    data = pytest.importorskip("ovito.io").import_file(tmp_path / "run.xyz").compute()
    assert data.particles.velocities[...] == pytest.approx(velocities, rel=1e-6)


def test_numbers_of_any_size_come_back():
    random = np.random.default_rng(1)
    edges = [0, np.inf, -np.inf, np.nan, 9.99999999, -0.9999999999e-4, 1e-4, 1e8, -99999999999.9, 1.7e308]
    values = np.concatenate([edges, random.normal(size=50000) * 10 ** random.uniform(-30, 30, 50000)])
    text = b"".join(lines([Column(values, Style.SIGNIFICANT), Column(values, Style.FIXED)]))
    significant, fixed = np.array(text.split(), float).reshape(-1, 2).T
    np.testing.assert_allclose(significant, values, rtol=5.1e-8)
    np.testing.assert_allclose(fixed, values, rtol=5.1e-8, atol=5.1e-7)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("run.dump", {"columns": ["id", "w"]}, "no column 'w'"),
        ("run.dump", {"columns": []}, "at least one column"),
        ("run.dump", {"hide": "cubic"}, "no structure 'cubic'"),
        ("run.dump", {"particles": [216]}, "indices from 0 to 215"),
        ("run.dump", {"particles": [True, False]}, "mask of 216"),
        ("run.bin", {"columns": ["element"]}, "only numbers"),
    ],
)
def test_bad_options_are_refused_before_any_step(name, options, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        dump(tmp_path / name, metal(), steps=1, **options)
