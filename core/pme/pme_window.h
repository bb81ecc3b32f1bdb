/* How PME spreads a charge along one axis. This file is compiled as C, as CUDA and as OpenCL, after pme_waves.h.
 * Whatever includes it defines INLINE, the type `real`, and the type `lanes`, which is real or a vector of them.
 *
 * The window is a B-spline of order 5 plus a little of its second derivative. That puts a zero in its spectrum where
 * the first alias of the long part falls, and makes the force error about three times smaller at no cost. */

/* The weights of five successive points, for a charge a fraction t of a step along, and their slopes by t. */
INLINE void mat_pme_weigh(lanes t, lanes weights[MAT_PME_ORDER], lanes slopes[MAT_PME_ORDER]) {
    const real a = (real)MAT_PME_SHARPENING, sixth = (real)(1.0 / 6), part = (real)(1.0 / 24);
    lanes u = 1 - t, tu = t * u;
    weights[0] = u * u * (u * u * part + a / 2);
    weights[1] = (1 + u * (4 + u * (6 + u * (4 - 4 * u)))) * part + (a / 2 + a * u * (t - u));
    weights[2] = (11 + tu * (12 + 6 * tu)) * part - (a / 2 + 3 * a * tu);
    weights[3] = (1 + t * (4 + t * (6 + t * (4 - 4 * t)))) * part + (a / 2 + a * t * (u - t));
    weights[4] = t * t * (t * t * part + a / 2);
    slopes[0] = -u * (u * u * sixth + a);
    slopes[1] = a * (4 * u - 1) - (1 + u * (3 + u * (3 - 4 * u))) * sixth;
    slopes[2] = (u - t) * ((1 + tu) / 2 - 3 * a);
    slopes[3] = (1 + t * (3 + t * (3 - 4 * t))) * sixth - a * (4 * t - 1);
    slopes[4] = t * (t * t * sixth + a);
}
