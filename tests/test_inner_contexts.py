"""Our forces inside CustomCVForce and ATMForce, which evaluate a copy in a Context of their own."""

import numpy as np
import openmm as mm
import pytest

import openmm_materials as om
from harness.accuracy import Results, assert_matches
from harness.cases import EV, make_forces
from harness.run import OTHER_GROUP, Run, plain, reference, weak_nonbonded_force
from harness.structures import metal, mixed_forces, salt, straddling_slab, too_close


def in_cv(forces, _, weight=1):
    outer = mm.CustomCVForce(f"{weight}*u0")
    for index, force in enumerate(forces):
        outer.addCollectiveVariable(f"u{index}", force)
    return outer


def in_atm(forces, count, weight=1):
    outer = mm.ATMForce(f"{weight}*u0")
    outer.addForce(forces[0])
    for _ in range(count):
        outer.addParticle(mm.Vec3(0, 0, 0))
    return outer


def in_two_cvs(forces, count, weight=1):
    return in_cv([in_cv(forces, count)], count, weight)


WRAPPERS = pytest.mark.parametrize("wrap", [in_cv, in_atm, in_two_cvs])


def wrapped_run(platform, case, outer, *beside):
    """The stock forces `beside` it go in our usual group, which is otherwise empty."""

    def add_the_rest(system, _):
        for force in beside:
            system.addForce(force)

    return Run(platform, case.but(eam=(), pair=None), mm.VerletIntegrator(0.001), [outer], add_the_rest)


def assert_acts_as(run, case, weight=1):
    expected = reference(run.now().but(eam=case.eam, pair=case.pair))
    scaled = Results(weight * expected.energy, weight * expected.forces)
    assert_matches(run.energy_and_forces([OTHER_GROUP]), scaled, run.platform, case.family)


def test_several_forces_as_collective_variables(platform):
    case = mixed_forces()
    outer = in_cv(make_forces(case), len(case))
    outer.setEnergyFunction("2*(u0 + u1 + u2)")
    assert_acts_as(wrapped_run(platform, case, outer).heat(1000).step(30), case, weight=2)


@WRAPPERS
@pytest.mark.one_precision
def test_a_nonbonded_force_outside_does_not_tear_a_slab(platform, wrap):
    case = straddling_slab()
    run = wrapped_run(platform, case, wrap(make_forces(case), len(case)), weak_nonbonded_force(len(case))).heat(600)
    assert_acts_as(run, case)
    run.context.setVelocities(run.velocities() + np.array([0, 0, 2]))
    assert_acts_as(run.step(270), case)
    assert np.ptp(run.now().positions[:, 2]) < 25


@pytest.mark.one_precision
def test_a_nonbonded_force_inside_does_not_tear_a_slab(platform):
    case = straddling_slab()
    run = wrapped_run(platform, case, in_cv([*make_forces(case), weak_nonbonded_force(len(case))], len(case)))
    for _ in range(2):
        assert_acts_as(run.heat(600).step(260), case)


@pytest.mark.platforms("OpenCL", "CUDA")
@pytest.mark.one_precision
def test_an_inner_context_stays_whole_when_the_step_after_its_copy_wraps_the_atoms(platform):
    case = straddling_slab()
    outer = in_cv(make_forces(case), len(case))
    run = wrapped_run(platform, case, outer, weak_nonbonded_force(len(case))).heat(50)
    run.context.setVelocities(run.velocities() + np.array([0, 0, 2]))
    inner = outer.getInnerContext(run.context)
    copy = om.EAMForce.cast(inner.getSystem().getForce(0))
    run.step(240)
    for _ in range(20):  # OpenMM wraps after about every 250 steps.
        before = run.energy([OTHER_GROUP])
        run.step(1)
        assert plain(copy.getParticleEnergies(inner)).sum() / EV == pytest.approx(before, rel=1e-5)


@WRAPPERS
@pytest.mark.one_precision
def test_an_overflow_that_reaches_the_atoms_stops_dynamics(platform, wrap):
    case = metal()
    run = wrapped_run(platform, too_close(case, 0.03), wrap(make_forces(case), len(case), weight=0.5))
    assert np.isfinite(run.energy([OTHER_GROUP]))
    with pytest.raises(mm.OpenMMException, match=r"force on particle (17|21) is too large"):
        run.step(2)
    assert_acts_as(run.move_to(case).heat(300).step(5), case, weight=0.5)


@pytest.mark.one_precision
@pytest.mark.parametrize("wrap", [in_cv, in_atm])
@pytest.mark.parametrize("case", [too_close(metal(), 0.03), too_close(salt(), 0.4)], ids=["overflow", "collapse"])
def test_atoms_may_overlap_in_a_state_that_has_no_weight(platform, wrap, case):
    run = wrapped_run(platform, case, wrap(make_forces(case), len(case), weight=0)).step(5)
    assert run.now().positions == pytest.approx(case.positions, abs=1e-5)
