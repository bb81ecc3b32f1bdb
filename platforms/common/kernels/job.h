/* What the host and the kernels share. This file is compiled as C, as CUDA and as OpenCL. */
#ifndef MAT_JOB_H
#define MAT_JOB_H

#define MAT_GROUP 32               /* atoms whose lists are stored together: one warp */
#define MAT_CHUNK 8                /* list entries read at once, and the number of 16-byte banks in shared memory */
#define MAT_SUBCELLS 64            /* in a brick */
#define MAT_THREADS_PER_BRICK 8    /* that turn its counts into starts */
#define MAT_BRICK_INTS 68          /* in a brick's record: its subcells' starts, their end, and its three coordinates */
#define MAT_OPEN_BRICKS 2027808485 /* along an open axis; see brick_key. One atom may lie beyond the ends */
#define MAT_SAMPLE_STRIDE 512      /* slots between those that a sort samples for disorder */
#define MAT_SUMS 10                /* an energy and a virial */
#define MAT_SUM_BLOCKS 256         /* the most blocks that leave partial sums for the host */
#define MAT_SHARED_HEADER 16       /* bytes of shared memory before a pass's tables */
#define MAT_LIST_SCRATCH 76        /* ints of shared memory that a group needs to build its lists */
#define MAT_LIST_WORD_INTS 48      /* and for each word of 32 candidates */

/* Why the lists cannot be used. A kernel returns at once if an earlier one has set any of these. */
#define MAT_STALE 1
#define MAT_SORT_FAILED 2 /* the brick table is full, or a coordinate is not finite */
#define MAT_OVERCROWDED 4 /* a subcell alone holds more atoms than the limit on neighbors */
#define MAT_HALO_FAILED 8
#define MAT_LISTS_FAILED 16

#define MAT_FAULT_COORDINATE 1
#define MAT_FAULT_FAR_OUT 2
#define MAT_FAULT_COINCIDENT 3
#define MAT_FAULT_COLLAPSE 4 /* this and the next are hazards, which only dynamics fails on */
#define MAT_FAULT_OVERFLOW 5
#define MAT_HAZARD_KINDS 2

#define MAT_SIGNAL_TROUBLE 1
#define MAT_SIGNAL_FAULT 2
#define MAT_SIGNAL_SERIAL 4

/* An occupied brick. Its halo holds its own atoms too, from place `self` on. */
typedef struct {
    int brick[3];
    int first, count;
    unsigned int halo_first;
    int halo_count, self;
} MatTile;

/* What a list build measured, and what it needed if it ran out of room. */
typedef struct {
    mm_ulong squared_counts, neighbors;
    unsigned int halo_entries, list_chunks;
    int trouble, tiles, sorted, largest_subcell, largest_halo, most_words, most_neighbors;
    int top_speed, farthest_stray; /* the bits of floats */
    int scattered;                 /* sampled slots whose atom is sorted far from the next slot's */
    int far_out, unused;           /* atoms beyond the ends of an open axis */
} MatBuildReport;

typedef struct {
    int kind, particles[2];
    float distance;
} MatFault;

typedef struct {
    MatBuildReport build;
    int next_tile[3], past_table;
    MatFault fault, hazards[MAT_HAZARD_KINDS];
} MatStatus;

/* Memory that the host reads. On CUDA the kernels write straight into it. */
typedef struct {
    int signal, unused;
    MatBuildReport build;
    double atom_sums[MAT_SUM_BLOCKS][MAT_SUMS], mesh_sums[MAT_SUM_BLOCKS][MAT_SUMS];
    MatFault hazards[MAT_HAZARD_KINDS];
} MatMirror;

/* A constant of an inner loop, which cannot afford to round it again and again. */
typedef struct {
    double in_double;
    float in_float;
    int unused;
} MatReal;

