"""The platforms that the test body runs on."""

import functools
import os
from dataclasses import dataclass

import openmm as mm
import pytest

import openmm_materials  # noqa: F401  (loads the plugins)

GPUS = ("OpenCL", "CUDA")
FAST = ("CPU", *GPUS)


@dataclass(frozen=True)
class Platform:
    name: str
    precision: str | None = None

    @property
    def id(self):
        return f"{self.name}-{self.precision}" if self.precision else self.name

    @property
    def is_gpu(self):
        return self.name in GPUS

    @property
    def is_double(self):
        return self.name == "Reference" or self.precision == "double"

    @property
    def properties(self):
        return {"Precision": self.precision} if self.precision else {}

    def is_among(self, names):
        return self.name in names or f"{self.name}:{self.precision}" in names

    def context(self, system, integrator=None):
        integrator = integrator or mm.VerletIntegrator(0.002)
        return mm.Context(system, integrator, mm.Platform.getPlatformByName(self.name), self.properties)

    def why_absent(self):
        return _why_absent(self.name)

    def minimize(self, context, *settings, **options):
        if self.name == "OpenCL" and "Portable" in context.getPlatform().getPropertyValue(
            context, "OpenCLPlatformName"
        ):
            pytest.skip("OpenMM's own minimizer crashes on PoCL")
        mm.LocalEnergyMinimizer.minimize(context, *settings, **options)


REFERENCE = Platform("Reference")
ALL = (
    REFERENCE,
    Platform("CPU"),
    *(Platform(name, precision) for name in GPUS for precision in ("single", "mixed", "double")),
)


@functools.cache
def _why_absent(name):
    system = mm.System()
    system.addParticle(1)
    try:
        Platform(name).context(system)
    except mm.OpenMMException as error:
        return f"OpenMM's {name} platform does not run here: {error}"
    if name in GPUS and not mm.Platform.getPlatformByName(name).supportsKernels(["CalcMaterialsForce"]):
        return f"the {name} plugin was not built"
    return None


def selected_platforms(all_precisions):
    """OpenCL runs in single precision alone, unless the test or the environment asks for more: it compiles slowly."""
    names = os.environ.get("OPENMM_MATERIALS_TEST_PLATFORMS", "").replace(",", " ").split()
    for name in names:
        if not any(platform.is_among([name]) for platform in ALL):
            raise ValueError(f"OPENMM_MATERIALS_TEST_PLATFORMS names an unknown platform, {name!r}")
    return [
        platform
        for platform in ALL
        if (not names or platform.is_among(names))
        and (
            all_precisions
            or not platform.is_among(["OpenCL:mixed", "OpenCL:double"])
            or f"OpenCL:{platform.precision}" in names
        )
    ]
