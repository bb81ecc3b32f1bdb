/* What a pass knows of an atom, and what it sums for one. */

#define PASS_VALUES 0 /* densities and energies */
#define PASS_MIXING 1 /* cd alone: the pair terms, which depend on the densities */
#define PASS_FORCES 2

/* Planes of extra values that this pass reads for each atom. */
#define EXTRAS (PASS == PASS_VALUES ? 0 : ADP ? 2 : CD)
#define FIRST_EXTRA (CD && PASS == PASS_FORCES)

typedef struct {
    real x[3], w; /* w is F' or the charge */
    int type;
    real4 extra[2];
} Atom;

typedef struct {
    real energy, force[3], virial[3][3];
    real rho, rho_second, mixed_pairs, mu[3], lambda[3][3];
    int too_close; /* the list entry of a neighbor to report, or 0 */
} Sums;

/* Adds the force `factor` times v on an atom from one at -d, and their virial. Only adp's is not symmetric. */
INLINE void add_pair_force(Sums *sums, const real d[3], real factor, const real v[3], bool virial) {
    AXES(a) {
        sums->force[a] = fma(factor, v[a], sums->force[a]);
        AXES(b)
            if (virial && (ADP || b >= a))
                sums->virial[a][b] = fma(factor * d[a], v[b], sums->virial[a][b]);
    }
}

INLINE real virial_component(const Sums *sums, int a, int b) {
    return 0.5f * (ADP || b >= a ? sums->virial[a][b] : sums->virial[b][a]);
}

INLINE bool is_number(real x) {
    return x == x;
}
