"""Runs a LAMMPS binary over the same steps as ours, from the same warmed-up state."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import openmm as mm
from openmm import unit

from systems import ANGSTROM, Crystal
from timing import Figures

SKINS = (1.0, 2.0)  # Å; the second is LAMMPS's default


def write_data(path: Path, crystal: Crystal, state: mm.State) -> None:
    positions = state.getPositions(asNumpy=True).value_in_unit(unit.angstrom)
    velocities = state.getVelocities(asNumpy=True).value_in_unit(unit.angstrom / unit.picosecond)
    ids = np.arange(1, len(crystal) + 1)
    charges = [crystal.charges()] if "charges" in crystal.workload else []
    with path.open("w") as file:
        file.write(f"benchmark\n\n{len(crystal)} atoms\n{len(crystal.workload['elements'])} atom types\n")
        for axis, edge in zip("xyz", np.diag(crystal.box) / ANGSTROM, strict=True):
            file.write(f"0 {edge:.12g} {axis}lo {axis}hi\n")
        file.write("\nAtoms\n\n")
        np.savetxt(file, np.column_stack([ids, crystal.kinds + 1, *charges, positions]), fmt="%.12g")
        file.write("\nVelocities\n\n")
        np.savetxt(file, np.column_stack([ids, velocities]), fmt="%.12g")


def pair_commands(crystal: Crystal) -> list[str]:
    workload = crystal.workload
    if "library" in workload:
        library, parameters = (f'"{workload[key].resolve()}"' for key in ("library", "potential"))
        words = library, *workload["library_elements"], parameters, *workload["elements"]
        return ["pair_style meam", "pair_coeff * * " + " ".join(words)]
    if "potential" in workload:
        style = crystal.potential().format
        elements = "" if style == "eam" else " ".join(workload["elements"])
        return [f"pair_style {style}", f'pair_coeff * * "{workload["potential"].resolve()}" {elements}']
    cutoff = workload["cutoff"]
    if workload["coulomb"] == "pme":
        style, mesh = f"buck/coul/long {cutoff}", [f"kspace_style pppm {workload['lammps_pppm_accuracy']}"]
        coefficients = "{0} {1} {2}"
    else:
        style, mesh = f"born/coul/dsf {workload['alpha']} {cutoff}", []
        coefficients = "{0} {1} 0 {2} 0"
    commands = [f"pair_style {style}", "pair_coeff * * " + coefficients.format(0, 1, 0), *mesh]
    for pair, parameters in workload["buckingham"].items():
        first, second = sorted(workload["elements"].index(name) + 1 for name in pair.split())
        commands.append(f"pair_coeff {first} {second} " + coefficients.format(*parameters))
    return commands


def script(crystal: Crystal, skin: float, steps: int, fix: str) -> str:
    return "\n".join(
        [
            "units metal",
            "atom_style " + ("charge" if "charges" in crystal.workload else "atomic"),
            "read_data state.data",
            *pair_commands(crystal),
            *(f"mass {kind + 1} {mass}" for kind, mass in enumerate(crystal.element_masses())),
            f"neighbor {skin} bin",
            "neigh_modify every 1 delay 0 check yes",
            f"timestep {crystal.workload['dt']}",
            f"fix 1 all {fix}",
            f"run {steps}\n",
        ]
    )


def seconds_for(binary: Path, crystal: Crystal, state: mm.State, text: str) -> float:
    """On one core. Only LAMMPS's own loop time is counted."""
    with tempfile.TemporaryDirectory() as folder:
        write_data(Path(folder, "state.data"), crystal, state)
        done = subprocess.run(
            [binary, "-sf", "opt", "-log", "none", "-nocite"],
            input=text,
            cwd=folder,
            env={**os.environ, "OMP_NUM_THREADS": "1"},
            capture_output=True,
            text=True,
            check=False,
        )
    loop = re.search(r"Loop time of (\S+)", done.stdout)
    if not loop:
        raise RuntimeError(f"LAMMPS failed:\n{done.stdout[-500:]}{done.stderr[-500:]}")
    return float(loop[1])


def measure(binary: Path, crystal: Crystal, state: mm.State, steps: int) -> Figures:
    """The better of the skins."""
    seconds = {skin: seconds_for(binary, crystal, state, script(crystal, skin, steps, "nve")) for skin in SKINS}
    best = min(SKINS, key=seconds.__getitem__)
    return {"lammps_rate": len(crystal) * steps / seconds[best] / 1e6, "lammps_skin": best}


def measure_swaps(binary: Path, crystal: Crystal, state: mm.State) -> Figures:
    """Millions of single-site trials a second by fix sgcmc, less the time of its steps without it."""
    steps, potentials = 10, " 0" * (len(crystal.workload["elements"]) - 1)
    with_trials, without = (
        seconds_for(binary, crystal, state, script(crystal, 0, steps, fix))
        for fix in (f"sgcmc 1 1.0 600{potentials}", "setforce 0 0 0")
    )
    return {"lammps_trials": len(crystal) * steps / (with_trials - without) / 1e6}
