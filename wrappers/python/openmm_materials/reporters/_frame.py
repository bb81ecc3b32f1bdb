"""The atoms at one step. It is read from the Context at once, and worked on later, beside the run. Å, eV and ps."""

import functools
from collections.abc import Sequence
from ctypes import c_bool

import numpy as np
import openmm
from numpy.typing import NDArray
from openmm import app, unit

from .._library import NO_TYPE, address, call, fetch, to_context
from ..analysis import getCentrosymmetry, getStructureTypes
from ..force import MaterialsForce
from ..species import particle_types
from ..topology import SYMBOLS, atomic_numbers
from ..units import KJ_PER_MOL_IN_EV, Floats, eV

Integers = NDArray[np.int_]


@functools.lru_cache(1)
def _first_numbers(topology: app.Topology, count: int) -> Integers:
    return atomic_numbers(topology) if topology.getNumAtoms() == count else np.zeros(count, int)


class Frame:
    def __init__(self, simulation: app.Simulation, state: openmm.State) -> None:
        self._context, self._state = simulation.context, state
        self.count: int = simulation.system.getNumParticles()
        self.step, self.time = state.getStepCount(), state.getTime().value_in_unit(unit.picosecond)
        self.box: Floats = state.getPeriodicBoxVectors(asNumpy=True).value_in_unit(unit.angstrom)
        axes = fetch(c_bool * 3, "Context_getPeriodicAxes", to_context(self._context))
        self.periodic = [axis and simulation.system.usesPeriodicBoundaryConditions() for axis in axes]
        self._types = particle_types(self._context)
        self._topology = simulation.topology

    # These use the Context, so they must be called before it goes on.

    def read_energies(self, forces: Sequence[MaterialsForce], virials_too: bool) -> None:
        self._energies = np.empty((len(forces), self.count))
        self._virials = np.empty((len(forces), self.count * virials_too, 3, 3))
        for force, energies, virials in zip(forces, self._energies, self._virials, strict=True):
            arrays = address(energies), address(virials) if virials_too else None
            call("Force_getParticleValues", force._handle(), to_context(self._context), *arrays, self.count)

    def read_structure(self) -> None:
        self.structure = getStructureTypes(self._context)

    def read_centrosymmetry(self, neighbors: int) -> None:
        self.centrosymmetry: Floats = getCentrosymmetry(self._context, neighbors).value_in_unit(unit.angstrom**2)

    @functools.cached_property
    def unwrapped(self) -> Floats:
        return np.asarray(self._state.getPositions(asNumpy=True).value_in_unit(unit.angstrom))

    @functools.cached_property
    def wrapped(self) -> Floats:
        return self.unwrapped - np.floor(self.unwrapped @ (np.linalg.inv(self.box) * self.periodic)) @ self.box

    @functools.cached_property
    def velocities(self) -> Floats:
        return np.asarray(self._state.getVelocities(asNumpy=True).value_in_unit(unit.angstrom / unit.picosecond))

    @functools.cached_property
    def forces(self) -> Floats:
        return np.asarray(self._state.getForces(asNumpy=True).value_in_unit(eV / unit.angstrom))

    @functools.cached_property
    def energies(self) -> Floats:
        return np.asarray(self._energies.sum(axis=0) / KJ_PER_MOL_IN_EV)

    def virials(self, components: Sequence[tuple[int, int]], factor: float) -> Floats:
        """A row for each of some components of the symmetric part, times a factor."""
        weights = np.zeros((len(components), 3, 3))
        for weight, (first, second) in zip(weights, components, strict=True):
            weight[first, second] += factor / (2 * KJ_PER_MOL_IN_EV)
        weights += weights.swapaxes(1, 2)
        return np.asarray(functools.reduce(np.add, self._virials).reshape(-1, 9) @ weights.reshape(-1, 9).T).T

    @property
    def charges(self) -> Floats:
        return np.asarray(sum((each.charges for each in self._types if each.charges is not None), np.zeros(self.count)))

    @property
    def atomic_numbers(self) -> Integers:
        """A pair force's types are free names, such as "Os" for a surface oxygen, so they count last."""
        numbers = _first_numbers(self._topology, self.count)
        for each in self._types:
            named = each.atomic_numbers()
            numbers = each.follow_changes(numbers)
            if each.are_elements:
                numbers = np.where(named > 0, named, numbers)
            elif set(each.names) <= set(SYMBOLS):
                numbers = np.where(numbers > 0, numbers, named)
        return numbers

    @functools.cached_property
    def types(self) -> tuple[list[str], Integers]:
        """All the forces' names and then "X", and each atom's index there, from the first force that it is in."""
        names = [*dict.fromkeys(name for each in self._types for name in each.names), "X"]
        indices = np.full(self.count, len(names) - 1)
        for each in reversed(self._types):
            own = np.array([*map(names.index, each.names), 0])
            indices = np.where(each.indices == NO_TYPE, indices, own[each.indices])
        return names, indices
