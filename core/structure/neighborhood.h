/* What an atom's nearest neighbors say of its structure. This is compiled as C, as CUDA and as OpenCL. Whatever
 * includes it defines INLINE and `real`, and includes structure_job.h first. */

/* The nearest neighbors that have been offered so far, nearest first. */
typedef struct {
    int wanted, count;
    real squares[MAT_MOST_NEAREST], d[MAT_MOST_NEAREST][3];
} Neighborhood;

#define CLOSE_PACKED 12 /* neighbors */
#define BODY_CENTERED 14

INLINE void start_neighborhood(Neighborhood *near, MatStructureSettings settings) {
    near->wanted = settings.centrosymmetry_neighbors > 0 ? settings.centrosymmetry_neighbors : BODY_CENTERED;
    near->count = 0;
}

INLINE void offer_neighbor(Neighborhood *near, MatStructureSettings settings, const real d[3]) {
    real square = d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
    if (square >= (near->count == near->wanted ? near->squares[near->count - 1] : (real)settings.range_squared))
        return;
    near->count += near->count < near->wanted;
    int place = near->count - 1;
    for (; place > 0 && near->squares[place - 1] > square; place--) {
        near->squares[place] = near->squares[place - 1];
        for (int a = 0; a < 3; a++)
            near->d[place][a] = near->d[place - 1][a];
    }
    near->squares[place] = square;
    for (int a = 0; a < 3; a++)
        near->d[place][a] = d[a];
}

/* The square of one neighbor's vector plus, or minus, another's. */
INLINE real square_of_sum(const Neighborhood *near, int i, int sign, int j) {
    real square = 0;
    for (int a = 0; a < 3; a++)
        square += (near->d[i][a] + sign * near->d[j][a]) * (near->d[i][a] + sign * near->d[j][a]);
    return square;
}

/* Kelchner, Plimpton and Hamilton, Phys. Rev. B 58, 11085 (1998): the sum over the N/2 most nearly opposite pairs. */
INLINE real centrosymmetry(const Neighborhood *near) {
    real least[MAT_MOST_NEAREST / 2], sum = 0;
    int wanted = near->count / 2, kept = 0;
    for (int i = 0; i < near->count; i++)
        for (int j = 0; j < i; j++) {
            real square = square_of_sum(near, i, 1, j);
            if (kept == wanted && square >= least[kept - 1])
                continue;
            kept += kept < wanted;
            int place = kept - 1;
            for (; place > 0 && least[place - 1] > square; place--)
                least[place] = least[place - 1];
            least[place] = square;
        }
    for (int k = 0; k < kept; k++)
        sum += least[k];
    return sum;
}

/* For each of the nearest `count`, a bit for each other that it is bonded to. Bonds end halfway between the first two
 * shells of a perfect crystal that has this neighborhood's size. */
INLINE void find_bonds(const Neighborhood *near, int count, unsigned int bonds[BODY_CENTERED]) {
    real cutoff = 0;
    for (int i = 0; i < count; i++) {
        cutoff += sqrt(near->squares[i]) * (real)(count == BODY_CENTERED && i < 8 ? 1.1547005383792515 : 1);
        bonds[i] = 0;
    }
    cutoff *= (real)1.2071067811865475 / count;
    for (int i = 0; i < count; i++)
        for (int j = 0; j < i; j++)
            if (square_of_sum(near, i, -1, j) <= cutoff * cutoff)
                bonds[i] |= 1U << j, bonds[j] |= 1U << i;
}

/* The three digits of common neighbor analysis: the common neighbors, the bonds among them, and the bonds in one
 * connected cluster of those. In the signatures that count, any cluster will do for the largest. */
INLINE int signature(const unsigned int bonds[BODY_CENTERED], unsigned int common) {
    unsigned int cluster = 0;
    int ends = 0, ends_in_cluster = 0;
    for (int round = 0; round < 3; round++)
        for (unsigned int rest = common; rest; rest &= rest - 1) {
            unsigned int bit = rest & ~(rest - 1), bonded = bonds[popcount(bit - 1)] & common;
            if (bonded && (cluster == 0 || bonded & cluster))
                cluster |= bit | bonded;
        }
    for (unsigned int rest = common; rest; rest &= rest - 1) {
        unsigned int bit = rest & ~(rest - 1);
        int bonded = popcount(bonds[popcount(bit - 1)] & common);
        ends += bonded;
        if (bit & cluster)
            ends_in_cluster += bonded;
    }
    return ends > 18 ? 0 : 100 * popcount(common) + 10 * (ends / 2) + ends_in_cluster / 2;
}

INLINE int match_structure(const Neighborhood *near, int count) {
    unsigned int bonds[BODY_CENTERED];
    int n421 = 0, n422 = 0, n555 = 0, n444 = 0, n666 = 0;
    find_bonds(near, count, bonds);
    for (int i = 0; i < count; i++) {
        int found = signature(bonds, bonds[i]);
        n421 += found == 421, n422 += found == 422, n555 += found == 555, n444 += found == 444, n666 += found == 666;
    }
    if (count == BODY_CENTERED)
        return n444 == 6 && n666 == 8 ? MAT_STRUCTURE_BCC : MAT_STRUCTURE_OTHER;
    return n421 == 12               ? MAT_STRUCTURE_FCC
           : n421 == 6 && n422 == 6 ? MAT_STRUCTURE_HCP
           : n555 == 12             ? MAT_STRUCTURE_ICOSAHEDRAL
                                    : MAT_STRUCTURE_OTHER;
}

/* The centrosymmetry, or the type by adaptive common neighbor analysis: Stukowski, Modelling Simul. Mater. Sci. Eng.
 * 20, 045021 (2012). */
INLINE real judge_neighborhood(const Neighborhood *near, MatStructureSettings settings) {
    bool is_full = near->count == near->wanted;
    if (settings.centrosymmetry_neighbors)
        return is_full ? centrosymmetry(near) : MAT_TOO_FEW_NEIGHBORS;
    int type = near->count >= CLOSE_PACKED ? match_structure(near, CLOSE_PACKED) : MAT_STRUCTURE_OTHER;
    return type != MAT_STRUCTURE_OTHER ? type : is_full ? match_structure(near, BODY_CENTERED) : MAT_TOO_FEW_NEIGHBORS;
}
