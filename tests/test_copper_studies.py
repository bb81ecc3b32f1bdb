"""Whole studies of Mishin's copper, against a Monte Carlo barostat, against strain, and against LAMMPS."""

import numpy as np
import openmm as mm
import pytest
from openmm import unit

import openmm_materials as om
from harness.cases import ANGSTROM, EV, Case
from harness.run import BOLTZMANN, Run, plain
from harness.structures import FCC, lattice

pytestmark = pytest.mark.platforms("CPU", "CUDA")
one_precision, slow = pytest.mark.one_precision, pytest.mark.slow
FORCE = om.eV / unit.angstrom
GPA = 602.214076  # in kJ/mol/nm^3
EACH = dict.fromkeys(("xx", "yy", "zz", "xy", "xz", "yz"), 0)


@pytest.fixture(scope="module")
def mishin(data):
    return om.EAMPotential.read(data / "potentials" / "Cu_mishin1.eam.alloy")


def copper(potential, cells, spacing):
    cell, positions = lattice(FCC, (cells,) * 3, spacing)
    return Case(cell, positions, ("Cu",) * len(positions), eam=(potential,))


def warm(platform, case, temperature, *others, step=0.005):
    integrator = mm.LangevinMiddleIntegrator(temperature, 2, step)
    for each in (integrator, *others):
        each.setRandomNumberSeed(1)
    return Run(platform, case, integrator, others).heat(2 * temperature)


def boxes(run, samples):
    run.step(2000)
    return np.array([plain(run.step(20).context.getState().getPeriodicBoxVectors(True)) for _ in range(samples)])


def stress(run):
    """In GPa."""
    return om.getPressureTensor(run.context).value_in_unit(unit.bar) / -1e4


@slow
@one_precision
def test_the_volume_is_distributed_as_under_monte_carlo(platform, mishin):
    ours, stock = (
        np.linalg.det(boxes(warm(platform, copper(mishin, 4, 3.66), 800, barostat), 20000))
        for barostat in (om.StressBarostat(1, 800), mm.MonteCarloBarostat(1, 800, 5))
    )
    assert ours.mean() == pytest.approx(stock.mean(), rel=3e-4)
    assert ours.var() == pytest.approx(stock.var(), rel=0.08)


@slow
@one_precision
def test_fluctuations_give_the_elastic_constants_that_strain_does(platform, mishin):
    found = boxes(warm(platform, copper(mishin, 5, 3.632), 300, om.StressBarostat(EACH, 300)), 20000)
    edge = np.trace(found.mean(axis=0)) / 3
    strains = found[:, [0, 1, 2, 1, 2, 2], [0, 1, 2, 0, 0, 1]] / edge
    stiffness = BOLTZMANN * 300 / edge**3 * np.linalg.inv(np.cov(strains.T)) / GPA
    diagonal = np.diag(stiffness)
    fluctuating = [diagonal[:3].mean(), stiffness[[0, 0, 1], [1, 2, 2]].mean(), diagonal[3:].mean()]

    def mean_stress(strain):
        case = copper(mishin, 5, edge / 5 / ANGSTROM).strained(
            np.eye(3) + strain * np.array([[1, 0, 0], [0, 0, 0], [0, 1, 0]])
        )
        run = warm(platform, case, 300).step(1000)
        return np.mean([stress(run.step(10)) for _ in range(2000)], axis=0)

    slope = (mean_stress(0.005) - mean_stress(-0.005)) / 0.01
    assert fluctuating == pytest.approx([slope[0, 0], (slope[1, 1] + slope[2, 2]) / 2, slope[1, 2]], rel=0.05)


@one_precision
def test_a_sheared_crystal_is_free_of_stress_in_600_steps(platform, mishin):
    sheared = copper(mishin, 20, 3.632).strained(np.array([[1, 0, 0], [0.01, 1, 0], [0, 0, 1]]))
    run = warm(platform, sheared, 300, om.StressBarostat(EACH, 300), step=0.002)
    assert stress(run)[0, 1] > 0.6
    run.step(300)
    # At any instant the ensemble's own fluctuation is 0.04 GPa.
    assert np.mean([stress(run.step(10)) for _ in range(30)], axis=0) == pytest.approx(0, abs=0.03)


# LAMMPS 22 Jul 2025, for the same crystal under `fix deform x erate 2e-3` and `fix npt y 0 0 1 z 0 0 1`: the mean
# stress in GPa over each 1% of strain.
LAMMPS_TENSION = [0.311, 0.987, 1.704, 2.471, 3.264, 4.111, 4.941, 5.801]


@slow
@one_precision
def test_tension_follows_lammps(platform, mishin):
    barostat = om.StressBarostat(0, 300)
    run = warm(platform, copper(mishin, 10, 3.632), 300, barostat).step(2000)
    barostat.setPressure({"yy": 0, "zz": 0})
    barostat.setStrainRate("xx", 2e-3)
    stresses = np.array([np.diag(stress(run.step(5))) for _ in range(1600)])
    assert stresses[:, 0].reshape(8, -1).mean(axis=1) == pytest.approx(LAMMPS_TENSION, abs=0.08)
    assert stresses[:, 1:].mean(axis=0) == pytest.approx(0, abs=0.03)


def edge_dislocation(potential):
    """A cylinder along [112], with the displacements of isotropic elasticity. Also returns its outer 10 Å."""
    spacing, radius, poisson = 3.615, 112, 0.34
    axes = np.array([[1, -1, 0], [1, 1, 1], [-1, -1, 2]]) / np.sqrt([[2], [3], [6]])
    period, burgers = 2 * spacing * np.sqrt(1.5), spacing / np.sqrt(2)
    sites = (lattice(FCC, (70,) * 3, spacing)[1] - 35 * spacing) @ axes.T + [0.3, spacing / np.sqrt(12), 0.01]
    sites = sites[(np.hypot(*sites.T[:2]) < radius) & (sites[:, 2] > 0) & (sites[:, 2] < period)]
    x, y = sites.T[:2].copy()
    squared, scale = x**2 + y**2, burgers / (2 * np.pi)
    sites[:, 0] += scale * (np.arctan2(y, x) + x * y / (2 * (1 - poisson) * squared))
    sites[:, 1] -= scale * ((1 - 2 * poisson) * np.log(squared) + (x**2 - y**2) / squared) / (4 * (1 - poisson))
    cell = np.diag([3 * radius, 3 * radius, period])
    return Case(cell, sites, ("Cu",) * len(sites), (False, False, True), (potential,)), squared > (radius - 10) ** 2


def test_a_dislocation_relaxes(platform, mishin):
    case, border = edge_dislocation(mishin)
    limit = {"single": 1e-3, "double": 1e-8}.get(platform.precision, 1e-4)
    run = Run(platform, case)
    result = om.relax(run.context, limit * FORCE, fixed=border)
    assert result.converged
    assert platform.is_gpu or result.evaluations <= 450


def test_a_vacancy_among_108000_atoms(platform, mishin):
    perfect = copper(mishin, 30, 3.615)
    vacant = perfect.but(positions=perfect.positions[1:], species=perfect.species[1:])
    whole, less = (plain(om.relax(Run(platform, case).context).energy) / EV for case in (perfect, vacant))
    assert less - whole * len(vacant) / len(perfect) == pytest.approx(1.2726, abs=0.003)
