"""Relaxation to the nearest minimum of the energy."""

import ctypes
import warnings
from ctypes import POINTER, c_bool, c_char, c_double, c_int, c_void_p
from dataclasses import dataclass

import numpy as np
import openmm
from numpy.typing import ArrayLike
from openmm import unit

from ._library import address, decode, fetch, to_context, to_int
from .pressure import Pressure, Target, to_targets
from .units import Value, eV, to_float

_FORCE = unit.kilojoule_per_mole / unit.nanometer


class _Options(ctypes.Structure):
    _fields_ = (
        ("maxForce", c_double),
        ("maxEvaluations", c_int),
        ("numTargets", c_int),
        ("targets", POINTER(Target)),
        ("fixed", c_void_p),
    )


class _Result(ctypes.Structure):
    _fields_ = (
        ("converged", c_bool),
        *((name, c_double) for name in ("maxForce", "maxPressureError", "energy")),
        ("evaluations", c_int),
        ("message", c_char * 400),
    )


@dataclass(frozen=True)
class RelaxResult:
    """`message` says why it did not converge, or is empty."""

    converged: bool
    maxForce: unit.Quantity
    maxPressureError: unit.Quantity
    energy: unit.Quantity
    evaluations: int
    message: str


def relax(
    context: openmm.Context,
    maxForce: Value = 1e-3 * eV / unit.angstrom,
    pressure: Pressure | None = None,
    fixed: ArrayLike | None = None,
    maxEvaluations: int | None = None,
) -> RelaxResult:
    """Moves the atoms until no component of a force is larger than `maxForce`.

    With a `pressure`, as for StressBarostat, the box is relaxed too. `fixed` is an N×3 mask of the coordinates to hold,
    or an N mask of the atoms. If it does not converge it warns, and leaves the best state that it found. In any
    precision, the result's energy is good enough to subtract from another's.
    """
    handle, targets = to_context(context), to_targets({} if pressure is None else pressure)
    options = _Options(to_float(maxForce, _FORCE), to_int(maxEvaluations or 0), len(targets), targets)
    if options.maxForce == 0 or maxEvaluations == 0:
        raise openmm.OpenMMException("maxForce and maxEvaluations must be positive.")
    if fixed is not None:
        mask, count = np.asarray(fixed), context.getSystem().getNumParticles()
        if mask.shape not in ((count,), (count, 3)) or not np.isin(mask, (0, 1)).all():
            raise openmm.OpenMMException(
                f"`fixed` must be a mask of True and False with the shape ({count}, 3) or ({count},)."
            )
        mask = np.ascontiguousarray(np.broadcast_to(mask.reshape(count, -1), (count, 3)), bool)
        options.fixed = address(mask)
    found = fetch(_Result, "relax", handle, ctypes.byref(options))
    if not found.converged:
        warnings.warn(decode(found.message), RuntimeWarning, stacklevel=2)
    return RelaxResult(
        found.converged,
        found.maxForce * _FORCE,
        found.maxPressureError * unit.bar,
        found.energy * unit.kilojoule_per_mole,
        found.evaluations,
        decode(found.message),
    )
