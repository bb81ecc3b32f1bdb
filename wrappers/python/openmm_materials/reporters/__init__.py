"""Reporters for `openmm.app.Simulation`: the pressure tensor, and trajectories for OVITO and ASE."""

from ._dump import DumpReporter
from ._extended_xyz import ExtendedXYZReporter
from ._pressure import PressureReporter

__all__ = ["DumpReporter", "ExtendedXYZReporter", "PressureReporter"]
