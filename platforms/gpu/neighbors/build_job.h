/* The part for the kernels that build and check the neighbor lists. */
#ifndef MAT_BUILD_JOB_H
#define MAT_BUILD_JOB_H

#define MAT_SUBCELLS 64         /* in a brick */
#define MAT_THREADS_PER_BRICK 8 /* that turn its counts into starts */
#define MAT_BRICK_INTS 68       /* in a brick's record: its subcells' starts, their end, and its three coordinates */
#define MAT_SAMPLE_STRIDE 512   /* slots between those that a sort samples for disorder */
#define MAT_LIST_SCRATCH 76     /* ints of shared memory that a group needs to build its lists */
#define MAT_LIST_WORD_INTS 48   /* and for each word of 32 candidates */

/* The kinds of trouble. A kernel returns at once if an earlier one has set any of these. */
#define MAT_STALE 1
#define MAT_SORT_FAILED 2 /* the brick table is full, or a coordinate is not finite */
#define MAT_OVERCROWDED 4 /* a subcell alone holds more atoms than the limit on neighbors */
#define MAT_HALO_FAILED 8
#define MAT_LISTS_FAILED 16

typedef struct {
    double most_boxes_out;
    float heights[3], skew; /* of a brick: see MatLattice */
    int columns;            /* of subcells, along each of a brick's first two axes */
    int table_size;         /* of the hash table of bricks */
    float radius, allowed_squared;

    /* Where anchors go: see skin.h. */
    float lead_time, lead_limit, mean_weight;
    int settled;

    int neighbor_limit, list_limit; /* for an atom, and for its list in one piece */
    int staged_anchors, word_capacity;
    unsigned int halo_room, list_room;
    int far_apart; /* so many atoms push each other's forces out of the device's cache */
    int wants_atom_of;
} MatBuildSettings;

#define MAT_BUILD_ARRAYS(X)                                                                                            \
    X(mm_ulong, keys) /* the hash table of bricks */                                                                   \
    X(int, starts)    /* of each brick's subcells */                                                                   \
    X(int, tile_of)   /* by place in that table */                                                                     \
    X(int2, bins)     /* by slot: its subcell, and its turn there */                                                   \
    X(float4, means)  /* by particle: a running mean of its position, in boxes, or in nm along an open axis */         \
    X(int, unordered) /* by atom: slots, before subcells are put in order */

#endif
