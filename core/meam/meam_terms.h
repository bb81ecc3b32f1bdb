/* MEAM's formulas: Baskes, Phys. Rev. B 46, 2727 (1992), and Gullett, Wagner and Slepoy, SAND2003-8782.
 *
 * This is compiled as C, as CUDA and as OpenCL. Whatever includes it defines INLINE, UNROLL, GLOBAL and `real`, and may
 * define NUMBER as a vector of reals, to take that many pairs at once. */

#ifndef NUMBER
#define NUMBER real
#endif

typedef struct __attribute__((aligned(16))) {
    /* As a neighbor, it gives the density amplitude[l] exp(beta[l] (1 - r / re)) of order l. */
    real beta[4], amplitude[4];
    /* A host weighs order l + 1 by the sum of t[l] rho over the sum of t_below[l] rho, or else by its own t[l]. */
    real t[3], per_re;
    real t_below[3], strength; /* A Ec */
    real reference_shape[3], per_background;
    real g_form, unused[3];
} Element;

/* ---- Screening ---- */

/* Falls smoothly from 1 to 0 as y goes from 0 to 1. */
INLINE NUMBER fade(NUMBER y) {
    NUMBER root = (1 - y) * (1 + y) * (1 + y * y);
    return root * root;
}

/* The slope of its logarithm. The small number keeps that finite where the fade itself is 0. */
INLINE NUMBER fade_rate(NUMBER y) {
    return -8 * y * y * y / ((1 - y) * (1 + y) * (1 + y * y) + 1e-9f);
}

/* A pair is the vector u, and a third atom is at v. They come as a = u.u, b = v.v and w = u.v. That atom lies on an
 * ellipse around the pair whose shape is C. This is negative if C is below a limit, and the atom is between the two. */
INLINE NUMBER outside_ellipse(NUMBER a, NUMBER b, NUMBER w, NUMBER limit) {
    return a * b - w * (limit * a - (limit - 1) * w);
}

typedef struct {
    NUMBER c, by_a, by_b, by_w;
} Ellipse;

INLINE Ellipse ellipse_through(NUMBER a, NUMBER b, NUMBER w) {
    NUMBER per_area = 1 / (w * (a - w));
    Ellipse ellipse;
    ellipse.c = (a * b - w * w) * per_area;
    ellipse.by_a = (b - ellipse.c * w) * per_area;
    ellipse.by_b = a * per_area;
    ellipse.by_w = (ellipse.c * (2 * w - a) - 2 * w) * per_area;
    return ellipse;
}

/* ---- Pairs ---- */

/* The pair energy and its slope, from the row of its spline that r is in. `excess` is the true square of the distance
 * less that of r: where G has a kink, the spline is so stiff that the rounding of r would show. */
INLINE void pair_energy(const MatMeamSettings *settings, const NUMBER c[4], NUMBER row, NUMBER r, NUMBER per_r,
                        NUMBER excess, NUMBER phi[2]) {
    NUMBER into_row = r - row * (real)settings->row_length[0] - row * (real)settings->row_length[1];
    NUMBER t = (into_row + excess * per_r / 2) * (real)settings->per_row;
    phi[0] = c[0] + t * (c[1] + t * (c[2] + t * c[3]));
    phi[1] = (c[1] + t * (2 * c[2] + t * 3 * c[3])) * (real)settings->per_row;
}

/* ---- Densities ---- */

/* A host sums each neighbor's densities times the real solid harmonics of its direction, of orders 0 to 3. Then come
 * the sums for averaging t. */
#define HARMONICS 16
#define SUM_T 16
#define SUM_T_BELOW 19
#define MOMENTS 22
#define order_of(m) ((m) < 1 ? 0 : (m) < 4 ? 1 : (m) < 9 ? 2 : 3)

