"""Runs repeat, continue from what was saved, and leave nothing behind."""

import contextlib
import ctypes
import gc
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import openmm as mm
import pytest

from harness.cases import ANGSTROM, make_system
from harness.run import Run, plain
from harness.structures import MEDIUM, SMALL, crystal, metal, salt


def hot_run(platform, model):
    options = {"ewald_tolerance": 5e-4} if model == "pme" else {}
    return Run(platform, crystal(model, MEDIUM if platform.name == "CUDA" else SMALL, **options)).heat(4000)


def heap_in_use():
    class Totals(ctypes.Structure):
        _fields_ = (("values", ctypes.c_size_t * 10),)

    mallinfo = getattr(ctypes.CDLL(None), "mallinfo2", None)
    if not mallinfo:
        pytest.skip("needs glibc's mallinfo2")
    mallinfo.restype = Totals
    gc.collect()
    values = mallinfo().values
    return values[4] + values[7]  # mapped blocks, and the rest


def gpu_memory_in_use():
    """By this process, in MB."""
    query = ["nvidia-smi", "--query-compute-apps=pid,used_memory", "--format=csv,noheader,nounits"]
    by_process = dict(line.split(", ") for line in subprocess.check_output(query, text=True).splitlines())
    if str(os.getpid()) not in by_process:
        pytest.skip("nvidia-smi does not list this process, as in most containers")
    return int(by_process[str(os.getpid())])


@contextlib.contextmanager
def all_gpu_memory_taken():
    cuda, context = ctypes.CDLL("libcuda.so.1"), ctypes.c_void_p()
    assert cuda.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0) == 0
    cuda.cuCtxPushCurrent_v2(context)
    for size in (1 << 33, 1 << 29, 1 << 25, 1 << 21):
        while cuda.cuMemAlloc_v2(ctypes.byref(ctypes.c_uint64()), ctypes.c_size_t(size)) == 0:
            pass
    cuda.cuCtxPopCurrent_v2(ctypes.byref(context))
    try:
        yield
    finally:
        cuda.cuDevicePrimaryCtxRelease_v2(0)  # Frees all that the context holds.


@pytest.mark.parametrize("model", ["fs", "pme"])
def test_two_runs_agree_bit_for_bit_even_on_two_threads(platform, model):
    def finish(run):
        return np.append(run.step(150).now().positions, run.energy())

    alone, *together = (hot_run(platform, model) for _ in range(3))
    expected = finish(alone)
    with ThreadPoolExecutor(2) as pool:
        for found in pool.map(finish, together):
            assert np.array_equal(found, expected)


@pytest.mark.one_precision
@pytest.mark.parametrize("model", ["adp", "pme"])
def test_a_checkpoint_and_a_serialized_system_continue_the_run(platform, model):
    run = hot_run(platform, model).step(30)
    checkpoint, state = run.context.createCheckpoint(), run.context.getState(positions=True, velocities=True)
    expected = pytest.approx(run.step(30).now().positions, abs=1e-9 if platform.is_double else 1e-3)
    run.context.loadCheckpoint(checkpoint)
    assert run.step(30).now().positions == expected
    context = platform.context(mm.XmlSerializer.deserialize(mm.XmlSerializer.serialize(run.system)))
    context.setState(state)
    context.getIntegrator().step(30)
    assert plain(context.getState(positions=True).getPositions(asNumpy=True)) / ANGSTROM == expected


@pytest.mark.one_precision
def test_reinitializing_keeps_the_answer(platform):
    run = Run(platform, metal()).heat(1000).step(10)
    run.context.reinitialize(preserveState=True)
    run.step(10).assert_matches_reference()


def make_and_destroy_contexts(platform, count, steps=1):
    """Returns the heap in use afterwards."""
    ions = salt("pme", size=1, cutoff=7.5, ewald_tolerance=1e-3, exceptions=[(0, 1, 0, 0)])
    cases = [metal("adp", size=1), ions]
    systems = [make_system(case) for case in cases]
    for case, (system, (force,)) in list(zip(cases, systems, strict=True)) * (count // 2):
        context = platform.context(system, mm.VerletIntegrator(1e-4))
        context.setPositions(case.positions * ANGSTROM)
        context.getIntegrator().step(steps)
        force.updateParametersInContext(context)
        force.getParticleVirials(context)
    del context
    return heap_in_use()


@pytest.mark.platforms("Reference", "CPU")
def test_a_thousand_contexts_leak_nothing(platform):
    settled = make_and_destroy_contexts(platform, 40)
    assert make_and_destroy_contexts(platform, 1000) - settled < 30_000


@pytest.mark.slow
@pytest.mark.platforms("CUDA:single")
def test_a_thousand_gpu_contexts_leak_nothing(platform):
    """OpenMM itself leaves a little on the heap for each. Forty steps are enough for PME to record its kernels."""
    bystander, bare = Run(platform, metal()).step(1), mm.System()
    bare.addParticle(1)
    before, device = make_and_destroy_contexts(platform, 20, steps=40), gpu_memory_in_use()
    after = make_and_destroy_contexts(platform, 1000, steps=40)
    for _ in range(100):
        platform.context(bare)
    ours, openmms = (after - before) / 1000, (heap_in_use() - after) / 100
    print(f"Bytes left by a Context: {ours:.0f} with our forces, {openmms:.0f} with none.")
    assert ours < openmms + 200
    assert gpu_memory_in_use() <= device
    bystander.step(5).assert_matches_reference()


@pytest.mark.one_precision
def test_a_long_run_with_updates_does_not_grow(platform):
    run = Run(platform, metal(spacing=3.85)).heat(4000)

    def cycle(rounds):
        for _ in range(rounds):
            run.change_to(run.step(20).now()).results()
        return run.statistics()["bytes"]

    settled = cycle(5)
    assert cycle(15) <= 1.5 * settled


@pytest.mark.alone
@pytest.mark.platforms("CUDA:single")
def test_running_out_of_gpu_memory_raises_and_is_survived(platform):
    case = salt(size=20)
    run = Run(platform, case)
    energy = run.energy()
    with all_gpu_memory_taken(), pytest.raises(mm.OpenMMException, match=r"(?i)memory"):
        run.move_to(case.strained(0.6 * np.eye(3))).energy()
    assert run.move_to(case).energy() == pytest.approx(energy, rel=1e-6)
    Run(platform, metal()).step(5).assert_matches_reference()
