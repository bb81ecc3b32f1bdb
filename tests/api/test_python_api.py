"""The Python classes: what goes in comes out, in any units, and bad input is refused with its cause."""

import copy
import dataclasses
import gc
import itertools
import math
import pickle
import sys

import numpy as np
import openmm as mm
import pytest
from openmm import app, unit

import openmm_materials as om
from harness.platforms import REFERENCE

NAN = math.nan
Pair = om.ChargedPairForce


@pytest.fixture(scope="module")
def potential():
    return om.EAMPotential.zhou2004(["Cu", "Ni"])


@pytest.fixture
def eam(potential):
    force = om.EAMForce(potential)
    force.addParticles(["Cu", "Ni"])
    return force


@pytest.fixture
def pair():
    force = Pair(0.9)
    force.setCoulombMethod(Pair.Cutoff)
    force.addParticles(["Na", "Cl"], [1, -1])
    return force


def system_of(force, particles=2):
    system = mm.System()
    for _ in range(particles):
        system.addParticle(60)
    system.addForce(force)
    return system


def dimer(force, distance=0.25):
    context = REFERENCE.context(system_of(force))
    context.setPositions([(0, 0, 0), (distance, 0, 0)])
    return context


def energy(context):
    return context.getState(energy=True).getPotentialEnergy().value_in_unit(unit.kilojoule_per_mole)


@pytest.mark.parametrize(
    "elements",
    [
        ["Ni", "Cu", "Ni"],
        np.array(["Ni", "Cu", "Ni"]),
        np.array([b"Ni", b"Cu", b"Ni"]),
        np.array(["Ni", "Cu", "Ni"], dtype=object),
        [app.element.nickel, app.element.copper, "Ni"],
        iter(("Ni", "Cu", "Ni")),
    ],
)
def test_particles_come_from_any_sequence_of_names(eam, elements):
    assert eam.addParticle(None) == 2
    assert eam.addParticles(elements) == 3
    assert eam.addParticles([]) == 6
    assert eam.getParticleElements() == ["Cu", "Ni", None, "Ni", "Cu", "Ni"]


def test_millions_of_particles_in_one_call():
    force = Pair(1.0)
    force.addParticles(np.tile(["Mg", "O"], 1_000_000), np.tile([2, -2], 1_000_000))
    assert force.getNumParticles() == 2_000_000
    assert force.getParticleParameters(1_999_999) == ("O", -2 * unit.elementary_charge)


def test_a_new_potential_keeps_elements_by_name(eam):
    eam.setPotential(om.EAMPotential.zhou2004(["Al", "Ni", "Cu"]))
    assert eam.getParticleElements() == ["Cu", "Ni"]
    with pytest.raises(mm.OpenMMException, match="Cu"):
        eam.setPotential(om.EAMPotential.zhou2004("Ni"))
    assert eam.getPotential().elements == ["Al", "Ni", "Cu"]


def test_quantities_are_converted(pair):
    ev, angstrom = 96.48533212331, unit.angstrom
    pair.setCutoffDistance(8 * angstrom)
    pair.setDampingParameter(0.25 / angstrom)
    pair.addParticles(["Na", "Na"], [0.5 * unit.elementary_charge, 0.25])
    pair.addParticles(["Na"], np.array([0.75]) * unit.elementary_charge)
    pair.addPairTerm("Na", "Cl", om.Buckingham(2 * om.eV, 0.3 * angstrom, 5 * om.eV * angstrom**6), 7 * angstrom)
    pair.addPairTerm("Na", "Cl", om.Expression("C/r^6", C=5 * om.eV * angstrom**6), switch=6 * angstrom)
    assert pair.getCutoffDistance() / unit.nanometer == pytest.approx(0.8)
    assert pair.getDampingParameter() * unit.nanometer == pytest.approx(2.5)
    assert [pair.getParticleParameters(i)[1] / unit.elementary_charge for i in (2, 3, 4)] == [0.5, 0.25, 0.75]
    assert dataclasses.astuple(pair.getPairTerm(0).form) == pytest.approx((2 * ev, 0.03, 5e-6 * ev))
    assert pair.getPairTerm(0).cutoff / unit.nanometer == pytest.approx(0.7)
    assert pair.getPairTerm(1).form.constants == {"C": pytest.approx(5e-6 * ev)}
    with pytest.raises(TypeError):
        om.Morse(1 * angstrom, 1, 1)


