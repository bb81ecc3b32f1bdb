/* The embedded-atom family's passes: see passes.cl for what this defines.
 *
 * adp keeps mu and the traceless part of Lambda in the extra planes: the trace drops out of the energy and the force.
 * cd keeps (h, dh/drho, dh/drho_second, F') in the first plane, and (h, dE/drho_second) in the second. */

#define PASS_DENSITY 0
#define PASS_MIXING 1 /* cd alone: the pair terms, which depend on the densities */

#define DIPOLE (PAIRS + TYPES * HOSTS)
#define QUADRUPOLE (DIPOLE + PAIRS)

typedef struct {
    PairSums pairs;
    real rho, rho_second, mixed_pairs, mu[3], lambda[3][3];
} Sums;

INLINE int density_function(int source, int host) {
    return PAIRS + (HOSTS > 1 ? source * HOSTS + host : source);
}

INLINE real cubic_slope(real4 c, real t) {
    return c.y + t * (2 * c.z + 3 * t * c.w);
}

/* The file's own spline. That of phi holds r phi. */
INLINE real exact_curve(const Job *job, int function, bool gradient, real r2) {
    real inverse = RSQRT(r2), per_r = job->eam.per_r.in_real, x = r2 * inverse * per_r;
    int row = min((int)x, job->eam.r_rows - 1);
    real t = fmin(x - row, (real)1);
    real4 c = load_real4(job->spline_rows + (size_t)function * job->eam.r_rows + row);
    if (function >= PAIRS)
        return gradient ? cubic_slope(c, t) * per_r * inverse : cubic(c, t);
    real phi = cubic(c, t) * inverse;
    return gradient ? (cubic_slope(c, t) * per_r - phi) * inverse * inverse : phi;
}

INLINE bool has_collapsed(const Job *job, int function, real r2) {
    return false;
}

INLINE real4 load_plane(const Job *job, int atom, int plane) {
    if (plane == 0)
        return load_real4((FORCES ? job->embedded : job->atoms) + atom);
    return load_real4(job->extras + (size_t)(plane - 1 + (CD && FORCES)) * job->frame.members + atom);
}

/* cd scales the pairs between the file's first two elements. */
INLINE bool is_mixed_pair(const Atom *self, const Atom *other) {
    return CD && ((self->type == FIRST_ELEMENT && other->type == SECOND_ELEMENT) ||
                  (self->type == SECOND_ELEMENT && other->type == FIRST_ELEMENT));
}

/* h is NaN for an atom with no density, which leaves its pairs unscaled. Here and below, `own` is how much the atom's
 * own energy counts, and the neighbor's counts for 2 less that. In truth it is 1. */
INLINE real mixed_pair_scale(const Atom *self, const Atom *other, real own) {
    real mean = 0.5f * (own * self->extra[0].x + (2 - own) * other->extra[0].x);
    return is_mixed_pair(self, other) && is_number(mean) ? mean : 1;
}

INLINE real embed(const Job *job, int type, real rho, real *slope) {
    real per_rho = (real)job->eam.per_rho, rho_min = (real)job->eam.rho_min, rho_max = (real)job->eam.rho_max;
    real below = HELIUM ? fmin(rho - rho_min, (real)0) : 0, above = fmax(rho - rho_max, (real)0);
    real x = (rho - below - rho_min) * per_rho, row = fmin(fmax(floor(x), (real)0), (real)(job->eam.rho_rows - 1));
    real t = fmin(x - row, (real)1);
    real4 c = load_real4(job->embedding_rows + (size_t)type * job->eam.rho_rows + (int)row);
    if (below < 0 || above > 0)
        atomic_add(&job->status->tally, 1);
    *slope = cubic_slope(c, t) * per_rho;
    return cubic(c, t) + *slope * (below + above);
}

#if PASS == PASS_DENSITY

INLINE bool add_neighbor(const Job *job, const Distance *at, const Atom *self, const Atom *other, const real d[3],
                         Sums *sums) {
    int pair = pair_function(self->type, other->type);
    real rho = value_of(density_function(other->type, self->type)), phi = OBSERVE && !CD ? value_of(pair) : 0;
    real u = ADP ? value_of(DIPOLE + pair) : 0, w = ADP ? value_of(QUADRUPOLE + pair) : 0;
    if (!at->exact && !(is_number(rho) && is_number(phi) && is_number(u) && is_number(w)))
        return false;
    sums->rho += rho;
    sums->pairs.energy += phi;
    if (CD && other->type == SECOND_ELEMENT)
        sums->rho_second += rho;
    AXES(a) {
        sums->mu[a] += u * d[a];
        AXES(b)
            sums->lambda[a][b] += w * d[a] * d[b];
    }
    return true;
}

INLINE real store_moments(const Job *job, int atom, const Sums *sums) {
    real third = (sums->lambda[0][0] + sums->lambda[1][1] + sums->lambda[2][2]) / 3;
    real xx = sums->lambda[0][0] - third, yy = sums->lambda[1][1] - third, zz = -xx - yy;
    real xy = sums->lambda[0][1], xz = sums->lambda[0][2], yz = sums->lambda[1][2];
    job->extras[atom] = make_real4(sums->mu[0], sums->mu[1], sums->mu[2], xx);
    job->extras[job->frame.members + atom] = make_real4(yy, xy, xz, yz);
    real energy = 0.5f * (xx * xx + yy * yy + zz * zz) + xy * xy + xz * xz + yz * yz;
    AXES(a)
        energy += 0.5f * sums->mu[a] * sums->mu[a];
    return energy;
}

