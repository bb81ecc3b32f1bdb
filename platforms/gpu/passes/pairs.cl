/* What every sum over pairs of atoms uses. */

#define PAIRS (TYPES * (TYPES + 1) / 2)

typedef struct {
    real energy, force[3], virial[3][3];
    int too_close; /* the list entry of a neighbor to report, or 0 */
} PairSums;

/* A family numbers its functions of distance. The first are one for each pair of types. */
INLINE int pair_function(int a, int b) {
    if (TYPES <= 2)
        return a + b;
    int high = max(a, b);
    return (high * (high + 1) >> 1) + min(a, b);
}

INLINE real cubic(real4 c, real t) {
    return c.x + t * (c.y + t * (c.z + t * c.w));
}

/* These add the force `factor` times v on an atom from one at -d, and its virial. That of central forces is symmetric.
 */
INLINE void add_pair_force(PairSums *sums, real factor, const real v[3]) {
    AXES(a)
        sums->force[a] = fma(factor, v[a], sums->force[a]);
}

INLINE void add_pair_virial(PairSums *sums, const real d[3], real factor, const real v[3]) {
    AXES(a)
        AXES(b)
            if (!CENTRAL || b >= a)
                sums->virial[a][b] = fma(factor * d[a], v[b], sums->virial[a][b]);
}

INLINE real virial_component(const PairSums *sums, int a, int b) {
    return 0.5f * (!CENTRAL || b >= a ? sums->virial[a][b] : sums->virial[b][a]);
}

INLINE bool is_number(real x) {
    return x == x;
}
