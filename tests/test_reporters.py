"""The pressure and extended XYZ reporters."""

import io

import numpy as np
import openmm as mm
import pytest
from openmm import app

import openmm_materials as om
from harness.cases import ANGSTROM, EV, MASS
from harness.run import plain, reference, weak_nonbonded_force
from harness.simulations import present, simulate
from harness.structures import SHEAR, metal, salt, straddling_slab
from openmm_materials.reporters import ExtendedXYZReporter, PressureReporter

REPORTERS = pytest.mark.parametrize("reporter", [PressureReporter, ExtendedXYZReporter])


def two_forces():
    terms = [{"types": ["Ag", "Cu"], "form": "morse", "parameters": [0.05, 1.3, 2.9], "shift": True}]
    return metal().strained(SHEAR).but(pair={"cutoff": 6.0, "terms": terms})


def harmonic_bond(system):
    bond = mm.HarmonicBondForce()
    bond.addBond(0, 1, 0.25, 100)
    bond.setForceGroup(5)
    system.addForce(bond)


def out_of_plane_site(system):
    system.setParticleMass(3, 0)
    system.setVirtualSite(3, mm.OutOfPlaneSite(0, 1, 2, 0.3, 0.3, 3))


def species_in(text):
    return [line.split()[0] for line in text.getvalue().splitlines()[2:]]


@pytest.mark.one_precision
def test_pressure_has_every_force_and_one_kinetic_part(platform, tmp_path):
    case, path = two_forces(), tmp_path / "pressure.csv"
    simulation = simulate(case, PressureReporter(path, 4), platform=platform)
    simulation.step(12)
    now, velocities = present(simulation, case)
    density = (MASS * velocities.T @ velocities + reference(now).virial * EV) / np.linalg.det(now.cell * ANGSTROM)
    (xx, xy, xz), (_, yy, yz), (_, _, zz) = density * 1e25 / 6.02214076e23
    table = np.loadtxt(path, delimiter=",")
    assert table[:, :2] == pytest.approx(np.array([[4, 0.008], [8, 0.016], [12, 0.024]]))
    expected = [(xx + yy + zz) / 3, xx, yy, zz, xy, xz, yz]
    assert table[-1, 2:] == pytest.approx(expected, abs=0.1 if platform.is_double else 10)


def test_pressure_agrees_with_openmms_finite_differences():
    piston, text = mm.MonteCarloBarostat(1, 300, 0), io.StringIO()
    simulation = simulate(metal(), PressureReporter(text, 5), edit=lambda system: system.addForce(piston))
    simulation.step(5)
    pressure = float(text.getvalue().splitlines()[-1].split(",")[2])
    assert pressure == pytest.approx(piston.computeCurrentPressure(simulation.context) / mm.unit.bar, abs=20)


@REPORTERS
def test_appending_continues_the_file(reporter, tmp_path):
    simulate(metal(), reporter(tmp_path / "whole", 2)).step(4)
    simulation = simulate(metal())
    for _ in range(2):
        simulation.reporters[:] = [reporter(tmp_path / "parts", 2, append=True)]
        simulation.step(2)
    assert (tmp_path / "parts").read_text() == (tmp_path / "whole").read_text()


def test_the_pressure_is_the_whole_systems():
    text = io.StringIO()
    simulation = simulate(metal(), PressureReporter(text, 2), edit=harmonic_bond)
    simulation.step(2)
    diagonal = [float(word) for word in text.getvalue().splitlines()[-1].split(",")[3:6]]
    assert diagonal == pytest.approx(np.diag(om.getPressureTensor(simulation.context) / mm.unit.bar))


@pytest.mark.parametrize(
    ("edit", "named"),
    [
        (harmonic_bond, "HarmonicBondForce"),
        (lambda system: system.addConstraint(0, 1, 0.25), "constraints"),
        (out_of_plane_site, "virtual sites"),
    ],
)
def test_an_unknown_virial_is_refused_before_any_step(edit, named):
    simulation = simulate(metal(), ExtendedXYZReporter(io.StringIO(), 1000), edit=edit)
    with pytest.raises(mm.OpenMMException, match=named):
        simulation.step(1000)
    assert simulation.currentStep == 0


def test_a_force_added_in_mid_run_is_refused():
    simulation = simulate(metal(), ExtendedXYZReporter(io.StringIO(), 1))
    simulation.step(1)
    harmonic_bond(simulation.system)
    simulation.context.reinitialize(preserveState=True)
    with pytest.raises(mm.OpenMMException, match="HarmonicBondForce"):
        simulation.step(1)


def test_a_force_that_is_not_integrated_does_not_count():
    with_bond, without = io.StringIO(), io.StringIO()
    simulation = simulate(metal(), PressureReporter(with_bond, 2), edit=harmonic_bond)
    simulation.integrator.setIntegrationForceGroups({0})
    simulation.step(2)
    simulate(metal(), PressureReporter(without, 2)).step(2)
    assert with_bond.getvalue() == without.getvalue()


