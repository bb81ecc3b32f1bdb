"""Importing the package from a broken installation, and the demo."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import openmm_materials as om
from openmm_materials import _library, cli


@pytest.fixture
def libraries(tmp_path):
    """A copy of the compiled part, which run_python puts ahead of the real one."""
    return shutil.copytree(_library.FOLDER, tmp_path / _library.FOLDER.name)


def run_python(libraries, *arguments):
    path = os.pathsep.join([str(libraries.parent), *sys.path])
    command = [sys.executable, *arguments]
    return subprocess.run(command, env=os.environ | {"PYTHONPATH": path}, capture_output=True, text=True, timeout=120)


def test_another_openmm_is_refused_on_import(libraries):
    (libraries / "OpenMMMaterials-openmm-version.txt").write_text("8.1.2\n")
    result = run_python(libraries, "-c", "import openmm_materials")
    assert "ImportError: OpenMM-Materials was built for OpenMM 8.1.2, but this is OpenMM 8." in result.stderr


def test_the_reason_that_a_plugin_did_not_load_is_kept(libraries):
    (libraries / "plugins" / "libOpenMMMaterialsCPU.so").write_text("not a library" * 10)
    result = run_python(libraries, "-m", "openmm_materials", "demo", "--platform", "CPU")
    assert result.returncode == 1
    assert re.fullmatch(r"openmm-materials: CPU cannot be used.*MaterialsCPU.so: invalid ELF header.\n", result.stderr)


def test_a_platform_is_either_supported_or_not():
    assert om.getSupportedPlatforms()[-1] == "Reference"
    assert not set(om.getSupportedPlatforms()) & set(om.getPluginLoadFailures())


def test_the_demo_melts_copper(capsys):
    assert cli.main(["demo", "--cells", "4", "--steps", "1500"]) == 0
    output = capsys.readouterr().out
    assert f"256 copper atoms on the {om.getSupportedPlatforms()[0]} platform" in output
    assert "melted" in output
    assert 1500 < float(re.search(r"temperature +(\S+) K", output)[1]) < 2500
    assert abs(float(re.search(r"energy drift +(\S+)", output)[1])) < 1e-3


def test_the_readmes_example_runs(capsys):
    pytest.importorskip("ase")
    readme = (Path(__file__).parents[2] / "README.md").read_text("utf-8")
    exec(re.search(r"```python\n(.*?)```", readme, re.DOTALL)[1], {})
    step, temperature, _ = capsys.readouterr().out.splitlines()[-1].split(",")
    assert (int(step), float(temperature)) == (2000, pytest.approx(300, abs=30))