typedef struct {
    /* The box. duals[k] . x is a fractional coordinate; an open axis has zeros there. */
    double box[3][3], duals[3][3], thinnest, most_boxes_out;

    /* The bricks. to_bricks[k] . x counts bricks along axis k, and per_period is 0 along an open axis. */
    double to_bricks[3][3], edges[3][3], per_period[3];
    float heights[3], skew;
    int bricks[3], span[3], columns, images, index_bits;

    /* The lists. */
    float radius, allowed_squared, lead_time, lead_limit, mean_weight;
    int settled; /* anchors go toward the atoms' mean positions, and not ahead of them */
    int particles, padded_particles, members, slots, neighbor_limit;
    int halo_capacity, staged_anchors, word_capacity;
    unsigned int halo_room, list_room;
    int far_apart;   /* so many atoms push each other's forces out of the device's cache */
    int hold_forces; /* the pass leaves them by atom, for deliver_forces */

    /* The tables. */
    MatReal range_squared, per_r, fast_scale;
    double range, per_rho, rho_min, rho_max, excluded_tail, coulomb_cutoff;
    int type_mask, charged, has_exceptions;
    int r_rows, rho_rows, mixing_terms;

    /* PME. */
    double alpha, coulomb, charge_scale;
    int mesh[3], window[3], component;

    /* This evaluation. */
    int serial, publish, rebuilt, refresh, unwrap, dynamics, moving;
    int want_forces, want_energy, want_virial, want_mesh_virial;
} MatSettings;

/* Every device array. A slot is a place in OpenMM's arrays, a particle is the user's index, and an atom is a place in
 * the sorted order. */
#define MAT_ARRAYS(X)                                                                                                  \
    X(real4, posq)            /* OpenMM's, by slot */                                                                  \
    X(real4, posq_correction) /* likewise */                                                                           \
    X(mixed4, velm)                                                                                                    \
    X(int, particle_of)                                                                                                \
    X(mm_ulong, forces)                                                                                                \
    X(MatMirror, mirror)                                                                                               \
    X(MatStatus, status)                                                                                               \
    X(int4, cell_offsets) /* by particle: how OpenMM wrapped it */                                                     \
    X(int, types)         /* by particle */                                                                            \
    X(double, charges)    /* by particle */                                                                            \
    X(int, type_map)      /* from the model's types to those in the tables */                                          \
    X(int, first_partner) /* by particle */                                                                            \
    X(int, partners)      /* of exceptions */                                                                          \
    X(double2, scales)    /* of exceptions */                                                                          \
    X(mm_ulong, keys)     /* the hash table of bricks */                                                               \
    X(int, starts)        /* of each brick's subcells */                                                               \
    X(int, tile_of)       /* by place in that table */                                                                 \
    X(int2, bins)         /* by slot: its subcell, and its turn there */                                               \
    X(float4, means)      /* by particle: a running mean of its position, in boxes, or in nm along an open axis */     \
    X(int, unordered)     /* by atom: slots, before subcells are put in order */                                       \
    X(MatTile, tiles)                                                                                                  \
    X(int, slot_of)       /* by atom */                                                                                \
    X(int, atom_of)       /* by particle, for exceptions and held forces */                                            \
    X(real4, anchors)     /* by atom: where its list was built, in bricks from its brick's center, and its tile */     \
    X(real, parameters)   /* by atom: its charge, with its type in the low bits */                                     \
    X(real4, atoms)       /* by atom: nm from its brick's center, and its parameter */                                 \
    X(real4, embedded)    /* the same with F' for the charge; scratch while sorting */                                 \
    X(real4, extras)      /* two planes by atom, for adp and cd */                                                     \
    X(real4, held_forces) /* by atom */                                                                                \
    X(real4, shifts)      /* by image: nm from a brick to a nearby one */                                              \
    X(unsigned int, halo) /* an image in the high bits, and an atom */                                                 \
    X(int2, groups)       /* the first chunk of a group's lists, and their number */                                   \
    X(uint4, lists)                                                                                                    \
    X(real4, exact_rows)                                                                                               \
    X(real4, segments)                                                                                                 \
    X(real4, embedding_rows)                                                                                           \
    X(real4, fast_rows)                                                                                                \
    X(real, energies) /* by particle */                                                                                \
    X(real, virials)  /* by particle */                                                                                \
    X(real, charge_mesh)                                                                                               \
    X(real, mesh)                                                                                                      \
    X(real2, spectrum)                                                                                                 \
    X(real, moduli)

#endif
