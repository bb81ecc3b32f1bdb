"""An ASE calculator that keeps one Context for as long as the atoms allow."""

import os
import weakref
from collections.abc import Sequence, Set
from typing import Any

import numpy as np
import openmm as mm
from ase import Atoms
from ase.calculators import calculator
from ase.stress import full_3x3_to_voigt_6_stress
from openmm import unit

from .. import ChargedPairForce, MaterialsForce, getPluginLoadFailures, getSupportedPlatforms, getVirial
from ..platforms import why_no_device
from ..units import KJ_PER_MOL_IN_EV, NM_IN_ANGSTROM, Floats
from ._frame import Frame
from ._model import ElementNames, Model, Source, electric_field

SMALL_CELL = 2500  # atoms
PRECISIONS = {
    "Reference": ("double",),
    "CPU": ("mixed", "single"),
    "CUDA": ("mixed", "single", "double"),
    "OpenCL": ("mixed", "single", "double"),
}


def _check_platform(name: str | None, precision: str | None) -> None:
    if name not in (None, *PRECISIONS):
        raise ValueError(f"The platform must be one of {', '.join(PRECISIONS)}, not {name!r}.")
    offered = PRECISIONS[name or "CUDA"]
    if precision not in (None, *offered):
        where = f" on {name}" if name else ""
        raise ValueError(f"The precision{where} must be {' or '.join(offered)}, not {precision!r}.")


def _choose_platform(num_atoms: int, name: str | None, precision: str | None) -> tuple[mm.Platform, dict[str, str]]:
    small = num_atoms <= SMALL_CELL
    if name is None and small and precision in (None, "double"):
        name = "Reference"  # a GPU takes longer to start than a small cell takes to relax
    if name is None:
        name = next((name for name in getSupportedPlatforms() if precision in (None, *PRECISIONS[name])), "Reference")
    if precision is None:
        precision = "double" if small and "double" in PRECISIONS[name] else PRECISIONS[name][0]
    if reason := getPluginLoadFailures().get(name) or why_no_device(name):
        raise mm.OpenMMException(f"The {name} platform cannot be used. {reason}")
    platform = mm.Platform.getPlatformByName(name)
    return platform, {"Precision": precision} if "Precision" in platform.getPropertyNames() else {}


def _changes(old: Atoms, new: Atoms) -> list[str]:
    """Exact, and several times faster than ASE's comparison. A function may read any array, so all of them count."""
    names = (old.arrays.keys() | new.arrays.keys()) - {"momenta"}
    changes = [name for name in names if not _same(old.arrays.get(name), new.arrays.get(name))]
    if not _same(old.cell.array, new.cell.array):
        changes.append("cell")
    if not _same(old.pbc, new.pbc):
        changes.append("pbc")
    return changes


def _same(a: Floats | None, b: Floats | None) -> bool:
    return a is not None and b is not None and a.shape == b.shape and a.tobytes() == b.tobytes()


def _plain(quantity: unit.Quantity) -> Any:
    """A result in the units that OpenMM returns it in, without the cost of a conversion."""
    return quantity.value_in_unit(quantity.unit)


