/* The part that every kernel has: OpenMM's state, the model's particles, and what goes back to the host. */
#ifndef MAT_FRAME_JOB_H
#define MAT_FRAME_JOB_H

#define MAT_GROUP 32 /* threads that work together: one warp */

/* A row of partial sums is an energy, a virial and a barostat's work. */
#define MAT_SUM_VIRIAL 1
#define MAT_SUM_WORK 10
#define MAT_SUMS 11
#define MAT_SUM_BLOCKS 256 /* the most rows that one kernel leaves */
#define MAT_SUM_KERNELS 3  /* the most that do so in an evaluation */

#define MAT_FAULT_COORDINATE 1
#define MAT_FAULT_FAR_OUT 2
#define MAT_FAULT_COINCIDENT 3
#define MAT_FAULT_COLLAPSE 4 /* this and the next are hazards, which only dynamics fails on */
#define MAT_FAULT_OVERFLOW 5
#define MAT_HAZARD_KINDS 2

#define MAT_SIGNAL_TROUBLE 1
#define MAT_SIGNAL_FAULT 2
#define MAT_SIGNAL_SERIAL 4

/* What a list build measured, and what it needed if it ran out of room. */
typedef struct {
    mm_ulong squared_counts, neighbors;
    unsigned int halo_entries, list_chunks;
    int trouble; /* why the lists cannot be used, or 0 */
    int tiles, sorted, largest_subcell, largest_halo, most_words, longest_list;
    int top_speed, amplitude;             /* the bits of floats */
    int scattered;                        /* sampled slots whose atom is sorted far from the next slot's */
    int far_out, unused;                  /* atoms beyond the ends of an open axis */
    int bricks_below[3], bricks_above[3]; /* up to the last that is occupied, counted from either end */
} MatBuildReport;

typedef struct {
    int kind, particles[2];
    float distance;
} MatFault;

typedef struct {
    MatBuildReport build;
    int next_tile[3], tally; /* start at 0 in each evaluation. The tally is for the family to use */
    MatFault fault, hazards[MAT_HAZARD_KINDS];
} MatStatus;

/* Memory that the host reads. On CUDA the kernels write straight into it. */
typedef struct MatMirror {
    int signal, tally; /* the second only if a family copies it here */
    MatBuildReport build;
    MatFault hazards[MAT_HAZARD_KINDS];
    double sums[MAT_SUM_KERNELS * MAT_SUM_BLOCKS][MAT_SUMS];
} MatMirror;

/* A constant of an inner loop, which cannot afford to round it again and again. */
typedef struct {
    double in_double;
    float in_float;
    int unused;
} MatReal;

typedef struct {
    /* duals[k] . x is a fractional coordinate; an open axis has zeros there. */
    double box[3][3], duals[3][3], thinnest;
    double electric_field[3];

    int particles, padded_particles;
    int members;   /* the particles that take part */
    int type_mask; /* the low bits of a label, which hold a compact type; 0 if there is one type, or too many */
    int has_charges, has_exceptions;

    /* This evaluation. */
    int serial;
    int rebuilt, relabeled; /* the lists are new; the atoms' types and charges may be */
    int unwrap, dynamics, moving;
    int want_forces, want_energy, want_virial, want_field_energy;
    int first_sum;       /* this kernel's first row of the mirror's sums */
    int expects_no_move; /* since the last evaluation. The lists count as stale if an atom has */
} MatFrameSettings;

/* A slot is a place in OpenMM's arrays, and a particle is the user's index. */
#define MAT_FRAME_ARRAYS(X)                                                                                            \
    X(real4, posq)            /* OpenMM's, by slot */                                                                  \
    X(real4, posq_correction) /* likewise */                                                                           \
    X(mixed4, velm)                                                                                                    \
    X(int, particle_of)                                                                                                \
    X(mm_ulong, forces)                                                                                                \
    X(MatMirror, mirror)                                                                                               \
    X(MatStatus, status)                                                                                               \
    X(int, compact_types) /* by the model's type */                                                                    \
    X(int4, cell_offsets) /* by particle, as are the rest: how OpenMM wrapped it */                                    \
    X(int, types)                                                                                                      \
    X(double, charges)                                                                                                 \
    X(int, first_partner) /* see MatPartners */                                                                        \
    X(int, partners)                                                                                                   \
    X(real, energies)                                                                                                  \
    X(real, virials)

#endif
