"""The bridge to the Atomic Simulation Environment. Everything on ASE's side is in Å and eV."""

try:
    from ._calculator import Calculator
    from ._convert import to_atoms, to_openmm, velocities
except ModuleNotFoundError as error:
    if error.name != "ase":
        raise
    raise ModuleNotFoundError("This needs ASE, which is an optional extra: pip install ase", name="ase") from error

__all__ = ["Calculator", "to_atoms", "to_openmm", "velocities"]