@REPORTERS
def test_a_bad_interval_leaves_the_file_alone(reporter, tmp_path):
    path = tmp_path / "kept"
    path.write_text("earlier results")
    with pytest.raises(ValueError, match="interval"):
        reporter(path, 0)
    assert path.read_text() == "earlier results"


def test_ase_reads_the_trajectory(tmp_path):
    ase_io = pytest.importorskip("ase.io")
    case, path = two_forces().but(periodic=(True, True, False)), tmp_path / "run.xyz"
    case = case.but(positions=case.positions - 5)
    simulation = simulate(case, ExtendedXYZReporter(path, 3))
    simulation.step(6)
    now, _ = present(simulation, case)
    expected = reference(now)
    _, atoms = ase_io.read(path, ":")
    assert (atoms.info["Step"], tuple(atoms.pbc), tuple(atoms.symbols)) == (6, case.periodic, case.species)
    fractions = now.positions @ np.linalg.inv(case.cell)
    fractions[:, :2] %= 1
    assert atoms.get_scaled_positions(wrap=False) == pytest.approx(fractions, abs=1e-6)
    assert atoms.get_potential_energy() == pytest.approx(expected.energy)
    assert atoms.get_potential_energies() == pytest.approx(expected.atom_energies)
    assert atoms.get_stresses(voigt=False) == pytest.approx(-expected.atom_virials / atoms.get_volume(), rel=1e-5)


def test_chosen_forces_are_written_beside_others_without_wrapping():
    case, text = metal(), io.StringIO()
    case = case.but(positions=case.positions + 100, species=(None, *case.species[1:]))
    simulation = simulate(case, edit=harmonic_bond)
    reporter = ExtendedXYZReporter(text, 1, wrap=False, forces=[simulation.system.getForce(0)])
    reporter.report(simulation, simulation.context.getState(positions=True))
    table = np.loadtxt(text.getvalue().splitlines()[2:], usecols=range(1, 5))
    assert table == pytest.approx(np.column_stack([case.positions, reference(case).atom_energies]), abs=1e-6)
    assert species_in(text) == ["X", *case.species[1:]]


def species_and_types(case, elements=None, change=None):
    text, topology = io.StringIO(), app.Topology()
    residue = topology.addResidue("all", topology.addChain())
    for symbol in elements or ():
        topology.addAtom("atom", symbol and app.Element.getBySymbol(symbol), residue)
    simulation = simulate(case, ExtendedXYZReporter(text, 1), topology=topology)
    if change:
        force = om.MaterialsForce.cast(simulation.system.getForce(0))
        change(force)
        force.updateParametersInContext(simulation.context)
    simulation.step(1)
    atoms = pytest.importorskip("ase.io").read(io.StringIO(text.getvalue()), format="extxyz")
    return list(atoms.symbols), list(atoms.arrays.get("type_name", ()))


def ions(*species):
    return salt(size=1, terms=[]).but(species=species)


def test_a_type_is_not_taken_for_the_element_that_it_spells():
    types = ("Mg",) * 4 + ("Os", "Os", "bulk oxygen", None)
    elements = ["Mg"] * 4 + ["O", "O", "O", None]
    assert species_and_types(ions(*types), elements) == ([*elements[:7], "X"], [*types[:6], "bulk_oxygen", "X"])
    assert species_and_types(ions(*"AAAABBBB")) == (["X"] * 8, list("AAAABBBB"))
    assert species_and_types(salt(size=1)) == (["Na"] * 4 + ["Cl"] * 4, [])


def test_species_follow_changes_of_type():
    def change(force):
        force.setParticleParameters(0, "K", 1)
        force.setParticleParameters(1, "Os", -1)

    species, _ = species_and_types(ions(*["Na"] * 4, *["Os"] * 4), ["Na"] * 4 + ["O"] * 4, change)
    assert species == ["K", "O", "Na", "Na", "O", "O", "O", "O"]


def read_steps(reporter, path):
    if reporter is PressureReporter:
        return np.loadtxt(path, delimiter=",", ndmin=2)[:, 0].tolist()
    return [atoms.info["Step"] for atoms in pytest.importorskip("ase.io").read(path, ":")]


