"""The heat flux, which in an isolated cluster is the rate of change of Σ x E."""

import numpy as np
import openmm as mm
import pytest

import openmm_materials as om
from harness.accuracy import Results, assert_matches
from harness.cases import ANGSTROM, EV, MASS
from harness.platforms import REFERENCE
from harness.potentials import FAMILIES
from harness.run import Run, plain
from harness.structures import SALT_TERMS, SHEAR, crystal, metal, mixed_forces, salt, with_atom_at

OPEN = (False, False, False)
CLUSTERS = {
    **{model: lambda model=model: crystal(model) for model in ("Cu", *FAMILIES, "meam", "dsf")},
    "exceptions": lambda: salt("wolf", exceptions=[(0, 4, 0.5, 0.2)]),
    "several": mixed_forces,
}


def at_one_instant(platform, case, **options):
    """A CustomIntegrator's velocities go with its positions."""
    integrator = mm.CustomIntegrator(0.002)
    integrator.addComputePerDof("v", "v + dt * f / m")
    return Run(platform, case, integrator, **options).heat(900)


def flux_of(run):
    return plain(om.getHeatFlux(run.context))


def own_share_of_mixed_pairs(case):
    """In the flux, eam/cd scales each atom's half of a pair by its own h, and not by the mean of the two."""
    (potential,), second = case.eam, np.array(case.species) == case.eam[0].elements[1]
    r = np.linalg.norm(case.positions[:, None] - case.positions, axis=2) * ANGSTROM + 9 * np.eye(len(case))
    densities = np.where(second, *(potential.density(name, r) for name in potential.elements[::-1]))
    h = np.polyval(potential.tables.mixing[::-1], densities[:, second].sum(axis=1) / densities.sum(axis=1))
    return (potential.pair(*potential.elements, r) * (second[:, None] != second) * (h[:, None] - h)).sum(axis=1) / 4


@pytest.mark.parametrize("name", CLUSTERS)
def test_it_is_the_rate_of_change_of_the_energys_moment(platform, name):
    case, step = CLUSTERS[name]().but(periodic=OPEN), 1e-6
    run, exact = at_one_instant(platform, case), Run(REFERENCE, case)
    velocities, accelerations = run.velocities(), exact.atom_forces() * EV / ANGSTROM / MASS

    def moment(time):
        moved = case.but(positions=case.positions + time * velocities / ANGSTROM)
        energies = exact.move_to(moved).results().atom_energies * EV
        energies += MASS / 2 * np.square(velocities + time * accelerations).sum(axis=1)
        return (energies + (own_share_of_mixed_pairs(moved) if name == "cd" else 0)) @ moved.positions * ANGSTROM

    expected = (moment(step) - moment(-step)) / (2 * step)
    assert np.abs(expected).max() > 50
    assert flux_of(run) == pytest.approx(expected, abs=0.01 if platform.is_double else 0.1)


@pytest.mark.parametrize("method", ["pme", "dsf"])
def test_pairs_in_a_periodic_box_give_the_usual_form(platform, method):
    def with_tail(_, forces):
        forces[0].setUseTailCorrection(True)

    case = salt(method, terms=SALT_TERMS, charges={"Na": 1, "Cl": -0.9}).strained(SHEAR)
    run, values = at_one_instant(platform, case, prepare=with_tail), Run(REFERENCE, case, prepare=with_tail).results()
    velocities = run.velocities() + (case.charges[:, None] > 0)
    run.context.setVelocities(velocities)
    energies = values.atom_energies * EV + MASS / 2 * np.square(velocities).sum(axis=1)
    expected = energies @ velocities + np.einsum("nab,nb->a", values.atom_virials * EV, velocities)
    assert flux_of(run) == pytest.approx(expected, abs=0.01 if platform.is_double else 1)


@pytest.mark.parametrize("make", [mm.VerletIntegrator, lambda step: mm.LangevinMiddleIntegrator(0, 0, step)])
@pytest.mark.one_precision
def test_a_leapfrogs_velocities_are_brought_to_the_positions(platform, make):
    run = Run(platform, metal(), make(0.005)).heat(900).step(10)
    before, flux, case = run.velocities(), flux_of(run), run.now()
    expected = at_one_instant(REFERENCE, case)
    expected.context.setVelocities((before + run.step(1).velocities()) / 2)
    assert flux == pytest.approx(flux_of(expected), abs=0.1)


@pytest.mark.one_precision
def test_asking_changes_no_run(platform):
    def positions(ask):
        run = Run(platform, metal("adp")).heat(900)
        for _ in range(3):
            ask(run.step(4).context)
        return run.now().positions

    assert positions(om.getHeatFlux) == pytest.approx(positions(id), abs=1e-5)


def test_a_force_with_no_share_by_atom_is_refused():
    bonds = mm.HarmonicBondForce()
    bonds.addBond(0, 1, 0.25, 100)
    with pytest.raises(mm.OpenMMException, match="only this plugin's forces"):
        flux_of(Run(REFERENCE, metal(), others=[bonds]))


@pytest.mark.platforms("OpenCL", "CUDA")
@pytest.mark.parametrize("change", ["none", "atom", "box", "element"])
def test_the_forces_after_it_follow_any_change(platform, change):
    run = Run(platform, metal()).heat(600).step(3)
    flux_of(run)
    case = run.now()
    if change == "atom":
        run.move_to(with_atom_at(case, 5, case.positions[5] + 0.02))
    elif change == "box":
        run.context.setPeriodicBoxVectors(*(1.002 * case.cell * ANGSTROM))
    elif change == "element":
        run.change_to(case.but(species=case.species[::-1]))
    assert_matches(
        Results(forces=run.atom_forces()), Results(forces=Run(REFERENCE, run.now()).atom_forces()), platform, "eam"
    )
