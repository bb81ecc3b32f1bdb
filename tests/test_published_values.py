"""Properties of four published potentials at 0 K, through ASE, against LAMMPS (22 Jul 2025)."""

import numpy as np
import pytest

import openmm_materials as om
from harness.cases import ANGSTROM, EV, Case, make_eam_force, make_pair_force

pytest.importorskip("ase")

from ase.build import bulk
from scipy.special import erf

from openmm_materials.ase import Calculator, crystal


def assert_crystal(cell, model, lattice_constant, energy, formula_units, elastic_constants):
    cell.calc = Calculator(model)
    cell = crystal.at_zero_pressure(cell)
    assert cell.cell[0, 0] == pytest.approx(lattice_constant, abs=1e-4)
    assert cell.get_potential_energy() / formula_units == pytest.approx(energy, rel=3e-6)
    assert crystal.elastic_constants(cell) == pytest.approx(elastic_constants, abs=0.1)
    return cell


def assert_defects(cell, vacancy, surfaces):
    assert crystal.vacancy_energy(cell) == pytest.approx(vacancy, rel=2e-3)
    computed = [crystal.surface_energy(cell, indices) for indices in ((1, 0, 0), (1, 1, 0), (1, 1, 1))]
    assert computed == pytest.approx(surfaces, rel=2e-3)


def test_mishin_copper(wild):
    path = wild / "nist_2001_Mishin-Y_Cu-1_ipr1__Cu01.eam.alloy"
    cell = assert_crystal(bulk("Cu", a=3.6, cubic=True), path, 3.615, -3.54, 4, (169.88, 122.60, 76.19))
    assert_defects(cell, 1.2724, (1345.2, 1475.4, 1239.5))


def test_mendelev_iron(wild):
    path = wild / "nist_2003_Mendelev-M-I_Fe-2_ipr3__Fe_2.eam.fs"
    cell = assert_crystal(bulk("Fe", a=2.87, cubic=True), path, 2.855325, -4.122435, 2, (243.36, 145.01, 116.04))
    assert_defects(cell, 1.7126, (1785.3, 1650.6, 1997.9))


def ionic(cutoff, charges, terms, potentials=()):
    pair = {"cutoff": cutoff, "coulomb": "pme", "ewald_tolerance": 1e-7, "charges": charges}
    pair["terms"] = [{"types": types, "form": form, "parameters": parameters} for types, form, parameters in terms]

    def make_forces(atoms):
        case = Case(atoms.cell.array, atoms.positions, tuple(atoms.symbols), pair=pair)
        return [make_pair_force(case), *(make_eam_force(potential, case) for potential in potentials)]

    return make_forces


def test_cooper_rushton_grimes_urania():
    """J. Phys. Condens. Matter 26, 105401 (2014)."""

    def density(source, host, r):
        r = r / ANGSTROM
        return {"U": 3450.995, "O": 106.856}[source] / r**8 * (1 + erf(20 * (r - 1.5))) / 2

    many_body = om.EAMPotential.fromFunctions(
        ["U", "O"],
        [238.03, 15.999],
        embedding=lambda element, rho: -{"U": 1.806, "O": 0.690}[element] * EV * np.sqrt(rho),
        density=density,
        cutoff=11 * ANGSTROM,
        rhoMax=50,
    )
    terms = [
        (("O", "O"), "buckingham", (830.283, 0.352856, 3.884372)),
        (("U", "U"), "buckingham", (18600, 0.2747, 0)),
        (("U", "O"), "buckingham", (448.779, 0.387758, 0)),
        (("U", "O"), "morse", (0.66080, 2.05815, 2.38051)),
    ]
    model = ionic(11, {"U": 2.2208, "O": -1.1104}, terms, [many_body])
    assert_crystal(bulk("UO2", "fluorite", a=5.47, cubic=True), model, 5.45326, -40.68007, 4, (406.28, 124.70, 63.90))


def test_tosi_fumi_salt():
    terms = [
        (("Na", "Na"), "born_mayer_huggins", (0.2637, 0.317, 2.34, 1.04857, -0.49932)),
        (("Na", "Cl"), "born_mayer_huggins", (0.21096, 0.317, 2.755, 6.99049, -8.6757)),
        (("Cl", "Cl"), "born_mayer_huggins", (0.15822, 0.317, 3.17, 72.4015, -145.427)),
    ]
    model = ionic(11.5, {"Na": 1, "Cl": -1}, terms)
    assert_crystal(bulk("NaCl", "rocksalt", a=5.64, cubic=True), model, 5.61921, -8.05865, 4, (51.74, 15.14, 15.14))
