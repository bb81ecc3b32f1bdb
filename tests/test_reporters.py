"""The pressure and extended XYZ reporters."""

import io

import numpy as np
import openmm as mm
import pytest
from openmm import app

from harness.cases import ANGSTROM, EV, MASS, make_system
from harness.platforms import REFERENCE
from harness.run import plain, reference
from harness.structures import SHEAR, metal, salt
from openmm_materials.reporters import ExtendedXYZReporter, PressureReporter

REPORTERS = pytest.mark.parametrize("reporter", [PressureReporter, ExtendedXYZReporter])


def two_forces():
    terms = [{"types": ["Ag", "Cu"], "form": "morse", "parameters": [0.05, 1.3, 2.9], "shift": True}]
    return metal().strained(SHEAR).but(pair={"cutoff": 6.0, "terms": terms})


def simulate(case, *reporters, platform=REFERENCE, edit=None, topology=None):
    system, _ = make_system(case)
    if edit:
        edit(system)
    where = mm.Platform.getPlatformByName(platform.name)
    integrator = mm.VerletIntegrator(0.002)
    simulation = app.Simulation(topology or app.Topology(), system, integrator, where, platform.properties)
    simulation.context.setPositions(case.positions * ANGSTROM)
    simulation.context.setVelocities(np.random.default_rng(1).normal(0, 0.6, (len(case), 3)))
    simulation.reporters.extend(reporters)
    return simulation


def present(simulation, case):
    state = simulation.context.getState(positions=True, velocities=True)
    return case.but(positions=plain(state.getPositions(True)) / ANGSTROM), plain(state.getVelocities(True))


def harmonic_bond(system):
    bond = mm.HarmonicBondForce()
    bond.addBond(0, 1, 0.25, 100)
    bond.setForceGroup(5)
    system.addForce(bond)


def out_of_plane_site(system):
    system.setParticleMass(3, 0)
    system.setVirtualSite(3, mm.OutOfPlaneSite(0, 1, 2, 0.3, 0.3, 3))


def species_in(text):
    return [line.split()[0] for line in text.getvalue().splitlines()[2:]]


@pytest.mark.one_precision
def test_pressure_has_every_force_and_one_kinetic_part(platform, tmp_path):
    case, path = two_forces(), tmp_path / "pressure.csv"
    simulation = simulate(case, PressureReporter(path, 4), platform=platform)
    simulation.step(12)
    now, velocities = present(simulation, case)
    density = (MASS * velocities.T @ velocities + reference(now).virial * EV) / np.linalg.det(now.cell * ANGSTROM)
    (xx, xy, xz), (_, yy, yz), (_, _, zz) = density * 1e25 / 6.02214076e23
    table = np.loadtxt(path, delimiter=",")
    assert table[:, :2] == pytest.approx(np.array([[4, 0.008], [8, 0.016], [12, 0.024]]))
    expected = [(xx + yy + zz) / 3, xx, yy, zz, xy, xz, yz]
    assert table[-1, 2:] == pytest.approx(expected, abs=0.1 if platform.is_double else 10)


def test_pressure_agrees_with_openmms_finite_differences():
    piston, text = mm.MonteCarloBarostat(1, 300, 0), io.StringIO()
    simulation = simulate(metal(), PressureReporter(text, 5), edit=lambda system: system.addForce(piston))
    simulation.step(5)
    pressure = float(text.getvalue().splitlines()[-1].split(",")[2])
    assert pressure == pytest.approx(piston.computeCurrentPressure(simulation.context) / mm.unit.bar, abs=20)


@REPORTERS
def test_appending_continues_the_file(reporter, tmp_path):
    simulate(metal(), reporter(tmp_path / "whole", 2)).step(4)
    simulation = simulate(metal())
    for _ in range(2):
        simulation.reporters[:] = [reporter(tmp_path / "parts", 2, append=True)]
        simulation.step(2)
    assert (tmp_path / "parts").read_text() == (tmp_path / "whole").read_text()


