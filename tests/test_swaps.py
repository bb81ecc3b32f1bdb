"""MonteCarloSwaps: the distribution that it samples, and the state that it leaves."""

import copy
import itertools
import json
from pathlib import Path

import numpy as np
import openmm as mm
import pytest

import openmm_materials as om
from harness import ordering
from harness.cases import EV, Case
from harness.platforms import REFERENCE, Platform
from harness.potentials import FAMILIES, potential
from harness.run import BOLTZMANN, Run, plain, weak_nonbonded_force
from harness.structures import LARGE, MEDIUM, SHEAR, metal, mixed_forces, salt, straddling_slab

ALLOY = "Ni-Cu-Al"


def swapping(platform, case, kelvin=1000, integrator=None, others=(), prepare=None, **options):
    swaps = om.MonteCarloSwaps(kelvin, **options)
    swaps.setRandomNumberSeed(7)
    return Run(platform, case, integrator, [swaps, *others], prepare), swaps


def sites_of(run, case):
    """For each atom, the one whose place it has taken."""
    places = {tuple(place): atom for atom, place in enumerate(case.positions.tolist())}

    def find(place):  # a GPU that wraps the positions rounds them
        return places[place] if place in places else np.abs(case.positions - place).sum(axis=1).argmin()

    return np.array([find(tuple(place)) for place in run.now().positions.tolist()])


def assert_changes_add_up(run, swaps, trials, is_local):
    before = run.now()
    accepted = swaps.attempt(run.context, trials)
    made, after = swaps.getStatistics(run.context), run.now()
    assert (made.accepted, made.isLocal) == (accepted, is_local)
    assert 0.02 * trials < accepted <= made.trials <= trials
    assert sorted(sites_of(run, before)) == list(range(len(before)))
    change = Run(REFERENCE, after).energy() - Run(REFERENCE, before).energy()
    limit = 1e-7 if run.platform.is_double else 2e-4
    assert plain(made.energyChange) / EV == pytest.approx(change, abs=limit * (1 + np.sqrt(accepted) / 10))
    run.assert_forces_match_reference()


LOCAL = {
    **{family: lambda family=family: metal(family) for family in FAMILIES},
    **{f"{family}_large": lambda family=family: metal(family, LARGE).strained(SHEAR) for family in ("fs", "adp", "cd")},
    "adp_one_cell": lambda: metal("adp", cells=(1, 1, 2)).strained(SHEAR),
    "thin": lambda: metal(cells=(1, 27, 54)),
    "slab": straddling_slab,
    "open": lambda: metal(ALLOY, LARGE).but(periodic=(False, True, False)),
    "some_none": lambda: metal(ALLOY).but(species=("Ni", None, "Al", "Cu") * 54),
}


