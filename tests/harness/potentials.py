"""Made-up potentials of every EAM family, so that a bare clone can test them all.

Each is a second-moment (Gupta) metal with a screened Coulomb core, smooth at its cutoff and stable as fcc.
"""

import functools
import tempfile
from pathlib import Path

import numpy as np

import openmm_materials as om
from harness.meam import meam_potential

FAMILIES = ("alloy", "fs", "he", "adp", "cd")
ELEMENTS = ("Cu", "Ni", "Ag")
RADII = (2.556, 2.49, 2.62)
CUTOFF, POINTS, RHO_MAX = 5.2, 2000, 60.0
R = np.linspace(0, CUTOFF, POINTS)
FADE = np.clip((R - 4.0) / (CUTOFF - 4.0), 0, 1)
TAPER = 1 - FADE**3 * (10 - 15 * FADE + 6 * FADE**2)


def embedding(element, rho):
    return (0.02 * element - 1) * np.sqrt(rho + 1.5) + 0.001 * rho**2 / (1 + 0.01 * rho) + 1


def density(source, host):
    weight = 1.5 if host is None else 1.5 + 0.15 * source - 0.1 * host
    return weight * np.exp(-4.5 * (np.hypot(R, 0.5) / RADII[source] - 1.02)) * TAPER


def r_phi(a, b):
    radius = (RADII[a] + RADII[b]) / 2
    return (R * (0.145 + 0.005 * (a != b)) * np.exp(-10.96 * (R / radius - 1)) + 12000 * np.exp(-R / 0.15)) * TAPER


def file_text(family):
    elements = ELEMENTS[:2] if family == "cd" else ELEMENTS
    indices = range(len(elements))
    pairs = [(a, b) for a in indices for b in range(a + 1)]
    rho = np.linspace(-1 if family == "he" else 0, RHO_MAX, POINTS)
    grid = f"{POINTS} {rho[1] - rho[0]:.17g} {POINTS} {R[1]:.17g} {CUTOFF}"
    parts = ["Made up for tests", "", "", f"{len(elements)} {' '.join(elements)}", grid]
    if family == "he":
        parts[-1] += f" {RHO_MAX}"
    for source in indices:
        parts += [f"{(29, 28, 47)[source]} 60.0 3.6 fcc", embedding(source, rho)]
        parts += [density(source, host) for host in (indices if family in ("fs", "he") else [None])]
    parts += [r_phi(a, b) for a, b in pairs]
    if family == "adp":
        parts += [(0.1 + 0.02 * a - 0.03 * b) * np.cos(R) * TAPER for a, b in pairs]
        parts += [(0.3 - 0.04 * a + 0.02 * b) * np.exp(-R) * TAPER for a, b in pairs]
    if family == "cd":
        parts.append("3 1.05 -0.3 0.5 -0.2")
    return "".join((part if isinstance(part, str) else "\n".join(map(repr, part.tolist()))) + "\n" for part in parts)


@functools.cache
def potential(name):
    """One of FAMILIES, "meam", or built-in metals such as "Cu" or "Cu-Ni"."""
    if name == "meam":
        return meam_potential(name)
    if name not in FAMILIES:
        return om.EAMPotential.zhou2004(name.split("-"))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "potential")
        path.write_text(file_text(name))
        return om.EAMPotential.read(path)