INLINE void add_harmonics(const NUMBER densities[4], const NUMBER u[3], NUMBER sums[HARMONICS]) {
    NUMBER x = u[0], y = u[1], z = u[2], xx = x * x, yy = y * y, zz = z * z, ring = xx + yy;
    // clang-format off
    const NUMBER harmonics[HARMONICS - 1] = {
        x, y, z,
        x * y, x * z, y * z, xx - yy, 2 * zz - ring,
        z * (2 * zz - 3 * ring), x * (4 * zz - ring), y * (4 * zz - ring), z * (xx - yy), x * y * z,
        x * (xx - 3 * yy), y * (3 * xx - yy)};
    // clang-format on
    sums[0] += densities[0];
    UNROLL
    for (int m = 1; m < HARMONICS; m++)
        sums[m] += densities[order_of(m)] * harmonics[m - 1];
}

/* With these weights, the harmonics of two directions multiply to c, c^2 - 1/3 and c^3 - 3c/5 in their cosine. */
INLINE real harmonic_weight(int m) {
    const double weights[HARMONICS] = {0, 1, 1, 1, 2, 2, 2, 0.5, 1 / 6.0, 0.1, 0.15, 0.15, 1.5, 6, 0.25, 0.25};
    return (real)weights[m];
}

/* What one unscreened neighbor does to its host's embedding energy, to first order: that, and its gradient.
 *
 * `by` are the energy's slopes by the harmonics' sums, and `by_density` is the one for order 0 with t's share added.
 * `decays` are minus the slopes of the densities' logarithms. */
INLINE NUMBER neighbor_effect(const real by[HARMONICS], NUMBER by_density, const NUMBER densities[4],
                              const NUMBER decays[4], const NUMBER u[3], NUMBER per_r, NUMBER gradient[3]) {
    NUMBER x = u[0], y = u[1], z = u[2], xx = x * x, yy = y * y, zz = z * z;
    NUMBER xy = x * y, xz = x * z, yz = y * z, twist = xx - yy;
    // clang-format off
    const NUMBER second[3] = {by[4] * y + by[5] * z + 2 * (by[7] - by[8]) * x,
                              by[4] * x + by[6] * z - 2 * (by[7] + by[8]) * y,
                              by[5] * x + by[6] * y + 4 * by[8] * z};
    const NUMBER third[3] = {
        (2 * by[12] - 6 * by[9]) * xz + by[10] * (4 * zz - 3 * xx - yy) + (6 * by[15] - 2 * by[11]) * xy +
            by[13] * yz + 3 * by[14] * twist,
        -(2 * by[12] + 6 * by[9]) * yz + by[11] * (4 * zz - xx - 3 * yy) - (6 * by[14] + 2 * by[10]) * xy +
            by[13] * xz + 3 * by[15] * twist,
        3 * by[9] * (2 * zz - xx - yy) + 8 * by[10] * xz + 8 * by[11] * yz + by[12] * twist + by[13] * xy};
    // clang-format on
    /* A harmonic of order l is its gradient's component along u, over l. */
    const NUMBER terms[4] = {densities[0] * by_density, densities[1] * (by[1] * x + by[2] * y + by[3] * z),
                             densities[2] * (second[0] * x + second[1] * y + second[2] * z) * 0.5f,
                             densities[3] * (third[0] * x + third[1] * y + third[2] * z) * (real)(1 / 3.0)};
    NUMBER along = -(terms[1] + 2 * terms[2] + 3 * terms[3]) * per_r;
    UNROLL
    for (int l = 0; l < 4; l++)
        along -= decays[l] * terms[l];
    UNROLL
    for (int a = 0; a < 3; a++)
        gradient[a] =
            along * u[a] + per_r * (densities[1] * by[1 + a] + densities[2] * second[a] + densities[3] * third[a]);
    return terms[0] + terms[1] + terms[2] + terms[3];
}

/* ---- Embedding ---- */

typedef struct {
    real value, slope;
} Curve;

