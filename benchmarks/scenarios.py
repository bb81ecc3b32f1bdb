"""Each scenario sets a job up and returns its measurement, which is run later with the machine to itself."""

import dataclasses
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import openmm as mm
from openmm import unit

import lammps_peer
import openmm_materials as om
from systems import ANGSTROM, EV, STANDARD_SIZES, Array, Crystal
from timing import Dynamics, Figures, Job, seconds_for

Measurement = Callable[[], Figures]
SetUp = Callable[[Job], Measurement]


@dataclasses.dataclass(frozen=True)
class Scenario:
    set_up: SetUp
    workload: str
    sizes: tuple[str, ...]


SCENARIOS: dict[str, Scenario] = {}


def scenario(*sizes: str, workload: str = "cu_solid") -> Callable[[SetUp], SetUp]:
    def register(set_up: SetUp) -> SetUp:
        SCENARIOS[set_up.__name__] = Scenario(set_up, workload, sizes)
        return set_up

    return register


def start(job: Job) -> Dynamics:
    crystal = job.crystal()
    return Dynamics(job, crystal, crystal.force())


def rate_of(job: Job, crystal: Crystal, force: om.MaterialsForce | None) -> Measurement:
    dynamics = Dynamics(job, crystal, force)
    return lambda: dynamics.measure(dynamics.warm_up())


@scenario(*STANDARD_SIZES)
def bulk(job: Job) -> Measurement:
    """the workload as it stands"""
    dynamics = start(job)

    def measure() -> Figures:
        steps = dynamics.warm_up()
        if not job.lammps:
            return dynamics.measure(steps)
        state = dynamics.context.getState(positions=True, velocities=True)
        figures = dynamics.measure(steps) | lammps_peer.measure(job.lammps, dynamics.crystal, state, steps)
        return figures | {"vs_lammps": figures["rate"] / figures["lammps_rate"]}

    return measure


@scenario("256k")
def no_force(job: Job) -> Measurement:
    """OpenMM's own share of a step"""
    return rate_of(job, job.crystal(), None)


@scenario("256k")
def triclinic(job: Job) -> Measurement:
    """the same crystal in a box tilted by 0.4, 0.3 and 0.3 of an edge"""
    crystal = job.crystal()
    spacing = job.workload["a"] * ANGSTROM
    tilts = np.array([[0, 0, 0], [0.4, 0, 0], [0.3, -0.3, 0]]) * crystal.box[0, 0]
    crystal.box += np.trunc(tilts / spacing) * spacing
    return rate_of(job, crystal, crystal.force())


@scenario("256k")
def slab(job: Job) -> Measurement:
    """a slab under twice its thickness of vacuum"""
    crystal = job.crystal()
    crystal.box[2, 2] *= 3
    return rate_of(job, crystal, crystal.force())


@scenario("256k")
def nanoparticle(job: Job) -> Measurement:
    """a sphere with no periodic axis"""
    crystal = job.crystal(edge_factor=float(np.cbrt(6 / np.pi)))
    radius = crystal.box[0, 0] / 2
    crystal.select(np.linalg.norm(crystal.positions - radius, axis=1) < radius)
    crystal.periodic = (False, False, False)
    return rate_of(job, crystal, crystal.force())


@scenario("256k", "2M")
def shuffled(job: Job) -> Measurement:
    """atoms given in random order"""
    crystal = job.crystal()
    crystal.select(np.random.default_rng(3).permutation(len(crystal)))
    return rate_of(job, crystal, crystal.force())


@scenario("256k")
def rough_tables(job: Job) -> Measurement:
    """the potential with noise in every sample, so that it cannot be resampled"""
    crystal = job.crystal()
    smooth, random = crystal.potential(), np.random.default_rng(4)

    def noisy(values: Array, amplitude: float) -> Array:
        return np.asarray(values + amplitude * random.standard_normal(values.shape))

    rough = om.EAMPotential.fromFunctions(
        smooth.elements,
        smooth.masses,
        embedding=smooth.embedding,
        density=lambda source, host, r: noisy(smooth.density(source, r, host=host), 2e-6),
        pair=lambda a, b, r: noisy(smooth.pair(a, b, r), 2e-6 * EV),
        cutoff=smooth.cutoff,
        rhoMax=smooth.tables.rhoMax,
    )
    return rate_of(job, crystal, crystal.eam_force(rough))


@scenario("256k")
def adp(job: Job) -> Measurement:
    """a setfl potential with smooth dipole and quadrupole terms added"""
    crystal = job.crystal()
    plain = crystal.potential()
    tables = plain.tables
    taper = np.clip(1 - (tables.r / tables.cutoff) ** 2, 0, None) ** 4
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "angular.adp")
        plain.write(path)
        with path.open("a") as file:
            for amplitude in (0.1, 0.03):
                np.savetxt(file, np.tile(amplitude * taper, len(tables.rPhi)))
        return rate_of(job, crystal, crystal.eam_force(om.EAMPotential.read(path)))


