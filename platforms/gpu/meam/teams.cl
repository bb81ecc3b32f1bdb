/* What core/meam/meam_site.h needs of a GPU.
 *
 * A team gives forces to all its atom's neighbors. They are tallied in fixed point, so that the order does not matter.
 */

#define TEAM MAT_MEAM_TEAM
#if IN_SHARED
#define WORK LOCAL_ARG
#else
#define WORK GLOBAL
#endif
#define work_add atomic_add
#define work_or atomic_or
#define SYNC_TEAM SYNC_GROUP

#define TALLIES (VIRIAL ? 12 : 3) /* for an atom */
#define TALLY_UNIT 67108864.0f
#define LARGEST_SHARE 4294967296.0f /* well past what OpenMM can hold, and 32 of them fit in a tally */

typedef struct {
    const Job *job;
    LOCAL_ARG real *scratch; /* the team's, on a device with no warps */
} Sink;

INLINE void sum_over_team(Sink sink, real *values, int count) {
#if HAS_WARPS
    UNROLL
    for (int step = 1; step < TEAM; step *= 2) {
        UNROLL
        for (int k = 0; k < count; k++)
            values[k] += __shfl_xor_sync(~0u, values[k], step);
    }
#else
    UNROLL
    for (int k = 0; k < count; k++)
        sink.scratch[k * TEAM + LOCAL_ID % TEAM] = values[k];
    SYNC_TEAM
    UNROLL
    for (int k = 0; k < count; k++) {
        values[k] = 0;
        UNROLL
        for (int lane = 0; lane < TEAM; lane++)
            values[k] += sink.scratch[k * TEAM + lane];
    }
#endif
}

/* The rounded way says which image is meant. */
INLINE double exact_square(Sink sink, unsigned int from, unsigned int to, const real way[3]) {
    double first[3], missing[3], square = 0;
    read_position(sink.job, sink.job->slot_of[from / MAT_MEAM_MAX_ELEMENTS], first);
    read_position(sink.job, sink.job->slot_of[to / MAT_MEAM_MAX_ELEMENTS], missing);
    AXES(k)
        missing[k] -= first[k] + way[k];
    wrap_displacement(sink.job, missing);
    AXES(k)
        square += (way[k] + missing[k]) * (way[k] + missing[k]);
    return square;
}

INLINE void tally(Sink sink, unsigned int tag, int first, const real *values, int count) {
    GLOBAL mm_ulong *tallies = sink.job->tallies + (size_t)(tag / MAT_MEAM_MAX_ELEMENTS) * TALLIES + first;
    UNROLL
    for (int k = 0; k < count; k++) {
        real share = fmin(fmax(values[k], (real)-LARGEST_SHARE), (real)LARGEST_SHARE);
        add_to_force(tallies + k, (mm_ulong)(mm_long)(share * TALLY_UNIT));
    }
}

#define give_force(sink, tag, force) tally(sink, tag, 0, force, 3)
#define give_virial(sink, tag, virial) tally(sink, tag, 3, virial, 9)
