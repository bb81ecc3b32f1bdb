/* The exact rows of charged pairs. */

#define COULOMB PAIRS
#define EXCLUDED (PAIRS + 1) /* the Coulomb energy at a scale of 0 */

/* segments[function] holds its first and last segment, and its collapse radius squared. They run inward, and each has
 * its lowest r^2, its rows for a unit of r^2, its first row over 8, and its number of rows. */
INLINE real exact_curve(const Job *job, int function, bool gradient, real r2) {
    real4 header = load_real4(job->segments + function);
    int index = (int)header.x;
    real4 segment = load_real4(job->segments + index);
    while (r2 < segment.x && index < (int)header.y)
        segment = load_real4(job->segments + ++index);
    real x = fmax((r2 - segment.x) * segment.y, (real)0), row = fmin(floor(x), segment.w - 1);
    return cubic(load_real4(job->segment_rows + 8 * (int)segment.z + 2 * (int)row + gradient), x - row);
}

INLINE bool has_collapsed(const Job *job, int function, real r2) {
    return r2 < job->segments[function].z;
}
