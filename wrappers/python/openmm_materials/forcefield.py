"""Our forces' tags in `openmm.app.ForceField`. Importing the package registers them."""

from collections.abc import Collection, Mapping
from dataclasses import fields
from typing import Any
from xml.etree.ElementTree import Element

import openmm
from openmm import OpenMMException, app
from openmm.app import forcefield

from .charged_pair import ChargedPairForce
from .element_force import force_for
from .force import MaterialsForce
from .forms import FORMS, Expression, PairForm, Tabulated
from .meam_potential import MEAMPotential
from .potential import EAMPotential

_COULOMB_METHODS = ("NoCoulomb", "Cutoff", "Debye", "Wolf", "DSF", "PME")
_MIXING_RULES = ("NoMixing", "LorentzBerthelot", "Geometric")
_SCALES = ("coulombScales", "pairScales")
_SETTINGS = ("coulomb", "cutoff", "damping", "dielectric", "mixing", "tailCorrection", "electricField", *_SCALES)
_TERM_OPTIONS = ("type1", "type2", "class1", "class2", "cutoff", "shift", "switch")
_FORMS = {form.__name__: form for form in FORMS}


def _refuse_others(element: Element, attributes: Collection[str], children: Collection[str] = ()) -> None:
    """ForceField skips what it does not know, which would let a misspelt name change the physics."""
    for kind, names, known in (
        ("attribute", element.attrib, attributes),
        ("child", [child.tag for child in element], children),
    ):
        for name in names:
            if name not in known:
                takes = ", ".join(known) or "none"
                raise OpenMMException(f"<{element.tag}> has an unknown {kind}, '{name}'. It takes: {takes}.")


def _text(element: Element, name: str) -> str:
    if name not in element.attrib:
        raise OpenMMException(f"<{element.tag}> needs the attribute '{name}'.")
    return element.attrib[name]


