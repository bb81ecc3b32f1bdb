/* Walks one atom's list in global memory, for a kernel that stages no halo. */

typedef struct {
    MatTile tile;
    GLOBAL const uint4 *at;
    uint4 chunk;
    int atom, piece, left; /* the entries of this piece */
} Walk;

INLINE Walk start_walk(const Job *job, int atom) {
    Walk walk;
    walk.atom = atom, walk.piece = -1, walk.left = 0;
    return walk;
}

/* Finds the halo's entry for the next neighbor, or returns false. */
INLINE bool next_neighbor(const Job *job, Walk *walk, unsigned int *neighbor) {
    for (;;) {
        while (walk->left == 0) {
            if (++walk->piece == count_pieces(job))
                return false;
            walk->tile = tile_in_piece(job, job->tiles[int_in(job->anchors[walk->atom].w)], walk->piece);
            int own = walk->atom - walk->tile.first;
            int2 room = read_only(list_room(job, &walk->tile, own / MAT_GROUP, walk->piece));
            walk->at = job->chunks + (size_t)room.x * MAT_GROUP + own % MAT_GROUP, walk->left = room.y * MAT_CHUNK;
        }
        if (walk->left % MAT_CHUNK == 0)
            walk->chunk = read_once(walk->at), walk->at += MAT_GROUP;
        int entry = chunk_entry(walk->chunk, --walk->left % MAT_CHUNK, 1);
        if (entry >= MAT_CHUNK) {
            *neighbor = halo_entry(job, &walk->tile, entry);
            return true;
        }
    }
}

/* An atom's position less a neighbor's. Returns the neighbor's label. */
INLINE real separation_from(const Job *job, real4 own, unsigned int neighbor, real d[3]) {
    real4 other = load_real4(job->atoms + atom_in(job, neighbor)), shift = shift_in(job, neighbor);
    d[0] = own.x - (other.x + shift.x), d[1] = own.y - (other.y + shift.y), d[2] = own.z - (other.z + shift.z);
    return other.w;
}
