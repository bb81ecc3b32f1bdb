/* What each task does for one body or particle. Whatever includes this defines GLOBAL, INLINE, AXES and UNROLL; a Job
 * with the settings as `motion` and with the arrays; and these, which take a job and a slot: particle_in, mass_of,
 * get_position, set_position, get_velocity, set_velocity, get_force and get_energy_and_virial. */

typedef struct {
    int first, end;
} Body;

INLINE Body body_at(const Job *job, int index) {
    Body body = {index, index + 1};
    if (job->motion.bodies > 0)
        body.first = job->first_member[index], body.end = job->first_member[index + 1];
    return body;
}

INLINE int member_at(const Job *job, int k) {
    return job->motion.bodies > 0 ? job->members[k] : k;
}

/* The mean of the positions, as in OpenMM's barostats. */
INLINE void find_center(const Job *job, Body body, double center[3]) {
    AXES(a)
        center[a] = 0;
    for (int k = body.first; k < body.end; k++) {
        double x[3];
        get_position(job, member_at(job, k), x);
        AXES(a)
            center[a] += body.end - body.first == 1 ? x[a] : x[a] / (body.end - body.first);
    }
}

/* Gives the velocity of the center of mass, and returns the mass. */
INLINE double find_velocity(const Job *job, Body body, double velocity[3]) {
    double total = 0, v[3];
    AXES(a)
        velocity[a] = 0;
    for (int k = body.first; k < body.end; k++) {
        double mass = mass_of(job, member_at(job, k));
        if (mass == 0)
            continue;
        get_velocity(job, member_at(job, k), v);
        total += mass;
        AXES(a)
            velocity[a] += (v[a] - velocity[a]) * (mass == total ? 1 : mass / total);
    }
    return total;
}

INLINE void sum_body(const Job *job, int index, double sums[MAT_MOTION_SUMS]) {
    Body body = body_at(job, index);
    double velocity[3], mass = find_velocity(job, body, velocity), center[3], x[3], force[3];
    AXES(a)
        AXES(b)
            sums[MAT_SUM_KINETIC + 3 * a + b] += mass * velocity[a] * velocity[b];
    if (!job->motion.with_forces || body.end - body.first == 1)
        return;
    find_center(job, body, center);
    for (int k = body.first; k < body.end; k++) {
        get_position(job, member_at(job, k), x);
        get_force(job, member_at(job, k), force);
        AXES(a)
            AXES(b)
                sums[MAT_SUM_INTERNAL + 3 * a + b] += (x[a] - center[a]) * force[b];
    }
}

/* What a map adds to a vector. */
INLINE void change_by(const double map[3][3], const double vector[3], double change[3]) {
    AXES(a)
        change[a] = map[a][0] * vector[0] + map[a][1] * vector[1] + map[a][2] * vector[2] - vector[a];
}

INLINE void strain_body(const Job *job, int index) {
    Body body = body_at(job, index);
    double vector[3], shift[3], kick[3];
    find_center(job, body, vector);
    change_by(job->motion.map, vector, shift);
    find_velocity(job, body, vector);
    change_by(job->motion.velocity_map, vector, kick);
    for (int k = body.first; k < body.end; k++) {
        int slot = member_at(job, k);
        get_position(job, slot, vector);
        AXES(a)
            vector[a] += shift[a];
        set_position(job, slot, vector);
        if (!job->motion.with_velocities || mass_of(job, slot) == 0)
            continue;
        get_velocity(job, slot, vector);
        AXES(a)
            vector[a] += kick[a];
        set_velocity(job, slot, vector);
    }
}

INLINE GLOBAL double *position_in(const Job *job, int place, int slot) {
    return (place < MAT_PLACE_POINTS ? job->copies : job->points) +
           3 * ((size_t)(place % 2) * job->motion.particles + slot);
}

INLINE GLOBAL float *vector_at(const Job *job, int vector, int slot) {
    return job->vectors + 3 * ((size_t)vector * job->motion.particles + slot);
}

INLINE void save_position(const Job *job, int slot) {
    double x[3];
    get_position(job, slot, x);
    AXES(a)
        position_in(job, job->motion.place, slot)[a] = x[a];
}

INLINE void restore_position(const Job *job, int slot) {
    double x[3];
    AXES(a)
        x[a] = position_in(job, job->motion.place, slot)[a];
    set_position(job, slot, x);
}

/* OpenMM can take out of the velocities whatever would break a constraint. So, to do that to the forces, they go there.
 */
INLINE void force_to_velocity(const Job *job, int slot) {
    double mass = mass_of(job, slot), vector[3];
    get_velocity(job, slot, vector);
    AXES(a)
        job->velocities[3 * (size_t)slot + a] = vector[a];
    get_force(job, slot, vector);
    AXES(a)
        vector[a] = mass == 0 ? 0 : vector[a] / mass;
    set_velocity(job, slot, vector);
}

INLINE void velocity_to_force(const Job *job, int slot, double force[3]) {
    double velocity[3];
    get_velocity(job, slot, force);
    AXES(a) {
        force[a] *= mass_of(job, slot);
        velocity[a] = job->velocities[3 * (size_t)slot + a];
    }
    set_velocity(job, slot, velocity);
}

INLINE void get_mobility(const Job *job, int slot, float mobility[3]) {
    bool has_mass = mass_of(job, slot) != 0;
    AXES(a)
        mobility[a] = !has_mass                    ? 0
                      : job->motion.has_mobilities ? job->mobilities[3 * (size_t)particle_in(job, slot) + a]
                                                   : 1;
}

