"""The ASE calculator, and the conversions between Atoms and OpenMM's objects."""

import copy
import dataclasses
import itertools
import multiprocessing
import pickle
import re
from pathlib import Path

import numpy as np
import openmm as mm
import pytest
from openmm import app, unit

import openmm_materials as om

pytest.importorskip("ase")

from ase import Atoms
from ase.build import bulk, fcc111
from ase.calculators.calculator import PropertyNotImplementedError
from ase.calculators.fd import calculate_numerical_forces, calculate_numerical_stress
from ase.constraints import FixAtoms, FixBondLength
from ase.io import read
from ase.neighborlist import neighbor_list
from ase.stress import voigt_6_to_full_3x3_stress

from openmm_materials.ase import Calculator, to_atoms, to_openmm, velocities

EV = 96.48533212331
ALLOY = om.EAMPotential.zhou2004(["Cu", "Ni"])
ALL_PBC = list(itertools.product([True, False], repeat=3))


def skewed_alloy(pbc=True, handedness=1):
    """A small cell, far from reduced, in no special orientation."""
    atoms = bulk("Cu", a=3.6).repeat((2, 2, 3))
    atoms.symbols[::3] = "Ni"
    atoms.set_cell(np.array([[1, 0, 0], [2, 1, 0], [-1, 3, handedness]]) @ atoms.cell.array)
    atoms.rotate(37, (1, 2, 3), rotate_cell=True)
    atoms.rattle(0.08, seed=1)
    atoms.pbc = pbc
    return atoms


def atom_energies(atoms):
    """From ASE's neighbor list, so with none of the calculator's geometry."""
    i, j, r = neighbor_list("ijd", atoms, ALLOY.tables.cutoff)
    rho, energies, symbols = np.zeros(len(atoms)), np.zeros(len(atoms)), np.array(atoms.get_chemical_symbols())
    for a, b in itertools.product(ALLOY.elements, repeat=2):
        these = (symbols[i] == a) & (symbols[j] == b)
        np.add.at(rho, i[these], ALLOY.density(b, r[these] / 10))
        np.add.at(energies, i[these], ALLOY.pair(a, b, r[these] / 10) / 2)
    return (energies + [ALLOY.embedding(a, x) for a, x in zip(symbols, rho, strict=True)]) / EV


def assert_right_energy(atoms):
    assert atoms.get_potential_energy() == pytest.approx(atom_energies(atoms).sum(), abs=1e-10)


@pytest.mark.parametrize("handedness", [1, -1])
@pytest.mark.parametrize("pbc", ALL_PBC, ids=str)
def test_any_cell_and_pbc(pbc, handedness):
    atoms = skewed_alloy(pbc, handedness)
    atoms.calc = Calculator(ALLOY)
    assert_right_energy(atoms)
    np.testing.assert_allclose(atoms.get_potential_energies(), atom_energies(atoms), atol=1e-11)
    np.testing.assert_allclose(atoms.get_forces(), calculate_numerical_forces(atoms, 1e-5), atol=1e-6)
    np.testing.assert_allclose(atoms.get_stress(), calculate_numerical_stress(atoms), atol=1e-7)
    np.testing.assert_allclose(atoms.get_stresses().sum(axis=0), atoms.get_stress(), atol=1e-12)


def test_atom_stresses_turn_with_the_cell():
    atoms, turned = skewed_alloy(), skewed_alloy()
    turned.rotate(90, "z", rotate_cell=True)
    atoms.calc = turned.calc = Calculator(ALLOY)
    turn = np.array([[0, -1, 0], [1, 0, 0], [0, 0, 1]])
    expected = turn @ voigt_6_to_full_3x3_stress(atoms.get_stresses()) @ turn.T
    np.testing.assert_allclose(turned.get_stresses(voigt=False), expected, atol=1e-12)


@pytest.mark.parametrize(
    "atoms",
    [
        Atoms("Cu"),
        Atoms("CuNi", [(0, 0, 0), (0, 0, 2.4)]),
        Atoms("CuNi", [(0, 0, 0), (0, 1, 2.2)], cell=[0, 0, 4.5], pbc=(False, False, True)),
        fcc111("Cu", (2, 2, 3)),
        bulk("Ni", "hcp", a=2.5),
    ],
    ids=["atom", "dimer", "chain", "slab", "hexagonal"],
)
def test_cells_that_ase_builds(atoms):
    atoms.calc = Calculator(ALLOY)
    assert_right_energy(atoms)
    if atoms.cell.rank < 3:
        with pytest.raises(PropertyNotImplementedError, match="needs a volume"):
            atoms.get_stress()