@REPORTERS
@pytest.mark.parametrize(
    ("edit", "named"),
    [
        (harmonic_bond, "HarmonicBondForce"),
        (lambda system: system.addConstraint(0, 1, 0.25), "constraints"),
        (out_of_plane_site, "virtual sites"),
    ],
)
def test_an_unknown_virial_is_refused_before_any_step(reporter, edit, named):
    simulation = simulate(metal(), reporter(io.StringIO(), 1000), edit=edit)
    with pytest.raises(mm.OpenMMException, match=named):
        simulation.step(1000)
    assert simulation.currentStep == 0


def test_a_force_added_in_mid_run_is_refused():
    simulation = simulate(metal(), PressureReporter(io.StringIO(), 1))
    simulation.step(1)
    harmonic_bond(simulation.system)
    simulation.context.reinitialize(preserveState=True)
    with pytest.raises(mm.OpenMMException, match="HarmonicBondForce"):
        simulation.step(1)


def test_a_force_that_is_not_integrated_does_not_count():
    with_bond, without = io.StringIO(), io.StringIO()
    simulation = simulate(metal(), PressureReporter(with_bond, 2), edit=harmonic_bond)
    simulation.integrator.setIntegrationForceGroups({0})
    simulation.step(2)
    simulate(metal(), PressureReporter(without, 2)).step(2)
    assert with_bond.getvalue() == without.getvalue()


@REPORTERS
def test_a_bad_interval_leaves_the_file_alone(reporter, tmp_path):
    path = tmp_path / "kept"
    path.write_text("earlier results")
    with pytest.raises(ValueError, match="reportInterval"):
        reporter(path, 0)
    assert path.read_text() == "earlier results"


def test_ase_reads_the_trajectory(tmp_path):
    ase_io = pytest.importorskip("ase.io")
    case, path = two_forces().but(periodic=(True, True, False)), tmp_path / "run.xyz"
    case = case.but(positions=case.positions - 5)
    simulation = simulate(case, ExtendedXYZReporter(path, 3))
    simulation.step(6)
    now, _ = present(simulation, case)
    expected = reference(now)
    _, atoms = ase_io.read(path, ":")
    assert (atoms.info["Step"], tuple(atoms.pbc), tuple(atoms.symbols)) == (6, case.periodic, case.species)
    fractions = now.positions @ np.linalg.inv(case.cell)
    fractions[:, :2] %= 1
    assert atoms.get_scaled_positions(wrap=False) == pytest.approx(fractions, abs=1e-6)
    assert atoms.get_potential_energy() == pytest.approx(expected.energy)
    assert atoms.get_potential_energies() == pytest.approx(expected.atom_energies)
    assert atoms.get_stresses(voigt=False) == pytest.approx(-expected.atom_virials / atoms.get_volume(), rel=1e-5)


def test_chosen_forces_are_written_beside_others_without_wrapping():
    case, text = metal(), io.StringIO()
    case = case.but(positions=case.positions + 100, species=(None, *case.species[1:]))
    simulation = simulate(case, edit=harmonic_bond)
    reporter = ExtendedXYZReporter(text, 1, wrap=False, forces=[simulation.system.getForce(0)])
    reporter.report(simulation, simulation.context.getState(positions=True))
    table = np.loadtxt(text.getvalue().splitlines()[2:], usecols=range(1, 5))
    assert table == pytest.approx(np.column_stack([case.positions, reference(case).atom_energies]), abs=1e-6)
    assert species_in(text) == ["X", *case.species[1:]]


def test_the_topology_names_atoms_whose_types_are_not_elements():
    case, text, topology = salt(size=1), io.StringIO(), app.Topology()
    residue = topology.addResidue("salt", topology.addChain())
    for element in [app.element.potassium] * 7 + [None]:
        topology.addAtom("ion", element, residue)
    case = case.but(species=(*case.species[:5], None, "cation", "an ion"))
    simulate(case, ExtendedXYZReporter(text, 1), topology=topology).step(1)
    assert species_in(text) == ["Na"] * 4 + ["Cl", "K", "K", "an_ion"]
