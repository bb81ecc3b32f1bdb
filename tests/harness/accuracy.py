"""What it means for two results to match."""

from dataclasses import dataclass, fields

import numpy as np

DOUBLE_TOLERANCE = {"eam": 1e-9, "meam": 1e-6, "pair": 1e-6, "erfc": 3e-5}
FLOAT_FORCE_TOLERANCE = {"eam": 5e-5, "meam": 5e-5, "pair": 5e-5, "erfc": 1e-4}
FLOAT_TOLERANCE = 1e-4


@dataclass
class Results:
    """Virials are 3×3, or the six components xx yy zz xy xz yz. None is a quantity that is not known."""

    energy: float | None = None
    forces: np.ndarray | None = None
    virial: np.ndarray | None = None
    atom_energies: np.ndarray | None = None
    atom_virials: np.ndarray | None = None

    def known(self):
        return {field.name: value for field in fields(self) if (value := getattr(self, field.name)) is not None}

    def __add__(self, other):
        return Results(**{name: value + getattr(other, name) for name, value in self.known().items()})


def rms(values):
    return float(np.sqrt(np.mean(np.square(values))))


def six_components(tensors):
    return tensors[..., [0, 1, 2, 0, 0, 1], [0, 1, 2, 1, 2, 2]]


def tolerance(platform, family, quantity):
    if platform.is_double:
        return DOUBLE_TOLERANCE[family]
    return FLOAT_FORCE_TOLERANCE[family] if quantity == "forces" else FLOAT_TOLERANCE


def scale(expected, quantity):
    """A quantity's own RMS, at least 1. For a total, the sum of its per-atom magnitudes, at least the atom count."""
    if quantity not in ("energy", "virial"):
        return max(rms(getattr(expected, quantity)), 1)
    parts = expected.atom_energies if quantity == "energy" else expected.atom_virials
    if parts is None:
        return max(rms(getattr(expected, quantity)), len(expected.forces))
    return max(rms(np.abs(parts).sum(axis=0)), len(parts))


def errors(actual, expected):
    """The scaled RMS error of each quantity that is expected."""
    found = {}
    for quantity, wanted in expected.known().items():
        value = np.asarray(getattr(actual, quantity))
        if quantity.endswith(("virial", "virials")) and np.shape(wanted)[-1] == 6:
            value = six_components(value)
        assert value.shape == np.shape(wanted), quantity
        found[quantity] = rms(value - wanted) / scale(expected, quantity)
    return found


def assert_matches(actual, expected, platform, family):
    """`family` is a column of the accuracy table: "eam", "meam", "pair", or "erfc" for DSF and PME."""
    __tracebackhide__ = True
    found = errors(actual, expected)
    assert found, "nothing to compare"
    misses = [
        f"{quantity} {error:.1e} > {limit:.0e}"
        for quantity, error in found.items()
        if not error <= (limit := tolerance(platform, family, quantity))
    ]
    if misses:
        raise AssertionError(", ".join(misses))