def test_terms_and_exceptions_can_be_changed(pair):
    pair.addParticle(None)
    table = om.Tabulated([5, 4, 3, 2, 1], 0.1, 0.9)
    pair.addPairTerm("Na", "Cl", om.ZBL(11, 17))
    pair.setPairTerm(0, "Cl", "K", table, shift=True)
    assert pair.getPairTerm(0) == ("Cl", "K", table, None, True, None)
    pair.addException(0, 1, 0.5, 0.25)
    pair.setExceptionParameters(0, 2, 1, 0, 1)
    assert pair.addException(0, 1, 0, 0) == 1
    assert pair.getExceptionParameters(0) == (2, 1, 0, 1)
    with pytest.raises(mm.OpenMMException, match="Duplicate"):
        pair.setExceptionParameters(1, 1, 2, 0, 0)


def test_exceptions_from_bonds_match_nonbonded_forces():
    rng = np.random.default_rng(1)
    bonds = [tuple(map(int, rng.choice(40, 2, replace=False))) for _ in range(45)]  # with rings and branches
    ours, theirs = Pair(1.0), mm.NonbondedForce()
    ours.addParticles(["C"] * 40)
    for _ in range(40):
        theirs.addParticle(1, 1, 1)
    ours.createExceptionsFromBonds(bonds, coulombScales=(0, 0, 0.8), pairScales=(0.1, 0.2, 0.3))
    theirs.createExceptionsFromBonds(bonds, 0.8, 1)
    found = {frozenset(e[:2]): e[2:] for e in map(ours.getExceptionParameters, range(ours.getNumExceptions()))}
    expected = map(theirs.getExceptionParameters, range(theirs.getNumExceptions()))
    assert {key: scales[0] for key, scales in found.items()} == {frozenset(e[:2]): e[2]._value for e in expected}
    assert {key for key, scales in found.items() if scales[1] == 0.1} == set(map(frozenset, bonds))


@pytest.mark.parametrize("exp", [np.exp, math.exp])
def test_a_potential_from_functions(exp):
    strength = {"A": 1.0, "B": 2.0}
    potential = om.EAMPotential.fromFunctions(
        ["A", "B"],
        [10, 20],
        embedding=lambda element, rho: strength[element] * rho**2 * om.eV,
        density=lambda source, host, r: (strength[source] + 10 * strength[host]) * exp(-10 * r),
        pair=lambda a, b, r: strength[a] * strength[b] / r**2,
        cutoff=6 * unit.angstrom,
        rhoMax=10,
    )
    force = om.EAMForce(potential)
    force.addParticles(["A", "B"])
    expected = 96.48533212331 * (12**2 + 2 * 21**2) * math.exp(-5) + 2 / 0.25**2
    assert energy(dimer(force)) == pytest.approx(expected, rel=1e-9)
    assert potential.pair("B", "A", [0.25, 0.7], derivative=True) == pytest.approx([-4 / 0.25**3, 0])
    assert potential.density("A", 2.5 * unit.angstrom, host="B") == pytest.approx(21 * math.exp(-2.5))
    assert potential.embedding("B", 3) == pytest.approx(18 * 96.48533212331)


def test_a_potential_survives_its_tables_pickle_and_a_file(potential, tmp_path):
    potential.write(tmp_path / "métal à deux.eam.alloy")
    read = om.EAMPotential.read(tmp_path / "métal à deux.eam.alloy")
    for other in om.EAMPotential(potential.tables), pickle.loads(pickle.dumps(potential)), read:
        assert (other.elements, other.masses, other.cutoff) == (["Cu", "Ni"], potential.masses, potential.cutoff)
        np.testing.assert_array_equal(other.tables.rPhi, potential.tables.rPhi)


