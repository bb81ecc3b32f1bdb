"""The electronvolt, and conversion of Quantities to OpenMM's units."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from openmm import unit

KJ_PER_MOL_IN_EV = 96.48533212331
NM_IN_ANGSTROM = 0.1

#: An electronvolt for each particle, which makes it a molar energy like OpenMM's own.
eV = unit.Unit({unit.ScaledUnit(KJ_PER_MOL_IN_EV, unit.kilojoule_per_mole, "electronvolt", "eV"): 1.0})

Floats = NDArray[np.float64]

#: A number or an array in OpenMM's units, or a Quantity.
Value = Any


def to_float(value: Value, in_unit: unit.Unit = unit.dimensionless) -> float:
    if unit.is_quantity(value):
        value = value.value_in_unit(in_unit)
    if isinstance(value, (str, bytes)):
        raise TypeError(f"Expected a number or a Quantity, not {value!r}.")
    return float(value)


def to_array(values: Value, in_unit: unit.Unit) -> Floats:
    """Takes a Quantity of numbers, or a sequence of numbers or of Quantities."""
    if unit.is_quantity(values):
        values = values.value_in_unit(in_unit)
    elif isinstance(values, (list, tuple)) and not {float, int, np.float64}.issuperset(map(type, values)):
        values = [to_array(value, in_unit) for value in values]
    return np.asarray(values, dtype=np.float64, order="C")
