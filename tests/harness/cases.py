"""A system described as plain data, in the layout of cases.json, and the OpenMM objects made from it."""

import dataclasses
from dataclasses import dataclass

import numpy as np
import openmm as mm

import openmm_materials as om
from openmm_materials.element_force import force_for

EV = 96.48533212331
ANGSTROM = 0.1
MASS = 60.0

# The class of each form, and the factors that take its parameters to OpenMM's units.
FORMS = {
    "lennard_jones": (om.LennardJones, (EV, ANGSTROM)),
    "buckingham": (om.Buckingham, (EV, ANGSTROM, EV * ANGSTROM**6)),
    "born_mayer_huggins": (om.BornMayerHuggins, (EV, ANGSTROM, ANGSTROM, EV * ANGSTROM**6, EV * ANGSTROM**8)),
    "morse": (om.Morse, (EV, 1 / ANGSTROM, ANGSTROM)),
    "zbl": (om.ZBL, (1, 1)),
}
METHODS = {"none": "NoCoulomb", "cutoff": "Cutoff", "debye": "Debye", "wolf": "Wolf", "dsf": "DSF", "pme": "PME"}


@dataclass(frozen=True)
class Case:
    """`eam` holds EAM or MEAM potentials. A species that a force does not know takes no part in it.

    `pair` has the keys of cases.json. Its `charges` may also be an array with one value an atom, and it may have
    `dielectric`, `ewald_tolerance`, `field` in V/Å, and `exceptions` as (i, j, Coulomb scale, pair scale).
    """

    cell: np.ndarray
    positions: np.ndarray
    species: tuple
    periodic: tuple = (True, True, True)
    eam: tuple = ()
    pair: dict | None = None

    def __len__(self):
        return len(self.species)

    def but(self, **changes):
        return dataclasses.replace(self, **changes)

    def with_pair(self, **changes):
        return self.but(pair={**self.pair, **changes})

    def strained(self, deformation):
        return self.but(cell=self.cell @ deformation, positions=self.positions @ deformation)

    @property
    def family(self):
        if self.pair is None:
            return "meam" if any(potential.format == "meam" for potential in self.eam) else "eam"
        return "erfc" if self.pair.get("coulomb") in ("dsf", "pme") else "pair"

    @property
    def charges(self):
        charges = self.pair.get("charges", {})
        if isinstance(charges, dict):
            return np.array([charges.get(name, 0.0) for name in self.species], dtype=float)
        return np.where([name is None for name in self.species], 0.0, charges)


def make_form(term):
    """A term whose `form` is not a name carries the object itself."""
    if not isinstance(term["form"], str):
        return term["form"]
    form, factors = FORMS[term["form"]]
    return form(*(value * factor for value, factor in zip(term["parameters"], factors, strict=True)))


def elements_for(potential, case):
    known = set(potential.elements)
    return [name if name in known else None for name in case.species]


def make_eam_force(potential, case):
    force = force_for(potential)
    force.addParticles(elements_for(potential, case))
    return force


def make_pair_force(case):
    pair = case.pair
    force = om.ChargedPairForce(pair["cutoff"] * ANGSTROM)
    force.setCoulombMethod(getattr(force, METHODS[pair.get("coulomb", "none")]))
    force.setEwaldErrorTolerance(pair.get("ewald_tolerance", 1e-6))
    if "damping" in pair:
        force.setDampingParameter(pair["damping"] / ANGSTROM)
    if "dielectric" in pair:
        force.setDielectric(pair["dielectric"])
    force.setElectricField(np.divide(pair.get("field", (0, 0, 0)), ANGSTROM))
    force.addParticles(list(case.species), case.charges)
    for term in pair["terms"]:
        lengths = {key: term[key] * ANGSTROM for key in ("cutoff", "switch") if key in term}
        force.addPairTerm(*term["types"], make_form(term), shift=term.get("shift", False), **lengths)
    for exception in pair.get("exceptions", ()):
        force.addException(*exception)
    if "bonds" in pair:
        force.createExceptionsFromBonds(
            pair["bonds"], coulombScales=pair["coulomb_scales"], pairScales=pair["pair_scales"]
        )
    return force


def make_forces(case):
    forces = [make_eam_force(potential, case) for potential in case.eam]
    if case.pair is not None:
        forces.append(make_pair_force(case))
    for force in forces:
        force.setPeriodicAxes(*case.periodic)
    return forces


def make_system(case):
    """The System, and our forces in it. Every particle has the same mass."""
    system, forces = mm.System(), make_forces(case)
    for _ in range(len(case)):
        system.addParticle(MASS)
    system.setDefaultPeriodicBoxVectors(*(case.cell * ANGSTROM))
    for force in forces:
        system.addForce(force)
    return system, forces
