"""The ForceField tags give the System that the same calls by hand would."""

import io

import numpy as np
import openmm as mm
import pytest
from openmm import app, unit

import openmm_materials as om

SIDE = 2.4
TYPES = """
<AtomTypes>
  <Type name="Cu" class="metal" element="Cu" mass="63.546"/>
  <Type name="Ni" class="metal" element="Ni" mass="58.693"/>
</AtomTypes>
<Residues>
  <Residue name="CU"><Atom name="Cu" type="Cu" charge="0.25"/></Residue>
  <Residue name="NI"><Atom name="Ni" type="Ni" charge="-0.25"/></Residue>
</Residues>"""
INERT_METAL = """<NonbondedForce coulomb14scale="0.833333" lj14scale="0.5">
  <Atom class="metal" charge="0" sigma="1" epsilon="0"/></NonbondedForce>"""
COPPER = '<EAMForce zhou2004="Cu"><Atom type="Cu" element="Cu"/></EAMForce>'
METALS = [[0.1, 0.1, 0.1], [SIDE - 0.15, 0.1, 0.1], [0.1, 0.36, 0.1]]  # Cu, Ni, Cu; two meet across the boundary
WATERS = np.array([[0, 0, 0], [0.0957, 0, 0], [-0.024, 0.0927, 0]]) + np.array([[[0.1, 0.1, 0.42]], [[0.3, 0.3, 0.6]]])


def make_topology(waters=0):
    topology = app.Topology()
    topology.setPeriodicBoxVectors(np.eye(3) * SIDE)
    chain = topology.addChain()
    for symbol in ("Cu", "Ni", "Cu"):
        topology.addAtom(symbol, app.Element.getBySymbol(symbol), topology.addResidue(symbol.upper(), chain))
    for _ in range(waters):
        residue = topology.addResidue("HOH", chain)
        oxygen = topology.addAtom("O", app.element.oxygen, residue)
        for name in ("H1", "H2"):
            topology.addBond(oxygen, topology.addAtom(name, app.element.hydrogen, residue))
    return topology


def create(tags, *files, waters=0, **arguments):
    field = app.ForceField(io.StringIO(f"<ForceField>{TYPES}{tags}</ForceField>"), *files)
    return field.createSystem(make_topology(waters), **{"nonbondedMethod": app.PME, **arguments})


def ours(system):
    return [om.MaterialsForce.cast(force) for force in system.getForces() if om.MaterialsForce.isinstance(force)]


def energy(system, platform):
    context = platform.context(system, mm.VerletIntegrator(0.001))
    context.setPositions(np.vstack([METALS, *WATERS])[: system.getNumParticles()])
    return context.getState(energy=True).getPotentialEnergy().value_in_unit(unit.kilojoule_per_mole)


@pytest.mark.platforms("Reference", "CPU")
def test_metal_in_water(platform):
    contact = """<ChargedPairForce><LennardJones class1="metal" class2="OW" epsilon="3.5" sigma="0.27"/>
                 </ChargedPairForce>"""
    system = create(INERT_METAL + COPPER + contact, "tip3p.xml", waters=2)
    eam, pair = ours(system)
    assert eam.getParticleElements() == ["Cu", None, "Cu"] + [None] * 6
    assert pair.getParticleTypes() == ["Cu", "Ni", "Cu"] + ["tip3p-O", None, None] * 2

    copper = om.EAMPotential.zhou2004(["Cu"])
    metal = 2 * copper.embedding("Cu", copper.density("Cu", 0.26)) + copper.pair("Cu", "Cu", 0.26)
    apart = np.array(METALS)[:, None] - WATERS[:, 0]
    ratio = 0.27 / np.linalg.norm(apart - SIDE * np.round(apart / SIDE), axis=2)
    water = energy(create(INERT_METAL, "tip3p.xml", waters=2), platform)
    assert energy(system, platform) == pytest.approx(water + metal + np.sum(14 * (ratio**12 - ratio**6)), rel=1e-5)


@pytest.mark.platforms("Reference")
def test_water_matches_nonbonded_force(platform):
    """The charges are split over two tags, and the exceptions come from the bonds."""
    water = """<ForceField>
      <AtomTypes><Type name="O" class="O" element="O" mass="16"/><Type name="H" class="H" element="H" mass="1"/>
      </AtomTypes>
      <Residues><Residue name="HOH">
        <Atom name="O" type="O"/><Atom name="H1" type="H"/><Atom name="H2" type="H"/>
        <Bond from="0" to="1"/><Bond from="0" to="2"/>
      </Residue></Residues>
      <ChargedPairForce><Atom type="O" charge="-0.834"/>
        <LennardJones type1="O" type2="O" epsilon="0.635968" sigma="0.31507524065751241"/></ChargedPairForce>
      <ChargedPairForce><Atom type="H" charge="0.417"/></ChargedPairForce></ForceField>"""
    options = {"waters": 2, "ewaldErrorTolerance": 1e-6}
    stock = create(INERT_METAL, "tip3p.xml", useDispersionCorrection=False, **options)
    assert energy(create("", io.StringIO(water), **options), platform) == pytest.approx(
        energy(stock, platform), abs=1e-3
    )


