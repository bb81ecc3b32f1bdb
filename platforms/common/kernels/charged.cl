/* Charged pairs. When each type has one charge, the fast rows of a pair of types hold its Coulomb term too. */

INLINE bool add_neighbor(const Job *job, const Distance *at, const Atom *self, const Atom *other, const real d[3],
                         Sums *sums) {
    const bool gradient = PASS == PASS_FORCES;
    real term = curve(job, at, pair_function(self->type, other->type), gradient);
    if (at->exact || !FOLDED)
        term += self->w * other->w * curve(job, at, COULOMB, gradient);
    if (!at->exact && !is_number(term))
        return false;
    if (gradient)
        add_pair_force(sums, d, -term, d, OBSERVE);
    else
        sums->energy += term;
    return true;
}

#if PASS == PASS_VALUES
INLINE void finish_atom(const Job *job, int atom, const Atom *self, const Sums *sums) {
    job->energies[particle_of_atom(job, atom)] = 0.5f * sums->energy;
}
#endif
