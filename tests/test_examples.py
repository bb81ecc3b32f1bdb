"""Each example runs small, as a user would start it, and what it prints must be physical."""

import importlib.util
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("ase")
pytest.importorskip("matplotlib")

EXAMPLES = Path(__file__).parents[1] / "examples"

# The options of each script, and the range of each figure that it prints. The runs are random and short, so the ranges
# are wide. UO2's values are LAMMPS's.
RUNS = {
    "molten_nacl": ("--cells 3 --steps 800", {"density": (1.2, 1.6), "Na-Cl peak": (2.4, 2.9)}),
    "silica_quench": ("--cells 2 --steps 5000", {"four-fold silicon": (80, 100), "Si-O bond": (1.59, 1.66)}),
    "uo2": (
        "",
        {
            "lattice constant": (5.45316, 5.45336),
            "energy": (-40.6802, -40.6799),
            "C11": (406.18, 406.38),
            "C12": (124.6, 124.8),
            "C44": (63.8, 64.0),
        },
    ),
    "thermal_expansion": (
        "--cells 4 --steps 2000 --temperatures 100 900",
        {"lattice constant at 100 K": (3.618, 3.633), "mean linear expansion": (20, 36)},
    ),
    "nanowire_tension": (
        "--cells 5 --steps 60",
        {"Young's modulus": (15, 90), "yield stress": (3, 10), "yield strain": (5, 24)},
    ),
    "cascade": (
        "--cells 8 --energy 200 --time 0.4",
        {"most atoms out of the lattice": (100, 600), "lost to the electrons": (8, 50)},
    ),
    "thermal_conductivity": ("--cells 3 --steps 20000", {"temperature": (650, 1150), "conductivity": (0.1, 4.5)}),
    "nanoindentation": ("--width 24 --steps 30", {"largest load": (30, 200), "atoms in the dump": (0.5, 12)}),
    "short_range_order": (
        "--cells 5 --steps 5000 --temperatures 400",
        {"Ni-Pd at 400 K": (0.2, 0.9), "Cu-Pd at 400 K": (-0.6, -0.1)},
    ),
    "segregation": ("--width 6 --steps 1000", {"copper in the surfaces": (25, 55), "copper inside": (5.5, 9)}),
    "shell_model": ("--cells 3 --steps 1200", {"lattice constant": (4.19, 4.23), "dielectric constant": (8, 9.5)}),
    "melting_point": ("--cells 4 --steps 3000", {"melting point": (1070, 1270)}),
    "stacking_fault": ("", {"unstable fault": (110, 111.5), "intrinsic fault": (22, 23)}),
    "free_energy": ("--cells 4 --steps 1000", {"free energy": (-3.703, -3.692)}),
    "metal_water": ("--water 1.4 --steps 200", {"copper layer spacing": (2.05, 2.15), "first water layer": (2.2, 3.4)}),
}


def run(folder, *command):
    environment = {**os.environ, "MPLBACKEND": "Agg", "OPENMM_DEFAULT_PLATFORM": "CPU", "OPENMM_CPU_THREADS": "1"}
    if "PYTHONPATH" in environment:
        environment["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, environment["PYTHONPATH"].split(os.pathsep)))
    result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stderr
    return result.stdout


def assert_figures(output, ranges):
    figures = dict(re.findall(r"^(.+): (\S+)", output, re.MULTILINE))
    for name, (low, high) in ranges.items():
        assert low <= float(figures[name]) <= high, output


def test_no_script_is_left_out():
    assert {path.stem for path in EXAMPLES.glob("*.py")} == {*RUNS, "temperature_sweep"}


@pytest.mark.parametrize("name", RUNS)
def test_example(name, tmp_path):
    options, ranges = RUNS[name]
    assert_figures(run(tmp_path, sys.executable, EXAMPLES / f"{name}.py", *options.split()), ranges)
    assert name in ("uo2", "shell_model") or (tmp_path / f"{name}.png").exists()


@pytest.mark.parametrize(
    ("command", "ranges"),
    [
        ("stacking_fault.py", {"intrinsic fault": (44, 46)}),
        # The harmonic crystal's phonons give -3.52057 eV.
        ("free_energy.py --temperature 50 --steps 500", {"free energy": (-3.5209, -3.5203)}),
        pytest.param("melting_point.py --guess 1300", {"melting point": (1315, 1345)}, marks=pytest.mark.slow),
    ],
)
def test_mishins_copper_has_its_published_values(command, ranges, data, tmp_path):
    script, *options = command.split()
    potential = data / "potentials" / "Cu_mishin1.eam.alloy"
    assert_figures(run(tmp_path, sys.executable, EXAMPLES / script, *options, "--potential", potential), ranges)


def test_temperature_sweep_on_two_workers(tmp_path, monkeypatch):
    # MPICH's gforker only forks, and these settings keep the ranks to shared memory and the loopback interface.
    launcher = shutil.which(
        "mpiexec.gforker", path=os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    )
    if not launcher or not importlib.util.find_spec("mpi4py"):
        pytest.skip("needs MPI: pip install mpi4py mpich")
    for name, value in {"UCX_TLS": "self,sm", "FI_PROVIDER": "tcp", "FI_TCP_IFACE": "lo"}.items():
        monkeypatch.setenv(name, value)
    options, ranges = RUNS["thermal_expansion"]
    script = EXAMPLES / "temperature_sweep.py"
    output = run(tmp_path, launcher, "-n", "3", sys.executable, "-m", "mpi4py.futures", script, *options.split())
    assert set(re.findall(r"rank (\d) runs", output)) == {"1", "2"}
    assert_figures(output, ranges)
    assert (tmp_path / "temperature_sweep.png").exists()
