"""A Context that speaks Å and eV."""

import numpy as np
import openmm as mm
from openmm import unit

import openmm_materials as om
from harness.accuracy import Results, assert_matches
from harness.cases import ANGSTROM, EV, MASS, elements_for, make_system
from harness.platforms import REFERENCE

BOLTZMANN = 0.00831446261815324  # kJ/mol/K
OUR_GROUP, OTHER_GROUP = 0, 1


def plain(quantity):
    return np.asarray(quantity.value_in_unit_system(unit.md_unit_system))


class Run:
    """`others` are stock forces, which go in a group of their own. `prepare(system, forces)` may edit the System."""

    def __init__(self, platform, case, integrator=None, others=(), prepare=None):
        self.platform, self.case = platform, case
        self.system, self.forces = make_system(case)
        for other in others:
            other.setForceGroup(OTHER_GROUP)
            self.system.addForce(other)
        if prepare:
            prepare(self.system, self.forces)
        self.integrator = integrator or mm.VerletIntegrator(0.002)
        self.context = platform.context(self.system, self.integrator)
        self.move_to(case)

    @property
    def force(self):
        (force,) = self.forces
        return force

    def move_to(self, case):
        """Takes the case's box and positions. Its parameters must be those that the Context has."""
        self.case = case
        self.context.setPeriodicBoxVectors(*(case.cell * ANGSTROM))
        self.context.setPositions(case.positions * ANGSTROM)
        return self

    def change_to(self, case):
        """Takes the case's species, charges and periodic axes too, through updateParametersInContext."""
        for force in self.forces:
            if isinstance(force, om.EAMForce | om.MEAMForce):
                for atom, element in enumerate(elements_for(force.getPotential(), case)):
                    force.setParticleElement(atom, element)
            else:
                for atom, (name, charge) in enumerate(zip(case.species, case.charges.tolist(), strict=True)):
                    force.setParticleParameters(atom, name, charge)
            force.setPeriodicAxes(*case.periodic)
            force.updateParametersInContext(self.context)
        return self.move_to(case)

    def heat(self, temperature, seed=1):
        velocities = np.random.default_rng(seed).normal(0, np.sqrt(BOLTZMANN * temperature / MASS), (len(self.case), 3))
        self.context.setVelocities(velocities - velocities.mean(axis=0))
        return self

    def step(self, steps):
        self.integrator.step(steps)
        return self

    def now(self):
        """The case, with the box and positions that the Context has reached."""
        state = self.context.getState(positions=True)
        return self.case.but(
            cell=plain(state.getPeriodicBoxVectors(asNumpy=True)) / ANGSTROM,
            positions=plain(state.getPositions(asNumpy=True)) / ANGSTROM,
        )

    def velocities(self):
        """In nm/ps."""
        return plain(self.context.getState(velocities=True).getVelocities(asNumpy=True))

    def kick(self, atom, velocity):
        velocities = self.velocities()
        velocities[atom] = velocity
        self.context.setVelocities(velocities)
        return self

    def energy(self, groups=(OUR_GROUP,)):
        return float(plain(self.context.getState(energy=True, groups=set(groups)).getPotentialEnergy())) / EV

    def total_energy(self):
        state = self.context.getState(energy=True)
        return float(plain(state.getPotentialEnergy() + state.getKineticEnergy())) / EV

    def atom_forces(self, groups=(OUR_GROUP,)):
        return plain(self.context.getState(forces=True, groups=set(groups)).getForces(asNumpy=True)) * ANGSTROM / EV

    def energy_and_forces(self, groups=(OUR_GROUP,)):
        state = self.context.getState(energy=True, forces=True, groups=set(groups))
        energy, forces = plain(state.getPotentialEnergy()), plain(state.getForces(asNumpy=True))
        return Results(float(energy) / EV, forces * ANGSTROM / EV)

    def results(self):
        """All five quantities, summed over our forces."""

        def total(getter):
            return sum(plain(getattr(force, getter)(self.context)) for force in self.forces) / EV

        results = self.energy_and_forces()
        results.virial = total("getVirial")
        results.atom_energies = total("getParticleEnergies")
        results.atom_virials = total("getParticleVirials")
        return results

    def statistics(self):
        return self.forces[0].getStatistics(self.context)

    def assert_matches(self, expected):
        __tracebackhide__ = True
        assert_matches(self.results(), expected, self.platform, self.case.family)

    def assert_matches_reference(self):
        """Compares the present state with a fresh Reference Context, which has no stale list to share."""
        __tracebackhide__ = True
        self.assert_matches(reference(self.now()))

    def assert_forces_match_reference(self):
        """The same for the energy and forces alone, which is quicker."""
        __tracebackhide__ = True
        expected = Run(REFERENCE, self.now()).energy_and_forces()
        assert_matches(self.energy_and_forces(), expected, self.platform, self.case.family)


def reference(case):
    return Run(REFERENCE, case).results()


def weak_nonbonded_force(count):
    """Its cutoff makes a GPU reorder and wrap the atoms. To it they are all alike, so any two may swap places."""
    force = mm.NonbondedForce()
    force.setNonbondedMethod(force.CutoffPeriodic)
    force.setCutoffDistance(0.45)
    for _ in range(count):
        force.addParticle(0, 0.2, 0.01)
    return force
