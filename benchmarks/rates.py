"""The scenarios that time steps: the workloads, and other shapes, potentials and settings."""

import dataclasses
import tempfile
from pathlib import Path

import numpy as np
from openmm import unit

import lammps_peer
import openmm_materials as om
from scenario import Measurement, scenario, start
from systems import ANGSTROM, EV, STANDARD_SIZES, Array, Crystal
from timing import Dynamics, Figures, Job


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


@scenario(*STANDARD_SIZES, workload="mgo_pme")
def tight_pme(job: Job) -> Measurement:
    """an Ewald tolerance of 1e-5"""
    return bulk(varied(job, openmm_ewald_tolerance=1e-5))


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


@scenario("256k")
def stress(job: Job) -> Measurement:
    """the pressure tensor every 10 steps, beside the same Context without it"""
    dynamics = start(job)
    return dynamics.cost_of(lambda: om.getPressureTensor(dynamics.context))