@REPORTERS
@pytest.mark.parametrize("suffix", ["", ".gz", ".bz2", ".xz"])
def test_appending_after_a_kill_keeps_every_whole_record(reporter, suffix, tmp_path):
    case, path = metal(cells=(1, 1, 1)), tmp_path / f"run.xyz{suffix}"
    simulation, sizes = simulate(case, reporter(path, 1)), []
    for _ in range(3):
        simulation.step(1)
        sizes.append(path.stat().st_size)
    assert read_steps(reporter, path) == [1, 2, 3]
    whole = path.read_bytes()
    # Only a compressed record's last bytes can be missing while all of its text is there.
    last = sizes[2] - (40 if suffix else 1)
    for size in (0, 1, *np.linspace(sizes[1], last, 12).astype(int)):
        path.write_bytes(whole[:size])
        simulation.context.setStepCount(9)
        simulation.reporters[:] = [reporter(path, 1, append=True)]
        simulation.step(1)
        assert read_steps(reporter, path) == ([1, 2, 10] if size >= sizes[1] else [10])
        assert suffix or path.read_text().count("#") == (reporter is PressureReporter)


def test_an_open_file_is_mended_too_and_a_foreign_one_is_left_alone(tmp_path):
    path = tmp_path / "run.csv"
    simulate(metal(), PressureReporter(path, 1)).step(2)
    path.write_text(path.read_text()[:-20])
    with path.open("a") as file:
        simulate(metal(), PressureReporter(file, 3, append=True)).step(3)
    assert read_steps(PressureReporter, path) == [1, 3]
    before = path.read_text()
    with pytest.raises(ValueError, match="Cannot append"):
        ExtendedXYZReporter(path, 1, append=True)
    assert path.read_text() == before


def compound_of(integrator):
    compound = mm.CompoundIntegrator()
    compound.addIntegrator(mm.VerletIntegrator(1e-6))
    compound.addIntegrator(integrator)
    compound.setCurrentIntegrator(1)
    return compound


@pytest.mark.parametrize("wrap", [lambda integrator: integrator, compound_of])
@pytest.mark.parametrize(("groups", "copies"), [([(0, 1)], 1), ([(0, 1), (12, 2)], 2)])
def test_pressure_has_only_the_groups_that_a_custom_integrator_applies(wrap, groups, copies):
    def add_copies(system):
        for group in (1, 12):
            system.getForce(system.addForce(mm.XmlSerializer.clone(system.getForce(0)))).setForceGroup(group)

    case, text = metal(), io.StringIO()
    integrator = wrap(mm.MTSIntegrator(1e-9, groups))
    simulation = simulate(case, PressureReporter(text, 1), edit=add_copies, integrator=integrator)
    simulation.context.setVelocities(np.zeros((len(case), 3)))
    simulation.step(1)
    one = np.trace(reference(case).virial) / 3 / np.linalg.det(case.cell) * 1.602176634e6
    assert float(text.getvalue().splitlines()[-1].split(",")[2]) == pytest.approx(copies * one)


class Frames:
    """Asks for positions as OpenMM's DCD, XTC and PDB reporters do by default."""

    def describeNextReport(self, _):
        return {"steps": 1, "periodic": None, "include": ["positions"]}

    def report(self, _, state):
        self.positions = plain(state.getPositions(asNumpy=True)) / ANGSTROM


@pytest.mark.one_precision
@pytest.mark.parametrize("beside", [None, "NonbondedForce", "barostat", "CustomCVForce"])
def test_stock_reporters_wrap_only_the_periodic_axes(platform, beside):
    case, frames = straddling_slab(), Frames()
    case = case.but(positions=case.positions + 3 * case.cell[0] - case.cell[1])

    def edit(system):
        if beside == "NonbondedForce":
            system.addForce(weak_nonbonded_force(len(case)))
        elif beside == "barostat":
            system.addForce(mm.MonteCarloAnisotropicBarostat((1, 1, 1), 300, True, True, False))
        elif beside == "CustomCVForce":
            outer = mm.CustomCVForce("u")
            outer.addCollectiveVariable("u", mm.XmlSerializer.clone(system.getForce(0)))
            system.removeForce(0)
            system.addForce(outer)

    simulation = simulate(case, frames, platform=platform, edit=edit)
    simulation.step(1)
    expected = present(simulation, case)[0].positions
    expected[:, :2] %= case.cell.diagonal()[:2]
    assert frames.positions == pytest.approx(expected, abs=1e-4)


def test_a_slab_is_whole_in_a_pdb_file(tmp_path):
    case, topology = straddling_slab(), app.Topology()
    chain = topology.addChain()
    for name in case.species:
        topology.addAtom(name, app.Element.getBySymbol(name), topology.addResidue(name, chain))
    simulation = simulate(case, app.PDBReporter(str(tmp_path / "slab.pdb"), 1), topology=topology)
    simulation.step(1)
    simulation.reporters.clear()
    written = plain(app.PDBFile(str(tmp_path / "slab.pdb")).getPositions(asNumpy=True)) / ANGSTROM
    assert written[:, 2] == pytest.approx(present(simulation, case)[0].positions[:, 2], abs=1e-3)
