/* Looks up functions of distance. A function has two curves: its value, and its slope over r.
 *
 * Exact rows are an EAM file's own spline, or fine segments for charged pairs. Fast rows are cubics in
 * u = 1 + scale r^2, indexed by u's leading bits. A fast row that is not accurate enough holds NaN. */

#define PAIRS (TYPES * (TYPES + 1) / 2)
#define DENSITIES (HOST_DENSITY ? TYPES * TYPES : TYPES)
#if CHARGED
#define COULOMB PAIRS
#define EXCLUDED (PAIRS + 1) /* exact rows only: the Coulomb energy at a scale of 0 */
#define FUNCTIONS (PAIRS + !FOLDED)
#else
#define DIPOLE (PAIRS + DENSITIES)
#define QUADRUPOLE (DIPOLE + PAIRS)
#define FUNCTIONS (PAIRS + DENSITIES + 2 * ADP * PAIRS)
#endif

INLINE int pair_function(int a, int b) {
    if (TYPES <= 2)
        return a + b;
    int high = max(a, b);
    return (high * (high + 1) >> 1) + min(a, b);
}

INLINE int density_function(int source, int host) {
    return PAIRS + (HOST_DENSITY ? source * TYPES + host : source);
}

INLINE real cubic(real4 c, real t) {
    return c.x + t * (c.y + t * (c.z + t * c.w));
}

INLINE real cubic_slope(real4 c, real t) {
    return c.y + t * (2 * c.z + 3 * t * c.w);
}

#if CHARGED

/* segments[function] holds its first and last segment, and its collapse radius squared. They run inward, and each has
 * its lowest r^2, its rows for a unit of r^2, its first row over 8, and its number of rows. */
INLINE real exact_curve(const Job *job, int function, bool gradient, real r2) {
    real4 header = load_real4(job->segments + function);
    int index = (int)header.x;
    real4 segment = load_real4(job->segments + index);
    while (r2 < segment.x && index < (int)header.y)
        segment = load_real4(job->segments + ++index);
    real x = fmax((r2 - segment.x) * segment.y, (real)0), row = fmin(floor(x), segment.w - 1);
    return cubic(load_real4(job->exact_rows + 8 * (int)segment.z + 2 * (int)row + gradient), x - row);
}

INLINE bool has_collapsed(const Job *job, int function, real r2) {
    return r2 < job->segments[function].z;
}

#else

INLINE real exact_curve(const Job *job, int function, bool gradient, real r2) {
    real inverse = RSQRT(r2), per_r = job->s.per_r.in_real, x = r2 * inverse * per_r;
    int row = min((int)x, job->s.r_rows - 1);
    real t = fmin(x - row, (real)1);
    real4 c = load_real4(job->exact_rows + (size_t)function * job->s.r_rows + row);
    if (function >= PAIRS)
        return gradient ? cubic_slope(c, t) * per_r * inverse : cubic(c, t);
    real phi = cubic(c, t) * inverse;
    return gradient ? (cubic_slope(c, t) * per_r - phi) * inverse * inverse : phi;
}

#endif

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
    real u = fmin(fma(r2, job->s.fast_scale.in_real, (real)1), (real)(1 << (FAST_ROWS >> FAST_BITS)));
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