/* From -1 to 1. */
INLINE float scrambled(unsigned int seed) {
    seed = (seed ^ seed >> 15) * 0x9e3779b1U + 0x7f4a7c15U;
    seed = (seed ^ seed >> 13) * 0x85ebca6bU;
    return (float)(int)((seed ^ seed >> 16) * 0xc2b2ae35U) / 2147483648.0f;
}

INLINE void move_particle(const Job *job, int slot) {
    int accepted = 1 - job->motion.trial;
    float step[3], mobility[3], longest = 0;
    get_mobility(job, slot, mobility);
    AXES(a)
        step[a] = job->motion.weights[MAT_VECTOR_FORCES] * vector_at(job, MAT_VECTOR_FORCES + accepted, slot)[a];
    UNROLL
    for (int k = 0; k < 2 * MAT_HISTORY; k++)
        if (k % MAT_HISTORY < job->motion.filled)
            AXES(a)
                step[a] += job->motion.weights[k] * vector_at(job, k, slot)[a];
    AXES(a) {
        if (job->motion.dither != 0)
            step[a] = mobility[a] == 0 ? 0 : job->motion.dither * scrambled(3U * particle_in(job, slot) + a);
        longest = fabs(step[a]) > longest ? fabs(step[a]) : longest;
    }
    double x[3], shift[3];
    AXES(a) {
        step[a] *= longest > job->motion.longest_step ? job->motion.longest_step / longest : 1;
        vector_at(job, job->motion.entry, slot)[a] = step[a];
        x[a] = position_in(job, MAT_PLACE_POINTS + accepted, slot)[a] + mobility[a] * step[a];
    }
    change_by(job->motion.map, x, shift);
    AXES(a)
        position_in(job, MAT_PLACE_POINTS + job->motion.trial, slot)[a] = x[a] += shift[a];
    set_position(job, slot, x);
}

INLINE float dot_with(const Job *job, const float v[3], int vector, int slot) {
    GLOBAL const float *other = vector_at(job, vector, slot);
    return v[0] * other[0] + v[1] * other[1] + v[2] * other[2];
}

INLINE void keep_largest(double *largest, double value) {
    *largest = fabs(value) > *largest ? fabs(value) : *largest;
}

/* Stores the trial's forces, and y, which is what they have fallen by. With no step in the history, there is no y. */
INLINE void measure_particle(const Job *job, int slot, double sums[MAT_MOTION_SUMS]) {
    const double limit = 1e9; /* about the most that a GPU can hold */
    double force[3];
    float f[3], y[3], mobility[3];
    if (job->motion.forces_are_velocities)
        velocity_to_force(job, slot, force);
    else
        get_force(job, slot, force);
    get_mobility(job, slot, mobility);
    AXES(a) {
        keep_largest(sums + MAT_LARGEST_FORCE, mobility[a] == 0 ? 0 : force[a]);
        f[a] = mobility[a] == 0 ? 0
                                : mobility[a] * (float)(force[a] > limit    ? limit
                                                        : force[a] < -limit ? -limit
                                                                            : force[a]);
        vector_at(job, MAT_VECTOR_FORCES + job->motion.trial, slot)[a] = f[a];
    }
    sums[MAT_SUM_FF] += f[0] * f[0] + f[1] * f[1] + f[2] * f[2];
    if (job->motion.filled == 0)
        return;
    AXES(a) {
        y[a] = vector_at(job, MAT_VECTOR_FORCES + 1 - job->motion.trial, slot)[a] - f[a];
        vector_at(job, MAT_HISTORY + job->motion.entry, slot)[a] = y[a];
        keep_largest(sums + MAT_LARGEST_STEP, vector_at(job, job->motion.entry, slot)[a]);
    }
    sums[MAT_SUM_SY] += dot_with(job, y, job->motion.entry, slot);
    sums[MAT_SUM_YY] += y[0] * y[0] + y[1] * y[1] + y[2] * y[2];
    UNROLL
    for (int k = 0; k < 2 * MAT_HISTORY; k++)
        if (k % MAT_HISTORY < job->motion.filled)
            sums[k] += dot_with(job, f, k, slot);
}

INLINE void sum_heat_flux(const Job *job, int slot, double sums[MAT_MOTION_SUMS]) {
    double mass = mass_of(job, slot), v[3], force[3], virial[3][3];
    if (mass == 0)
        return;
    get_velocity(job, slot, v);
    get_force(job, slot, force);
    double energy = get_energy_and_virial(job, slot, virial), kick = job->motion.velocity_lag / mass;
    AXES(a) {
        v[a] += kick * force[a];
        energy += job->motion.with_velocities ? mass * v[a] * v[a] / 2 : 0;
    }
    AXES(a)
        sums[a] += energy * v[a] + virial[a][0] * v[0] + virial[a][1] * v[1] + virial[a][2] * v[2];
}

INLINE void run_task(const Job *job, int task, int item, double sums[MAT_MOTION_SUMS]) {
    if (task == MAT_TASK_SUM_BODIES)
        sum_body(job, item, sums);
    else if (task == MAT_TASK_STRAIN_BODIES)
        strain_body(job, item);
    else if (task == MAT_TASK_SAVE)
        save_position(job, item);
    else if (task == MAT_TASK_RESTORE)
        restore_position(job, item);
    else if (task == MAT_TASK_FORCES_TO_VELOCITIES)
        force_to_velocity(job, item);
    else if (task == MAT_TASK_MOVE)
        move_particle(job, item);
    else if (task == MAT_TASK_MEASURE)
        measure_particle(job, item, sums);
    else
        sum_heat_flux(job, item, sums);
}
