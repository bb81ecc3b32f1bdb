/* The pair potential: what is left of a reference structure's energy once its atoms are embedded, for each bond.
 *
 * With second neighbors it follows Lee and Baskes, Phys. Rev. B 62, 8564 (2000). Where a structure could be treated in
 * more ways than one, it is treated as LAMMPS does, since published parameters were checked against that. */
#include "core/meam/meam_potential.h"

#include "core/meam/meam_double.h"

enum { SERIES_TERMS = 10 };
static const double NO_DENSITY = 1e-14;

/* The structure of one pair of elements. They sit on its two kinds of site in order. */
typedef struct {
    const MatMeamPotential *potential;
    int elements[2];
    const MatMeamPair *pair;
    MatMeamLatticeId id;
    const MatMeamLattice *lattice;
    double second; /* the second neighbors' distance, in bonds */
} Structure;

static Structure structure_of(const MatMeamPotential *potential, int a, int b) {
    const MatMeamPair *pair = &potential->parameters.pairs[a][b];
    MatMeamLatticeId id = (MatMeamLatticeId)pair->lattce;
    return (Structure){potential, {a, b}, pair, id, &mat_meam_lattices[id], mat_meam_second_distance(id, pair->theta)};
}

static Structure pure_structure(const Structure *structure, int site) {
    return structure_of(structure->potential, structure->elements[site], structure->elements[site]);
}

static const Element *element_on(const Structure *structure, int site) {
    return (const Element *)structure->potential->constants + structure->elements[site];
}

static double density_from(const Structure *structure, int site, int order, double r) {
    const Element *element = element_on(structure, site);
    return element->amplitude[0] * exp(element->beta[order] * (1 - r * element->per_re));
}

/* Of a pair on one kind of site, by an atom whose ellipse is c. */
static double screening(const Structure *structure, int site, int screener, double c) {
    const MatMeamPair *pair = pure_structure(structure, site).pair;
    double outer = pair->cmax[structure->elements[screener]], inner = pair->cmin[structure->elements[screener]];
    return fade(fmin(fmax((outer - c) / (outer - inner), 0), 1));
}

/* A site's second neighbors, which are of its own kind, each counted as far as it is not screened. */
static double open_seconds(const Structure *structure, int site) {
    const MatMeamLattice *lattice = structure->lattice;
    double c = structure->id == MAT_MEAM_DIA3 ? 1 : 4 / (structure->second * structure->second) - 1;
    double by_other = screening(structure, site, !site, c);
    if (structure->id == MAT_MEAM_L12 && site == 0)
        return lattice->seconds * pow(by_other * screening(structure, 0, 0, c), 2);
    return lattice->seconds * pow(by_other, lattice->screeners);
}

static double plain_density(const Structure *structure, int site, double r) {
    double density = structure->lattice->sites[site].neighbors * density_from(structure, !site, 0, r);
    if (structure->id == MAT_MEAM_L12 && site == 0)
        density += 8 * density_from(structure, 0, 0, r);
    if (structure->pair->nn2 == 1)
        density += open_seconds(structure, site) * density_from(structure, site, 0, structure->second * r);
    return density;
}

double mat_meam_reference_density(const MatMeamPotential *potential, int element) {
    const Structure own = structure_of(potential, element, element);
    return plain_density(&own, 1, own.pair->re * MAT_ANGSTROM);
}

/* The majority of Cu3Au has eight neighbors of its own kind and four of the other. They leave a quadrupole. */
static void describe_mixed_shell(const Structure *structure, double r, double t[3], double squares[3]) {
    const Element *own = element_on(structure, 0), *other = element_on(structure, 1);
    double like = 8 * density_from(structure, 0, 0, r), unlike = 4 * density_from(structure, 1, 0, r);
    double ialloy = structure->potential->parameters.ialloy;
    for (int l = 0; ialloy != 2 && l < 3; l++)
        t[l] = (like * own->t[l] + unlike * other->t[l]) / (like + unlike);
    double first = ialloy == 1 ? own->t[1] : 1, second = ialloy == 1 ? other->t[1] : 1;
    double below = (like * first * first + unlike * second * second) / (like + unlike);
    squares[1] = 8 / 3.0 * pow(first * density_from(structure, 0, 2, r) - second * density_from(structure, 1, 2, r), 2);
    squares[1] /= below > 0 ? below : 1;
}

static double embedding_energy(const Structure *structure, int site, double r) {
    const MatMeamSettings *settings = &structure->potential->settings;
    double density = plain_density(structure, site, r), t[3], squares[3], gamma = 0;
    mat_meam_shape(structure->lattice->sites[site].shell, structure->pair->theta, squares);
    for (int l = 0; l < 3; l++) {
        squares[l] *= pow(density_from(structure, !site, l + 1, r), 2);
        t[l] = element_on(structure, settings->averages_t ? !site : site)->t[l];
    }
    if (structure->id == MAT_MEAM_L12 && site == 0)
        describe_mixed_shell(structure, r, t, squares);
    for (int l = 0; density >= NO_DENSITY && l < 3; l++)
        gamma += t[l] * squares[l] / (density * density);
    return embed(element_on(structure, site), settings, density, gamma, t).energy;
}

static double rose_energy(const Structure *structure, double r) {
    const MatMeamPair *pair = structure->pair;
    double form = structure->potential->parameters.erose_form, angstroms = r / MAT_ANGSTROM;
    double strain = pair->alpha * (angstroms / pair->re - 1), cubic = strain < 0 ? pair->repuls : pair->attrac;
    cubic = form == 0 ? cubic * pair->re / angstroms : form == 1 ? pair->repuls / angstroms - pair->attrac : cubic;
    return -pair->ec * MAT_EV * (1 + strain + cubic * pow(strain, 3)) * exp(-strain);
}