def from_arrays(**changes):
    arrays = {"embedding": np.ones(10), "density": np.ones(10), "cutoff": 0.5, "rhoMax": 1}
    return om.EAMPotential.fromArrays("X", 1, **arrays | changes)


def from_functions(**changes):
    functions = {"embedding": lambda _, rho: rho, "density": lambda a, b, r: r, "cutoff": 0.5, "rhoMax": 1}
    return om.EAMPotential.fromFunctions(["X", "Y"], [1, 2], **functions | changes)


BAD_INPUT = [
    (lambda eam, pair: eam.addParticles(["Cu", "Fe"]), "Fe.*Cu, Ni"),
    (lambda eam, pair: eam.setParticleElement(0, "Cu\0"), "null character"),
    (lambda eam, pair: eam.setParticleElement(-1, "Cu"), "out of range"),
    (lambda eam, pair: eam.setParticleElement(2**32, "Ni"), "out of range"),
    (lambda eam, pair: eam.getPotential().pair("Cu", "Cu", NAN), "finite"),
    (lambda eam, pair: pair.addParticles(["Na", "Na"], [1, NAN]), "particle 3 must be finite"),
    (lambda eam, pair: pair.addParticles(["Na", "Na"], [1]), "2 types"),
    (lambda eam, pair: pair.addParticle(""), "empty"),
    (lambda eam, pair: pair.setParticleParameters(0, "Cl", math.inf), "finite"),
    (lambda eam, pair: pair.getParticleParameters(2), "out of range"),
    (lambda eam, pair: pair.getPairTerm(0), "out of range"),
    (lambda eam, pair: pair.getExceptionParameters(0), "out of range"),
    (lambda eam, pair: pair.setCutoffDistance(0), "positive"),
    (lambda eam, pair: pair.setCoulombMethod(6), "out of range"),
    (lambda eam, pair: pair.setMixingRule(-1), "out of range"),
    (lambda eam, pair: pair.setDampingParameter(-1), "not negative"),
    (lambda eam, pair: pair.setDielectric(NAN), "finite"),
    (lambda eam, pair: pair.setEwaldErrorTolerance(0), "between"),
    (lambda eam, pair: pair.addException(0, 0, 1, 1), "itself"),
    (lambda eam, pair: pair.addException(0, 2, 1, 1), "out of range"),
    (lambda eam, pair: pair.addException(0, 1, NAN, 1), "finite"),
    (lambda eam, pair: pair.createExceptionsFromBonds([(0, 1), (1, 2)]), "out of range"),
    (lambda eam, pair: pair.createExceptionsFromBonds([(0, 1)], (0, 0)), "three scales"),
    (lambda eam, pair: pair.addPairTerm("Na", "Cl", om.Morse(1, NAN, 1)), "finite"),
    (lambda eam, pair: pair.addPairTerm("Na", "Cl", om.ZBL(1, 1), cutoff=0), "positive"),
    (lambda eam, pair: pair.addPairTerm("Na", "Cl", om.ZBL(1, 1), switch=-1), "not negative"),
    (lambda eam, pair: pair.addPairTerm("Na", "Cl", om.Expression("1/(r")), "not valid"),
    (lambda eam, pair: pair.addPairTerm("Na", "Cl", om.Expression("")), "not valid"),
    (lambda eam, pair: pair.addPairTerm("Na", "Cl", om.Expression("A/r")), "variable A"),
    (lambda eam, pair: pair.addPairTerm("Na", "Cl", om.Expression("A/r", A=NAN)), "finite"),
    (lambda eam, pair: pair.addPairTerm("Na", "Cl", om.Expression("(" * 10**6)), "at most"),
    (lambda eam, pair: from_arrays(pair=np.ones(9)), "shape"),
    (lambda eam, pair: from_arrays(embedding=np.ones((2, 10))), "shape"),
    (lambda eam, pair: from_arrays(density=[]), "points"),
    (lambda eam, pair: from_arrays(embedding=np.full(10, NAN)), "finite"),
    (lambda eam, pair: from_arrays(cutoff=NAN), "finite"),
    (lambda eam, pair: from_arrays(rMax=0.2), "short of the cutoff"),
    (lambda eam, pair: from_functions(numPoints=10**9), "limit"),
    (lambda eam, pair: from_functions(pair=lambda a, b, r: r * (a == "X")), "the same for"),
]


