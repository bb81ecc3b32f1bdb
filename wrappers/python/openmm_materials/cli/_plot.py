"""A picture of a potential's functions, in Å and eV."""

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from .. import EAMPotential
from ..units import KJ_PER_MOL_IN_EV, NM_IN_ANGSTROM, Floats
from ._oddities import densities, pairs

Curves = dict[str, Floats]

LINE_STYLES = ("-", "--", ":", "-.")
CORE = 0.35  # the fraction of the cutoff within which a function may leave the frame
MAX_CORE = 2.0  # Å


def _draw(axes: Axes, x: Floats, curves: Curves, framed: Floats, labels: tuple[str, str, str]) -> None:
    """The frame fits the values in `framed`: at short range they grow by many orders of magnitude."""
    colors = colormaps["tab10"]
    for index, (label, y) in enumerate(curves.items()):
        axes.plot(x, y, label=label, color=colors(index % 10), linestyle=LINE_STYLES[index // 10 % 4], linewidth=1.5)
    low, high = min(framed.min(), 0), max(framed.max(), 0)
    margin = 0.08 * (high - low) or 1
    axes.set(
        title=labels[0],
        xlabel=labels[1],
        ylabel=labels[2],
        xlim=(min(x[0], 0), x[-1]),
        ylim=(low - margin, high + margin),
    )
    axes.axhline(0, color="0.6", linewidth=0.6, zorder=0)
    axes.legend(fontsize="small", ncols=1 + len(curves) // 9, frameon=False)


def _stack(curves: Curves, where: NDArray[np.bool_]) -> Floats:
    return np.array([y[where] for y in curves.values()])


def plot(potential: EAMPotential, title: str) -> Figure:
    tables = potential.tables
    angular = {name: table for name, table in (("u", tables.dipole), ("w", tables.quadrupole)) if table is not None}
    figure = Figure(figsize=(13, 8 if angular else 4.2), layout="constrained")
    figure.suptitle(title, parse_math=False)
    panels = (figure.add_subplot(2 if angular else 1, 3, index) for index in range(1, 6))

    rho = np.linspace(tables.rhoMin, tables.rhoMax, 1000)
    curves = {name: potential.embedding(name, rho) / KJ_PER_MOL_IN_EV for name in potential.elements}
    values = _stack(curves, rho > rho[1])
    _draw(next(panels), rho, curves, values.clip(max=2 * abs(values.min()) or np.inf), ("Embedding", "ρ", "F (eV)"))

    r = np.linspace(0, tables.cutoff, 1000)[1:-1]
    core = min(CORE * tables.cutoff, MAX_CORE)
    curves = {
        f"{source} → {host}" if host else source: potential.density(source, r * NM_IN_ANGSTROM, host)
        for source, host in densities(potential)
    }
    _draw(next(panels), r, curves, _stack(curves, r > 0.8 * core), ("Density", "r (Å)", "ρ"))

    names = [f"{a}-{b}" for a, b in pairs(potential)]
    curves = {
        name: potential.pair(a, b, r * NM_IN_ANGSTROM) / KJ_PER_MOL_IN_EV
        for name, (a, b) in zip(names, pairs(potential), strict=True)
    }
    values = _stack(curves, r > 0.8 * core)
    _draw(next(panels), r, curves, values.clip(max=max(3 * -values.min(), 0.5)), ("Pair energy", "r (Å)", "φ (eV)"))

    for (symbol, table), heading, units in zip(angular.items(), ("Dipole", "Quadrupole"), ("Å", "Å²"), strict=False):
        curves = {name: np.interp(r, tables.r, y) for name, y in zip(names, table, strict=True)}
        _draw(next(panels), r, curves, _stack(curves, r > core), (heading, "r (Å)", f"{symbol} (√eV/{units})"))
    return figure
