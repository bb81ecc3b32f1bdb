/* Reads one atom's list in global memory, for a kernel that stages no halo. */

typedef struct {
    MatTile tile;
    GLOBAL const unsigned short *entries;
    int length; /* with its padding */
} AtomList;

INLINE AtomList list_of_atom(const Job *job, int atom, int piece) {
    AtomList list;
    list.tile = tile_in_piece(job, job->tiles[int_in(job->anchors[atom].w)], piece);
    int own = atom - list.tile.first;
    int2 room = read_only(list_room(job, &list.tile, own / MAT_GROUP, piece));
    list.entries = (GLOBAL const unsigned short *)(job->chunks + (size_t)room.x * MAT_GROUP + own % MAT_GROUP);
    list.length = room.y * MAT_CHUNK;
    return list;
}

typedef struct {
    bool is_padding;
    int atom;
    real d[3], label; /* d goes to the neighbor */
} Neighbor;

/* Past the end is padding too. That is read like any neighbor, so that the loads for several can go out together. */
INLINE Neighbor neighbor_at(const Job *job, const AtomList *list, int place, real4 own) {
    int inside = place < list->length ? place : 0;
    int entry = read_only(list->entries + inside / MAT_CHUNK * (MAT_CHUNK * MAT_GROUP) + inside % MAT_CHUNK);
    unsigned int image = halo_entry(job, &list->tile, max(entry, MAT_CHUNK));
    Neighbor neighbor;
    neighbor.is_padding = entry < MAT_CHUNK || place >= list->length, neighbor.atom = atom_in(job, image);
    real4 other = load_real4(job->atoms + neighbor.atom), shift = shift_in(job, image);
    neighbor.d[0] = other.x + shift.x - own.x, neighbor.d[1] = other.y + shift.y - own.y;
    neighbor.d[2] = other.z + shift.z - own.z, neighbor.label = other.w;
    return neighbor;
}
