"""Time one call of the ASE Calculator beside matscipy's EAM and ASE's LAMMPSlib, on copper with moving atoms.

A peer that is not installed is left out.
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from ase import Atoms
from ase.build import bulk
from ase.calculators.calculator import BaseCalculator

import openmm_materials as om
from openmm_materials.ase import Calculator


def calculators(path: Path) -> dict[str, Callable[[], BaseCalculator]]:
    makers: dict[str, Callable[[], BaseCalculator]] = {
        "default": lambda: Calculator(path),
        "double precision": lambda: Calculator(path, precision="double"),
    }
    if find_spec("matscipy"):
        from matscipy.calculators.eam import EAM

        makers["matscipy"] = lambda: EAM(str(path), kind="eam/alloy")
    if find_spec("lammps"):
        from ase.calculators.lammpslib import LAMMPSlib

        makers["LAMMPSlib"] = lambda: LAMMPSlib(
            lmpcmds=["pair_style eam/alloy", f'pair_coeff * * "{path}" Cu'], keep_alive=True
        )
    return makers


def seconds_per_call(atoms: Atoms, with_stress: bool, duration: float, clock: Callable[[], float]) -> float:
    """The median. The first call, which sets the calculator up, is not counted."""
    random = np.random.default_rng(0)
    sites = atoms.positions.copy()
    times: list[float] = []
    while len(times) < 6 or sum(times[1:]) < duration:
        atoms.positions = sites + random.normal(0, 0.05, sites.shape)
        start = clock()
        atoms.get_forces()
        atoms.get_potential_energy()
        if with_stress:
            atoms.get_stress()
        times.append(clock() - start)
    return statistics.median(times[1:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--potential", type=Path, help="a setfl file with Cu (default: the built-in copper)")
    parser.add_argument("--seconds", type=float, default=2, help="for each figure")
    parser.add_argument("--cpu-time", action="store_true", help="count processor time, for a busy machine")
    args = parser.parse_args()
    clock = time.process_time if args.cpu_time else time.perf_counter
    with tempfile.TemporaryDirectory() as folder:
        path = args.potential
        if path is None:
            path = Path(folder) / "Cu.eam.alloy"
            om.EAMPotential.zhou2004(["Cu"]).write(path)
        print(f"{'atoms':>6}  {'calculator':<18}{'forces, ms':>12}{'+ stress, ms':>14}{'energy, eV/atom':>17}")
        for cells in (1, 10):
            for name, make in calculators(path).items():
                atoms = bulk("Cu", a=3.615, cubic=True).repeat(cells)
                atoms.calc = make()
                energy = atoms.get_potential_energy() / len(atoms)
                sites, times = atoms.positions.copy(), []
                for with_stress in (False, True):
                    atoms.positions = sites
                    times.append(1000 * seconds_per_call(atoms, with_stress, args.seconds, clock))
                print(f"{len(atoms):>6}  {name:<18}{times[0]:>12.3f}{times[1]:>14.3f}{energy:>17.6f}", flush=True)


if __name__ == "__main__":
    main()
