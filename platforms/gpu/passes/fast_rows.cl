/* Looks up functions of distance. A function has two curves: its value, and its slope over r.
 *
 * Fast rows are cubics in u = 1 + scale r^2, indexed by u's leading bits. One that is not accurate enough holds NaN,
 * and the pairs that land on it use the family's exact rows. */

INLINE real exact_curve(const Job *job, int function, bool gradient, real r2);

/* What a pass knows of an atom. */
typedef struct {
    real x[3], w; /* w is a label */
    int type;
    real4 extra[2];
} Atom;

/* The slabs of one curve's fast rows in shared memory, and of all a pass's curves. */
#define CURVE_SLABS (FAST_ROWS * COPIES)
#define TABLE_SLABS (CURVES * CURVE_SLABS)

/* One distance, ready for look-ups. */
typedef struct {
    bool exact;
    real r2, t;
    unsigned int leading;       /* u's exponent and the bits that count rows */
    LOCAL_ARG const char *rows; /* this lane's copy of the fast rows */
} Distance;

#define LOW_WORD (SLABS == 2 ? 32 : 0)
#define ROW_SHIFT ((SLABS == 2 ? 20 : 23) - FAST_BITS)
#define FIRST_ROW ((SLABS == 2 ? 1023 : 127) << FAST_BITS)

INLINE Distance locate_distance(const Job *job, LOCAL_ARG const slab *rows, real r2, bool exact) {
    real u = fmin(fma(r2, job->pass.fast_scale.in_real, (real)1), (real)(1 << (FAST_ROWS >> FAST_BITS)));
    unsigned int leading = (unsigned int)(to_bits(u) >> LOW_WORD) & -(1u << ROW_SHIFT);
    Distance distance = {exact, r2, u - from_bits((real_bits)leading << LOW_WORD), leading,
                         (LOCAL_ARG const char *)rows};
    return distance;
}

INLINE real curve(const Job *job, const Distance *at, int function, bool gradient) {
    if (at->exact)
        return exact_curve(job, function, gradient, at->r2);
    int index = function + (gradient ? FUNCTIONS : 0);
#if COPIES
    /* In bytes, so that finding a row takes one instruction. */
    int row = at->leading / ((1u << ROW_SHIFT) / (COPIES * 16));
    int offset = ((index - FIRST_CURVE) * CURVE_SLABS - FIRST_ROW * COPIES) * 16;
    return cubic(load_slabs((LOCAL_ARG const slab *)(at->rows + (row + offset)), TABLE_SLABS), at->t);
#else
    return cubic(load_real4(job->fast_rows + (index * FAST_ROWS + (int)(at->leading >> ROW_SHIFT) - FIRST_ROW)), at->t);
#endif
}

#define value_of(function) curve(job, at, function, false)
#define gradient_of(function) curve(job, at, function, true)
