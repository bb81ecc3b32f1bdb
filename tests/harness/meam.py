"""Made-up MEAM potentials that between them use every keyword and reference structure."""

import functools

import openmm_materials as om

# A lattice's nearest neighbors, and its lattice constant for a bond of 1.
LATTICES = {
    "fcc": (12, 2**0.5),
    "bcc": (8, 2 / 3**0.5),
    "hcp": (12, 1),
    "sc": (6, 1),
    "dia": (4, 4 / 3**0.5),
    "dia3": (4, 4 / 3**0.5),
    "dim": (1, 1),
    "lin": (2, 1),
    "zig": (2, 1),
    "tri": (2, 1),
}
COMPOUNDS = (*LATTICES, "b1", "b2", "l12", "c11", "ch4")
ELEMENTS = ("Ni", "Fe", "Co")


def library(first="fcc", second="bcc", ibar=3, t="3.1 1.8 4.3"):
    (z1, a1), (z2, a2) = LATTICES[first], LATTICES[second]
    return f"""# Not fitted to anything.
'Ni' '{first}' {z1} 28 58.69
5.0 2.6 1.5 5.5 1.7 {2.5 * a1:.6f} 4.4 0.95
1 {t} 1.0 {ibar}
'Fe' '{second}' {z2} 26 55.85
5.2 4.1 1.1 1.3 0.9 {2.46 * a2:.6f} 4.2 0.6
1 2.5 1.6 -3.0 1.2 {ibar}
'Co' 'hcp' 12 27 58.93
5.3 3.4 0.5 0.2 3.9 2.52 4.3 0.9
1 2.9 4.8 -1.1 0.9 {ibar}
"""


ALLOY = """rc = 4.3
Ec(1,2) = 4.5
re(1,2) = 2.44
alpha(1,2) = 5.1
delta(1,3) = -0.1
delta(2,3) = 0.05
"""
SECOND_NEIGHBORS = "".join(
    f"nn2({i},{j}) = 1\n"
    + "".join(
        f"Cmin({i},{j},{k}) = {0.11 * i + 0.07 * j + 0.09 * k:.2f}\nCmax({i},{j},{k}) = {3.1 - 0.2 * k - 0.1 * j:.1f}\n"
        for k in (1, 2, 3)
    )
    for j in (1, 2, 3)
    for i in range(1, j + 1)
)
NO_ZBL = "zbl(1,1) = 0\nzbl(2,1) = -100\n"
CUBIC = "attrac(1,1) = 0.05\nrepuls(1,1) = 0.1\nattrac(1,2) = 0.03\nrepuls(1,2) = 0.08\n"
NEGATIVE_T = "-26 -38 -58"


def _variants():
    def variant(*lines, **options):
        return library(**options), ALLOY + "\n".join(lines) + "\n"

    yield "defaults", (library(), "")
    yield "meam", variant(SECOND_NEIGHBORS, CUBIC, "lattce(1,2) = 'b2'", "ialloy = 2", "augt1 = 0", "erose_form = 2")
    for form, extra in ("1nn", ""), ("2nn", SECOND_NEIGHBORS):
        for name in LATTICES:
            yield f"{name}-{form}", variant(extra, "theta(1,1) = 112", first=name)
        for name in COMPOUNDS:
            angle = "theta(1,2) = 104\nCmin(1,1,2) = 0.3\nCmin(2,2,1) = 0.5"
            yield f"{name}-compound-{form}", variant(extra, f"lattce(1,2) = {name}", angle)
    for ialloy in range(3):
        for name in "l12", "c11", "ch4":
            settings = f"ialloy = {ialloy}", f"lattce(1,2) = '{name}'", "Ec(1,2) = 0", "delta(1,2) = 0.2"
            yield f"{name}-ialloy{ialloy}", variant(*settings, first="dia")
        yield f"mixture-ialloy{ialloy}", variant(f"ialloy = {ialloy}", "mixture_ref_t = 1", first="dia")
        yield f"erose{ialloy}", variant(f"erose_form = {ialloy}", CUBIC, NO_ZBL)
    for ibar in 0, 1, 3, 4, -5:
        yield f"ibar{ibar}", variant("gsmooth_factor = 0.5", "emb_lin_neg = 1", ibar=ibar, t=NEGATIVE_T)
    yield "negative-density", variant(ibar=-5, t=NEGATIVE_T)
    yield "background", variant(SECOND_NEIGHBORS, "bkgd_dyn = 1", "rho0(2) = 1.7", "delr = 0.6", ibar=4)
    yield "overrides", variant("Ec(1,1) = 4", "re(1,1) = 2.6", "alpha(1,1) = 4.6", "lattce(1,1) = bcc", "Ec(2,1) = 9")


VARIANTS = dict(_variants())


@functools.cache
def meam_potential(name):
    return om.MEAMPotential(*VARIANTS[name], ELEMENTS)
