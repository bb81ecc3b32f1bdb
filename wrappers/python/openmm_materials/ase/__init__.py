"""The bridge to the Atomic Simulation Environment. Everything on ASE's side is in Å and eV."""

try:
    from ._calculator import Calculator
    from ._convert import to_atoms, to_openmm, velocities
    from ._lammps_data import read_lammps_data
except ModuleNotFoundError as error:
    if error.name != "ase":
        raise
    raise ModuleNotFoundError("This needs ASE, which is an optional extra: pip install ase", name="ase") from error

__all__ = ["Calculator", "read_lammps_data", "to_atoms", "to_openmm", "velocities"]