/* G(Γ), by the library's ibar. */
INLINE Curve angular_factor(real form, real smoothing, real gamma) {
    Curve g;
    real bend = -smoothing / (smoothing + 1);
    if (form == 1) {
        g.value = exp(gamma / 2), g.slope = g.value / 2;
    } else if (form == 3) {
        g.value = 2 / (1 + exp(-gamma)), g.slope = g.value * (2 - g.value) / 2;
    } else if (form >= 0 && gamma < bend) {
        g.value = exp(smoothing / 2 * log(bend / gamma)) / sqrt(smoothing + 1);
        g.slope = -smoothing / 2 * g.value / gamma;
    } else {
        real root = sqrt(fabs(1 + gamma));
        g.value = gamma < -1 ? -root : root, g.slope = 1 / (2 * root + 1e-15f);
    }
    return g;
}

/* F of the background density, which is 1 in the element's reference structure. */
INLINE Curve embedding_function(real strength, const MatMeamSettings *settings, real background) {
    real logarithm = background > 0 ? log(background) : settings->linear_below_zero ? -1 : 0;
    Curve f;
    f.value = strength * background * logarithm;
    f.slope = strength * (background > 0 ? 1 + logarithm : logarithm);
    return f;
}

/* The energy; its slope by the density of order 0, and by Γ over that density; and its slopes by the t that scale the
 * reference structure, likewise. */
typedef struct {
    real energy, by_density, by_gamma, by_reference;
} Embedding;

INLINE Embedding embed(GLOBAL const Element *host, const MatMeamSettings *settings, real density, real gamma,
                       const real t[3]) {
    Curve g = angular_factor(host->g_form, (real)settings->g_smoothing, gamma), reference = {1, 0};
    if (settings->mixes_reference)
        reference = angular_factor(host->g_form, (real)settings->g_smoothing,
                                   t[0] * host->reference_shape[0] + t[1] * host->reference_shape[1] +
                                       t[2] * host->reference_shape[2]);
    real scale = host->per_background / reference.value;
    Curve f = embedding_function(host->strength, settings, density * g.value * scale);
    Embedding embedding;
    embedding.energy = f.value;
    embedding.by_density = f.slope * g.value * scale;
    embedding.by_gamma = f.slope * g.slope * scale;
    embedding.by_reference = -embedding.by_density * reference.slope / reference.value;
    return embedding;
}

/* Returns a host's embedding energy, and replaces each of its sums with the energy's slope by that sum.
 *
 * The sums are taken relative to the first, since their squares may be too small for a float. */
INLINE real embed_sums(GLOBAL const Element *host, const MatMeamSettings *settings, real sums[MOMENTS]) {
    real density = sums[0], per_density = density > 1e-25f ? 1 / density : 0;
    real squares[3] = {0, 0, 0}, t[3], per_below[3], gamma = 0;
    UNROLL
    for (int m = 1; m < HARMONICS; m++) {
        sums[m] *= per_density;
        squares[order_of(m) - 1] += harmonic_weight(m) * sums[m] * sums[m];
    }
    UNROLL
    for (int l = 0; l < 3; l++) {
        real below = sums[SUM_T_BELOW + l] * per_density;
        per_below[l] = settings->averages_t && below > 1e-20f ? 1 / below : 0;
        t[l] = settings->averages_t ? sums[SUM_T + l] * per_density * per_below[l] : host->t[l];
        gamma += t[l] * squares[l];
    }
    Embedding embedding = embed(host, settings, density, gamma, t);
    sums[0] = embedding.by_density - 2 * gamma * embedding.by_gamma;
    UNROLL
    for (int m = 1; m < HARMONICS; m++)
        sums[m] *= 2 * embedding.by_gamma * t[order_of(m) - 1] * harmonic_weight(m);
    UNROLL
    for (int l = 0; l < 3; l++) {
        sums[SUM_T + l] =
            (embedding.by_gamma * squares[l] + embedding.by_reference * host->reference_shape[l]) * per_below[l];
        sums[SUM_T_BELOW + l] = -t[l] * sums[SUM_T + l];
    }
    return embedding.energy;
}
