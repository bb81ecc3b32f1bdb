"""An independent evaluator in NumPy: sums over all pairs and images, and a plain Ewald sum for PME."""

import functools
import itertools
import math
import operator

import numpy as np
from numpy.polynomial import polynomial

from harness.accuracy import Results
from harness.cases import ANGSTROM, EV, elements_for

COULOMB = 138.93545764438 / EV / ANGSTROM
erfc = np.vectorize(math.erfc, otypes=[float])


class Pairs:
    """Every ordered pair of members within the cutoff, in every image. `d` is x_i - x_j."""

    def __init__(self, case, members, cutoff):
        members, periodic = np.flatnonzero(members), np.array(case.periodic)
        inverse = np.linalg.inv(case.cell)
        wrapped = (case.positions - (np.floor(case.positions @ inverse) * periodic) @ case.cell)[members]
        reach = (np.ceil(cutoff * np.linalg.norm(inverse, axis=0)) * periodic).astype(int)
        found = []
        for image in itertools.product(*(range(-n, n + 1) for n in reach)):
            d = wrapped[:, None] - wrapped + np.array(image) @ case.cell
            r = np.linalg.norm(d, axis=2)
            i, j = np.nonzero((r < cutoff) & (r > 0))
            found.append((members[i], members[j], d[i, j], r[i, j]))
        self.i, self.j, self.d, self.r = map(np.concatenate, zip(*found, strict=True))
        self.count = len(case)

    def sum(self, values):
        total = np.zeros((self.count, *values.shape[1:]))
        np.add.at(total, self.i, values)
        return total

    def results(self, own_energies, pair_energies, slopes, other_forces=0):
        forces = other_forces - (slopes / self.r)[:, None] * self.d
        energies = own_energies + self.sum(pair_energies) / 2
        virials = self.sum(self.d[:, :, None] * forces[:, None, :]) / 2
        return Results(energies.sum(), self.sum(forces), virials.sum(axis=0), energies, virials)


def spline(tables, rows, spacing, x, first=0, lowest=-np.inf):
    """LAMMPS's local cubic: the value and slope of tables[rows] at x."""
    y = np.reshape(tables, (-1, np.shape(tables)[-1]))
    s = np.gradient(y, axis=1)
    s[:, 2:-2] = (8 * (y[:, 3:-1] - y[:, 1:-3]) - (y[:, 4:] - y[:, :-4])) / 12
    k = np.clip(np.floor(x / spacing), first, y.shape[1] - 2).astype(int)
    t = np.clip(x / spacing - k, lowest, 1)
    rise, s0, s1 = y[rows, k + 1] - y[rows, k], s[rows, k], s[rows, k + 1]
    square, cube = 3 * rise - 2 * s0 - s1, s0 + s1 - 2 * rise
    return y[rows, k] + t * (s0 + t * (square + t * cube)), (s0 + t * (2 * square + 3 * t * cube)) / spacing


def angular_terms(pairs, u, du, w, dw):
    i, j, d, r = pairs.i, pairs.j, pairs.d, pairs.r
    mu, quadrupole = pairs.sum(u[:, None] * d), pairs.sum(w[:, None, None] * d[:, :, None] * d[:, None, :])
    trace = np.einsum("naa->n", quadrupole)
    energies = (mu**2).sum(axis=1) / 2 + (quadrupole**2).sum(axis=(1, 2)) / 2 - trace**2 / 6
    m, s_d = mu[i] - mu[j], np.einsum("nab,nb->na", quadrupole[i] + quadrupole[j], d)
    along = (du * (m * d).sum(axis=1) + dw * (s_d * d).sum(axis=1)) / r - (trace[i] + trace[j]) / 3 * (r * dw + 2 * w)
    return energies, -(u[:, None] * m + 2 * w[:, None] * s_d + along[:, None] * d)