def test_context_is_kept_until_the_count_or_pbc_changes():
    atoms = skewed_alloy()
    atoms.calc = calculator = Calculator(ALLOY)
    assert_right_energy(atoms)
    context = calculator.context
    assert context.getPlatform().getName() == "Reference"
    atoms.positions[0] += 0.1
    assert_right_energy(atoms)
    atoms.rotate(10, "x", rotate_cell=True)
    atoms.set_cell(atoms.cell * 1.02)
    assert_right_energy(atoms)
    atoms.symbols[1] = "Ni"
    assert_right_energy(atoms)
    assert calculator.context is context
    del atoms[0]
    assert_right_energy(atoms)
    atoms.pbc[1] = False
    assert_right_energy(atoms)


def test_platform_and_precision(platform):
    atoms = skewed_alloy().repeat(2)
    atoms.calc = Calculator(ALLOY)
    expected = atoms.get_forces(), atoms.get_stress()
    atoms.calc = Calculator(ALLOY, platform=platform.name, precision=platform.precision)
    np.testing.assert_allclose(atoms.get_forces(), expected[0], atol=1e-8 if platform.is_double else 3e-4)
    np.testing.assert_allclose(atoms.get_stress(), expected[1], atol=1e-9 if platform.is_double else 2e-5)
    assert atoms.calc.context.getPlatform().getName() == platform.name


def test_path_and_element_names(tmp_path):
    ALLOY.write(tmp_path / "alloy")
    atoms = Atoms("AuH", [(0, 0, 0), (1, 0, 0)], cell=[2.5, 2.5, 2.5], pbc=True)
    atoms.calc = Calculator(tmp_path / "alloy", elements={"Au": "Ni", "H": None})
    expected = atom_energies(Atoms("Ni", cell=atoms.cell, pbc=True))
    np.testing.assert_allclose(atoms.get_potential_energies(), [expected[0], 0], atol=1e-11)


def coulomb(atoms):
    force = om.ChargedPairForce(1.0)
    force.setCoulombMethod(force.Cutoff)
    force.addParticles(atoms.get_chemical_symbols(), atoms.get_initial_charges())
    return force


def test_function_sees_changed_charges():
    atoms = Atoms("NaCl", [(0, 0, 0), (0, 0, 2)], charges=[1, -1], cell=[4, 4, 4])
    atoms.calc = Calculator(coulomb)
    assert atoms.get_potential_energy() == pytest.approx(-14.399645 / 2)
    atoms.set_initial_charges([2, -1])
    assert atoms.get_potential_energy() == pytest.approx(-14.399645)


def test_reset_calls_the_function_again():
    atoms = Atoms("NaCl", [(0, 0, 0), (0, 0, 2)], charges=[1, -1])
    dielectric = 1

    def screened(atoms):
        force = coulomb(atoms)
        force.setDielectric(dielectric)
        return force

    atoms.calc = Calculator(screened, platform=mm.Platform.getPlatformByName("Reference"))
    in_vacuum = atoms.get_potential_energy()
    dielectric = 2
    atoms.calc.reset()
    assert atoms.get_potential_energy() == pytest.approx(in_vacuum / 2)


def test_a_stock_force_has_a_stress_but_none_by_atom():
    def bonded(atoms):
        bond = mm.HarmonicBondForce()
        bond.addBond(0, 1, 0.1, 200 * EV)
        return [coulomb(atoms), bond]

    atoms = Atoms("NaCl", [(0, 0, 0), (0, 0, 2)], charges=[1, -1], cell=[4, 4, 4])
    atoms.calc = Calculator(bonded)
    assert atoms.get_potential_energy() == pytest.approx(1 - 14.399645 / 2)
    assert atoms.get_stress() == pytest.approx([0, 0, (2 * 2 + 14.399645 / 2) / 64, 0, 0, 0], abs=1e-4)
    with pytest.raises(PropertyNotImplementedError, match="HarmonicBondForce"):
        atoms.get_stresses()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda atoms: atoms.numbers.put([0, 1], [29, 79]), "Cu, Ni"),
        (lambda atoms: atoms.positions.put(0, np.nan), "finite"),
        (lambda atoms: atoms.cell.array.put(0, np.inf), "not finite"),
        (lambda atoms: atoms.set_cell([3, 3, 0]), "Axis 2 is periodic"),
        (lambda atoms: atoms.set_cell([(3, 0, 0), (0, 3, 0), (3, 3, 0)]), "not independent"),
    ],
)
def test_bad_atoms_raise_and_leave_the_calculator_usable(spoil, message):
    good, bad = skewed_alloy(), skewed_alloy()
    good.calc = bad.calc = Calculator(ALLOY)
    assert_right_energy(good)
    spoil(bad)
    for _ in range(2):
        with pytest.raises((ValueError, mm.OpenMMException), match=message):
            bad.get_potential_energy()
    assert_right_energy(good)