/* h's coefficients follow the embedding rows, one a row. */
INLINE void store_mixing(const Job *job, int atom, const Sums *sums, real slope) {
    real4 mixing = make_real4(bits_float(0x7fc00000), 0, 0, slope);
    if (sums->rho != 0) {
        real x = sums->rho_second / sums->rho, h = 0, dh = 0;
        for (int k = job->eam.mixing_terms - 1; k >= 0; k--) {
            dh = dh * x + h;
            h = h * x + job->embedding_rows[TYPES * job->eam.rho_rows + k].x;
        }
        mixing = make_real4(h, -dh * x / sums->rho, dh / sums->rho, slope);
    }
    job->extras[atom] = mixing;
}

INLINE void finish_atom(const Job *job, int atom, const Atom *self, const Sums *sums) {
    real slope, energy = embed(job, self->type, sums->rho, &slope) + 0.5f * sums->pairs.energy;
    if (ADP)
        energy += store_moments(job, atom, sums);
    if (CD)
        store_mixing(job, atom, sums, slope);
    else
        job->embedded[atom] = make_real4(self->x[0], self->x[1], self->x[2], with_type(job, slope, self->type));
    if (OBSERVE)
        job->energies[particle_of_atom(job, atom)] = energy;
}

#elif PASS == PASS_MIXING

INLINE bool add_neighbor(const Job *job, const Distance *at, const Atom *self, const Atom *other, const real d[3],
                         Sums *sums) {
    real phi = value_of(pair_function(self->type, other->type));
    if (!at->exact && !is_number(phi))
        return false;
    sums->pairs.energy += phi * mixed_pair_scale(self, other, HEAT_FLUX ? 2 : 1);
    if (is_mixed_pair(self, other) && is_number(other->extra[0].x))
        sums->mixed_pairs += 0.5f * phi;
    return true;
}

INLINE void finish_atom(const Job *job, int atom, const Atom *self, const Sums *sums) {
    real4 mixing = self->extra[0];
    real by_rho = mixing.w + sums->mixed_pairs * mixing.y;
    job->embedded[atom] = make_real4(self->x[0], self->x[1], self->x[2], with_type(job, by_rho, self->type));
    job->extras[job->frame.members + atom] = make_real4(mixing.x, sums->mixed_pairs * mixing.z, 0, 0);
    if (OBSERVE)
        job->energies[particle_of_atom(job, atom)] += 0.5f * sums->pairs.energy;
}

#else

INLINE real4 times(real factor, real4 v) {
    return make_real4(factor * v.x, factor * v.y, factor * v.z, factor * v.w);
}

/* Adds the part of adp's force that is not along d to f, and returns what the rest adds to the gradient. */
INLINE real angular_force(const Job *job, const Distance *at, const Atom *self, const Atom *other, const real d[3],
                          real own, real f[3]) {
    int pair = pair_function(self->type, other->type);
    real4 p = times(own, self->extra[0]), q = times(2 - own, other->extra[0]);
    real4 r = times(own, self->extra[1]), s = times(2 - own, other->extra[1]);
    real m[3] = {p.x - q.x, p.y - q.y, p.z - q.z};
    real xx = p.w + q.w, yy = r.x + s.x, xy = r.y + s.y, xz = r.z + s.z, yz = r.w + s.w;
    real sd[3] = {xx * d[0] + xy * d[1] + xz * d[2], xy * d[0] + yy * d[1] + yz * d[2],
                  xz * d[0] + yz * d[1] - (xx + yy) * d[2]};
    real u = value_of(DIPOLE + pair), w = value_of(QUADRUPOLE + pair), md = 0, dsd = 0;
    AXES(k) {
        f[k] = -(u * m[k] + 2 * w * sd[k]);
        md += m[k] * d[k];
        dsd += d[k] * sd[k];
    }
    return gradient_of(DIPOLE + pair) * md + gradient_of(QUADRUPOLE + pair) * dsd;
}

/* Returns the gradient along d. adp's force is not along d, and is left in f. */
INLINE real pair_gradient(const Job *job, const Distance *at, const Atom *self, const Atom *other, const real d[3],
                          real own, real f[3]) {
    real own_weight = self->w, other_weight = other->w;
    real gradient = gradient_of(pair_function(self->type, other->type));
    if (CD) {
        own_weight += other->type == SECOND_ELEMENT ? self->extra[0].y : 0;
        other_weight += self->type == SECOND_ELEMENT ? other->extra[0].y : 0;
        gradient *= mixed_pair_scale(self, other, own);
    }
    own_weight *= own, other_weight *= 2 - own;
    if (TYPES == 1)
        gradient += (own_weight + other_weight) * gradient_of(density_function(0, 0));
    else
        gradient += own_weight * gradient_of(density_function(other->type, self->type)) +
                    other_weight * gradient_of(density_function(self->type, other->type));
    if (ADP) {
        gradient += angular_force(job, at, self, other, d, own, f);
        AXES(k)
            f[k] -= gradient * d[k];
    }
    return gradient;
}

INLINE bool add_neighbor(const Job *job, const Distance *at, const Atom *self, const Atom *other, const real d[3],
                         Sums *sums) {
    real f[3], gradient = pair_gradient(job, at, self, other, d, 1, f);
    if (!at->exact && !is_number(ADP ? f[0] : gradient))
        return false;
    add_pair_force(&sums->pairs, ADP ? 1 : -gradient, ADP ? f : d);
    if (HEAT_FLUX)
        gradient = pair_gradient(job, at, self, other, d, 0, f);
    if (OBSERVE)
        add_pair_virial(&sums->pairs, d, ADP ? 1 : -gradient, ADP ? f : d);
    return true;
}

#endif