@scenario("256k", workload="mgo_dsf")
def charges(job: Job) -> Measurement:
    """every charge different"""
    crystal = job.crystal()
    scatter = np.random.default_rng(5).normal(0, 0.01, len(crystal))
    return rate_of(job, crystal, crystal.pair_force(crystal.charges() + scatter - scatter.mean()))


def varied(job: Job, **changes: object) -> Job:
    return dataclasses.replace(job, workload=job.workload | changes)


@scenario("256k", workload="mgo_dsf")
def melt(job: Job) -> Measurement:
    """the crystal, expanded by 8% and started at 11,000 K, so that it melts"""
    return bulk(varied(job, a=1.08 * job.workload["a"], start_temperature=11000, warmup=600, dt=0.001))


@scenario("256k", workload="mgo_dsf")
def short_terms(job: Job) -> Measurement:
    """short-range terms that end, unshifted, at 5.5 Å, as BKS silica's do"""
    return bulk(varied(job, term_cutoff=5.5))


@scenario("256k", workload="mgo_dsf")
def exceptions(job: Job) -> Measurement:
    """two exceptions an atom, as in water"""
    crystal = job.crystal()
    force = crystal.pair_force(crystal.charges())
    for first in range(0, len(crystal), 4):
        for step in range(4):
            force.addException(first + step, first + (step + 1) % 4, 0.99, 1)
    return rate_of(job, crystal, force)


@scenario("256k", workload="fe_solid")
def built_in(job: Job) -> Measurement:
    """the built-in W-Ta-Mo alloy"""
    job = varied(job, elements=["W", "Ta", "Mo"], a=3.21)
    crystal = job.crystal()
    return rate_of(job, crystal, crystal.eam_force(om.EAMPotential.zhou2004(job.workload["elements"])))


@scenario("2M")
def cascade(job: Job) -> Measurement:
    """a 10 keV knock-on; every 50 steps, untimed, the step is set so that the fastest atom moves 0.05 Å"""
    dynamics = start(job)
    crystal, context = dynamics.crystal, dynamics.context

    def velocities() -> Array:
        return np.asarray(
            context.getState(velocities=True).getVelocities(asNumpy=True) / (unit.nanometer / unit.picosecond)
        )

    def measure() -> Figures:
        dynamics.warm_up()
        struck, direction = len(crystal) // 2, np.array([1, 3, 5]) / np.sqrt(35)
        kicked = velocities()
        kicked[struck] = direction * np.sqrt(2 * 1e4 * EV / crystal.element_masses()[crystal.kinds[struck]])
        context.setVelocities(kicked)
        builds, seconds, spans = dynamics.statistics()["list_builds"], 0.0, 12
        for _ in range(spans):
            now = velocities()
            dynamics.integrator.setStepSize(0.05 * ANGSTROM / np.sqrt(np.einsum("ij,ij->i", now, now).max()))
            seconds += dynamics.time(50)
        figures = dynamics.speed(50 * spans, seconds) | {"builds": dynamics.statistics()["list_builds"] - builds}
        return figures | (dynamics.phases(50) if job.phases else {})

    return measure


def periodic_nothing() -> mm.Force:
    """A barostat needs some periodic force."""
    force = mm.HarmonicBondForce()
    force.setUsesPeriodicBoundaryConditions(True)
    return force


