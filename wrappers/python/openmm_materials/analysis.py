"""Looking at a run: the structure around each atom, and the heat flux."""

import numpy as np
import openmm
from numpy.typing import NDArray
from openmm import unit

from ._library import address, call, to_context, to_int

#: The names of the structure types, in the order of their numbers.
STRUCTURES = ("other", "fcc", "hcp", "bcc", "ico")
_FLUX = unit.kilojoule_per_mole * unit.nanometer / unit.picosecond


def getStructureTypes(context: openmm.Context) -> NDArray[np.intc]:
    """By adaptive common neighbor analysis: 0 other, 1 fcc, 2 hcp, 3 bcc, 4 icosahedral, as in OVITO."""
    handle, types = to_context(context), np.empty(context.getSystem().getNumParticles(), np.intc)
    call("getStructureTypes", handle, address(types), len(types))
    return types


def getCentrosymmetry(context: openmm.Context, neighbors: int = 12) -> unit.Quantity:
    """In nm², over each atom's nearest neighbors: 12 suit fcc, and 8 bcc."""
    handle, values = to_context(context), np.empty(context.getSystem().getNumParticles())
    call("getCentrosymmetry", handle, to_int(neighbors), address(values), len(values))
    return unit.Quantity(values, unit.nanometer**2)


def getHeatFlux(context: openmm.Context) -> unit.Quantity:
    """In kJ/mol nm/ps, and not divided by the volume. It is exact for many-body forces."""
    flux = np.empty(3)
    call("getHeatFlux", to_context(context), address(flux))
    return unit.Quantity(flux, _FLUX)
