"""The lattice and elastic constants of UO2 at 0 K, from a potential that is EAM and charged pairs together.

The parameters are from Cooper, Rushton and Grimes, J. Phys. Condens. Matter 26, 105401 (2014).
"""

import math

import numpy as np
from ase import Atoms
from ase.build import bulk
from openmm import unit

import openmm_materials as om
from openmm_materials.ase import Calculator
from openmm_materials.ase.crystal import at_zero_pressure, elastic_constants

eV, angstrom = om.eV, unit.angstrom
CUTOFF = 11 * angstrom
CHARGES = {"U": 2.2208, "O": -1.1104}
BUCKINGHAM = {
    ("O", "O"): (830.283, 0.352856, 3.884372),
    ("U", "U"): (18600, 0.2747, 0),
    ("U", "O"): (448.779, 0.387758, 0),
}


def embedding(element: str, rho: float) -> unit.Quantity:
    return -{"U": 1.806, "O": 0.690}[element] * math.sqrt(rho) * eV


def density(source: str, _host: str, r_in_nm: float) -> float:
    r = 10 * r_in_nm
    return {"U": 3450.995, "O": 106.856}[source] / r**8 * math.erfc(20 * (1.5 - r)) / 2


many_body = om.EAMPotential.fromFunctions(
    ["U", "O"], [238.029, 15.999], embedding=embedding, density=density, cutoff=CUTOFF, rhoMax=100
)


def cooper_rushton_grimes(atoms: Atoms) -> list[om.MaterialsForce]:
    eam = om.EAMForce(many_body)
    eam.addParticles(atoms.symbols)
    pair = om.ChargedPairForce(CUTOFF)
    pair.setCoulombMethod(pair.PME)
    pair.setEwaldErrorTolerance(1e-7)
    pair.addParticles(atoms.symbols, np.array([CHARGES[symbol] for symbol in atoms.symbols]))
    for types, (a, rho, c) in BUCKINGHAM.items():
        pair.addPairTerm(*types, om.Buckingham(a * eV, rho * angstrom, c * eV * angstrom**6))
    pair.addPairTerm("U", "O", om.Morse(0.66080 * eV, 2.05815 / angstrom, 2.38051 * angstrom))
    return [eam, pair]


fluorite = bulk("UO2", "fluorite", a=5.47, cubic=True)  # 12 atoms: the box may be smaller than the cutoff
fluorite.calc = Calculator(cooper_rushton_grimes)
fluorite = at_zero_pressure(fluorite)
print(f"lattice constant: {fluorite.cell[0, 0]:.5f} A")
print(f"energy: {fluorite.get_potential_energy() / 4:.5f} eV per UO2")
for name, value in zip(("C11", "C12", "C44"), elastic_constants(fluorite), strict=True):
    print(f"{name}: {value:.2f} GPa")
