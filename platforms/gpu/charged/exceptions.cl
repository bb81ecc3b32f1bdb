/* The pairs that the lists leave out. Their nearest image is scaled, and any others act in full. */

typedef struct {
    int particle, partner, function;
    real charge_product;
} Exception;

INLINE real exception_curve(const Job *job, const Exception *pair, double2 scales, bool gradient, real r2) {
    real coulomb = 0, term = 0;
    if (scales.x != 0)
        coulomb = (real)scales.x * exact_curve(job, COULOMB, gradient, r2);
    if (scales.x != 1) {
        /* PME's correction goes on past the tables. */
        real end = (real)(job->charged.coulomb_cutoff * job->charged.coulomb_cutoff);
        real tail = r2 < end ? 0 : (real)job->charged.excluded_tail * RSQRT(r2);
        if (gradient && tail != 0)
            tail /= -r2;
        coulomb += (real)(1 - scales.x) * (exact_curve(job, EXCLUDED, gradient, r2) + tail);
    }
    if (scales.y != 0)
        term = (real)scales.y * exact_curve(job, pair->function, gradient, r2);
    return term + pair->charge_product * coulomb;
}

INLINE void add_image(const Job *job, const Exception *pair, double2 scales, const double image[3], PairSums *sums) {
    real d[3];
    AXES(k)
        d[k] = (real)image[k];
    real r2 = d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
    if (r2 == 0 && (scales.x != 0 || scales.y != 0))
        raise_fault(job, MAT_FAULT_COINCIDENT, pair->particle, pair->partner, 0);
    else if (scales.y != 0 && has_collapsed(job, pair->function, r2))
        raise_fault(job, MAT_FAULT_COLLAPSE, pair->particle, pair->partner, sqrt(r2));
    real gradient = exception_curve(job, pair, scales, true, r2);
    add_pair_force(sums, -gradient, d);
    add_pair_virial(sums, d, -gradient, d);
    if (job->frame.want_energy)
        sums->energy += exception_curve(job, pair, scales, false, r2);
}

INLINE double squared_length(const double d[3]) {
    return d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
}

/* Image `index` of d, out of those within span[k] boxes along each axis. */
INLINE void nth_image(const Job *job, const double d[3], const int span[3], int index, double image[3]) {
    AXES(k)
        image[k] = d[k];
    AXES(axis) {
        int boxes = index % (2 * span[axis] + 1) - span[axis];
        index /= 2 * span[axis] + 1;
        AXES(k)
            image[k] += boxes * job->frame.box[axis][k];
    }
}

INLINE void add_exception(const Job *job, const Exception *pair, double2 scales, double d[3], PairSums *sums) {
    double image[3];
    wrap_displacement(job, d);
    double length = sqrt(squared_length(d)), reach = fmax(length, job->charged.range), shortest = 1e300;
    int span[3] = {0, 0, 0}, images = 1, nearest = 0;
    if (length + reach >= job->frame.thinnest) {
        AXES(k) {
            double dual[3] = {job->frame.duals[k][0], job->frame.duals[k][1], job->frame.duals[k][2]};
            span[k] = (int)(fmin(reach * sqrt(squared_length(dual)), 200.0) + 0.5);
            images *= 2 * span[k] + 1;
        }
        for (int index = 0; index < images; index++) {
            nth_image(job, d, span, index, image);
            if (squared_length(image) < shortest)
                shortest = squared_length(image), nearest = index;
        }
    }
    for (int index = 0; index < images; index++) {
        nth_image(job, d, span, index, image);
        add_image(job, pair, index == nearest ? scales : make_double2(1, 1), image, sums);
    }
}

MAT_KERNEL(add_exceptions) {
    if ((int)GLOBAL_ID >= job->frame.members)
        return;
    int slot = job->slot_of[GLOBAL_ID], particle = job->particle_of[slot];
    int first = job->first_partner[particle], end = job->first_partner[particle + 1];
    if (first == end)
        return;
    PairSums sums = {0};
    double x[3], d[3];
    read_position(job, slot, x);
    for (int index = first; index < end; index++) {
        int partner = job->partners[index];
        if (job->types[partner] < 0)
            continue;
        Exception pair = {particle, partner,
                          pair_function(type_of_particle(job, particle), type_of_particle(job, partner)),
                          (real)(job->charges[particle] * job->charges[partner])};
        read_position(job, job->slot_of[job->atom_of[partner]], d);
        AXES(k)
            d[k] = x[k] - d[k];
        add_exception(job, &pair, job->scales[index], d, &sums);
    }
    if (job->frame.want_forces)
        add_force(job, slot, sums.force);
    if (job->frame.want_energy)
        job->energies[particle] += 0.5f * sums.energy;
    if (job->frame.want_virial)
        AXES(a)
            AXES(b)
                job->virials[(size_t)particle * 9 + 3 * a + b] += virial_component(&sums, a, b);
}
