/* Pieces that several kernels use. */

INLINE real with_type(const Job *job, real value, int type) {
    real_bits mask = job->s.type_mask;
    return from_bits(((to_bits(value) + (mask + 1) / 2) & ~mask) | (type & mask));
}

INLINE int particle_of_atom(const Job *job, int atom) {
    return job->particle_of[job->slot_of[atom]];
}

INLINE bool takes_part(const Job *job, int particle) {
    return job->s.members == job->s.particles || job->types[particle] >= 0;
}

INLINE int type_of_particle(const Job *job, int particle) {
    return job->type_map[job->types[particle]];
}

INLINE int atom_in(const Job *job, unsigned int halo_entry) {
    return halo_entry & ((1u << job->s.index_bits) - 1);
}

INLINE real4 shift_in(const Job *job, unsigned int halo_entry) {
    return load_real4(job->shifts + (halo_entry >> job->s.index_bits));
}

/* The first one stays until the host has read it. */
INLINE void raise_fault(const Job *job, int kind, int particle1, int particle2, float distance) {
    bool fails = kind < MAT_FAULT_COLLAPSE || job->s.dynamics;
    GLOBAL MatFault *fault = fails ? &job->status->fault : job->status->hazards + (kind - MAT_FAULT_COLLAPSE);
    if (atomic_cmpxchg(&fault->kind, 0, kind) == 0) {
        fault->particles[0] = particle1;
        fault->particles[1] = particle2;
        fault->distance = distance;
    }
}

INLINE void raise_maximum(GLOBAL int *maximum, int value) {
    if (value > *maximum)
        atomic_max(maximum, value);
}

/* The position that the user would read. */
INLINE void read_position(const Job *job, int slot, double x[3]) {
    real4 position = load_real4(job->posq + slot);
    x[0] = position.x, x[1] = position.y, x[2] = position.z;
#ifdef USE_MIXED_PRECISION
    real4 correction = load_real4(job->posq_correction + slot);
    x[0] += correction.x, x[1] += correction.y, x[2] += correction.z;
#endif
    if (job->s.unwrap) {
        int4 cell = job->cell_offsets[job->particle_of[slot]];
        AXES(k)
            x[k] -= cell.x * job->s.box[0][k] + cell.y * job->s.box[1][k] + cell.z * job->s.box[2][k];
    }
}

/* Saturates just above the minimizer's test for overflow, 2^62, so that it goes on with the CPU's forces. That value is
 * stored, since adding it to another like it would wrap. */
INLINE void add_force(const Job *job, int slot, const real force[3]) {
    const real limit = 1073741824.0f;
    AXES(k) {
        GLOBAL mm_ulong *sum = job->forces + slot + k * (size_t)job->s.padded_particles;
        if (fabs(force[k]) <= limit) {
            add_to_force(sum, (mm_ulong)realToFixedPoint(force[k]));
        } else {
            *sum = (mm_ulong)realToFixedPoint((force[k] < 0 ? -1.001f : 1.001f) * limit);
            raise_fault(job, MAT_FAULT_OVERFLOW, job->particle_of[slot], 0, 0);
        }
    }
}

/* The sum of `value` over the block's earlier threads. Needs an int of shared memory a thread. */
INLINE int block_scan(int value, LOCAL_ARG int *shared, int *total) {
    int sum = value;
    for (int step = 1; step < (int)LOCAL_SIZE; step *= 2) {
        shared[LOCAL_ID] = sum;
        SYNC_THREADS
        sum += (int)LOCAL_ID >= step ? shared[LOCAL_ID - step] : 0;
        SYNC_THREADS
    }
    shared[LOCAL_ID] = sum;
    SYNC_THREADS
    *total = shared[LOCAL_SIZE - 1];
    SYNC_THREADS
    return sum - value;
}

/* Sums over the block in a fixed order. Needs MAT_SUMS doubles of shared memory a thread. */
INLINE void block_sums(const double sums[MAT_SUMS], LOCAL_ARG double *shared, GLOBAL double *result) {
    UNROLL
    for (int k = 0; k < MAT_SUMS; k++)
        shared[LOCAL_ID * MAT_SUMS + k] = sums[k];
    for (int rest = LOCAL_SIZE * MAT_SUMS / 2; rest >= MAT_SUMS; rest /= 2) {
        SYNC_THREADS
        for (int k = LOCAL_ID; k < rest; k += LOCAL_SIZE)
            shared[k] += shared[k + rest];
    }
    SYNC_THREADS
    if (LOCAL_ID < MAT_SUMS)
        result[LOCAL_ID] = shared[LOCAL_ID];
}

/* Tells the host whether this evaluation stands, while the kernels that depend on it are already running. */
INLINE void publish_status(const Job *job) {
    if (job->s.rebuilt) {
        job->mirror->build = job->status->build;
        HOST_FENCE
    }
    *(volatile GLOBAL int *)&job->mirror->signal = job->s.serial * MAT_SIGNAL_SERIAL +
                                                   (job->status->build.trouble ? MAT_SIGNAL_TROUBLE : 0) +
                                                   (job->status->fault.kind ? MAT_SIGNAL_FAULT : 0);
}