@scenario("256k")
def barostat(job: Job) -> Measurement:
    """MonteCarloBarostat every 25 steps, beside the same Context without it, and the barostat with no force"""
    crystal = job.crystal()
    piston = mm.MonteCarloBarostat(1, job.workload["start_temperature"] / 2, 25)
    dynamics = Dynamics(job, crystal, crystal.force(), [piston])
    stock = Dynamics(job, crystal, None, [mm.MonteCarloBarostat(1, 300, 25), periodic_nothing()])

    def measure() -> Figures:
        # The barostat's first moves are 1% of the volume. It takes about 500 attempts to tune them.
        piston.setFrequency(1)
        dynamics.integrator.step(round(500 * job.warmup))
        piston.setFrequency(25)
        steps = 25 * max(1, dynamics.warm_up() // 25)
        figures, own = dynamics.measure(steps), sum(dynamics.phases(steps).values())
        piston.setFrequency(0)
        without, own_without = dynamics.measure(steps), sum(dynamics.phases(steps).values())
        return figures | {
            "builds_without": without["builds"],
            "attempt_us": (figures["us"] - without["us"]) * 25,
            "our_attempt_us": (own - own_without) * 25,
            "our_energy_us": sum(dynamics.phases(20, dynamics.read_energies).values()),
            "openmm_attempt_us": stock.time(steps) / steps * 25e6,
        }

    return measure


@scenario("256k")
def stress(job: Job) -> Measurement:
    """the pressure tensor every 10 steps, beside the same Context without it"""
    crystal = job.crystal()
    force = crystal.force()
    dynamics = Dynamics(job, crystal, force)
    force.getPressureTensor(dynamics.context)

    def advance(steps: int) -> None:
        for _ in range(steps // 10):
            dynamics.integrator.step(10)
            force.getPressureTensor(dynamics.context)

    def measure() -> Figures:
        steps = 10 * max(1, dynamics.warm_up() // 10)
        without, figures = dynamics.measure(steps), dynamics.measure(steps, advance)
        return figures | {"rate_lost": 1 - figures["rate"] / without["rate"]}

    return measure


@scenario("32k", workload="hea_solid")
def swap(job: Job) -> Measurement:
    """swapping two atoms' elements and reading the energy, beside a plain energy read"""
    crystal, random = job.crystal(), np.random.default_rng(6)
    force, species = crystal.eam_force(crystal.potential()), crystal.species()
    dynamics = Dynamics(job, crystal, force)
    repeats = job.min_steps
    pairs = iter(random.integers(len(crystal), size=(20 * repeats, 2)).tolist())

    def read() -> None:
        dynamics.context.getState(energy=True).getPotentialEnergy()

    def swap_and_read() -> None:
        i, j = next((i, j) for i, j in pairs if species[i] != species[j])
        species[i], species[j] = species[j], species[i]
        force.setParticleElement(i, species[i])
        force.setParticleElement(j, species[j])
        force.updateParametersInContext(dynamics.context)
        read()

    def measure() -> Figures:
        swap_and_read()
        plain, swapped = seconds_for(read, repeats), seconds_for(swap_and_read, repeats)
        return {"atoms": len(crystal), "swap_us": swapped * 1e6, "read_us": plain * 1e6, "reads": swapped / plain}

    return measure


@scenario("32k", workload="cu_liquid")
def drift(job: Job) -> Measurement:
    """the slope of the total energy over 50 times --min-steps, in eV an atom a ps"""
    dynamics = start(job)

    def measure() -> Figures:
        dynamics.warm_up()
        energies, stride = [], job.min_steps
        for _ in range(50):
            dynamics.integrator.step(stride)
            energies.append(sum(dynamics.energies()))
        times = np.arange(len(energies)) * stride * job.workload["dt"]
        return {"atoms": len(dynamics.crystal), "drift": float(np.polyfit(times, energies, 1)[0])}

    return measure


@scenario("2M")
def per_atom(job: Job) -> Measurement:
    """per-particle energies and virials into NumPy, nine times, beside filling a new array of the virials' size"""
    crystal = job.crystal()
    force = crystal.force()
    context = Dynamics(job, crystal, force).context
    reads: dict[str, Callable[[], object]] = {
        "energies": lambda: force.getParticleEnergies(context),
        "virials": lambda: force.getParticleVirials(context),
        "numpy_alone": lambda: np.ones((len(crystal), 3, 3)),
    }
    for read in reads.values():
        read()

    def measure() -> Figures:
        figures: Figures = {"atoms": len(crystal)}
        for name, read in reads.items():
            seconds = [seconds_for(read) for _ in range(9)]
            figures |= {f"{name}_s": float(np.median(seconds)), f"{name}_worst_s": max(seconds)}
        return figures

    return measure


@scenario("2M")
def setup(job: Job) -> Measurement:
    """building the force, and what it adds to making a Context and taking a first step, with kernels cached"""
    crystal = start(job).crystal
    system = crystal.empty_system()

    def first_step() -> float:
        begun = time.perf_counter()
        context = job.context(system)
        context.setPositions(crystal.positions)
        context.getIntegrator().step(1)
        context.getState(energy=True)
        return time.perf_counter() - begun

    def measure() -> Figures:
        without = min(first_step(), first_step())
        building = seconds_for(lambda: system.addForce(crystal.force()))
        added = first_step() - without
        return {"atoms": len(crystal), "force_s": building, "context_s": added, "openmm_s": without}

    return measure


@scenario("500")
def read_file(job: Job) -> Measurement:
    """reading a potential of about 10 MB: all the built-in metals as one file"""

    def measure() -> Figures:
        metals = ["Cu", "Ag", "Au", "Ni", "Pd", "Pt", "Al", "Pb", "Fe", "Mo", "Ta", "W", "Mg", "Co", "Ti", "Zr", "Cr"]
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "all.eam.alloy")
            built_in = om.EAMPotential.zhou2004(metals)
            om.EAMPotential.fromFunctions(
                metals,
                built_in.masses,
                embedding=built_in.embedding,
                density=lambda source, _, r: built_in.density(source, r),
                pair=built_in.pair,
                cutoff=built_in.cutoff,
                rhoMax=built_in.tables.rhoMax,
                numPoints=2400,
            ).write(path)
            return {"MB": path.stat().st_size / 1e6, "read_s": seconds_for(lambda: om.EAMPotential.read(path), 3)}

    return measure