@pytest.mark.parametrize(("action", "message"), BAD_INPUT)
def test_bad_input_is_refused_and_changes_nothing(eam, pair, action, message):
    before = [mm.XmlSerializer.serialize(force) for force in (eam, pair)]
    with pytest.raises(mm.OpenMMException, match=message):
        action(eam, pair)
    assert [mm.XmlSerializer.serialize(force) for force in (eam, pair)] == before


@pytest.mark.parametrize(
    "action",
    [
        lambda eam, pair: om.EAMForce("Cu.eam"),
        lambda eam, pair: om.EAMPotential("Cu.eam"),
        lambda eam, pair: eam.addParticles("Cu"),
        lambda eam, pair: eam.addParticles([0.0, 1.0]),
        lambda eam, pair: eam.getParticleElement(0.5),
        lambda eam, pair: eam.getVirial(mm.System()),
        lambda eam, pair: eam.setPeriodicAxes("p", "p", "f"),
        lambda eam, pair: om.EAMForce.cast(pair),
        lambda eam, pair: pair.addPairTerm("Na", "Cl", "1/r"),
        lambda eam, pair: pair.addPairTerm("Na", None, om.ZBL(1, 1)),
        lambda eam, pair: pair.addPairTerm("Na", "Cl", om.ZBL(1, 1), switch=True),
    ],
)
def test_arguments_of_the_wrong_type(eam, pair, action):
    with pytest.raises(TypeError):
        action(eam, pair)


def test_a_context_refuses_the_wrong_number_of_particles(eam):
    with pytest.raises(mm.OpenMMException, match="EAMForce has 2 particles, but the System has 3"):
        REFERENCE.context(system_of(eam, 3))


def test_charges_are_never_ignored_by_default():
    force = Pair(0.9)
    force.addParticles(["Na", "Cl"], [1, -1])
    with pytest.raises(mm.OpenMMException, match="no Coulomb method"):
        dimer(copy.deepcopy(force))
    force.setCoulombMethod(Pair.NoCoulomb)
    assert energy(dimer(force)) == 0


def test_debye_needs_its_screening_length(pair):
    pair.setCoulombMethod(Pair.Debye)
    with pytest.raises(mm.OpenMMException, match="setDampingParameter"):
        dimer(copy.deepcopy(pair))
    pair.setDampingParameter(4)
    assert energy(dimer(pair)) == pytest.approx(-138.93545764438 / 0.25 / math.e)


def test_a_misspelled_type_is_refused_but_an_unused_one_is_not(pair):
    pair.addPairTerm("Na", "K", om.ZBL(11, 19))
    pair.addPairTerm("Na", "Na", om.Morse(0, 10, 0.3))
    assert energy(dimer(copy.deepcopy(pair))) == pytest.approx(-138.93545764438 / 0.25)
    pair.addPairTerm("Na", "CL ", om.ZBL(11, 17))
    with pytest.raises(mm.OpenMMException, match=r"'CL '.*'Cl'"):
        dimer(pair)


def test_bonds_can_come_from_a_topology(pair):
    topology = app.Topology()
    residue = topology.addResidue("NaCl", topology.addChain())
    topology.addBond(*(topology.addAtom(name, None, residue) for name in ("Na", "Cl")))
    pair.createExceptionsFromBonds(topology.bonds())
    assert pair.getExceptionParameters(0) == (0, 1, 0, 0)


def test_the_tail_correction_refuses_an_open_axis(pair):
    pair.setUseTailCorrection(True)
    pair.setPeriodicAxes(True, True, False)
    with pytest.raises(mm.OpenMMException, match="z axis is open"):
        dimer(pair)


