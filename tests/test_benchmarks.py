"""The benchmark commands work in a bare clone. Nothing here is timed."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("ase")

BENCHMARKS = Path(__file__).parents[1] / "benchmarks"


def run(script, data, *arguments):
    environment = os.environ | {"OPENMM_MATERIALS_DATA": str(data)}
    command = [sys.executable, BENCHMARKS / script, *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def test_a_missing_potential_is_named_and_the_other_workloads_run(tmp_path):
    quick = ["--platform", "CPU", "--sizes", "500", "--seconds", "0.01", "--min-steps", "2", "--warmup", "0.02"]
    done = run("run.py", tmp_path, "cu_solid", "mgo_dsf", *quick)
    copper, oxide = done.stdout.splitlines()
    assert "Cu_mishin1.eam.alloy is missing" in copper and "fetch_potentials.py" in copper
    assert "atoms=512 rate=" in oxide and done.returncode == 1


def test_only_files_with_the_right_checksum_are_fetched_and_none_is_replaced(tmp_path):
    source, folder, checksum = tmp_path / "source", tmp_path / "potentials", hashlib.sha256(b"copper").hexdigest()
    source.write_bytes(b"copper")
    folder.mkdir()
    (folder / "edited").write_bytes(b"mine")
    url = source.as_uri()
    rows = [f"changed,0,{url}", f"gone,{checksum},{url}2", f"edited,{checksum},{url}", f"good,{checksum},{url}"]
    (tmp_path / "sources.csv").write_text("\n".join(["name,sha256,url", *rows]))
    done = run("fetch_potentials.py", tmp_path, "--sources", tmp_path / "sources.csv")
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == {"good": b"copper", "edited": b"mine"}
    assert done.returncode == 1
    assert all(words in done.stderr for words in ("wrong checksum", "Could not get gone", "move it away"))
