/* How the tasks of core/motion reach OpenMM's arrays. Positions are as the device holds them, wrapped or not. */

INLINE int particle_in(const Job *job, int slot) {
    return job->particle_of[slot];
}

INLINE double mass_of(const Job *job, int slot) {
    mixed inverse = job->velm[slot].w;
    return inverse == 0 ? 0 : 1 / inverse;
}

INLINE void get_position(const Job *job, int slot, double x[3]) {
    real4 high = job->posq[slot];
    x[0] = high.x, x[1] = high.y, x[2] = high.z;
#ifdef USE_MIXED_PRECISION
    real4 low = job->posq_correction[slot];
    x[0] += low.x, x[1] += low.y, x[2] += low.z;
#endif
}

INLINE void set_position(const Job *job, int slot, const double x[3]) {
    real4 high = make_real4((real)x[0], (real)x[1], (real)x[2], job->posq[slot].w);
    job->posq[slot] = high;
#ifdef USE_MIXED_PRECISION
    job->posq_correction[slot] = make_real4((real)(x[0] - high.x), (real)(x[1] - high.y), (real)(x[2] - high.z), 0);
#endif
}

INLINE void get_velocity(const Job *job, int slot, double v[3]) {
    mixed4 velm = job->velm[slot];
    v[0] = velm.x, v[1] = velm.y, v[2] = velm.z;
}

INLINE void set_velocity(const Job *job, int slot, const double v[3]) {
    job->velm[slot] = make_mixed4((mixed)v[0], (mixed)v[1], (mixed)v[2], job->velm[slot].w);
}

INLINE void get_force(const Job *job, int slot, double force[3]) {
    AXES(k)
        force[k] = (mm_long)job->forces[slot + k * (size_t)job->frame.padded_particles] / 4294967296.0;
}

INLINE double get_energy_and_virial(const Job *job, int slot, double virial[3][3]) {
    int particle = particle_in(job, slot);
    bool has_them = takes_part(job, particle);
    AXES(a)
        AXES(b)
            virial[a][b] = has_them ? job->virials[9 * (size_t)particle + 3 * a + b] : 0;
    return has_them ? job->energies[particle] : 0;
}