def test_statistics_and_timing(eam):
    context = dimer(eam)
    energy(context)
    assert sum(eam.getStatistics(context)["seconds"].values()) == 0
    eam.setTimingEnabled(context, True)
    energy(context)
    statistics = eam.getStatistics(context)
    assert statistics.pop("seconds")["force"] > 0
    assert set(statistics) == {"list_builds", "neighbors_per_atom", "atoms_past_table", "table_error", "bytes"}
    assert statistics["neighbors_per_atom"] == 1


def test_cast_and_isinstance(eam, pair):
    system = system_of(eam)
    system.addForce(pair)
    system.addForce(mm.CMMotionRemover())
    forces = system.getForces()
    assert list(map(om.EAMForce.isinstance, forces)) == [True, False, False]
    assert list(map(om.MaterialsForce.isinstance, [*forces, "text"])) == [True, True, False, False]
    om.EAMForce.cast(forces[0]).setParticleElement(0, None)
    assert eam.getParticleElement(0) is None
    assert type(om.MaterialsForce.cast(forces[1])) is Pair


def test_a_cast_force_outlives_the_object_that_it_came_from(eam):
    force = om.EAMForce.cast(mm.XmlSerializer.deserialize(mm.XmlSerializer.serialize(eam)))
    gc.collect()
    assert energy(dimer(force)) == energy(dimer(eam))


def test_a_force_whose_system_is_gone_raises(eam, potential):
    plain = system_of(eam).getForce(0)
    assert not om.EAMForce.isinstance(plain)
    others = [om.EAMForce(potential) for _ in range(10)]  # one may well take its address
    with pytest.raises(mm.OpenMMException, match="no longer exists"):
        eam.addParticle("Cu")
    for action in eam.getName, lambda: mm.System().addForce(eam), lambda: copy.deepcopy(eam), lambda: pickle.dumps(eam):
        with pytest.raises((mm.OpenMMException, TypeError)):
            action()
    assert "deleted" in repr(eam)
    assert not any(other.getNumParticles() for other in others)


def test_a_context_outlives_a_force_that_was_removed(eam):
    context = dimer(eam)
    before = energy(context)
    context.getSystem().removeForce(0)
    assert energy(context) == before


def test_ctrl_c_anywhere_in_add_force_frees_nothing_twice():
    def add_until(last_event, system, force):
        events = itertools.count()

        def trace(frame, _event, _argument):
            frame.f_trace_opcodes = True
            if next(events) == last_event:
                raise KeyboardInterrupt
            return trace

        sys.settrace(trace)
        try:
            system.addForce(force)
        except (KeyboardInterrupt, TypeError):  # the second, if it lands while SWIG reads the pointer
            return False
        finally:
            sys.settrace(None)
        return True

    for last_event in itertools.count():
        system, force = mm.System(), om.ChargedPairForce(1)
        finished = add_until(last_event, system, force)
        del force
        assert all(map(om.ChargedPairForce.isinstance, system.getForces()))
        if finished:
            break
    assert last_event > 20


def test_types_may_be_integers():
    force = om.ChargedPairForce(1)
    force.addParticles(np.array([1, 2, 10]))
    force.addParticles([2, "2", None])
    force.setParticleParameters(force.addParticle(np.int32(3)), 4, 0)
    force.addPairTerm(1, np.int64(2), om.Morse(1, 10, 0.3))
    assert force.getParticleTypes() == ["1", "2", "10", "2", "2", None, "4"]
    assert force.getPairTerm(0)[:2] == ("1", "2")


@pytest.mark.parametrize("types", [("H", "He"), ("H", "O")])
def test_terms_of_which_none_applies_are_refused(types):
    system, force = mm.System(), om.ChargedPairForce(1)
    for name in types:
        system.addParticle(1)
        force.addParticle(name)
    force.addPairTerm("Mg", "O", om.Morse(1, 10, 0.3))
    system.addForce(force)
    with pytest.raises(mm.OpenMMException, match=f"None of the pair terms.*'Mg' and 'O'.*are {', '.join(types)}"):
        mm.Context(system, mm.VerletIntegrator(0), mm.Platform.getPlatform("Reference"))
