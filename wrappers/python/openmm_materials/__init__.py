"""Embedded-atom and charged-pair forces for OpenMM. Importing this package loads its plugins.

Numbers are in OpenMM's units (nm, kJ/mol, e), and Quantities are accepted wherever a number is.
"""

from . import forcefield as forcefield
from . import states as states
from ._library import VERSION as __version__
from .analysis import getCentrosymmetry, getHeatFlux, getStructureTypes
from .charged_pair import ChargedPairForce, PairTerm
from .element_force import EAMForce, MEAMForce
from .force import MaterialsForce
from .forms import ZBL, BornMayerHuggins, Buckingham, Expression, LennardJones, Morse, PairForm, Tabulated
from .meam_potential import MEAMPotential
from .platforms import getPluginLoadFailures, getSupportedPlatforms
from .potential import EAMPotential
from .pressure import StressBarostat, getPressureTensor, getVirial
from .relaxation import RelaxResult, relax
from .swaps import MonteCarloSwaps, SwapStatistics
from .tables import EAMTables
from .units import eV

__all__ = [
    "ZBL",
    "BornMayerHuggins",
    "Buckingham",
    "ChargedPairForce",
    "EAMForce",
    "EAMPotential",
    "EAMTables",
    "Expression",
    "LennardJones",
    "MEAMForce",
    "MEAMPotential",
    "MaterialsForce",
    "MonteCarloSwaps",
    "Morse",
    "PairForm",
    "PairTerm",
    "RelaxResult",
    "StressBarostat",
    "SwapStatistics",
    "Tabulated",
    "__version__",
    "eV",
    "getCentrosymmetry",
    "getHeatFlux",
    "getPluginLoadFailures",
    "getPressureTensor",
    "getStructureTypes",
    "getSupportedPlatforms",
    "getVirial",
    "relax",
]