def test_bad_arguments():
    with pytest.raises(ValueError, match="precision on CPU"):
        Calculator(ALLOY, platform="CPU", precision="double")
    with pytest.raises(ValueError, match="one of Reference"):
        Calculator(ALLOY, platform="cuda")
    with pytest.raises(TypeError, match="Expected a potential"):
        Calculator(["Cu"])


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda atoms: pickle.loads(pickle.dumps(atoms))])
def test_a_used_calculator_can_be_copied(clone):
    atoms = skewed_alloy()
    atoms.calc = Calculator(ALLOY)
    atoms.get_forces()
    twin = clone(atoms)
    twin.rattle(0.01)
    assert_right_energy(twin)
    assert_right_energy(atoms)


def simulate(atoms):
    system, topology, positions = to_openmm(atoms, ALLOY)
    reference = mm.Platform.getPlatformByName("Reference")
    simulation = app.Simulation(topology, system, mm.VerletIntegrator(0.002), reference)
    simulation.context.setPositions(positions)
    simulation.context.setVelocities(velocities(atoms))
    return simulation


@pytest.mark.parametrize("pbc", ALL_PBC, ids=str)
def test_round_trip_through_a_simulation(pbc):
    atoms = skewed_alloy(pbc, handedness=-1)
    atoms.set_velocities(np.random.default_rng(1).normal(0, 0.02, (len(atoms), 3)))
    atoms.calc = Calculator(ALLOY)
    simulation = simulate(atoms)
    assert [atom.element.symbol for atom in simulation.topology.atoms()] == atoms.get_chemical_symbols()
    state = simulation.context.getState(positions=True, velocities=True, forces=True, energy=True)
    back = to_atoms(state, atoms)
    for getter in ("get_positions", "get_cell", "get_velocities", "get_forces", "get_potential_energy"):
        np.testing.assert_allclose(getattr(back, getter)(), getattr(atoms, getter)(), atol=1e-10, err_msg=getter)
    speeds = state.getVelocities(asNumpy=True).value_in_unit(unit.nanometer / unit.picosecond)
    assert (atoms.get_masses() @ speeds**2).sum() / 2 / EV == pytest.approx(atoms.get_kinetic_energy())


def test_state_after_a_barostat_has_the_same_energy_in_ase():
    atoms = skewed_alloy().repeat(2)
    simulation = simulate(atoms)
    simulation.system.addForce(mm.MonteCarloFlexibleBarostat(1e5, 300, 1))
    simulation.context.reinitialize(preserveState=True)
    simulation.step(30)
    back = to_atoms(simulation.context.getState(positions=True, energy=True), atoms)
    assert abs(back.get_volume() / atoms.get_volume() - 1) > 1e-4
    assert_right_energy(back)


def test_a_hexagonal_cell_keeps_its_angle_when_a_barostat_reduces_the_box():
    atoms = bulk("Cu", "hcp", a=2.55).repeat((3, 3, 2))
    context = simulate(atoms).context
    a, b, c = context.getState().getPeriodicBoxVectors(asNumpy=True).value_in_unit(unit.nanometer)
    context.setPeriodicBoxVectors(a, b + 0.999 * a, c)
    back = to_atoms(context.getState(positions=True), atoms)
    np.testing.assert_allclose(back.cell, atoms.cell - np.outer([0, 0.001, 0], atoms.cell[0]), atol=1e-10)


@pytest.mark.parametrize("alias", ["Cu", "H"])
def test_each_state_keeps_the_species_that_it_was_taken_with(alias):
    atoms = bulk("Cu", cubic=True).repeat(2)
    atoms.symbols[:] = alias
    system, _, positions = to_openmm(atoms, ALLOY, elements={alias: "Cu"})
    force = om.EAMForce.cast(system.getForce(0))
    force.setParticleElement(0, "Ni")
    context = mm.Context(system, mm.VerletIntegrator(0), mm.Platform.getPlatform("Reference"))
    context.setPositions(positions)
    states = [context.getState(positions=True, energy=True)]
    force.setParticleElement(0, "Cu")
    force.setParticleElement(5, "Ni")
    states.append(context.getState(positions=True, energy=True))
    force.updateParametersInContext(context)
    states.append(context.getState(positions=True, energy=True))
    for state, nickel in zip(states, (0, 0, 5), strict=True):
        back = to_atoms(state, atoms)
        assert list(back.symbols) == ["Ni" if atom == nickel else alias for atom in range(len(atoms))]
        again = Calculator(ALLOY, elements={alias: "Cu"}).get_potential_energy(back)
        assert back.get_potential_energy() == pytest.approx(again)