def eam(case, potential):
    tables, names = potential.tables, list(potential.elements)
    kinds = np.array([-1 if name is None else names.index(name) for name in elements_for(potential, case)])
    pairs = Pairs(case, kinds >= 0, tables.cutoff)
    i, j, r = pairs.i, pairs.j, pairs.r
    a, b = kinds[i], kinds[j]
    pair_rows = np.maximum(a, b) * (np.maximum(a, b) + 1) // 2 + np.minimum(a, b)

    def radial(table, rows):
        return spline(table, rows, tables.rSpacing, r)

    by_host = potential.format in ("eam/fs", "eam/he")
    received, d_received = radial(tables.density, b * len(names) + a if by_host else b)
    _, d_given = radial(tables.density, a * len(names) + b if by_host else a)
    rho = pairs.sum(received)
    limits = {"first": 1, "lowest": -1} if potential.format == "eam/he" else {}
    own, d_own = spline(tables.embedding, kinds, tables.rhoSpacing, rho - tables.rhoMin, **limits)
    own += d_own * (rho - np.clip(rho, tables.rhoMin if limits else -np.inf, tables.rhoMax))
    own[kinds < 0] = 0
    z, dz = radial(tables.rPhi, pair_rows)
    phi, d_phi = z / r, (dz - z / r) / r
    slopes, other_forces = d_own[i] * d_received + d_own[j] * d_given, 0
    if potential.format == "adp":
        angular, other_forces = angular_terms(
            pairs, *radial(tables.dipole, pair_rows), *radial(tables.quadrupole, pair_rows)
        )
        own += angular
    if potential.format == "eam/cd":
        mixed = (a + b == 1) & (rho[i] != 0) & (rho[j] != 0)
        divisor = np.where(rho == 0, 1, rho)
        x = pairs.sum(received * (b == 1)) / divisor
        h, dh = polynomial.polyval(x, tables.mixing), polynomial.polyval(x, polynomial.polyder(tables.mixing))
        pull = dh * pairs.sum(phi * mixed) / 2 / divisor
        slopes += pull[i] * ((b == 1) - x[i]) * d_received + pull[j] * ((a == 1) - x[j]) * d_given
        scale = np.where(mixed, (h[i] + h[j]) / 2, 1)
        phi, d_phi = phi * scale, d_phi * scale
    return pairs.results(own, phi, slopes + d_phi, other_forces)


def zbl(r, z1, z2):
    x = r * (z1**0.23 + z2**0.23) / 0.46850
    terms = ((0.18175, 3.19980), (0.50986, 0.94229), (0.28022, 0.40290), (0.02817, 0.20162))
    return COULOMB * z1 * z2 / r * sum(c * np.exp(-d * x) for c, d in terms)


ENERGIES = {
    "lennard_jones": lambda r, epsilon, sigma: 4 * epsilon * ((sigma / r) ** 12 - (sigma / r) ** 6),
    "buckingham": lambda r, a, rho, c: a * np.exp(-r / rho) - c / r**6,
    "born_mayer_huggins": lambda r, a, rho, sigma, c, d: a * np.exp((sigma - r) / rho) - c / r**6 + d / r**8,
    "morse": lambda r, depth, a, r0: depth * (np.exp(-2 * a * (r - r0)) - 2 * np.exp(-a * (r - r0))),
    "zbl": zbl,
}


def short_range(term, cutoff, r):
    """A term whose form is an object gives its `energy` as a function, which must take complex numbers."""

    def bare(x):
        x = x + 1e-30j
        value = term["energy"](x) if "energy" in term else ENERGIES[term["form"]](x, *term["parameters"])
        return value.real, value.imag / 1e-30

    (energy, slope), (end, d_end) = bare(r), bare(cutoff)
    if "switch" in term:
        dd_end = (bare(cutoff + 1e-5)[1] - bare(cutoff - 1e-5)[1]) / 2e-5
        width, t = cutoff - term["switch"], np.maximum(r - term["switch"], 0)
        a, b = (width * dd_end - 3 * d_end) / width**2, (2 * d_end - width * dd_end) / width**3
        energy += -end + width * d_end / 2 - width**2 * dd_end / 12 + a * t**3 / 3 + b * t**4 / 4
        slope += a * t**2 + b * t**3
    elif term.get("shift"):
        energy -= end
    return np.array([energy, slope]) * (r < cutoff)


def coulomb(method, alpha, cutoff, r):
    """The energy and slope for unit charges, and the self energy."""

    def gaussian(x):
        return erfc(alpha * x) / x, -(
            erfc(alpha * x) / x + 2 * alpha / np.sqrt(np.pi) * np.exp(-((alpha * x) ** 2))
        ) / x

    if method in ("cutoff", "debye"):
        return np.exp(-alpha * r) / r, -np.exp(-alpha * r) * (alpha + 1 / r) / r, 0
    (g, dg), (end, d_end) = gaussian(r), gaussian(cutoff)
    end, d_end = end * (method != "pme"), d_end * (method == "dsf")
    return g - end - d_end * (r - cutoff), dg - d_end, -(end - cutoff * d_end) / 2 - alpha / np.sqrt(np.pi)


