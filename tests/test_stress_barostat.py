"""StressBarostat, by what it does to a box. test_copper_studies.py has the long runs."""

from pathlib import Path

import numpy as np
import openmm as mm
import pytest
from openmm import unit

import openmm_materials as om
from harness.run import Run, plain, weak_nonbonded_force
from harness.structures import SHEAR, lattice, metal, salt, straddling_slab
from harness.water import water

EACH = {"xx": 0, "yy": 0, "zz": 0, "xy": 0, "xz": 0, "yz": 0}
one_precision = pytest.mark.one_precision


def barostat(pressure, temperature=0, frequency=5, **rates):
    made = om.StressBarostat(pressure, temperature, frequency)
    made.setRandomNumberSeed(3)
    for component, rate in rates.items():
        made.setStrainRate(component, rate)
    return made


def damped():
    return mm.LangevinMiddleIntegrator(0, 30, 0.004)


def perfect():
    return metal("Cu", rattle=0)


def pressure_of(run):
    return om.getPressureTensor(run.context).value_in_unit(unit.bar)


def test_each_component_reaches_its_own_target(platform):
    targets = {"xx": 20000, "yy": -5000, "zz": 0, "xy": 5000, "xz": -3000, "yz": 1000}
    run = Run(platform, perfect(), damped(), [barostat(targets)]).step(150)
    assert pressure_of(run) == pytest.approx(np.array([[20, 5, -3], [5, -5, 1], [-3, 1, 0]]) * 1000, abs=20)
    run.assert_forces_match_reference()


@one_precision
def test_a_number_keeps_the_shape_of_the_box(platform):
    case = perfect().strained(SHEAR)
    run = Run(platform, case, damped(), [barostat(30000 * unit.bar)]).step(100)
    cell = run.now().cell
    assert np.trace(pressure_of(run)) / 3 == pytest.approx(30000, abs=20)
    assert cell == pytest.approx(case.cell * cell[0, 0] / case.cell[0, 0], abs=1e-5)


@one_precision
def test_coupled_axes_move_as_one_and_the_rest_stay(platform):
    case = perfect().strained(np.diag([1.01, 1, 1]))
    run = Run(platform, case, damped(), [barostat({"xx=yy": 10000})]).step(100)
    growth, pressure = np.diag(run.now().cell) / np.diag(case.cell), np.diag(pressure_of(run))
    assert growth[0] < 0.995
    assert growth == pytest.approx([growth[0], growth[0], 1], abs=1e-6)
    assert pressure[:2].mean() == pytest.approx(10000, abs=20)


def test_tension_follows_its_rate_with_free_sides(platform):
    case = perfect()
    run = Run(platform, case, damped(), [barostat({"yy": 0, "zz": 0}, xx=0.02)]).step(300)
    pressure = np.diag(pressure_of(run))
    assert run.now().cell[0, 0] / case.cell[0, 0] == pytest.approx(1.024, abs=1e-6)
    assert pressure[0] < -10000
    assert pressure[1:] == pytest.approx(0, abs=300)


@one_precision
def test_targets_and_rates_change_during_a_run(platform):
    piston = barostat(0)
    run = Run(platform, perfect(), damped(), [piston]).step(100)
    length = run.now().cell[2, 2]
    piston.setPressure({"xx": 5000, "yy": 5000})
    piston.setStrainRate("zz", 0.05 / unit.picosecond)
    assert run.step(100).now().cell[2, 2] == pytest.approx(1.02 * length)
    piston.setStrainRate("zz", -0.025)
    assert run.step(100).now().cell[2, 2] == pytest.approx(1.01 * length)
    piston.setStrainRate("zz", 0)
    assert np.diag(pressure_of(run.step(100)))[:2] == pytest.approx(5000, abs=20)
    assert run.now().cell[2, 2] == pytest.approx(1.01 * length)