@pytest.mark.parametrize("elements", [{"H": "Cu", "He": "Ni"}, {1: "Cu", 2: "Ni"}])
def test_atoms_from_a_data_file_without_masses_get_the_potentials(elements, tmp_path):
    alloy = bulk("Cu", cubic=True)
    alloy.symbols[3] = "Ni"
    alloy.write(tmp_path / "data", format="lammps-data")
    atoms = read(tmp_path / "data", format="lammps-data")
    system, topology, _ = to_openmm(atoms, ALLOY, elements)
    copper, nickel = ALLOY.masses
    assert [system.getParticleMass(atom) for atom in range(4)] == [copper, copper, copper, nickel]
    assert [atom.element.symbol for atom in topology.atoms()] == list(alloy.symbols)
    energy = Calculator(ALLOY, elements=elements).get_potential_energy(atoms)
    assert energy == pytest.approx(atom_energies(alloy).sum())
    atoms.set_masses([1, 2, 3, 4])
    assert to_openmm(atoms, ALLOY, elements)[0].getParticleMass(3) == 4 * unit.dalton


def test_a_placeholder_for_a_mass_is_not_believed():
    careless = om.EAMPotential(dataclasses.replace(ALLOY.tables, masses=np.array([1.0, 0.0])))
    system, _, _ = to_openmm(Atoms("CuNi", [(0, 0, 0), (2.5, 0, 0)]), careless)
    assert [system.getParticleMass(atom) / unit.dalton for atom in range(2)] == pytest.approx([63.546, 58.6934])


@pytest.mark.one_precision
def test_a_rectangular_cell_can_be_sheared(platform):
    atoms = bulk("Cu", cubic=True).repeat((3, 3, 6))
    calculator = Calculator(ALLOY, platform=platform.name)
    calculator.get_stress(atoms)
    atoms.set_cell(atoms.cell @ np.array([[1, 0, 0], [0.01, 1, 0], [0, -0.02, 1]]), scale_atoms=True)
    assert calculator.get_stress(atoms) == pytest.approx(Calculator(ALLOY).get_stress(atoms), abs=1e-5)


def test_set_changes_the_calculator():
    atoms = bulk("Cu")
    atoms.calc = Calculator(ALLOY)
    copper = atoms.get_potential_energy()
    assert atoms.calc.set(platform="CPU", elements={"Cu": "Ni"}, precision=None).keys() == {"platform", "elements"}
    assert atoms.get_potential_energy() == pytest.approx(atom_energies(bulk("Ni", a=3.61)).sum(), rel=1e-5)
    assert atoms.calc.context.getPlatform().getName() == atoms.calc.todict()["platform"] == "CPU"
    with pytest.raises(TypeError, match="no setting 'cutoff'"):
        atoms.calc.set(cutoff=3)
    with pytest.raises(ValueError, match="precision on CPU"):
        atoms.calc.set(precision="double", elements=None)
    atoms.calc.set(model=om.EAMPotential.zhou2004(["Cu"]), elements=None, platform=None)
    assert atoms.get_potential_energy() == pytest.approx(copper)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("cells", [2, 9])
def test_a_used_calculator_works_after_a_fork(cells):
    atoms = bulk("Cu", cubic=True).repeat(cells)
    atoms.calc = Calculator(ALLOY)
    per_atom = atoms.get_potential_energy() / len(atoms)

    def work():
        for crystal in (atoms.repeat((1, 1, 2)), atoms):
            assert atoms.calc.get_potential_energy(crystal) / len(crystal) == pytest.approx(per_atom, rel=1e-5)

    child = multiprocessing.get_context("fork").Process(target=work, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0


def test_fixed_atoms_stay_and_other_constraints_are_refused():
    atoms = fcc111("Cu", (2, 2, 3))
    atoms.set_constraint(FixAtoms(range(4)))
    simulation = simulate(atoms)
    simulation.step(10)
    back = to_atoms(simulation.context.getState(positions=True), atoms)
    moved = np.linalg.norm(back.positions - atoms.positions, axis=1)
    assert moved[:4].max() < 1e-12
    assert moved[8:].min() > 1e-4
    np.testing.assert_allclose(back.cell, atoms.cell, atol=1e-12)
    atoms.set_constraint(FixBondLength(0, 1))
    with pytest.raises(ValueError, match="FixBondLength"):
        to_openmm(atoms, ALLOY)


def test_examples_in_the_manual(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    manual = (Path(__file__).parents[1] / "docs" / "ase.md").read_text(encoding="utf-8")
    relaxation, ionic, dynamics = scopes = [{}, {}, {}]
    for code, scope in zip(re.findall(r"```python\n(.*?)```", manual, re.DOTALL), scopes, strict=True):
        exec(code, scope)
    assert relaxation["atoms"].get_potential_energy() == pytest.approx(-3.54, abs=1e-3)
    assert ionic["atoms"].get_potential_energy() == pytest.approx(-40.3, abs=0.1)
    assert len(read("slab.traj")) == len(dynamics["slab"])