def reciprocal_sum(case, charges, alpha):
    members = np.flatnonzero(charges)
    q, volume, k_max = charges[members], np.linalg.det(case.cell), 9 * alpha
    reach = np.ceil(k_max * np.linalg.norm(case.cell, axis=1) / (2 * np.pi)).astype(int)
    k = (np.indices(2 * reach + 1).reshape(3, -1).T - reach) @ np.linalg.inv(case.cell).T * 2 * np.pi
    k = k[: len(k) // 2]  # one of each k and -k, without 0
    k = k[np.linalg.norm(k, axis=1) < k_max]
    k2 = (k**2).sum(axis=1)
    waves = q[:, None] * np.exp(1j * case.positions[members] @ k.T)
    shares = waves * waves.sum(axis=0).conj() * 4 * np.pi / volume * np.exp(-k2 / (4 * alpha**2)) / k2
    strain = np.eye(3) - 2 * (1 / k2 + 1 / (4 * alpha**2))[:, None, None] * k[:, :, None] * k[:, None, :]
    energies = -np.pi * charges * charges.sum() / (2 * alpha**2 * volume)
    forces, virials = np.zeros((len(case), 3)), energies[:, None, None] * np.eye(3)
    energies[members] += shares.real.sum(axis=1)
    forces[members] = 2 * shares.imag @ k
    virials[members] += np.tensordot(shares.real, strain, 1)
    return Results(energies.sum(), forces, virials.sum(axis=0), energies, virials)


def slab_sum(case, charges, alpha):
    """The same with an open axis: a periodic sum with a wide gap, less what the slab's images do to it across that."""
    axis = case.periodic.index(False)
    plane = np.delete(case.cell, axis, axis=0)
    area = np.linalg.norm(np.cross(*plane))
    normal = np.cross(*plane) / area
    z = (case.positions @ normal)[:, None] - case.positions @ normal
    height = z.max() + 2.5 * np.linalg.norm(plane, axis=1).max()
    energies = -np.pi / area * charges * ((z**2 / height + height / 6) @ charges)
    forces = np.outer(4 * np.pi / (area * height) * charges * (z @ charges), normal)
    virials = energies[:, None, None] * (np.eye(3) - 2 * np.outer(normal, normal))
    padded = reciprocal_sum(case.but(cell=np.vstack([plane, height * normal])), charges, alpha)
    return padded + Results(energies.sum(), forces, virials.sum(axis=0), energies, virials)


def exception_scales(pairs, exceptions):
    """Coulomb and pair scales. Under PME, an excepted pair must be within the cutoff."""
    scales = np.ones((2, len(pairs.r)))
    for first, second, *pair_scales in exceptions:
        for i, j in ((first, second), (second, first)):
            images = np.flatnonzero((pairs.i == i) & (pairs.j == j))
            if len(images):
                scales[:, images[pairs.r[images].argmin()]] = pair_scales
    return scales


def charged_pairs(case):
    pair, species = case.pair, np.array(case.species, dtype=object)
    method, cutoff = pair.get("coulomb", "none"), pair["cutoff"]
    reach = max([cutoff, *(term.get("cutoff", 0) for term in pair["terms"])])
    pairs = Pairs(case, [name is not None for name in species], reach)
    i, j, r = pairs.i, pairs.j, pairs.r
    coulomb_scale, pair_scale = exception_scales(pairs, pair.get("exceptions", ()))
    radial = np.zeros((2, len(r)))
    for term in pair["terms"]:
        first, second = (species == name for name in term["types"])
        chosen = first[i] & second[j] | second[i] & first[j]
        radial[:, chosen] += short_range(term, term.get("cutoff", cutoff), r[chosen]) * pair_scale[chosen]
    if method == "none":
        return pairs.results(0, *radial)
    charges = case.charges * np.sqrt(COULOMB / pair.get("dielectric", 1))
    alpha = 4.3 / cutoff if method == "pme" else pair.get("damping", 0)
    *unit, self_energy = coulomb(method, alpha, cutoff, r)
    removed = np.array(unit if method in ("cutoff", "debye") else [1 / r, -1 / r**2])
    radial += charges[i] * charges[j] * (r < cutoff) * (np.array(unit) - (1 - coulomb_scale) * removed)
    direct = pairs.results(self_energy * charges**2, *radial)
    if method != "pme":
        return direct
    return direct + (reciprocal_sum if all(case.periodic) else slab_sum)(case, charges, alpha)


def evaluate(case):
    parts = [eam(case, potential) for potential in case.eam] + ([charged_pairs(case)] if case.pair else [])
    return functools.reduce(operator.add, parts)