def test_every_setting_and_form():
    tags = """<ChargedPairForce coulomb="dsf" cutoff="0.9" damping="2.5" dielectric="3" mixing="Geometric"
                                tailCorrection="True" electricField="0 -1 2.5"
                                coulombScales="0 0.25 1" pairScales="0.5 1 1">
      <UseAttributeFromResidue name="charge"/><Atom class="metal"/>
      <Buckingham type1="Cu" type2="Ni" A="1" rho="2" C="3" cutoff="0.5" shift="true"/>
      <BornMayerHuggins type1="Ni" type2="Cu" A="1" rho="2" sigma="3" C="4" D="5" switch="0.7"/>
      <Morse type1="Cu" type2="Cu" D="1" a="2" r0="3"/>
      <Tabulated type1="Cu" type2="Cu" rMin="0.1" rMax="0.5">5 4 3
        2 1</Tabulated>
      <Expression type1="Ni" type2="Ni" energy="k/r^5"><Constant name="k" value="7"/></Expression>
      <ZBL class1="metal" class2="metal" Z1="28" Z2="29"/>
    </ChargedPairForce>"""
    expected = om.ChargedPairForce(0.9)
    expected.addPairTerm("Cu", "Ni", om.Buckingham(1, 2, 3), cutoff=0.5, shift=True)
    expected.addPairTerm("Cu", "Ni", om.BornMayerHuggins(1, 2, 3, 4, 5), switch=0.7)
    expected.addPairTerm("Cu", "Cu", om.Morse(1, 2, 3))
    expected.addPairTerm("Cu", "Cu", om.Tabulated([5, 4, 3, 2, 1], 0.1, 0.5))
    expected.addPairTerm("Ni", "Ni", om.Expression("k/r^5", k=7))
    for types in (("Cu", "Cu"), ("Cu", "Ni"), ("Ni", "Ni")):
        expected.addPairTerm(*types, om.ZBL(28, 29))
    expected.addParticles(["Cu", "Ni", "Cu"], [0.25, -0.25, 0.25])
    expected.setCoulombMethod(expected.DSF)
    expected.setDampingParameter(2.5)
    expected.setDielectric(3)
    expected.setMixingRule(expected.Geometric)
    expected.setUseTailCorrection(True)
    expected.setElectricField([0, -1, 2.5])
    system = create(tags)
    assert mm.XmlSerializer.serialize(ours(system)[0]) == mm.XmlSerializer.serialize(expected)


def test_scales_from_bonds():
    tags = """<ChargedPairForce coulombScales="0.1 0.2 1" pairScales="0.3 0.4 1">
              <Morse class1="OW" class2="HW" D="1" a="2" r0="3"/></ChargedPairForce>"""
    system = create(INERT_METAL + tags, "tip3p.xml", waters=1)
    (force,) = ours(system)
    exceptions = {force.getExceptionParameters(index) for index in range(force.getNumExceptions())}
    assert exceptions == {(3, 4, 0.1, 0.3), (3, 5, 0.1, 0.3), (4, 5, 0.2, 0.4)}


def test_potential_file(tmp_path):
    path = tmp_path / "two metals.eam.alloy"
    om.EAMPotential.zhou2004(["Cu", "Ni"]).write(path)
    system = create(f'<EAMForce file="{path}" elements="A B"><Atom class="metal" element="B"/></EAMForce>')
    assert ours(system)[0].getParticleElements() == ["B"] * 3


@pytest.mark.parametrize(
    ("arguments", "axes"),
    [
        ({"nonbondedMethod": app.CutoffPeriodic}, (True, True, True)),
        ({"nonbondedMethod": app.NoCutoff}, (False, False, False)),
        ({"periodicAxes": (True, True, False)}, (True, True, False)),
    ],
)
def test_periodic_axes(arguments, axes):
    system = create(COPPER, **arguments)
    assert tuple(ours(system)[0].getPeriodicAxes()) == axes


def pair_tag(body, attributes='coulomb="DSF"'):
    return f"<ChargedPairForce {attributes}>{body}</ChargedPairForce>"


CHARGED = '<Atom type="Cu" charge="1"/>'


@pytest.mark.parametrize(
    ("tags", "cause"),
    [
        ('<EAMForce><Atom type="Cu" element="Cu"/></EAMForce>', "either potential files or"),
        ('<EAMForce zhou2004="Cu"/>', "needs an <Atom>"),
        (COPPER.replace('type="Cu"', 'type="Cux"'), "known atom type or class.*Cux"),
        (COPPER.replace('element="Cu"', 'element="Ni"'), "Ni"),
        (pair_tag("", 'cutof="1"'), "unknown attribute, 'cutof'"),
        (pair_tag("<Buck/>"), "unknown child, 'Buck'"),
        (pair_tag(CHARGED, 'coulomb="Ewald"'), "must be one of NoCoulomb"),
        (pair_tag(CHARGED, ""), "give it the attribute 'coulomb'"),
        (pair_tag('<ZBL type1="Cu" type2="Cu" Z1="29"/>'), "needs the attribute 'Z2'"),
        (pair_tag('<ZBL type1="Cu" type2="Cu" Z1="29" Z2="2,9"/>'), "Z2 of <ZBL> must be a number"),
        (pair_tag(CHARGED + '<ZBL type1="Cu" type2="Ni" Z1="29" Z2="28"/>'), "no charge for the atom type 'Ni'"),
        (pair_tag("") + pair_tag("", 'coulomb="Wolf"'), "differ in their coulomb"),
        (pair_tag(CHARGED) + INERT_METAL.replace('charge="0"', 'charge="1"'), "all of the charges in one"),
    ],
)
def test_mistakes_are_named(tags, cause):
    with pytest.raises(mm.OpenMMException, match=cause):
        create(tags, nonbondedMethod=app.CutoffPeriodic)