class Calculator(calculator.Calculator):
    """Energy, forces, stress, and per-atom energies and stresses, for any cell and `pbc`.

    `model` is a potential, the path of an EAM potential file, or a function that takes Atoms and returns a Force or a
    list of them, with their particles added. The function is called again when more than the positions, momenta or
    cell has changed. `elements` maps chemical symbols to the potential's names where they differ, or to None.

    Up to 2500 atoms the default is double precision on the Reference platform, and beyond that mixed precision on the
    fastest platform. `platform` and `precision` ("single", "mixed" or "double") override this.
    """

    implemented_properties = ["energy", "free_energy", "forces", "stress", "energies", "stresses"]  # noqa: RUF012

    def __init__(
        self,
        model: Source,
        *,
        elements: ElementNames | None = None,
        platform: str | mm.Platform | None = None,
        precision: str | None = None,
    ) -> None:
        self._settings: dict[str, Any] = dict.fromkeys(("model", "elements", "platform", "precision"))
        self.context: mm.Context | None = None
        super().__init__(model=model, elements=elements, platform=platform, precision=precision)

    def set(self, **changes: Any) -> dict[str, Any]:
        """Takes the constructor's arguments, and returns those that changed. If it raises, nothing has."""
        if unknown := changes.keys() - self._settings.keys():
            raise TypeError(f"The calculator has no setting {min(unknown)!r}. It has {', '.join(self._settings)}.")
        if isinstance(changes.get("platform"), mm.Platform):
            changes["platform"] = changes["platform"].getName()
        settings = self._settings | changes
        _check_platform(settings["platform"], settings["precision"])
        self._model = Model(settings["model"], settings["elements"])
        changed = {name: value for name, value in changes.items() if value != self._settings[name]}
        self._settings = settings | {"model": self._model.source}
        self.parameters.clear()
        self.parameters.update(
            {name: settings[name] for name in ("elements", "platform", "precision") if settings[name]}
        )
        self.reset()
        return changed

    def __getstate__(self) -> dict[str, Any]:
        transient = ("_forces", "_frame")
        return {k: v for k, v in vars(self).items() if k not in transient} | {"context": None, "_loaded": None}

    def _get_name(self) -> str:
        return "openmm-materials"

    def reset(self) -> None:
        """Forgets the Context too, so that a function is called again."""
        super().reset()
        self._loaded: Atoms | None = None  # what the Context holds

    def check_state(self, atoms: Atoms, tol: float = 0) -> list[str]:
        return list(calculator.all_changes) if self.atoms is None else _changes(self.atoms, atoms)

    def calculate(
        self,
        atoms: Atoms | None = None,
        properties: Sequence[str] | None = None,
        system_changes: Sequence[str] = (),
    ) -> None:
        atoms = self.atoms if atoms is None else atoms
        if atoms is None or len(atoms) == 0:
            raise ValueError("The calculator has no atoms.")
        context = self._load(atoms)
        for name in properties or ["energy"]:
            if name in self.results:
                continue
            if name == "stress":
                self.results[name] = self._stress(atoms, _plain(getVirial(context)) / KJ_PER_MOL_IN_EV)
            elif name == "stresses":
                self.results[name] = self._stress(atoms, self._sum("getParticleVirials", name))
            elif name == "energies":
                self.results[name] = self._sum("getParticleEnergies", name)
            else:
                state = context.getState(energy=True, forces=True)
                self.results["energy"] = self.results["free_energy"] = (
                    _plain(state.getPotentialEnergy()) / KJ_PER_MOL_IN_EV
                )
                self.results["forces"] = _plain(state.getForces(asNumpy=True)) @ (
                    self._frame.rotation.T * (NM_IN_ANGSTROM / KJ_PER_MOL_IN_EV)
                )

    def _load(self, atoms: Atoms) -> mm.Context:
        """Brings the Context up to date. If that fails, the next call makes a new one."""
        loaded, self._loaded = self._loaded, None
        changes = {"pbc"} if loaded is None else set(_changes(loaded, atoms))
        if changes:
            self.atoms, self.results = None, {}
        before = getattr(self, "_frame", None)
        if changes & {"cell", "pbc"} or (loaded is not None and len(loaded) != len(atoms)):
            self._frame = Frame.of(atoms)
        if loaded is None or self.context is None or self._needs_new_context(loaded, atoms, changes):
            self.context = self._make_context(atoms)
            changes.add("positions")
        else:
            if changes & {"numbers", "type"}:
                self._swap_elements(loaded, atoms)
            if "cell" in changes:
                self.context.setPeriodicBoxVectors(*self._frame.box.tolist())
            if before and not np.array_equal(before.rotation, self._frame.rotation):
                self._turn_electric_fields(before.rotation.T @ self._frame.rotation)
        if changes & {"positions", "cell"}:
            self.context.setPositions(atoms.positions @ (self._frame.rotation * NM_IN_ANGSTROM))
        self._loaded = atoms.copy() if changes else loaded
        self.atoms = self._loaded
        return self.context

    def _needs_new_context(self, loaded: Atoms, atoms: Atoms, changes: Set[str]) -> bool:
        if self._model.is_potential:
            return len(loaded) != len(atoms) or "pbc" in changes
        return bool(changes - {"positions", "cell"})

    def _make_context(self, atoms: Atoms) -> mm.Context:
        self._forces: list[Any] = []
        self.context = None  # frees the device's memory first
        system = self._model.make_system(atoms, self._frame, np.ones(len(atoms)))
        platform, properties = _choose_platform(len(atoms), self._settings["platform"], self._settings["precision"])
        # On a GPU, a Context whose default box is rectangular refuses to be sheared.
        tilted = self._frame.box.copy()
        tilted[1, 0] = tilted[1, 0] or 1e-12
        system.setDefaultPeriodicBoxVectors(*tilted.tolist())
        context = mm.Context(system, mm.VerletIntegrator(0), platform, properties)
        context.setPeriodicBoxVectors(*self._frame.box.tolist())
        _WITH_CONTEXTS[id(self)] = self
        self._forces = [MaterialsForce.cast(f) if MaterialsForce.isinstance(f) else f for f in system.getForces()]
        return context

    def _swap_elements(self, loaded: Atoms, atoms: Atoms) -> None:
        force = self._forces[0]
        before, after = map(self._model.particle_names, (loaded, atoms))
        for index in np.flatnonzero(before != after).tolist():
            force.setParticleElement(index, after[index])
        force.updateParametersInContext(self.context)

    def _turn_electric_fields(self, rotation: Floats) -> None:
        for force in self._forces:
            if isinstance(force, ChargedPairForce) and (field := electric_field(force)).any():
                force.setElectricField(field @ rotation)
                force.updateParametersInContext(self.context)

    def _sum(self, getter: str, name: str) -> Floats:
        for force in self._forces:
            if not isinstance(force, MaterialsForce):
                raise calculator.PropertyNotImplementedError(
                    f"'{name}' cannot be computed, because OpenMM gives no per-atom values for a "
                    f"{type(force).__name__}."
                )
        return (
            np.sum([_plain(getattr(force, getter)(self.context)) for force in self._forces], axis=0) / KJ_PER_MOL_IN_EV
        )

    def _stress(self, atoms: Atoms, virial: Floats) -> Floats:
        volume = abs(np.linalg.det(atoms.cell.array))
        if volume == 0:
            raise calculator.PropertyNotImplementedError("Stress needs a volume: give the atoms three cell vectors.")
        rotation = self._frame.rotation
        return np.asarray(full_3x3_to_voigt_6_stress(rotation @ virial @ rotation.T / -volume))


_WITH_CONTEXTS: weakref.WeakValueDictionary[int, Calculator] = weakref.WeakValueDictionary()


def _abandon_contexts() -> None:
    """A Context's threads do not survive a fork, so the child would wait forever to use it, or to delete it."""
    for each in _WITH_CONTEXTS.values():
        if each.context is not None:
            each.context.thisown = False
        each.context = each._loaded = None


os.register_at_fork(after_in_child=_abandon_contexts)
