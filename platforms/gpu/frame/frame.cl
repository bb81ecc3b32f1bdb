/* Reads OpenMM's state, adds to its forces, and reports to the host. */

/* A label is a real with a compact type in its low bits. */
INLINE real with_type(const Job *job, real value, int type) {
    real_bits mask = job->frame.type_mask;
    return from_bits(((to_bits(value) + (mask + 1) / 2) & ~mask) | (type & mask));
}

INLINE real without_type(const Job *job, real label) {
    return from_bits(to_bits(label) & ~(real_bits)job->frame.type_mask);
}

INLINE bool takes_part(const Job *job, int particle) {
    return job->frame.members == job->frame.particles || job->types[particle] >= 0;
}

INLINE int type_of_particle(const Job *job, int particle) {
    return job->compact_types[job->types[particle]];
}

/* The first one stays until the host has read it. */
INLINE void raise_fault(const Job *job, int kind, int particle1, int particle2, float distance) {
    bool fails = kind < MAT_FAULT_COLLAPSE || job->frame.dynamics;
    GLOBAL MatFault *fault = fails ? &job->status->fault : job->status->hazards + (kind - MAT_FAULT_COLLAPSE);
    if (atomic_cmpxchg(&fault->kind, 0, kind) == 0) {
        fault->particles[0] = particle1;
        fault->particles[1] = particle2;
        fault->distance = distance;
    }
}

/* The position that the user would read. */
INLINE void read_position(const Job *job, int slot, double x[3]) {
    real4 position = load_real4(job->posq + slot);
    x[0] = position.x, x[1] = position.y, x[2] = position.z;
#ifdef USE_MIXED_PRECISION
    real4 correction = load_real4(job->posq_correction + slot);
    x[0] += correction.x, x[1] += correction.y, x[2] += correction.z;
#endif
    if (job->frame.unwrap) {
        int4 cell = job->cell_offsets[job->particle_of[slot]];
        AXES(k)
            x[k] -= cell.x * job->frame.box[0][k] + cell.y * job->frame.box[1][k] + cell.z * job->frame.box[2][k];
    }
}

/* Takes whole box vectors off a displacement, which leaves its shortest image unless the box is very thin or tilted. */
INLINE void wrap_displacement(const Job *job, double d[3]) {
    double boxes[3];
    AXES(k)
        boxes[k] = rint(job->frame.duals[k][0] * d[0] + job->frame.duals[k][1] * d[1] + job->frame.duals[k][2] * d[2]);
    AXES(k)
        d[k] -= boxes[0] * job->frame.box[0][k] + boxes[1] * job->frame.box[1][k] + boxes[2] * job->frame.box[2][k];
}

/* Saturates just above the minimizer's test for overflow, 2^62, so that it goes on with the CPU's forces. That value is
 * stored, since adding it to another like it would wrap. */
INLINE void add_force(const Job *job, int slot, const real force[3]) {
    const real limit = 1073741824.0f;
    AXES(k) {
        GLOBAL mm_ulong *sum = job->forces + slot + k * (size_t)job->frame.padded_particles;
        if (fabs(force[k]) <= limit) {
            add_to_force(sum, (mm_ulong)realToFixedPoint(force[k]));
        } else {
            *sum = (mm_ulong)realToFixedPoint((force[k] < 0 ? -1.001f : 1.001f) * limit);
            raise_fault(job, MAT_FAULT_OVERFLOW, job->particle_of[slot], 0, 0);
        }
    }
}

/* Sums over the block in a fixed order, and leaves that for the host. Launch it with mat_frame_summing. */
INLINE void report_row(const Job *job, int row, const double sums[MAT_SUMS], LOCAL_ARG double *shared) {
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
        job->mirror->sums[row][LOCAL_ID] = shared[LOCAL_ID];
}

INLINE void report_sums(const Job *job, const double sums[MAT_SUMS], LOCAL_ARG double *shared) {
    report_row(job, job->frame.first_sum + GROUP_ID, sums, shared);
}

/* Tells the host whether this evaluation stands, while the kernels that depend on it are already running. */
INLINE void publish_status(const Job *job) {
    if (job->frame.rebuilt) {
        job->mirror->build = job->status->build;
        HOST_FENCE
    }
    *(volatile GLOBAL int *)&job->mirror->signal = job->frame.serial * MAT_SIGNAL_SERIAL +
                                                   (job->status->build.trouble ? MAT_SIGNAL_TROUBLE : 0) +
                                                   (job->status->fault.kind ? MAT_SIGNAL_FAULT : 0);
}
