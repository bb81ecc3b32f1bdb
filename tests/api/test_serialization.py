"""XML: exact round trips, files of every format version, and damage."""

import copy
import pickle
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import openmm as mm
import pytest
from openmm import unit

import openmm_materials as om
from harness.platforms import REFERENCE
from openmm_materials.tables import FORMATS

STORED = Path(__file__).parent / "stored"
serialize, deserialize = mm.XmlSerializer.serialize, mm.XmlSerializer.deserialize

# Never edit or regenerate a stored file: a new format version adds one.
STORED_ENERGIES = {
    "version1.xml": [
        148.604956713,
        148.604956713,
        143.040764083,
        233.636243348,
        393.104088286,
        168.046300432,
        -6.09919637929,
    ],
    "version1_end_mark.xml": [-6.09919637929],
    "version2.xml": [-6.09919637929 - (0.27 * 1 / 3 + 0.1 * -0.3 + 0.1 * -2.5 / 3) * 96.48533212331],
}


def eam_force(format_name):
    def samples(*shape):
        return np.random.default_rng(len(shape)).uniform(0.1, 1, shape)

    adp, he = format_name == "adp", format_name == "eam/he"
    tables = om.EAMTables(
        format=format_name,
        elements=("A<1>", "Bé"),
        atomicNumbers=(1, 2),
        masses=samples(2),
        rhoSpacing=0.5,
        rSpacing=1.1,
        cutoff=5.5,
        rhoMin=-0.5 * he,
        rhoMax=2 - 0.5 * he,
        embedding=samples(2, 5),
        density=samples(2, 2, 6) if format_name in ("eam/fs", "eam/he") else samples(2, 6),
        rPhi=samples(3, 6),
        dipole=samples(3, 6) / 3 if adp else None,
        quadrupole=samples(3, 6) / 7 if adp else None,
        mixing=samples(3) if format_name == "eam/cd" else None,
    )
    force = om.EAMForce(om.EAMPotential(tables, comment='Random, 100% "made up" & naïve'))
    force.addParticles(["Bé", "Bé", None, "A<1>"])
    force.setPeriodicAxes(True, False, True)
    force.setName(f"my {format_name}")
    force.setForceGroup(FORMATS.index(format_name))
    return force


def pair_force():
    force = om.ChargedPairForce(0.9)
    force.setCoulombMethod(force.DSF)
    force.setDampingParameter(2.5)
    force.setEwaldErrorTolerance(1e-5)
    force.setDielectric(1.5)
    force.setMixingRule(force.Geometric)
    force.setUseTailCorrection(True)
    force.addPairTerm("H5'1", "H5'1", om.LennardJones(0.3, 0.2), shift=True)
    force.addParticles(["Na", "Na", None, "Cl"], [1 / 3, 1 / 3, 7, -0.1 - 0.2])
    force.addPairTerm("Na", "Na", om.LennardJones(0.5, 0.25), shift=True)
    force.addPairTerm("Na", "Cl", om.Buckingham(1e5, 0.03, 1e-3), cutoff=0.8)
    force.addPairTerm("Na", "Cl", om.BornMayerHuggins(20, 0.03, 0.27, 1e-3, -1e-5))
    force.addPairTerm("Na", "Cl", om.Morse(10, 20, 0.25), switch=0.7)
    force.addPairTerm("Na", "Cl", om.ZBL(11, 17), cutoff=0.4, switch=0)
    force.addPairTerm("Cl", "Na", om.Tabulated([5, 3, 2, 1, 0], 0.1, 0.9))
    force.addPairTerm("Na", "Na", om.Expression("A*exp(-r/b); b=0.1", A=40))
    force.addException(3, 0, 0.5, 1 / 3)
    force.setName('"salt" & <more>')
    force.setForceGroup(31)
    return force


def everything():
    system = mm.System()
    for _ in range(4):
        system.addParticle(30)
    for force in [*map(eam_force, FORMATS), pair_force()]:
        system.addForce(force)
    return system


def energies(system):
    context = REFERENCE.context(system)
    context.setPositions([(0, 0, 0), (0.27, 0, 0.1), (1, 1, 1), (0.1, 0.25, 0)])
    states = [context.getState(energy=True, groups={force.getForceGroup()}) for force in system.getForces()]
    return [state.getPotentialEnergy().value_in_unit(unit.kilojoule_per_mole) for state in states]


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda force: pickle.loads(pickle.dumps(force))])
@pytest.mark.parametrize("make", [lambda: eam_force("adp"), pair_force])
def test_a_copy_is_equal_and_independent(make, duplicate):
    force = make()
    force.note = ["mine"]
    other = duplicate(force)
    assert (type(other), other.note, serialize(other)) == (type(force), ["mine"], serialize(force))
    assert (other.getName(), other.getForceGroup()) == (force.getName(), force.getForceGroup())
    other.addParticle(None)
    assert (force.getNumParticles(), other.getNumParticles()) == (4, 5)


