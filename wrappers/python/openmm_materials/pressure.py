"""The pressure of a whole System, and a barostat that works from it."""

import ctypes
from collections.abc import Mapping
from ctypes import c_char_p, c_double, c_int

import numpy as np
import openmm
from openmm import unit

from ._library import address, call, decode, fetch, to_bytes, to_context
from .plugin_force import PluginForce, setting
from .units import Floats, Value, to_float

#: One pressure for all the periodic axes, or one for each of some components, as in {"xx=yy": 0, "xy": 5000}.
Pressure = Value | Mapping[str, Value]


class Target(ctypes.Structure):
    _fields_ = (("components", c_char_p), ("pressure", c_double))


def to_targets(pressure: Pressure) -> "ctypes.Array[Target]":
    by_name = pressure if isinstance(pressure, Mapping) else {"all": pressure}
    targets = [Target(to_bytes(name), to_float(value, unit.bar)) for name, value in by_name.items()]
    return (Target * len(targets))(*targets)


def _tensor(name: str, context: openmm.Context) -> Floats:
    values = np.empty((3, 3))
    call(name, to_context(context), address(values))
    return values


def getPressureTensor(context: openmm.Context) -> unit.Quantity:
    """The whole System's, for the forces that the integrator applies: 3×3, in bar, with the kinetic part.

    Molecules count as wholes, so bonds, constraints and virtual sites are all allowed for. An external force or an
    electric field has no share.
    """
    return unit.Quantity(_tensor("getPressureTensor", context), unit.bar)


def getVirial(context: openmm.Context) -> unit.Quantity:
    """Minus the energy's derivative by a strain that moves every atom, bonded or not: 3×3, in kJ/mol."""
    return unit.Quantity(_tensor("getVirial", context), unit.kilojoule_per_mole)


class StressBarostat(PluginForce):
    """Holds each component of the box at a pressure, strains it at a rate, or leaves it fixed, under any integrator.

    `pressure` is a number, with which the box keeps its shape, or a dict such as {"xx=yy": 0, "zz": 0, "xy": 5000}, in
    bar. "=" couples components. This is no thermostat: `temperature` sets only the size of the box's fluctuations.
    A change to a setting reaches every Context at its next step.
    """

    getTemperature, setTemperature = setting("Temperature", float, unit.kelvin)
    getFrequency, setFrequency = setting("Frequency", int)
    getRandomNumberSeed, setRandomNumberSeed = setting("RandomNumberSeed", int)

    def __init__(self, pressure: Pressure, temperature: Value, frequency: int = 20) -> None:
        targets = to_targets(pressure)
        self._create("StressBarostat_create", targets, len(targets), to_float(temperature, unit.kelvin))
        self.setFrequency(frequency)

    def getPressure(self) -> Pressure:
        targets = (Target * 6)()
        count = fetch(c_int, "StressBarostat_getPressure", self._handle(), targets).value
        by_name = {decode(target.components): target.pressure * unit.bar for target in targets[:count]}
        return by_name["all"] if list(by_name) == ["all"] else by_name

    def setPressure(self, pressure: Pressure) -> None:
        """Replaces all the targets. A component with neither a target nor a rate stays fixed."""
        targets = to_targets(pressure)
        call("StressBarostat_setPressure", self._handle(), targets, len(targets))

    def getStrainRate(self, component: str) -> unit.Quantity:
        rate = fetch(c_double, "StressBarostat_getStrainRate", self._handle(), to_bytes(component))
        return rate.value / unit.picosecond

    def setStrainRate(self, component: str, rate: Value) -> None:
        """Engineering strain a ps, from the size that the box has when the component is first given a rate."""
        call("StressBarostat_setStrainRate", self._handle(), to_bytes(component), to_float(rate, unit.picosecond**-1))

    def updateParametersInContext(self, context: openmm.Context) -> None:
        """Checks the settings and gives them to a Context now, without waiting for its next step."""
        call("StressBarostat_updateParametersInContext", self._handle(), to_context(context))
