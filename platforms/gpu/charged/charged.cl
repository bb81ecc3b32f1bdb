/* The passes over charged pairs: see passes.cl for what this defines. If each type has one charge, the fast rows are
 * FOLDED: those of a pair of types hold its Coulomb term too. */

typedef struct {
    PairSums pairs;
} Sums;

INLINE real4 load_plane(const Job *job, int atom, int plane) {
    return load_real4(job->atoms + atom);
}

INLINE bool add_neighbor(const Job *job, const Distance *at, const Atom *self, const Atom *other, const real d[3],
                         Sums *sums) {
    real term = curve(job, at, pair_function(self->type, other->type), FORCES);
    if (at->exact || !FOLDED)
        term += self->w * other->w * curve(job, at, COULOMB, FORCES);
    if (!at->exact && !is_number(term))
        return false;
    if (FORCES)
        add_pair_force(&sums->pairs, -term, d);
    else
        sums->pairs.energy += term;
    if (FORCES && OBSERVE)
        add_pair_virial(&sums->pairs, d, -term, d);
    return true;
}

#if !FORCES
INLINE void finish_atom(const Job *job, int atom, const Atom *self, const Sums *sums) {
    job->energies[particle_of_atom(job, atom)] = 0.5f * sums->pairs.energy;
}
#endif