@pytest.mark.parametrize("name", LOCAL)
def test_local_changes_add_up_to_the_whole(platform, name):
    case = LOCAL[name]()
    run, swaps = swapping(platform, case, 20000)
    assert_changes_add_up(run, swaps, max(200, len(case) // 5), is_local=True)


WHOLE = {
    "meam": lambda: metal("meam"),
    "charged": lambda: salt(charges={"Na": 0.1, "Cl": -0.1}),
    "several": mixed_forces,
}


@pytest.mark.one_precision
@pytest.mark.parametrize("name", WHOLE)
def test_other_forces_go_by_whole_energies(platform, name):
    run, swaps = swapping(platform, WHOLE[name](), 50000)
    assert_changes_add_up(run, swaps, 40, is_local=False)


def pull_on(atom):
    force = mm.CustomExternalForce("30 * z")
    force.addParticle(atom, [])
    return force


@pytest.mark.one_precision
@pytest.mark.parametrize("name", ["local", "whole"])
def test_a_small_cell_has_boltzmanns_distribution(platform, name):
    case = metal(ALLOY, cells=(1, 1, 2), spacing=3.7, rattle=0.1).but(species=("Ni", "Ni", "Al", "Cu", *[None] * 4))
    case = case.but(positions=case.positions[[0, 1, 2, 5, 3, 4, 6, 7]])

    def others():
        return [pull_on(2)] * (name == "whole")

    kelvin, samples, orders = 2500, 1200, list(itertools.permutations(range(4), 2))
    exact, energies = Run(REFERENCE, case, others=others()), []
    for order in orders:
        places = [*sorted(set(range(4)) - set(order)), *order, 4, 5, 6, 7]
        energies.append(exact.move_to(case.but(positions=case.positions[places])).energy(groups=(0, 1)) * EV)
    weights = np.exp((min(energies) - np.array(energies)) / (BOLTZMANN * kelvin))
    expected = samples * weights / weights.sum()
    assert expected.max() > 3 * expected.min() > 15

    run, swaps = swapping(platform, case, kelvin, others=others())
    start, counts = run.now(), np.zeros(len(orders))
    for _ in range(samples):
        swaps.attempt(run.context, 7)
        counts[orders.index(tuple(sites_of(run, start)[2:4]))] += 1
    assert swaps.getStatistics(run.context).isLocal == (name == "local")
    assert swaps.getStatistics(run.context).trials == 7 * samples
    assert (np.square(counts - expected) / expected).sum() < 40  # 11 degrees of freedom


@pytest.mark.one_precision
def test_trials_at_once_give_dimers_the_law_of_mass_action(platform):
    """At first every dimer is pure, and each element has one half of the box."""
    nickel_aluminium, kelvin, bond = potential("Ni-Al"), 350, 2.6
    centers = np.indices((15, 30, 30)).reshape(3, -1).T * 9.5
    positions = (centers[:, None] + [[0, 0, 0], [bond, 0, 0]]).reshape(-1, 3)
    case = Case(np.diag([15, 30, 30]) * 9.5, positions, ("Ni",) * 9000 + ("Al",) * 18000, eam=(nickel_aluminium,))
    pure, mixed, other = (
        Run(REFERENCE, Case(case.cell, positions[:2], pair, eam=case.eam)).energy() * EV
        for pair in itertools.combinations_with_replacement(("Ni", "Al"), 2)
    )
    expected = 4 * np.exp((pure + other - 2 * mixed) / (BOLTZMANN * kelvin))
    assert not 2.5 < expected < 6

    run, swaps = swapping(platform, case, kelvin)
    start, counts = run.now(), np.zeros(3)
    swaps.attempt(run.context, 240000)
    for _ in range(6):
        swaps.attempt(run.context, 20000)
        nickel = np.bincount(sites_of(run, start)[:9000] // 2, minlength=len(centers))
        counts += np.bincount(nickel)
    assert counts[1] ** 2 / (counts[0] * counts[2]) == pytest.approx(expected, rel=0.1)
    assert nickel[:4500].mean() == pytest.approx(2 / 3, abs=0.04)


@pytest.mark.one_precision
def test_a_ternary_orders_as_in_lammps(platform):
    run, swaps = swapping(platform, ordering.alloy((15, 15, 30)), ordering.KELVIN)
    swaps.attempt(run.context, 200000)
    samples = [ordering.warren_cowley(run.now()) for _ in range(4) if swaps.attempt(run.context, 30000)]
    expected = json.loads(ordering.PATH.read_text())
    assert np.abs(expected["mean"]).max() > 0.05
    errors = np.hypot(expected["error"], 0.002)
    assert (np.abs(np.mean(samples, axis=0) - expected["mean"]) < 3.5 * errors).all()


def bonded(first, second):
    force = mm.HarmonicBondForce()
    force.addBond(first, second, 0.25, 100)
    return force


@pytest.mark.one_precision
def test_only_free_atoms_of_the_chosen_elements_move(platform):
    def hold(system, _):
        system.setParticleMass(0, 0)
        system.setParticleMass(4, 27)
        system.addConstraint(12, 16, 0.36)

    case = metal(ALLOY).but(species=("Ni", "Cu", "Al", None) * 54)
    others = [bonded(6, 8), pull_on(1)]
    run, swaps = swapping(platform, case, 1e5, others=others, prepare=hold, elements=["Al", "Ni"])
    start, velocities = run.heat(500).now(), run.velocities()
    swaps.attempt(run.context, 2000)
    moved = np.flatnonzero(sites_of(run, start) != np.arange(216))
    assert len(moved) > 90 and set(moved) <= set(range(0, 216, 2)) - {0, 6, 8, 12, 16}
    assert (run.velocities() == velocities).all()
    assert swaps.getStatistics(run.context).isLocal


@pytest.mark.one_precision
def test_it_works_where_openmm_reorders_and_wraps_the_atoms(platform):
    run, swaps = swapping(platform, straddling_slab(), 5000, others=[weak_nonbonded_force(216)], frequency=0)
    assert_changes_add_up(run.heat(300).step(260), swaps, 30, is_local=False)


@pytest.mark.one_precision
def test_it_follows_new_elements(platform):
    run, swaps = swapping(platform, metal(ALLOY), 5000)
    swaps.attempt(run.context, 0)
    run.change_to(run.now().but(species=("Cu", None, "Al") * 72))
    assert_changes_add_up(run, swaps, 300, is_local=True)


def velocity_verlet():
    integrator = mm.CustomIntegrator(0.0002)
    integrator.addUpdateContextState()
    integrator.addComputePerDof("v", "v + dt * f / m / 2")
    integrator.addComputePerDof("x", "x + dt * v")
    integrator.addUpdateContextState()
    integrator.addComputePerDof("v", "v + dt * f / m / 2")
    return integrator


@pytest.mark.one_precision
@pytest.mark.parametrize("make", [lambda: mm.VerletIntegrator(0.0002), velocity_verlet], ids=["verlet", "custom"])
def test_dynamics_gains_just_the_energy_of_the_swaps(platform, make):
    run, swaps = swapping(platform, metal(ALLOY, spacing=3.7), 3000, make(), frequency=10, trialsPerAtom=0.25)
    before = run.heat(300).total_energy()
    after, made = run.step(55).total_energy(), swaps.getStatistics(run.context)
    assert made.trials == 5 * 54 and abs(plain(made.energyChange)) > EV / 4
    assert after - before == pytest.approx(plain(made.energyChange) / EV, abs=0.05)


@pytest.mark.one_precision
def test_a_checkpoint_continues_a_run_under_a_barostat(platform):
    barostat = om.StressBarostat(0, 600)
    run, swaps = swapping(platform, metal(ALLOY), others=[barostat], frequency=10)
    swaps.setRandomNumberSeed(0)
    checkpoint = run.heat(600).step(29).context.createCheckpoint()
    ends = []
    for _ in range(2):
        run.context.loadCheckpoint(checkpoint)
        swaps.attempt(run.step(21).context, 50)
        ends.append((run.now(), swaps.getStatistics(run.context)))
    assert ends[0][1][:2] == ends[1][1][:2]
    assert ends[0][0].positions == pytest.approx(ends[1][0].positions, abs=1e-3)
    assert ends[0][0].cell[0, 0] > 1.005 * run.case.cell[0, 0]


@pytest.mark.one_precision
def test_a_seed_repeats_a_run(platform):
    def positions(platform, seed):
        run, swaps = swapping(platform, metal(ALLOY, LARGE))
        swaps.setRandomNumberSeed(seed)
        swaps.attempt(run.context, 4000)
        return run.now().positions

    class OneThread(Platform):
        properties = {"Threads": "1"}  # noqa: RUF012

    first = positions(platform, 5)
    assert (first == positions(OneThread("CPU") if platform.name == "CPU" else platform, 5)).all()
    assert (first != positions(platform, 6)).any()


def test_ase_and_the_reporters_show_the_swapped_state(tmp_path):
    pytest.importorskip("ase")
    import ase.io
    from ase.build import bulk
    from openmm import app

    from openmm_materials.ase import Calculator, to_atoms, to_openmm
    from openmm_materials.reporters import ExtendedXYZReporter

    atoms = bulk("Ni", a=3.7, cubic=True).repeat(3)
    atoms.symbols[:30] = "Al"
    system, topology, positions = to_openmm(atoms, potential(ALLOY))
    system.addForce(om.MonteCarloSwaps(600, 5, 2))
    simulation = app.Simulation(topology, system, mm.VerletIntegrator(0.002), mm.Platform.getPlatform("Reference"))
    simulation.context.setPositions(positions)
    simulation.reporters.append(ExtendedXYZReporter(tmp_path / "run.xyz", 10))
    simulation.step(10)
    for shown in (
        ase.io.read(tmp_path / "run.xyz"),
        to_atoms(simulation.context.getState(positions=True, energy=True), atoms),
    ):
        assert np.abs(shown.positions - atoms.positions).max() > 3
        assert Calculator(potential(ALLOY)).get_potential_energy(shown) == pytest.approx(
            shown.get_potential_energy(), abs=1e-4
        )


def test_its_settings_survive_xml():
    swaps = om.MonteCarloSwaps(450, 30, 0.5, ["Ni", "Al"])
    swaps.setRandomNumberSeed(-4)
    stored = mm.XmlSerializer.deserialize((Path(__file__).parent / "api" / "stored" / "swaps.xml").read_text())
    for twin in copy.deepcopy(swaps), om.MonteCarloSwaps.cast(stored):
        settings = (
            plain(twin.getTemperature()),
            twin.getFrequency(),
            twin.getTrialsPerAtom(),
            twin.getRandomNumberSeed(),
        )
        assert (*settings, twin.getElements()) == (450, 30, 0.5, -4, ["Ni", "Al"])
    assert om.MonteCarloSwaps(1).getElements() is None


def test_two_sets_of_swaps_keep_their_own_counts():
    second = om.MonteCarloSwaps(1000, 1, 0.5, ["Cu", "Al"])
    run, first = swapping(
        REFERENCE, metal(ALLOY).but(species=("Ni", "Cu", "Al") * 72), others=[second], frequency=1, trialsPerAtom=1
    )
    assert [swaps.getStatistics(run.step(1).context).trials for swaps in (first, second)] == [216, 2 * 72]


@pytest.mark.parametrize(
    ("case", "options", "message"),
    [
        (metal("Cu"), {}, "nothing to swap"),
        (metal(ALLOY).but(species=("Ni", "Cu") * 108), {"elements": ["Ni", "Al"]}, "nothing to swap"),
        (metal(ALLOY, MEDIUM).but(eam=()), {}, "nothing to swap"),
        (metal(ALLOY), {"elements": ["Ni", "Fe"]}, "'Fe', but the forces know only Al, Cu, Ni"),
        (metal(ALLOY), {"elements": "Ni"}, "at least two"),
        (metal(ALLOY), {"trialsPerAtom": -1}, "not negative"),
    ],
)
def test_bad_input_is_refused(case, options, message):
    with pytest.raises(mm.OpenMMException, match=message):
        swapping(REFERENCE, case, **options)
