/* The part for kernels that read the neighbor lists. */
#ifndef MAT_LISTS_JOB_H
#define MAT_LISTS_JOB_H

#define MAT_CHUNK 8                /* list entries read at once, and the number of 16-byte banks in shared memory */
#define MAT_SHARED_HEADER 16       /* bytes of a block's shared memory that a client may take for itself */
#define MAT_OPEN_BRICKS 2027808485 /* along an open axis; see brick_key. One atom may lie beyond the ends */

/* An occupied brick. Its halo holds its own atoms too, from place `self` on. */
typedef struct {
    int brick[3];
    int first, count;
    unsigned int halo_first;
    int halo_count, self;
} MatTile;

typedef struct {
    /* to_bricks[k] . x counts bricks along axis k, and per_period is 0 along an open axis. */
    double to_bricks[3][3], edges[3][3], per_period[3];
    int bricks[3];
    int span[3], images; /* a halo draws on the bricks within this span, which are that many */
    int index_bits;      /* of a halo's entry */
    int pieces, piece_capacity;
} MatListSettings;

/* An atom is a place in the sorted order. */
#define MAT_LIST_ARRAYS(X)                                                                                             \
    X(MatTile, tiles)                                                                                                  \
    X(int, slot_of)       /* by atom */                                                                                \
    X(int, atom_of)       /* by particle, if there are exceptions or OpenMM's order is random */                       \
    X(real4, anchors)     /* by atom: where its list was built, in bricks from its brick's center, and its tile */     \
    X(real, labels)       /* by atom: its charge, with its type in the low bits */                                     \
    X(real4, atoms)       /* by atom: nm from its brick's center, and its label */                                     \
    X(real4, shifts)      /* by image: nm from a brick to a nearby one */                                              \
    X(unsigned int, halo) /* an image in the high bits, and an atom */                                                 \
    X(int2, groups)       /* see list_room */                                                                          \
    X(uint4, chunks)

#endif
