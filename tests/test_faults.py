"""What cannot be computed raises an error that names the cause, and the Context can be used afterwards."""

import contextlib
import re
import resource
from pathlib import Path

import numpy as np
import openmm as mm
import pytest

from harness.run import Run, reference
from harness.structures import MEDIUM, SHEAR, crystal, metal, salt, too_close, with_atom_at

FIXED_POINT_LIMIT = 1.1e6  # eV/Å


def advance(run):
    """A GPU reports a step's fault from its next evaluation."""
    run.step(1).energy()


def restart(run, case):
    run.move_to(case).heat(300).step(5).assert_forces_match_reference()


@contextlib.contextmanager
def memory_cap(extra_bytes):
    used = int(re.search(r"VmData:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024
    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    resource.setrlimit(resource.RLIMIT_DATA, (used + extra_bytes, hard))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, (soft, hard))


def test_collapse_stops_dynamics_but_not_the_minimizer(platform):
    collapsed = too_close(salt(), 0.4)
    run = Run(platform, collapsed)
    assert np.isfinite(run.energy())
    run.assert_forces_match_reference()
    with pytest.raises(mm.OpenMMException, match=r"17 \(Na\) and 21 \(Cl\) have collapsed.* 0\.0400 nm"):
        advance(run)
    restart(run, salt())
    platform.minimize(run.move_to(collapsed).context)
    positions = run.now().positions
    assert np.linalg.norm(positions[17] - positions[21]) > 2
    run.step(5).assert_forces_match_reference()


@pytest.mark.one_precision
def test_collapse_in_mid_run_is_caught(platform):
    case = salt()
    run = Run(platform, case, mm.VerletIntegrator(1e-4))
    toward = case.positions[21] - case.positions[17]
    run.kick(17, 100 * toward / np.linalg.norm(toward))
    with pytest.raises(mm.OpenMMException, match="collapsed"):
        run.step(100).energy()


@pytest.mark.one_precision
def test_a_repulsive_core_prevents_collapse(platform):
    buckingham = {"types": ["Na", "Cl"], "form": "buckingham", "parameters": [1250, 0.317, 7]}
    core = {"types": ["Na", "Cl"], "form": "lennard_jones", "parameters": [0.01, 1.3], "cutoff": 1.45, "shift": True}
    run = Run(platform, too_close(salt(terms=[buckingham, core]), 0.6), mm.VerletIntegrator(1e-5))
    run.step(5).assert_forces_match_reference()


@pytest.mark.parametrize("kind", ["eam", "pair"])
def test_overflow_stops_dynamics_but_not_the_minimizer(platform, kind):
    terms = [{"types": ["Na", "Cl"], "form": "lennard_jones", "parameters": [0.1, 2.5]}]
    case = metal() if kind == "eam" else salt("none", charges={}, terms=terms)
    run = Run(platform, case)
    for distance in (0.05, 0.03, 0.01, 0.002):
        assert run.move_to(too_close(case, distance)).energy() > 1e4
        if platform.is_gpu:
            for read in (run.atom_forces, run.energy_and_forces):
                with pytest.raises(mm.OpenMMException, match=r"force on particle (17|21) is too large for a GPU"):
                    read()
            continue
        forces = run.atom_forces()
        assert (forces[21, :2] > FIXED_POINT_LIMIT).all()
        assert (forces[17, :2] < -FIXED_POINT_LIMIT).all()
    with pytest.raises(mm.OpenMMException, match=r"force on particle (17|21) is too large to integrate"):
        advance(run)
    restart(run, case)
    platform.minimize(run.move_to(too_close(case, 0.03 if kind == "eam" else 0.3)).context, maxIterations=300)
    assert np.abs(run.atom_forces()).max() < 1
    run.step(5).assert_forces_match_reference()


def velocity_verlet(step=0.001):
    """It has no addUpdateContextState(), by which other integrators announce a step."""
    integrator = mm.CustomIntegrator(step)
    integrator.addComputePerDof("v", "v + dt*f/m/2")
    integrator.addComputePerDof("x", "x + dt*v")
    integrator.addComputePerDof("v", "v + dt*f/m/2")
    return integrator


@pytest.mark.one_precision
def test_an_integrator_that_announces_no_step_stops_at_an_overflow(platform):
    run = Run(platform, too_close(metal(), 0.03), velocity_verlet())
    with pytest.raises(mm.OpenMMException, match=r"force on particle (17|21) is too large"):
        advance(run)
    restart(run, metal())


@pytest.mark.one_precision
def test_an_integrator_that_announces_no_step_stops_at_a_collapse(platform):
    case = salt()
    run = Run(platform, case, velocity_verlet(1e-4))
    toward = case.positions[21] - case.positions[17]
    run.kick(17, 100 * toward / np.linalg.norm(toward))
    with pytest.raises(mm.OpenMMException, match=r"17 \(Na\) and 21 \(Cl\) have collapsed"):
        run.step(100)
    restart(run, case)


@pytest.mark.one_precision
@pytest.mark.parametrize("make_integrator", [velocity_verlet, lambda: mm.MTSIntegrator(0.001, [(0, 1)])])
@pytest.mark.parametrize(("model", "distance"), [("alloy", 0.03), ("dsf", 0.4)])
def test_positions_that_were_only_looked_at_stop_no_later_step(platform, make_integrator, model, distance):
    case = crystal(model)
    run = Run(platform, case, make_integrator()).heat(300).step(2)
    for _ in range(2):
        run.move_to(too_close(case, distance)).energy()
        restart(run, case)
    platform.minimize(run.move_to(too_close(case, distance)).context, maxIterations=300)
    run.step(5).assert_forces_match_reference()


@pytest.mark.one_precision
@pytest.mark.parametrize("make_integrator", [velocity_verlet, lambda: mm.MTSIntegrator(0.001, [(0, 1)])])
def test_stored_frames_can_be_evaluated_again_with_their_step_counts(platform, make_integrator):
    run = Run(platform, salt(), make_integrator()).step(2)
    for step, frame in enumerate([too_close(salt(), 0.4), too_close(salt(), 0.5), salt()], start=1):
        run.context.setStepCount(step)
        run.move_to(frame).assert_forces_match_reference()


@pytest.mark.one_precision
def test_a_barostat_may_try_a_box_in_which_a_pair_has_collapsed(platform):
    barostat = mm.MonteCarloBarostat(1, 300)
    run = Run(platform, too_close(salt(), 0.4), others=[barostat])
    assert np.isfinite(barostat.computeCurrentPressure(run.context) / mm.unit.bar)


@pytest.mark.parametrize("model", ["alloy", "pme"])
def test_positions_and_boxes_that_have_no_energy(platform, model):
    case = crystal(model)
    run = Run(platform, case)
    faults = [(too_close(case, 0), "17 and 21 are at the same point")]
    not_finite = "Particle 9 .* not finite|coordinate is NaN"  # The CPU platform has a check of its own.
    faults += [(with_atom_at(case, 9, [1, bad, 1]), not_finite) for bad in (np.nan, np.inf, -np.inf)]
    faults += [(case.but(cell=np.diag([17, 17, bad])), "box") for bad in (np.nan, np.inf)]
    for faulty, message in faults:
        for read in (run.energy, run.atom_forces, lambda: run.force.getVirial(run.context), lambda: advance(run)):
            with pytest.raises(mm.OpenMMException, match=message):
                run.move_to(faulty)
                read()
        run.move_to(case).heat(300).assert_forces_match_reference()


@pytest.mark.parametrize("model", ["alloy", "pme"])
def test_a_blown_up_coordinate(platform, model):
    case = crystal(model).strained(SHEAR)
    run = Run(platform, case)
    assert np.isfinite(run.move_to(with_atom_at(case, 9, [1e11, 0.9, 3e10])).energy())
    for far in (-1e19, 1e30, 1e300):
        with pytest.raises(mm.OpenMMException, match="coordinate"):
            run.move_to(with_atom_at(case, 9, [far, 0.9, far / 3])).energy()
    restart(run, case)


@pytest.mark.one_precision
def test_a_particle_that_takes_no_part_may_sit_on_another(platform):
    case = too_close(metal(), 0)
    run = Run(platform, case.but(species=tuple(None if atom == 21 else name for atom, name in enumerate(case.species))))
    results = run.results()
    assert not results.forces[21].any()
    assert results.atom_energies[21] == 0
    run.assert_matches(reference(run.case))


@pytest.mark.one_precision
def test_a_cutoff_in_angstroms_is_refused_before_memory_is_taken(platform):
    Run(platform, salt(size=MEDIUM)).energy()  # A platform's first use maps its compiler.
    with memory_cap(1 << 30), pytest.raises(mm.OpenMMException, match="given in Å"):
        Run(platform, salt(size=MEDIUM, cutoff=90.0)).energy()


@pytest.mark.one_precision
def test_a_box_far_too_small_is_refused_before_memory_is_taken(platform):
    case = metal(size=MEDIUM)
    run = Run(platform, case)
    run.energy()
    for scale in (0.1, 1e-4, 1e-12):
        with memory_cap(1 << 30), pytest.raises(mm.OpenMMException, match="neighbors"):
            run.move_to(case.strained(scale * np.eye(3))).energy()
    restart(run, case)