static double bond_energy(const Structure *structure, double r);

/* Takes out the share of a bond's energy that belongs to second neighbors with the same pair potential. */
static double without_seconds(const Structure *structure, double r) {
    double ratio = -open_seconds(structure, 0) / structure->lattice->coordination, energy = bond_energy(structure, r);
    for (int n = 1; ratio != 0 && n <= SERIES_TERMS; n++) {
        double term = pow(ratio, n) * bond_energy(structure, r * pow(structure->second, n));
        if (term == 0)
            break;
        energy += term;
    }
    return energy;
}

/* In MoSi2 the element that is like silicon has five neighbors of each kind, and the metal has ten of silicon. The
 * background densities are not scaled to those of the elements. */
static double disilicide_bond(const Structure *structure, double r) {
    int si = pure_structure(structure, 0).id == MAT_MEAM_DIA ? 0 : 1;
    const MatMeamSettings *settings = &structure->potential->settings;
    const Element *silicon = element_on(structure, si), *metal = element_on(structure, !si);
    double of_si[4], of_metal[4], t[3];
    for (int l = 0; l < 4; l++)
        of_si[l] = density_from(structure, si, l, r), of_metal[l] = density_from(structure, !si, l, r);
    double share = settings->averages_t ? of_metal[0] / (of_si[0] + of_metal[0]) : 0;
    for (int l = 0; l < 3; l++)
        t[l] = (1 - share) * silicon->t[l] + share * metal->t[l];
    double at_si = sqrt(pow(5 * (of_si[0] + of_metal[0]), 2) + t[0] * pow(of_si[1] - of_metal[1], 2) +
                        t[1] / 6 * pow(of_si[2] + of_metal[2], 2) + 121 / 40.0 * t[2] * pow(of_si[3] - of_metal[3], 2));
    double at_metal = sqrt(pow(10 * of_si[0], 2) + 2 / 3.0 * t[1] * pow(of_si[2], 2));
    const Structure pure = pure_structure(structure, si);
    return (3 * rose_energy(structure, r) - 2 * embedding_function(silicon->strength, settings, at_si).value -
            embedding_function(metal->strength, settings, at_metal).value - 5 * bond_energy(&pure, r)) /
           10;
}

/* In a formula unit, the energy of the like pairs that count even without nn2. */
static double like_pairs(const Structure *structure, double r) {
    const Structure pure[2] = {pure_structure(structure, 0), pure_structure(structure, 1)};
    if (structure->id == MAT_MEAM_L12)
        return 12 * without_seconds(&pure[0], r);
    double energy = 0;
    int sites = structure->id == MAT_MEAM_ZIG ? 2 : structure->id == MAT_MEAM_TRI;
    for (int site = 0; site < sites && structure->elements[0] != structure->elements[1]; site++)
        energy += screening(structure, site, !site, 1) * bond_energy(&pure[site], structure->second * r);
    return energy;
}

static double bond_energy(const Structure *structure, double r) {
    const MatMeamSite *sites = structure->lattice->sites;
    if (r == 0 || fmax(plain_density(structure, 0, r), plain_density(structure, 1, r)) <= NO_DENSITY)
        return 0;
    if (structure->id == MAT_MEAM_C11)
        return disilicide_bond(structure, r);
    double energy = -like_pairs(structure, r), each = rose_energy(structure, r);
    for (int site = 0; site < 2; site++)
        energy += sites[site].atoms * (each - embedding_energy(structure, site, r));
    return energy / (sites[0].atoms * sites[0].neighbors);
}

static double second_neighbor_form(const Structure *structure, double r) {
    MatMeamLatticeId id = structure->id;
    if (id != MAT_MEAM_B1 && id != MAT_MEAM_B2 && id != MAT_MEAM_L12 && id != MAT_MEAM_DIA)
        return without_seconds(structure, r);
    const MatMeamSite *sites = structure->lattice->sites;
    double energy = bond_energy(structure, r);
    for (int site = 0; site < 2; site++) {
        const Structure pure = pure_structure(structure, site);
        double pairs = sites[site].atoms * open_seconds(structure, site) / 2;
        energy -= pairs / (sites[0].atoms * sites[0].neighbors) * without_seconds(&pure, structure->second * r);
    }
    return energy;
}

/* Ziegler, Biersack and Littmark's, with the constants that MEAM has always had. They differ from those of the ZBL pair
 * form in the fifth digit. */
static double zbl_energy(double z1, double z2, double r) {
    double angstroms = r / MAT_ANGSTROM, x = angstroms * (pow(z1, 0.23) + pow(z2, 0.23)) / 0.4685;
    double screen = 0.028171 * exp(-0.20162 * x) + 0.28022 * exp(-0.4029 * x) + 0.50986 * exp(-0.94229 * x) +
                    0.18175 * exp(-3.1998 * x);
    return 14.3997 * MAT_EV * z1 * z2 * screen / angstroms;
}

double mat_meam_pair_energy(const MatMeamPotential *potential, int a, int b, double r) {
    const Structure structure = structure_of(potential, a, b);
    const MatMeamPair *pair = structure.pair;
    const MatMeamEntry *entries = potential->parameters.elements;
    /* ZBL takes over as Rose's strain goes from -1 to -3. */
    double strain = pair->alpha * (r / MAT_ANGSTROM / pair->re - 1);
    double share = pair->zbl == 1 ? fade(fmin(fmax(-(strain + 1) / 2, 0), 1)) : 1;
    double core = share < 1 ? zbl_energy(entries[a].atomic_number, entries[b].atomic_number, r) : 0;
    double energy = share == 0 ? 0 : pair->nn2 == 1 ? second_neighbor_form(&structure, r) : bond_energy(&structure, r);
    return share * energy + (1 - share) * core;
}