@pytest.mark.parametrize("component", ["xy", "xz", "yz"])
@pytest.mark.parametrize("others", [False, True], ids=["alone", "wrapped"])
@one_precision
def test_shear_has_no_limit(platform, component, others):
    """The atoms cannot move, so after a shear of a whole number of cells they are the crystal again."""
    case = metal("Cu", cells=(4, 4, 4), rattle=0).strained(np.eye(3) + np.tril(np.full((3, 3), 1e-9), -1) * others)

    def freeze(system, _):
        for atom in range(len(case)):
            system.setParticleMass(atom, 1e12)

    forces = [barostat({}, frequency=1, **{component: 10}), *[weak_nonbonded_force(len(case))] * others]
    run = Run(platform, case, mm.VerletIntegrator(0.002), forces, freeze)
    energy = run.energy()
    run.step(33).assert_forces_match_reference()
    assert run.energy() > energy + 10
    assert run.step(67).energy() == pytest.approx(energy, abs=0.01)
    assert run.now().cell == pytest.approx(case.cell, abs=1e-4)


@one_precision
def test_an_open_axis_is_left_alone(platform):
    slab = straddling_slab()
    run = Run(platform, slab, mm.LangevinMiddleIntegrator(0, 10, 0.005), [barostat(0)]).step(400)
    assert run.now().cell[2] == pytest.approx(slab.cell[2])
    assert abs(run.now().cell[0, 0] - slab.cell[0, 0]) > 0.01
    assert np.diag(pressure_of(run))[:2].mean() == pytest.approx(0, abs=50)


@one_precision
def test_fixed_atoms_keep_their_places_in_the_box(platform):
    def fix(system, _):
        for atom in range(0, 216, 6):
            system.setParticleMass(atom, 0)

    case = perfect()
    run = Run(platform, case, mm.LangevinMiddleIntegrator(300, 5, 0.004), [barostat(50000, 300)], fix).step(200)
    now = run.now()
    assert now.cell[0, 0] < 0.995 * case.cell[0, 0]
    assert now.positions[::6] == pytest.approx(case.positions[::6] * now.cell[0, 0] / case.cell[0, 0], abs=1e-4)
    assert not run.velocities()[::6].any()


INTEGRATORS = {
    "verlet": lambda: mm.VerletIntegrator(0.002),
    "variable": lambda: mm.VariableLangevinIntegrator(1, 5, 1e-6),
    "nose_hoover": lambda: mm.NoseHooverIntegrator(1, 10, 0.002),
    "brownian": lambda: mm.BrownianIntegrator(1, 100, 0.001),
    "mts": lambda: mm.MTSIntegrator(0.002, [(0, 2), (1, 1)]),
}


@pytest.mark.parametrize("kind", INTEGRATORS)
@one_precision
def test_any_integrator_will_do(platform, kind):
    case = metal("Cu", rattle=0.005)
    run = Run(platform, case, INTEGRATORS[kind](), [barostat({"xx": 20000, "yy": 20000}, zz=0.005)]).heat(1).step(100)
    time = plain(run.context.getState().getTime())
    assert np.diag(pressure_of(run))[:2] == pytest.approx(20000, abs=500)
    assert run.now().cell[2, 2] / case.cell[2, 2] - 1 == pytest.approx(0.005 * time, rel=0.03)


def test_a_checkpoint_continues_the_run(platform):
    def start():
        piston = om.StressBarostat({"yy": 0, "xy": 0}, 600, 5)
        piston.setStrainRate("xx", 0.05)
        return Run(platform, metal(), others=[piston]).heat(600)

    first, second = start().step(33), start()
    second.context.loadCheckpoint(first.context.createCheckpoint())
    expected, found = first.step(40).now(), second.step(40).now()
    assert found.cell == pytest.approx(expected.cell, abs=1e-4)
    assert found.positions == pytest.approx(expected.positions, abs=1e-3)


@one_precision
def test_a_seed_repeats_a_run_and_another_does_not(platform):
    def edge(seed):
        piston = om.StressBarostat(0, 600)
        piston.setRandomNumberSeed(seed)
        return Run(platform, metal(), others=[piston]).step(40).now().cell[0, 0]

    assert edge(1) == edge(1) != edge(2)
    assert edge(0) != edge(0)


@one_precision
def test_tungsten_needs_no_modulus(platform):
    cell, positions = lattice(np.array([[0, 0, 0], [0.5, 0.5, 0.5]]), (3, 6, 6), 3.3)
    case = metal("W").but(cell=cell, positions=positions)
    run = Run(platform, case, mm.LangevinMiddleIntegrator(10, 10, 0.004), [barostat(EACH, 10, 20)]).step(400)
    assert run.now().cell == pytest.approx(cell * 3.165 / 3.3, abs=0.04)