def _to_number(text: str, where: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise OpenMMException(f"{where} must be a number, and is '{text}'.") from None


def _number(element: Element, name: str) -> float:
    return _to_number(_text(element, name), f"The {name} of <{element.tag}>")


def _numbers(text: str, name: str) -> list[float]:
    return [_to_number(word, f"Each of the {name}") for word in text.split()]


def _optional_number(element: Element, name: str) -> float | None:
    return _number(element, name) if name in element.attrib else None


def _choice(element: Element, name: str, choices: tuple[str, ...]) -> int:
    """The place of the attribute's value among the choices, in any case. The first is the default."""
    text = element.get(name, choices[0])
    for index, choice in enumerate(choices):
        if choice.lower() == text.lower():
            return index
    raise OpenMMException(f"The {name} of <{element.tag}> must be one of {', '.join(choices)}, and is '{text}'.")


def _flag(element: Element, name: str) -> bool:
    return bool(_choice(element, name, ("false", "true")))


def _atom_types(field: app.ForceField, element: Element, count: int) -> list[set[str]]:
    """The types that a tag's `type` or `class` attributes select. Looked up late, since a later file may add them."""
    selections = field._findAtomTypes(element.attrib, count)
    if None in selections:
        raise OpenMMException(f"<{element.tag}> must name a known atom type or class, and has {element.attrib}.")
    return [set(selection) for selection in selections]


def _add_force(system: openmm.System, force: MaterialsForce, method: Any, args: Mapping[str, Any]) -> None:
    periodic = method not in (app.NoCutoff, app.CutoffNonPeriodic)
    force.setPeriodicAxes(*args.get("periodicAxes", (periodic,) * 3))
    system.addForce(force)


def _read_eam(element: Element) -> EAMPotential:
    _refuse_others(element, ("file", "elements", "zhou2004"), ("File", "Atom"))
    paths = [element.attrib["file"]] if "file" in element.attrib else []
    paths += [_text(child, "file") for child in element.findall("File")]
    if bool(paths) == ("zhou2004" in element.attrib):
        raise OpenMMException("<EAMForce> needs either potential files or the attribute 'zhou2004'.")
    if paths:
        return EAMPotential.read(*paths, elements=element.get("elements", "").split() or None)
    return EAMPotential.zhou2004(element.attrib["zhou2004"].split())


def _read_meam(element: Element) -> MEAMPotential:
    _refuse_others(element, ("library", "parameters", "elements"), ("Atom",))
    return MEAMPotential.read(_text(element, "library"), element.get("parameters"), element.get("elements", "").split())


class ElementForceGenerator:
    """Each <EAMForce> or <MEAMForce> makes one force."""

    def __init__(self, element: Element, field: app.ForceField) -> None:
        for tag, attributes in ("File", ("file",)), ("Atom", ("type", "class", "element")):
            for child in element.findall(tag):
                _refuse_others(child, attributes)
        self.potential = _read_eam(element) if element.tag == "EAMForce" else _read_meam(element)
        self.atoms = element.findall("Atom")
        if not self.atoms:
            raise OpenMMException(f"<{element.tag}> needs an <Atom> for each atom type that takes part.")
        self.field = field

    @staticmethod
    def parseElement(element: Element, field: app.ForceField) -> None:
        field.registerGenerator(ElementForceGenerator(element, field))

    def createForce(self, system: openmm.System, data: Any, method: Any, _cutoff: Any, args: Mapping[str, Any]) -> None:
        elements = {name: _text(tag, "element") for tag in self.atoms for name in _atom_types(self.field, tag, 1)[0]}
        force = force_for(self.potential)
        force.addParticles([elements.get(data.atomType[atom]) for atom in data.atoms])
        _add_force(system, force, method, args)


def _parse_form(element: Element) -> PairForm:
    form = _FORMS[element.tag]
    if form is Expression:
        _refuse_others(element, (*_TERM_OPTIONS, "energy"), ("Constant",))
        return Expression(_text(element, "energy"), **{_text(tag, "name"): _number(tag, "value") for tag in element})
    if form is Tabulated and "file" in element.attrib:
        _refuse_others(element, (*_TERM_OPTIONS, "file", "keyword", "units"))
        return Tabulated.read(element.attrib["file"], _text(element, "keyword"), element.get("units"))
    if form is Tabulated:
        _refuse_others(element, (*_TERM_OPTIONS, "rMin", "rMax"))
        energies = [_to_number(word, "An energy in <Tabulated>") for word in (element.text or "").split()]
        return Tabulated(energies, _number(element, "rMin"), _number(element, "rMax"))
    names = [parameter.name for parameter in fields(form)]
    _refuse_others(element, (*_TERM_OPTIONS, *names))
    return form(*(_number(element, name) for name in names))


def _has_charges(force: openmm.Force) -> bool:
    return isinstance(force, openmm.NonbondedForce) and any(
        force.getParticleParameters(index)[0] for index in range(force.getNumParticles())
    )


class ChargedPairGenerator:
    """All tags make one force together, so that charges from different files see each other."""

    def __init__(self, field: app.ForceField) -> None:
        self.field = field
        self.settings = Element("ChargedPairForce")
        self.charges: list[tuple[Element, float | None]] = []  # None leaves the charge to the residue template
        self.terms: list[tuple[Element, PairForm]] = []

    @staticmethod
    def parseElement(element: Element, field: app.ForceField) -> None:
        generator = next((known for known in field.getGenerators() if isinstance(known, ChargedPairGenerator)), None)
        if generator is None:
            generator = ChargedPairGenerator(field)
            field.registerGenerator(generator)
        generator.merge(element)

    def merge(self, element: Element) -> None:
        _refuse_others(element, _SETTINGS, ("Atom", "UseAttributeFromResidue", *_FORMS))
        for name, value in element.attrib.items():
            if self.settings.attrib.setdefault(name, value) != value:
                raise OpenMMException(f"Two <ChargedPairForce> tags differ in their {name}.")
        from_residue = element.find("UseAttributeFromResidue")
        if from_residue is not None:
            _choice(from_residue, "name", ("charge",))
        for child in element:
            if child.tag == "Atom":
                _refuse_others(child, ("type", "class", "charge") if from_residue is None else ("type", "class"))
                self.charges.append((child, _number(child, "charge") if from_residue is None else None))
            elif child.tag in _FORMS:
                self.terms.append((child, _parse_form(child)))

    def createForce(self, system: openmm.System, data: Any, method: Any, cutoff: Any, args: Mapping[str, Any]) -> None:
        settings = self.settings
        force = ChargedPairForce(_number(settings, "cutoff") if "cutoff" in settings.attrib else cutoff)
        with_terms = self._add_terms(force, set(data.atomType.values()))
        if self._add_particles(force, data, with_terms):
            force.setCoulombMethod(self._coulomb_method(method))
        for name, setter in (("damping", force.setDampingParameter), ("dielectric", force.setDielectric)):
            if name in settings.attrib:
                setter(_number(settings, name))
        force.setEwaldErrorTolerance(args.get("ewaldErrorTolerance", force.getEwaldErrorTolerance()))
        force.setMixingRule(_choice(settings, "mixing", _MIXING_RULES))
        force.setUseTailCorrection(_flag(settings, "tailCorrection"))
        force.setElectricField(_numbers(settings.get("electricField", "0 0 0"), "electricField"))
        _add_force(system, force, method, args)

    def _coulomb_method(self, method: Any) -> int:
        if "coulomb" in self.settings.attrib:
            return _choice(self.settings, "coulomb", _COULOMB_METHODS)
        if method in (app.PME, app.Ewald, app.LJPME):
            return ChargedPairForce.PME
        raise OpenMMException(
            "<ChargedPairForce> has charges: give it the attribute 'coulomb', or pass nonbondedMethod=PME."
        )

    def _add_terms(self, force: ChargedPairForce, present: set[str]) -> set[str]:
        """Returns the types that a term names."""
        named: set[str] = set()
        for tag, form in self.terms:
            firsts, seconds = (types & present for types in _atom_types(self.field, tag, 2))
            named |= firsts | seconds
            cutoff, switch = _optional_number(tag, "cutoff"), _optional_number(tag, "switch")
            for first, second in sorted({(min(a, b), max(a, b)) for a in firsts for b in seconds}):
                force.addPairTerm(first, second, form, cutoff, _flag(tag, "shift"), switch)
        return named

    def _add_particles(self, force: ChargedPairForce, data: Any, with_terms: set[str]) -> bool:
        """Returns whether any is charged."""
        by_type = {name: charge for tag, charge in self.charges for name in _atom_types(self.field, tag, 1)[0]}
        names, charges = [], []
        for atom in data.atoms:
            name = data.atomType[atom]
            charge = by_type.get(name, None if by_type and name in with_terms else 0.0)
            if charge is None and name in by_type:
                charge = data.atomParameters[atom].get("charge")
            if charge is None:
                raise OpenMMException(f"<ChargedPairForce> has no charge for the atom type '{name}'.")
            names.append(name if name in by_type or name in with_terms else None)
            charges.append(charge)
        force.addParticles(names, charges)
        return any(charges)

    def postprocessSystem(self, system: openmm.System, data: Any, _args: Mapping[str, Any]) -> None:
        force = next(ChargedPairForce.cast(each) for each in system.getForces() if ChargedPairForce.isinstance(each))
        if force.getCoulombMethod() != force.NoCoulomb and any(map(_has_charges, system.getForces())):
            raise OpenMMException(
                "Both <ChargedPairForce> and <NonbondedForce> have charges, and those of one would not feel those of "
                "the other. Put all of the charges in one of them."
            )
        scales = {name: _numbers(text, name) for name, text in self.settings.attrib.items() if name in _SCALES}
        force.createExceptionsFromBonds(forcefield._findBondsForExclusions(data, system), **scales)


forcefield.parsers["EAMForce"] = forcefield.parsers["MEAMForce"] = ElementForceGenerator.parseElement
forcefield.parsers["ChargedPairForce"] = ChargedPairGenerator.parseElement
