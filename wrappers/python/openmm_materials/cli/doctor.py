"""List versions, platforms and load failures, and check each platform against Reference."""

import argparse
import itertools
import platform
from collections.abc import Callable
from importlib import metadata

import numpy as np
import openmm as mm
from openmm import unit

from .. import (
    Buckingham,
    ChargedPairForce,
    EAMForce,
    EAMPotential,
    MaterialsForce,
    __version__,
    getPluginLoadFailures,
    getSupportedPlatforms,
)
from ..platforms import why_no_device

SPACING = 0.26  # nm
SIDE = 8  # atoms along the edge of a simple cubic lattice
TOLERANCES = {"double": 1e-6, "float": 1e-4}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--platform", nargs="+", metavar="NAME", help="check only these platforms")


def run(args: argparse.Namespace) -> int:
    supported = getSupportedPlatforms()
    _print_versions()
    healthy = _print_platforms(supported)
    print("\nLargest relative error in energy, forces and virial, against Reference")
    expected = {name: _evaluate(make, "Reference", {}) for name, make in CHECKS.items()}
    if set(args.platform or supported) == {"Reference"}:
        print("  Reference ran, and there is no other platform to check.")
    for name in args.platform or supported:
        if name not in supported:
            print(f"  {name:<16}FAILED: it cannot run the forces here")
            healthy = False
        elif name != "Reference":
            has_precisions = "Precision" in mm.Platform.getPlatformByName(name).getPropertyNames()
            for precision in ("single", "mixed", "double") if has_precisions else ("",):
                healthy &= _check(name, precision, expected)
    print("\nAll is well." if healthy else "\nSomething is wrong: see above.")
    return 0 if healthy else 1


def _print_versions() -> None:
    versions = {
        "OpenMM-Materials": __version__,
        "OpenMM": mm.Platform.getOpenMMVersion(),
        "Python": f"{platform.python_version()} on {platform.system()} {platform.machine()}",
    }
    for label, package in (("NumPy", "numpy"), ("ASE", "ase"), ("Matplotlib", "matplotlib")):
        try:
            versions[label] = metadata.version(package)
        except metadata.PackageNotFoundError:
            versions[label] = "not installed"
    print("Versions")
    for label, version in versions.items():
        print(f"  {label:<18}{version}")


def _print_platforms(supported: list[str]) -> bool:
    """False if OpenMM can use a CUDA device that these forces cannot."""
    print("\nPlatforms, fastest first")
    for name in supported:
        print(f"  {name:<18}available")
    failures = getPluginLoadFailures()
    for name, reason in failures.items():
        print(f"  {name:<18}unavailable: {reason}")
    for name in ("CUDA", "OpenCL"):
        if name not in (*supported, *failures):
            print(f"  {name:<18}unavailable: {why_no_device(name)}")
    if own_failures := mm.Platform.getPluginLoadFailures():
        print("\nOpenMM's own plugins that did not load, which is normal without their hardware")
        for reason in own_failures:
            print(f"  {reason}")
    return "CUDA" not in failures or not _openmm_runs("CUDA", {})


def _openmm_runs(name: str, properties: dict[str, str]) -> bool:
    system = mm.System()
    system.addParticle(1)
    try:
        mm.Context(system, mm.VerletIntegrator(0), mm.Platform.getPlatformByName(name), properties)
    except mm.OpenMMException:
        return False
    return True


def _alloy(parities: np.ndarray) -> MaterialsForce:
    force = EAMForce(EAMPotential.zhou2004(["Cu", "Ni"]))
    force.addParticles(["Cu" if odd else "Ni" for odd in parities])
    return force


def _salt(parities: np.ndarray, method: int) -> MaterialsForce:
    force = ChargedPairForce(0.9)
    force.setCoulombMethod(method)
    force.setDampingParameter(2.5)
    force.setEwaldErrorTolerance(1e-6)
    force.addParticles(["Na" if odd else "Cl" for odd in parities], 2.0 * parities - 1)
    force.addPairTerm("Na", "Cl", Buckingham(1.2e5, 0.032, 0))
    return force


MakeForce = Callable[[np.ndarray], MaterialsForce]
CHECKS: dict[str, MakeForce] = {
    "EAM": _alloy,
    "DSF": lambda parities: _salt(parities, ChargedPairForce.DSF),
    "PME": lambda parities: _salt(parities, ChargedPairForce.PME),
}


def _evaluate(make_force: MakeForce, name: str, properties: dict[str, str]) -> list[np.ndarray]:
    sites = np.array(list(itertools.product(range(SIDE), repeat=3)))
    system = mm.System()
    for _ in sites:
        system.addParticle(60)
    system.setDefaultPeriodicBoxVectors(*(SIDE * SPACING * np.eye(3)))
    force = make_force(sites.sum(axis=1) % 2)
    system.addForce(force)
    context = mm.Context(system, mm.VerletIntegrator(0), mm.Platform.getPlatformByName(name), properties)
    context.setPositions(SPACING * (sites + np.random.default_rng(0).uniform(-0.1, 0.1, sites.shape)))
    state = context.getState(energy=True, forces=True)
    results = state.getPotentialEnergy(), state.getForces(asNumpy=True), force.getVirial(context)
    return [np.asarray(result.value_in_unit_system(unit.md_unit_system)) for result in results]


def _check(name: str, precision: str, expected: dict[str, list[np.ndarray]]) -> bool:
    properties = {"Precision": precision} if precision else {}
    print(f"  {f'{name} {precision}':<16}", end="", flush=True)
    if not _openmm_runs(name, properties):
        print("skipped: OpenMM has no device for it")
        return True
    passed = True
    for label, make_force in CHECKS.items():
        try:
            results = _evaluate(make_force, name, properties)
        except mm.OpenMMException as error:
            print(f"{label} FAILED: {error}")
            return False
        pairs = zip(results, expected[label], strict=True)
        worst = np.max([np.linalg.norm(result - wanted) / np.linalg.norm(wanted) for result, wanted in pairs])
        passed &= bool(worst <= TOLERANCES["double" if precision == "double" else "float"])
        print(f"{label} {worst:.1e}   ", end="", flush=True)
    print("ok" if passed else "FAILED")
    return passed