@one_precision
def test_an_ionic_crystal_reaches_its_target(platform):
    case = salt("pme", rattle=0, ewald_tolerance=5e-4)
    run = Run(platform, case, damped(), [barostat(EACH | {"xx": 8000})]).step(150)
    assert pressure_of(run) == pytest.approx(np.diag([8000, 0, 0]), abs=20)


@pytest.mark.platforms("CPU", "CUDA")
@pytest.mark.parametrize("ours", [False, True], ids=["NonbondedForce", "ChargedPairForce"])
@one_precision
def test_water_finds_its_density_and_stays_rigid(platform, ours):
    system, positions = water(ours)
    system.addForce(barostat(1, 300, 20))
    context = platform.context(system, mm.LangevinMiddleIntegrator(300, 10, 0.003))
    context.setPositions(positions)
    context.getIntegrator().step(500)
    volumes = []
    for _ in range(40):
        context.getIntegrator().step(20)
        volumes.append(plain(context.getState().getPeriodicBoxVolume()))
    positions = plain(context.getState(positions=True).getPositions(asNumpy=True))
    assert len(positions) / 4 * 18.015 / 602.214 / np.mean(volumes) == pytest.approx(0.98, abs=0.04)
    assert np.linalg.norm(positions[1::4] - positions[::4], axis=1) == pytest.approx(0.09572, abs=1e-4)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: barostat({"xw": 0}), "'xw' is not a component"),
        (lambda: barostat({"xx": 0, "xx=yy": 0}), "xx is given a target pressure twice"),
        (lambda: barostat({"xy=xz": 0}), "Only xx, yy and zz can be coupled"),
        (lambda: barostat(float("nan")), "must be finite"),
        (lambda: barostat(0, -1), "temperature"),
        (lambda: barostat(0, frequency=-1), "frequency"),
        (lambda: barostat({"xx": 0}, xx=1e-3), "xx cannot have both a target pressure and a strain rate"),
        (lambda: barostat({}, xx=1e-3).setPressure(0), "xx cannot have both"),
    ],
)
def test_bad_settings_are_refused(make, message):
    with pytest.raises(mm.OpenMMException, match=message):
        make()


@pytest.mark.parametrize(
    ("others", "message"),
    [
        (lambda: [barostat({"zz": 0})], "zz cannot have a target pressure, since the z axis is open"),
        (lambda: [barostat({}, xz=1e-3)], "xz cannot have a strain rate, since the z axis is open"),
        (lambda: [barostat(0), barostat(0)], "second barostat"),
        (lambda: [mm.MonteCarloBarostat(1, 300), barostat(0)], r"second barostat \(MonteCarloBarostat\)"),
    ],
)
@one_precision
def test_a_system_that_cannot_be_loaded_so_is_refused(platform, others, message):
    with pytest.raises(mm.OpenMMException, match=message):
        Run(platform, straddling_slab(), others=others())


@one_precision
def test_a_later_target_on_an_open_axis_is_refused_and_can_be_mended(platform):
    piston = barostat(0)
    run = Run(platform, straddling_slab(), others=[piston])
    piston.setPressure({"zz": 0})
    with pytest.raises(mm.OpenMMException, match="z axis is open"):
        run.step(1)
    piston.setPressure({"xx": 0})
    run.step(10).assert_forces_match_reference()


def test_xml_keeps_every_setting():
    piston = barostat({"xx=yy": 1.5, "xy": -2}, 450, 7, zz=1e-3, yz=-2e-3)
    stored = (Path(__file__).parent / "api" / "stored" / "stress_barostat.xml").read_text()
    assert mm.XmlSerializer.serialize(piston) == stored
    copy = om.StressBarostat.cast(mm.XmlSerializer.deserialize(stored))
    assert copy.getPressure() == {"xx=yy": 1.5 * unit.bar, "xy": -2 * unit.bar}
    assert [plain(copy.getStrainRate(component)) for component in EACH] == [0, 0, 1e-3, 0, 0, -2e-3]
    assert (copy.getTemperature(), copy.getFrequency(), copy.getRandomNumberSeed()) == (450 * unit.kelvin, 7, 3)
    assert om.StressBarostat.cast(mm.XmlSerializer.clone(barostat(5))).getPressure() == 5 * unit.bar
