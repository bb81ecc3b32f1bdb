"""Monte Carlo swaps, which order an alloy."""

import ctypes
import itertools
from collections.abc import Iterable
from ctypes import c_bool, c_char_p, c_double, c_longlong
from typing import NamedTuple

import openmm
from openmm import unit

from ._library import fetch, to_context, to_strings
from .force import Name, from_name
from .plugin_force import PluginForce, setting
from .units import Value, to_float


class SwapStatistics(NamedTuple):
    trials: int
    accepted: int
    energyChange: unit.Quantity  # summed over the accepted swaps
    isLocal: bool  # a trial costs only its neighborhood, and not a whole energy


class _Statistics(ctypes.Structure):
    _fields_ = (("trials", c_longlong), ("accepted", c_longlong), ("energyChange", c_double), ("isLocal", c_bool))


class MonteCarloSwaps(PluginForce):
    """Exchanges the positions of unlike atoms by the Metropolis rule, every `frequency` steps or in `attempt`.

    Each atom keeps its element, mass and velocity. Atoms that are fixed, bonded or in none of our forces are left
    alone, and so are those not among `elements`, if it is given. This is no thermostat. A change to a setting reaches
    every Context at once.
    """

    getTemperature, setTemperature = setting("Temperature", float, unit.kelvin)
    getFrequency, setFrequency = setting("Frequency", int)
    getTrialsPerAtom, setTrialsPerAtom = setting("TrialsPerAtom", float)
    getRandomNumberSeed, setRandomNumberSeed = setting("RandomNumberSeed", int)

    def __init__(
        self,
        temperature: Value,
        frequency: int = 100,
        trialsPerAtom: float = 0.1,
        elements: Iterable[Name] | None = None,
    ) -> None:
        names = to_strings(() if elements is None else [elements] if isinstance(elements, str) else list(elements))
        if elements is not None and len(names) < 2:
            raise openmm.OpenMMException("`elements` must name at least two, or be None for all of them.")
        self._create("MonteCarloSwaps_create", to_float(temperature, unit.kelvin), names, len(names))
        self.setFrequency(frequency)
        self.setTrialsPerAtom(trialsPerAtom)

    def getElements(self) -> list[str] | None:
        names = (from_name(fetch(c_char_p, "MonteCarloSwaps_getElement", self._handle(), k)) for k in itertools.count())
        return list(iter(lambda: next(names) or "", "")) or None

    def attempt(self, context: openmm.Context, trials: int) -> int:
        """Makes trials now, without dynamics, and returns the number accepted."""
        if trials != int(trials) or abs(trials) > 2**53:
            raise openmm.OpenMMException(f"The number of trials must be a whole number up to 2^53, and is {trials}.")
        return int(fetch(c_longlong, "MonteCarloSwaps_attempt", self._handle(), to_context(context), int(trials)).value)

    def getStatistics(self, context: openmm.Context) -> SwapStatistics:
        """Since the Context was made. A checkpoint holds them."""
        made = fetch(_Statistics, "MonteCarloSwaps_getStatistics", self._handle(), to_context(context))
        return SwapStatistics(made.trials, made.accepted, made.energyChange * unit.kilojoule_per_mole, made.isLocal)
