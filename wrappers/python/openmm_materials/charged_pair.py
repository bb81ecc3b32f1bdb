"""The force of charges and short-range pair terms."""

from collections.abc import Iterable, Sequence
from ctypes import byref, c_char_p, c_double, c_int
from typing import Any, NamedTuple

import numpy as np
import openmm
from openmm import unit

from . import _library
from ._library import address, call, decode, fetch, to_bytes, to_int, to_strings
from .force import MaterialsForce, Name, encode_names, from_name, to_name
from .forms import FORMS, Expression, PairForm, Tabulated
from .plugin_force import setting
from .units import Value, to_array, to_float


class PairTerm(NamedTuple):
    """The arguments of `ChargedPairForce.addPairTerm`."""

    type1: Name
    type2: Name
    form: PairForm
    cutoff: Value | None
    shift: bool
    switch: Value | None


class ChargedPairForce(MaterialsForce):
    """Coulomb's law plus short-range terms by pair of types, for ionic solids, melts and glasses.

    Each particle has a charge and a type, which is any name or integer, or None if it takes no part. Terms on one
    pair add up, and a pair with no term feels only the charges.
    """

    NoCoulomb, Cutoff, Debye, Wolf, DSF, PME = range(6)
    NoMixing, LorentzBerthelot, Geometric = range(3)

    def __init__(self, cutoff: Value) -> None:
        self._create("ChargedPairForce_create", to_float(cutoff, unit.nanometer))

    def _call(self, name: str, *arguments: Any) -> None:
        call("ChargedPairForce_" + name, self._handle(), *arguments)

    def _get(self, result_type: Any, name: str) -> Any:
        return fetch(result_type, "ChargedPairForce_" + name, self._handle()).value

    getCutoffDistance, setCutoffDistance = setting("CutoffDistance", float, unit.nanometer)
    #: A Context refuses charged particles until a method has been chosen, even if the choice is NoCoulomb.
    getCoulombMethod, setCoulombMethod = setting("CoulombMethod", int)
    #: α for Wolf and DSF, which is 2/nm unless set, and κ for Debye, which must be set.
    getDampingParameter, setDampingParameter = setting("DampingParameter", float, unit.nanometer**-1)
    #: PME's force error is no larger than NonbondedForce's at the same tolerance. The default is 5e-4.
    getEwaldErrorTolerance, setEwaldErrorTolerance = setting("EwaldErrorTolerance")
    getDielectric, setDielectric = setting("Dielectric")
    #: How Lennard-Jones terms between unlike types follow from those between like types.
    getMixingRule, setMixingRule = setting("MixingRule", int)
    #: Whether to add the short-range terms past their cutoffs, for a uniform density.
    getUseTailCorrection, setUseTailCorrection = setting("UseTailCorrection", bool)
    #: A uniform field in V/nm. It has an energy, but no barostat and no virial feels it.
    getElectricField, setElectricField = setting("ElectricField", float, unit.volt / unit.nanometer, size=3)

    def addParticle(self, type: Name | None, charge: Value = 0.0) -> int:
        """Returns the particle's index."""
        self._call("addParticle", to_name(type), to_float(charge, unit.elementary_charge))
        return self.getNumParticles() - 1

    def addParticles(self, types: Iterable[Name | None], charges: Value | None = None) -> int:
        """Adds all of the particles or none, and returns the index of the first."""
        first = self.getNumParticles()
        *encoded, count = encode_names(types)
        values = np.zeros(count) if charges is None else to_array(charges, unit.elementary_charge)
        if values.shape != (count,):
            raise openmm.OpenMMException(f"There are {count} types, but the charges have the shape {values.shape}.")
        self._call("addParticles", *encoded, address(values), count)
        return first

    def getParticleParameters(self, index: int) -> tuple[str | None, unit.Quantity]:
        """The type and the charge."""
        name, charge = c_char_p(), c_double()
        self._call("getParticleParameters", to_int(index), byref(name), byref(charge))
        return from_name(name), unit.Quantity(charge.value, unit.elementary_charge)

    def setParticleParameters(self, index: int, type: Name | None, charge: Value) -> None:
        self._call("setParticleParameters", to_int(index), to_name(type), to_float(charge, unit.elementary_charge))

    def getParticleTypes(self) -> list[str | None]:
        return self._type_names()

    def getNumPairTerms(self) -> int:
        return int(self._get(c_int, "getNumPairTerms"))

    def addPairTerm(
        self,
        type1: Name,
        type2: Name,
        form: PairForm,
        cutoff: Value | None = None,
        shift: bool = False,
        switch: Value | None = None,
    ) -> int:
        """Adds a term between two types, and returns its index.

        The cutoff is the force's unless given. `shift` subtracts the energy at the cutoff. `switch` is the distance
        from which a polynomial is added, so that the energy and its first two derivatives vanish at the cutoff.
        """
        self._call("addPairTerm", byref(_to_c(PairTerm(type1, type2, form, cutoff, shift, switch))))
        return self.getNumPairTerms() - 1

    def getPairTerm(self, index: int) -> PairTerm:
        return _from_c(fetch(_library.Term, "ChargedPairForce_getPairTerm", self._handle(), to_int(index)))

    def setPairTerm(
        self,
        index: int,
        type1: Name,
        type2: Name,
        form: PairForm,
        cutoff: Value | None = None,
        shift: bool = False,
        switch: Value | None = None,
    ) -> None:
        self._call("setPairTerm", to_int(index), byref(_to_c(PairTerm(type1, type2, form, cutoff, shift, switch))))

    def getNumExceptions(self) -> int:
        return int(self._get(c_int, "getNumExceptions"))

    def addException(self, particle1: int, particle2: int, coulombScale: float, pairScale: float) -> int:
        """Scales the nearest image of a pair of particles that were already added. Returns the exception's index."""
        self._call("addException", to_int(particle1), to_int(particle2), to_float(coulombScale), to_float(pairScale))
        return self.getNumExceptions() - 1

    def getExceptionParameters(self, index: int) -> tuple[int, int, float, float]:
        """The two particles, the Coulomb scale and the short-range scale."""
        first, second, coulomb, pair = c_int(), c_int(), c_double(), c_double()
        self._call("getExceptionParameters", to_int(index), byref(first), byref(second), byref(coulomb), byref(pair))
        return first.value, second.value, coulomb.value, pair.value

    def setExceptionParameters(
        self, index: int, particle1: int, particle2: int, coulombScale: float, pairScale: float
    ) -> None:
        indices = map(to_int, (index, particle1, particle2))
        self._call("setExceptionParameters", *indices, to_float(coulombScale), to_float(pairScale))

    def createExceptionsFromBonds(
        self,
        bonds: Iterable[Sequence[Any]],
        coulombScales: Sequence[float] = (0, 0, 0.5),
        pairScales: Sequence[float] = (0, 0, 0.5),
    ) -> None:
        """Adds an exception for each pair that is one, two or three bonds apart, with the scales in that order.

        A bond is two indices or two atoms, so `Topology.bonds()` will do.
        """
        ends = np.array([(_index(first), _index(second)) for first, second in bonds], dtype=np.intc)
        scales = [to_array(values, unit.dimensionless) for values in (coulombScales, pairScales)]
        if any(values.shape != (3,) for values in scales):
            raise openmm.OpenMMException("Give three scales of each kind: for 1-2, 1-3 and 1-4 pairs.")
        self._call("createExceptionsFromBonds", address(ends), to_int(len(ends)), *map(address, scales))


