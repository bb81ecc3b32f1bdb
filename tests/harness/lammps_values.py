"""Computes the files in tests/data. From tests/: python -m harness.lammps_values PATH_TO_LMP"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from harness.accuracy import Results
from harness.meam import ELEMENTS, VARIANTS, meam_potential
from harness.potentials import FAMILIES, file_text
from harness.structures import SALT_TERMS, SHEAR, metal, salt

PATH = Path(__file__).parents[1] / "data" / "lammps_values.json"
MEAM_PATH = PATH.with_name("meam_values.json")
BAR_PER_EV_PER_CUBIC_ANGSTROM = 1.6021765e6  # LAMMPS's own value


def small_metal(name, spacing=3.63):
    return metal(name, cells=(2, 2, 2), spacing=spacing, rattle=0.12).strained(SHEAR)


CASES = {
    "Cu": lambda: small_metal("Cu"),
    "Ni-Al-Zr": lambda: small_metal("Ni-Al-Zr", 4.0).but(periodic=(True, True, False)),
    **{family: lambda family=family: small_metal(family) for family in FAMILIES},
    **{method: lambda method=method: salt(method, 2, terms=SALT_TERMS).strained(SHEAR) for method in ("dsf", "pme")},
}


def meam_cell(name):
    """Eleven atoms and a vacancy, shaken hard enough to reach the ZBL core."""
    case = metal("meam", cells=(1, 1, 3), spacing=3.6, rattle=0.22).strained(SHEAR)
    return case.but(positions=case.positions[1:], species=(ELEMENTS * 4)[:11], eam=(meam_potential(name),))


def pair_commands(name, case, types, folder):
    if case.family == "meam":
        for path, text in zip(("library", "parameters"), VARIANTS[name], strict=True):
            (folder / path).write_text(text)
        return ["pair_style meam", f"pair_coeff * * library {' '.join(types)} parameters {' '.join(types)}"]
    if case.eam:
        (potential,), path = case.eam, folder / "potential"
        if name in FAMILIES:
            path.write_text(file_text(name))
        else:
            potential.write(path)
        return [f"pair_style {potential.format}", f"pair_coeff * * potential {' '.join(types)}"]
    cutoff = case.pair["cutoff"]
    if name == "pme":
        commands = [f"pair_style born/coul/long {cutoff}", "pair_modify table 0", "kspace_style ewald 1e-10"]
    else:
        commands = [f"pair_style born/coul/dsf {case.pair['damping']} {cutoff}"]
    for term in case.pair["terms"]:
        indices = sorted(types.index(each) + 1 for each in term["types"])
        commands.append("pair_coeff " + " ".join(map(str, indices + term["parameters"])))
    return commands


def compute(binary, name, case, folder, digits):
    case = case.but(positions=case.positions.round(5) + 0.5)
    types = list(case.eam[0].elements) if case.eam else sorted(set(case.species))
    (a, _, _), (xy, b, _), (xz, yz, c) = case.cell
    bottom, top = (0, c) if case.periodic[2] else (-c, 2 * c)
    stretch = (top - bottom) / c
    charges = case.charges if case.pair else np.zeros(len(case))
    script = [
        "units metal",
        "atom_style charge",
        "boundary p p " + "fp"[case.periodic[2]],
        f"region box prism 0 {a} 0 {b} {bottom} {top} {xy} {xz * stretch} {yz * stretch}",
        f"create_box {len(types)} box",
        *(
            f"create_atoms {types.index(kind) + 1} single {x} {y} {z} remap yes"
            for kind, (x, y, z) in zip(case.species, case.positions, strict=True)
        ),
        *(f"set atom {atom + 1} charge {charge}" for atom, charge in enumerate(charges)),
        "mass * 60",
        *pair_commands(name, case, types, folder),
        "compute e all pe/atom",
        "compute s all stress/atom NULL virial",
        "dump d all custom 1 dump fx fy fz c_e c_s[*]",
        "dump_modify d sort id format float %.15g",
        "run 0\n",
    ]
    command = [binary, "-log", "none", "-nocite", "-screen", "none"]
    subprocess.run(command, input="\n".join(script), text=True, cwd=folder, check=True)
    table = np.loadtxt(folder / "dump", skiprows=9)
    virials = table[:, 4:] / -BAR_PER_EV_PER_CUBIC_ANGSTROM
    values = {"positions": case.positions, "energy": table[:, 3].sum(), "forces": table[:, :3]}
    values |= {"virial": virials.sum(axis=0), "atom_energies": table[:, 3], "atom_virials": virials}
    return {"species": case.species} | {key: np.round(value, digits).tolist() for key, value in values.items()}


def stored(path, name, case):
    """The case as LAMMPS had it, and its results."""
    entry = {key: np.array(values) for key, values in json.loads(path.read_text())[name].items()}
    return case.but(positions=entry.pop("positions"), species=tuple(entry.pop("species").tolist())), Results(**entry)


def store(binary, path, cases, digits):
    with tempfile.TemporaryDirectory() as scratch:
        lines = [f'"{name}": {json.dumps(compute(binary, name, case, Path(scratch), digits))}' for name, case in cases]
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    store(sys.argv[1], PATH, [(name, make()) for name, make in CASES.items()], 11)
    store(sys.argv[1], MEAM_PATH, [(name, meam_cell(name)) for name in VARIANTS], 7)
