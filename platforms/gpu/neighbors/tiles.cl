/* How kernels read tiles, halos and lists. */

INLINE int particle_of_atom(const Job *job, int atom) {
    return job->particle_of[job->slot_of[atom]];
}

INLINE int atom_in(const Job *job, unsigned int halo_entry) {
    return halo_entry & ((1u << job->lists.index_bits) - 1);
}

INLINE real4 shift_in(const Job *job, unsigned int halo_entry) {
    return load_real4(job->shifts + (halo_entry >> job->lists.index_bits));
}

INLINE double brick_coordinate(const Job *job, const double x[3], int k) {
    return job->lists.to_bricks[k][0] * x[0] + job->lists.to_bricks[k][1] * x[1] + job->lists.to_bricks[k][2] * x[2];
}

/* The number of the brick at the origin: an open axis has as many on either side. */
INLINE int origin_brick(const Job *job, int k) {
    return job->lists.per_period[k] == 0 ? MAT_OPEN_BRICKS / 2 : 0;
}

INLINE void bricks_to_nm(const Job *job, const real g[3], real x[3]) {
    AXES(k)
        x[k] = g[0] * (real)job->lists.edges[0][k] + g[1] * (real)job->lists.edges[1][k] +
               g[2] * (real)job->lists.edges[2][k];
}

/* Where an atom is now, in bricks: from its tile's center, and from its anchor. Anchors are in bricks too, so a change
 * of the box moves them along with the atoms. */
INLINE void follow_atom(const Job *job, int atom, real g[3], real moved[3]) {
    real4 packed = load_real4(job->anchors + atom);
    real anchor[3] = {packed.x, packed.y, packed.z};
    double position[3];
    read_position(job, job->slot_of[atom], position);
    AXES(k) {
        double center = job->tiles[int_in(packed.w)].brick[k] - origin_brick(job, k) + 0.5;
        double from_center = brick_coordinate(job, position, k) - center;
        g[k] = (real)(from_center - job->lists.bricks[k] * rint((from_center - anchor[k]) * job->lists.per_period[k]));
        moved[k] = g[k] - anchor[k];
    }
}

/* A halo that shared memory cannot hold is taken in pieces, and an atom has a list for each. The halo is dealt out
 * like cards, so that an atom has about as many neighbors in one piece as in another. */
INLINE int count_pieces(const Job *job) {
    return IN_PIECES ? job->lists.pieces : 1;
}

INLINE int piece_length(int halo_count, int pieces, int piece) {
    return (halo_count + pieces - 1 - piece) / pieces;
}

/* The tile, with only one piece for its halo. */
INLINE MatTile tile_in_piece(const Job *job, MatTile tile, int piece) {
    if (IN_PIECES) {
        tile.halo_count = piece_length(tile.halo_count, job->lists.pieces, piece);
        tile.halo_first += piece, tile.self -= piece;
    }
    return tile;
}

/* A list's entry is a place in the piece plus MAT_CHUNK. The entries below that stand for atoms far away, and pad it.
 */
INLINE int place_in_halo(const Job *job, int entry) {
    return (entry - MAT_CHUNK) * count_pieces(job);
}

INLINE unsigned int halo_entry(const Job *job, const MatTile *tile, int entry) {
    return read_only(job->halo + tile->halo_first + place_in_halo(job, entry));
}

/* The entry of a tile's own atom, which is in the middle image. */
INLINE unsigned int own_halo_entry(const Job *job, int atom) {
    return (unsigned int)(job->lists.images / 2) << job->lists.index_bits | atom;
}

/* Entry k of a chunk, times a factor, which takes one instruction to unpack. */
INLINE int chunk_entry(uint4 chunk, int k, int factor) {
    return half_times(k < 2 ? chunk.x : k < 4 ? chunk.y : k < 6 ? chunk.z : chunk.w, k % 2, factor, 0);
}

/* A group's lists are equally long, and interleaved a chunk at a time. This holds their first chunk and the number. */
INLINE GLOBAL int2 *list_room(const Job *job, const MatTile *tile, int group, int piece) {
    return IN_PIECES ? job->groups + (size_t)(tile->first + group) * job->lists.pieces + piece
                     : job->groups + tile->first + group;
}