def _index(particle: Any) -> int:
    return to_int(getattr(particle, "index", particle))


def _to_c(term: PairTerm) -> _library.Term:
    form = term.form
    kind = next((kind for kind, known in enumerate(FORMS) if isinstance(form, known)), None)
    if kind is None:
        raise TypeError(f"Expected one of {', '.join(known.__name__ for known in FORMS)}, not {form!r}.")
    if isinstance(term.switch, (bool, np.bool_)):
        raise TypeError("switch is the distance at which switching starts, or None.")
    parameters = form._parameters()
    result = _library.Term(
        type1=to_bytes(term.type1),
        type2=to_bytes(term.type2),
        form=kind,
        parameters=(c_double * len(parameters))(*parameters),
        numParameters=len(parameters),
        shift=bool(term.shift),
    )
    if term.cutoff is not None:
        result.hasCutoff, result.cutoff = True, to_float(term.cutoff, unit.nanometer)
    if term.switch is not None:
        result.hasSwitch, result.switchStart = True, to_float(term.switch, unit.nanometer)
    if isinstance(form, Expression):
        result.expression, result.parameterNames = to_bytes(form.expression), to_strings(list(form.constants))
    return result


def _from_c(term: _library.Term) -> PairTerm:
    kind, parameters = FORMS[term.form], term.parameters[: term.numParameters]
    form: PairForm
    if kind is Expression:
        names = map(decode, term.parameterNames[: term.numParameters])
        form = Expression(decode(term.expression), **dict(zip(names, parameters, strict=True)))
    elif kind is Tabulated:
        form = Tabulated(parameters[2:], *parameters[:2])
    else:
        form = kind(*parameters)
    cutoff = unit.Quantity(term.cutoff, unit.nanometer) if term.hasCutoff else None
    switch = unit.Quantity(term.switchStart, unit.nanometer) if term.hasSwitch else None
    return PairTerm(decode(term.type1), decode(term.type2), form, cutoff, term.shift, switch)
