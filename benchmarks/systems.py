"""The benchmark systems: lattices, velocities and forces from an entry of workloads.json."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import openmm as mm
from numpy.typing import NDArray
from openmm import unit
from openmm.app import element

import openmm_materials as om
from fetch_potentials import FOLDER
from openmm_materials.element_force import Potential, force_for

EV = 96.48533212331
ANGSTROM = 0.1
BOLTZMANN = unit.MOLAR_GAS_CONSTANT_R.value_in_unit_system(unit.md_unit_system)
FCC = np.array([[0, 0, 0], [0, 0.5, 0.5], [0.5, 0, 0.5], [0.5, 0.5, 0]])
BASES = {"fcc": FCC, "bcc": np.array([[0, 0, 0], [0.5, 0.5, 0.5]]), "rocksalt": np.vstack([FCC, (FCC + 0.5) % 1])}
STANDARD_SIZES = ("32k", "256k", "2M")

Array = NDArray[Any]
Workload = dict[str, Any]


def read_workloads(path: Path) -> dict[str, Workload]:
    workloads: dict[str, Workload] = json.loads(path.read_text(encoding="utf-8"))["workloads"]
    for workload in workloads.values():
        for key in {"potential", "library"} & set(workload):
            workload[key] = FOLDER / workload[key]
    return workloads


def cells_for(workload: Workload, size: str) -> int:
    """Unit cells an edge for a size such as 500, 32k or 20M atoms."""
    if size in STANDARD_SIZES:
        return int(workload["cells"][STANDARD_SIZES.index(size)])
    atoms = float(size.replace("k", "e3").replace("M", "e6"))
    return max(1, round(float(np.cbrt(atoms / len(BASES[workload["lattice"]])))))


@dataclass
class Crystal:
    """In OpenMM's units. `kinds` indexes the workload's elements."""

    workload: Workload
    box: Array
    positions: Array
    kinds: Array
    periodic: tuple[bool, bool, bool] = (True, True, True)

    @classmethod
    def build(cls, workload: Workload, cells: int) -> "Crystal":
        basis, spacing = BASES[workload["lattice"]], workload["a"] * ANGSTROM
        corners = np.indices((cells,) * 3).reshape(3, -1).T
        positions = ((corners[:, None] + basis) * spacing).reshape(-1, 3)
        if workload["lattice"] == "rocksalt":
            kinds = np.tile(np.repeat([0, 1], 4), cells**3)
        else:
            kinds = np.random.default_rng(1).integers(len(workload["elements"]), size=len(positions))
        return cls(workload, np.eye(3) * cells * spacing, positions, kinds)

    def __len__(self) -> int:
        return len(self.kinds)

    def select(self, which: Array) -> None:
        self.positions, self.kinds = self.positions[which], self.kinds[which]

    def symbols(self) -> list[str]:
        return [name.rstrip("0123456789") for name in self.workload["elements"]]

    def element_masses(self) -> Array:
        return np.array([element.get_by_symbol(name).mass / unit.dalton for name in self.symbols()])

    def species(self) -> list[str]:
        names: list[str] = np.array(self.workload["elements"], dtype=object)[self.kinds].tolist()
        return names

    def charges(self) -> Array:
        charges: Array = np.array(self.workload["charges"], dtype=float)[self.kinds]
        return charges

    def velocities(self) -> Array:
        masses = self.element_masses()[self.kinds]
        velocities: Array = np.random.default_rng(2).standard_normal((len(self), 3))
        velocities *= np.sqrt(BOLTZMANN * self.workload["start_temperature"] / masses)[:, None]
        velocities -= masses @ velocities / masses.sum()
        return velocities

    def empty_system(self) -> mm.System:
        system = mm.System()
        system.setDefaultPeriodicBoxVectors(*self.box)
        for mass in self.element_masses()[self.kinds].tolist():
            system.addParticle(mass)
        return system

    def potential(self) -> Any:
        if not self.workload["potential"].exists():
            raise FileNotFoundError(f"{self.workload['potential']} is missing: run benchmarks/fetch_potentials.py")
        if "library" in self.workload:
            return om.MEAMPotential.read(*(self.workload[key] for key in ("library", "potential", "library_elements")))
        return om.EAMPotential.read(self.workload["potential"])

    def force(self) -> om.MaterialsForce:
        return self.eam_force(self.potential()) if "potential" in self.workload else self.pair_force(self.charges())

    def eam_force(self, potential: Potential) -> om.EAMForce | om.MEAMForce:
        force = force_for(potential)
        force.addParticles(self.species())
        force.setPeriodicAxes(*self.periodic)
        return force

    def pair_force(self, charges: Array) -> om.ChargedPairForce:
        workload = self.workload
        force = om.ChargedPairForce(workload["cutoff"] * ANGSTROM)
        if workload["coulomb"] == "pme":
            force.setCoulombMethod(force.PME)
            force.setEwaldErrorTolerance(workload["openmm_ewald_tolerance"])
        else:
            force.setCoulombMethod(force.DSF)
            force.setDampingParameter(workload["alpha"] / ANGSTROM)
        force.addParticles(self.species(), charges)
        force.setPeriodicAxes(*self.periodic)
        term_cutoff: float = workload.get("term_cutoff") or workload["cutoff"]
        for pair, (a, rho, c) in workload["buckingham"].items():
            first, second = pair.split()
            term = om.Buckingham(a * EV, rho * ANGSTROM, c * EV * ANGSTROM**6)
            force.addPairTerm(first, second, term, term_cutoff * ANGSTROM)
        return force
