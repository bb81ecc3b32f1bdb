"""Contexts and machines that are not the usual ones: several devices, old GPUs, and GPUs without double precision."""

import dataclasses
import os
import subprocess
from pathlib import Path

import numpy as np
import openmm as mm
import pytest

import openmm_materials as om
from harness.accuracy import assert_matches, rms
from harness.platforms import GPUS, REFERENCE, Platform
from harness.potentials import FAMILIES
from harness.run import OTHER_GROUP, OUR_GROUP, Run, reference
from harness.structures import MEDIUM, SHEAR, crystal, metal
from openmm_materials import platforms


@dataclasses.dataclass(frozen=True)
class Configured(Platform):
    more: tuple = ()

    @property
    def properties(self):
        return super().properties | dict(self.more)


def configured(platform, **properties):
    return Configured(platform.name, platform.precision, tuple(properties.items()))


def stock_charges(count):
    force = mm.NonbondedForce()
    force.setNonbondedMethod(force.PME)
    force.setCutoffDistance(0.5)
    for index in range(count):
        force.addParticle(0.3 * (-1) ** index, 0.2, 0.1)
    return force


@pytest.mark.platforms(*GPUS)
@pytest.mark.one_precision
@pytest.mark.parametrize("model", ["alloy", "pme"])
def test_a_context_with_two_devices(platform, model):
    case = crystal(model)
    which = {"OpenCLPlatformIndex": "0"} if platform.name == "OpenCL" else {}

    def stock_force_first(system, _):
        """Then its kernels are still being queued when ours are."""
        system.addForce(mm.XmlSerializer.clone(system.getForce(0)))
        system.removeForce(0)

    run = Run(
        configured(platform, DeviceIndex="0,0", **which), case, None, [stock_charges(len(case))], stock_force_first
    )
    groups = (OUR_GROUP, OTHER_GROUP)
    expected = Run(platform, case, others=[stock_charges(len(case))]).energy_and_forces(groups)
    for _ in range(100):
        assert_matches(run.energy_and_forces(groups), expected, platform, "erfc")
    run.heat(600).step(100)
    assert_matches(run.energy_and_forces(), Run(REFERENCE, run.now()).energy_and_forces(), platform, case.family)


@pytest.mark.platforms("CUDA")
@pytest.mark.one_precision
def test_blocking_sync_gives_the_same_run(platform):
    case = crystal("pme", MEDIUM)
    ends = [
        Run(configured(platform, UseBlockingSync=sync), case).heat(900).step(60).now() for sync in ("true", "false")
    ]
    assert np.array_equal(ends[0].positions, ends[1].positions)


@pytest.mark.platforms("OpenCL")
@pytest.mark.one_precision
def test_a_gpu_without_double_precision_is_not_offered(platform, monkeypatch):
    capable, single = b"cl_khr_fp64 cl_khr_int64_base_atomics", b"cl_khr_fp16 cl_khr_int64_base_atomics"

    def offered(gpu, *cpus):
        only_gpus = platforms._CL_DEVICE_TYPE_GPU
        monkeypatch.setattr(platforms, "_opencl_extensions", lambda kinds: [gpu, *(() if kinds == only_gpus else cpus)])
        return [name for name in om.getSupportedPlatforms() if name != "CUDA"]

    assert offered(capable) == ["OpenCL", "CPU", "Reference"]
    assert offered(single, capable) == ["CPU", "OpenCL", "Reference"]
    assert offered(single) == ["CPU", "Reference"]
    assert "double precision" in platforms.why_no_device("OpenCL")


@pytest.mark.parametrize(
    ("cuda", "capabilities", "chosen"),
    [
        ("13.0", "9.0", "cuda13 nvidia-cuda-nvrtc<13.0.999"),
        ("13.1", "12.0 7.5", "cuda13 nvidia-cuda-nvrtc<13.1.999"),
        ("13.0", "7.0", "cuda12 nvidia-cuda-nvrtc-cu12<13.0.999"),
        ("13.0", "8.6 6.1", "cuda12 nvidia-cuda-nvrtc-cu12<13.0.999"),
        ("12.4", "8.9", "cuda12 nvidia-cuda-nvrtc-cu12<12.4.999"),
        ("12.4", "5.2", ""),
        ("11.8", "8.0", ""),
    ],
)
def test_the_installer_chooses_a_compiler_that_the_driver_and_the_gpus_take(tmp_path, cuda, capabilities, chosen):
    stand_in = tmp_path / "nvidia-smi"
    stand_in.write_text(
        f"#!/bin/sh\nif [ $# = 0 ]; then echo '| CUDA Version: {cuda} |'; else printf '%s\\n' {capabilities}; fi\n"
    )
    stand_in.chmod(0o755)
    environment = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    script = Path(__file__).parents[1] / "scripts" / "choose-cuda"
    result = subprocess.run(script, env=environment, capture_output=True, text=True, check=True)
    assert result.stdout.strip() == chosen
    assert ("CUDA will not be used" in result.stderr) == (not chosen)


@pytest.mark.platforms("OpenCL", "CUDA")
@pytest.mark.parametrize("model", ["alloy", "cd", "adp", "dsf", "pme"])
def test_halos_that_shared_memory_cannot_hold_are_taken_in_pieces(platform, model, monkeypatch):
    monkeypatch.setenv("OPENMM_MATERIALS_SHARED_KB", "32")
    case = crystal(model, 5).strained(SHEAR * (0.88 if model in FAMILIES else 0.7))
    if case.pair:
        case = case.with_pair(cutoff=11.0, exceptions=[(i, i + 4, 0.5, 0) for i in range(0, 400, 8)])
    run = Run(platform, case, mm.VerletIntegrator(0.0005)).heat(3000)
    run.assert_matches_reference()
    run.step(40).assert_forces_match_reference()
    assert rms(run.atom_forces() - reference(run.now()).forces) < 1e-4 * rms(run.atom_forces())


@pytest.mark.platforms("OpenCL:single", "CUDA:single")
def test_a_bad_limit_on_shared_memory_is_named(platform, monkeypatch):
    monkeypatch.setenv("OPENMM_MATERIALS_SHARED_KB", "64k")
    with pytest.raises(mm.OpenMMException, match="OPENMM_MATERIALS_SHARED_KB must be a whole number"):
        Run(platform, metal())
