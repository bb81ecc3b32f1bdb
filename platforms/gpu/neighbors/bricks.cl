/* Addresses space. Bricks tile it, and a hash table holds the occupied ones, so vacuum costs nothing. */

#define STARTS MAT_BRICK_INTS
#define MOST_PROBES 24

/* 0 marks an empty place. With two or three open axes the key wraps around. MAT_OPEN_BRICKS is chosen so that bricks
 * within a million of each other never share one then, and two others do with a chance of 2^-64. */
INLINE mm_ulong brick_key(const Job *job, const int brick[3]) {
    return ((mm_ulong)brick[0] * job->lists.bricks[1] + brick[1]) * job->lists.bricks[2] + brick[2] + 1;
}

/* The first probe keeps neighboring bricks together, and never collides when the table has a place for all. */
INLINE int probe_place(const Job *job, mm_ulong key, int probe) {
    if (probe == 0)
        return key <= (mm_ulong)job->build.table_size ? key - 1 : (key - 1) % job->build.table_size;
    key = (key * MOST_PROBES + probe) * 0x9e3779b97f4a7c15UL;
    key = (key ^ key >> 29) * 0xbf58476d1ce4e5b9UL;
    return (unsigned int)(key >> 32) % job->build.table_size;
}

/* The brick's place in the table, or -1 if it is not there and was not or could not be inserted. */
INLINE int find_brick(const Job *job, const int brick[3], bool insert) {
    mm_ulong key = brick_key(job, brick);
    for (int probe = 0; probe < MOST_PROBES; probe++) {
        int place = probe_place(job, key, probe);
        mm_ulong held = job->keys[place];
        if (held == 0) {
            if (!insert)
                return -1;
            if ((mm_ulong)job->lists.bricks[0] * job->lists.bricks[1] * job->lists.bricks[2] ==
                (mm_ulong)job->build.table_size)
                job->keys[place] = key; /* no other brick can want this place */
            else
                held = atom_cmpxchg(job->keys + place, (mm_ulong)0, key);
        }
        if (held == 0 || held == key)
            return place;
    }
    return -1;
}

/* An image is one of the bricks within reach of another, as an offset from it. */
INLINE void image_offset(const Job *job, int image, int offset[3]) {
    AXES(k) {
        int width = 2 * job->lists.span[2 - k] + 1;
        offset[2 - k] = image % width - job->lists.span[2 - k];
        image /= width;
    }
}

INLINE int subcell_divisions(const Job *job, int k) {
    return k < 2 ? job->build.columns : MAT_SUBCELLS / (job->build.columns * job->build.columns);
}

/* Subcells are numbered along a path that runs up one column and down the next, so any run of atoms is compact. */
INLINE int subcell_at(const Job *job, const real g[3]) {
    int subcell = 0;
    AXES(k) {
        int divisions = subcell_divisions(job, k);
        int step = (int)fmin(fmax((g[k] + 0.5f) * divisions, (real)0), (real)(divisions - 1));
        subcell = subcell * divisions + (subcell % 2 ? divisions - 1 - step : step);
    }
    return subcell;
}