def test_a_system_comes_back_exactly():
    system = everything()
    other = deserialize(serialize(system))
    assert energies(other) == energies(system)
    assert om.EAMForce.cast(other.getForce(0)).getPotential().comment == 'Random, 100% "made up" & naïve'


def test_every_double_is_exact():
    charges = np.random.default_rng(0).integers(0, 2**64, 2000, dtype=np.uint64).view(float)
    charges = [*charges[np.isfinite(charges)], 5e-324, 1.7976931348623157e308]
    force = om.ChargedPairForce(1)
    force.addParticles(["X"] * len(charges), charges)
    other = copy.deepcopy(force)
    assert [other.getParticleParameters(i)[1]._value for i in range(len(charges))] == charges


def test_runs_of_particles_take_no_room():
    force = om.ChargedPairForce(1)
    force.addParticles(["Mg"] * 10**6, np.full(10**6, 2))
    assert len(serialize(force)) < 1000
    assert copy.deepcopy(force).getNumParticles() == 10**6


@pytest.mark.parametrize("name", STORED_ENERGIES)
def test_stored_files_keep_opening(name):
    assert energies(deserialize((STORED / name).read_text("utf-8"))) == pytest.approx(STORED_ENERGIES[name], rel=1e-9)


@pytest.mark.parametrize("field", [(0, 0, 0), (1, 0, -2.5)])
def test_each_version_that_is_written_has_a_stored_file(field):
    force = pair_force()
    force.setElectricField(field)
    version = re.search(r'<Force .* version="(\d+)"', serialize(force))[1]
    stored = (STORED / f"version{version}.xml").read_text("utf-8")
    assert serialize(deserialize(stored)).split("Forces>")[1] == stored.split("Forces>")[1]


@pytest.mark.parametrize("nested", [False, True])
def test_a_system_cut_short_is_refused_wherever_our_force_is(nested):
    system, force = mm.System(), pair_force()
    system.addParticle(1)
    if nested:
        outer = mm.CustomCVForce("u")
        outer.addCollectiveVariable("u", force)
    for each in (mm.CMMotionRemover(), outer if nested else force, mm.HarmonicBondForce()):
        system.addForce(each)
    xml = serialize(system)
    assert deserialize(xml).getNumForces() == 3
    for tag in re.compile(">").finditer(xml, xml.index("<System"), xml.rindex("/>")):
        with pytest.raises(mm.OpenMMException, match="cut short"):
            deserialize(xml[: tag.end()])


def test_a_system_with_no_force_of_ours_is_written_as_openmm_writes_it():
    script = "from openmm import *; s = System(); s.addForce(CMMotionRemover()); print(XmlSerializer.serialize(s))"
    stock, ours = (
        subprocess.check_output([sys.executable, "-c", first + script]) for first in ("", "import openmm_materials; ")
    )
    assert ours == stock


@pytest.mark.parametrize("make", [lambda: eam_force("eam/cd"), pair_force])
class TestDamage:
    def test_a_newer_version_is_refused(self, make):
        with pytest.raises(mm.OpenMMException, match="newer"):
            deserialize(serialize(make()).replace('version="1"', 'version="1000"'))

    def test_a_file_cut_short_is_refused(self, make):
        # Only between tags and inside values: OpenMM's parser reads past the end of a text that stops in a name.
        xml = serialize(make())
        for cut in re.compile('>|="').finditer(xml, xml.index(">", xml.index("<Force ")), xml.rindex("/>")):
            with pytest.raises(mm.OpenMMException, match="damaged"):
                deserialize(xml[: cut.end()])

    def test_a_lost_line_is_noticed(self, make):
        lines = serialize(make()).splitlines()
        for lost in (i for i, line in enumerate(lines) if line.endswith("/>")):
            with pytest.raises(mm.OpenMMException, match="damaged"):
                deserialize("\n".join(lines[:lost] + lines[lost + 1 :]))

    @pytest.mark.parametrize("damage", ["", "1,5", "nan", "1e999", "1x", "4000000000*1"])
    def test_a_damaged_number_is_noticed(self, make, damage):
        xml = serialize(make())
        numbers = list(re.finditer(r'(?<=[" ])-?\d[-\d.e*]*(?=[" ])', xml))[1:]  # the first is XML's own version
        assert len(numbers) > 50
        for number in numbers:
            with pytest.raises(mm.OpenMMException, match="damaged"):
                deserialize(xml[: number.start()] + damage + xml[number.end() :])

    def test_a_lost_attribute_is_noticed(self, make):
        xml = serialize(make())
        for attribute in list(re.finditer(r' \w+="[^"]*"', xml))[1:]:
            with pytest.raises(mm.OpenMMException):
                deserialize(xml[: attribute.start()] + xml[attribute.end() :])

    def test_an_absurd_count_is_refused_before_allocating(self, make):
        xml = serialize(make())
        for count in re.finditer(r'(?<=[cC]ount=")\d+', xml):
            with pytest.raises(mm.OpenMMException, match=r"damaged(?!.*bad_alloc)"):
                deserialize(xml[: count.start()] + "999999999" + xml[count.end() :])
