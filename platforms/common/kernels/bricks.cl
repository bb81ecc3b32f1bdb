/* Addresses space. Bricks tile it, and a hash table holds the occupied ones, so vacuum costs nothing. */

#define STARTS MAT_BRICK_INTS
#define MOST_PROBES 24

/* 0 marks an empty place. With two or three open axes the key wraps around. MAT_OPEN_BRICKS is chosen so that bricks
 * within a million of each other never share one then, and two others do with a chance of 2^-64. */
INLINE mm_ulong brick_key(const Job *job, const int brick[3]) {
    return ((mm_ulong)brick[0] * job->s.bricks[1] + brick[1]) * job->s.bricks[2] + brick[2] + 1;
}

/* The first probe keeps neighboring bricks together, and never collides when the table has a place for all. */
INLINE int probe_place(const Job *job, mm_ulong key, int probe) {
    if (probe == 0)
        return key <= (mm_ulong)job->s.slots ? key - 1 : (key - 1) % job->s.slots;
    key = (key * MOST_PROBES + probe) * 0x9e3779b97f4a7c15UL;
    key = (key ^ key >> 29) * 0xbf58476d1ce4e5b9UL;
    return (unsigned int)(key >> 32) % job->s.slots;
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
            if ((mm_ulong)job->s.bricks[0] * job->s.bricks[1] * job->s.bricks[2] == (mm_ulong)job->s.slots)
                job->keys[place] = key; /* no other brick can want this place */
            else
                held = atom_cmpxchg(job->keys + place, (mm_ulong)0, key);
        }
        if (held == 0 || held == key)
            return place;
    }
    return -1;
}

INLINE double brick_coordinate(const Job *job, const double x[3], int k) {
    return job->s.to_bricks[k][0] * x[0] + job->s.to_bricks[k][1] * x[1] + job->s.to_bricks[k][2] * x[2];
}

/* The number of the brick at the origin: an open axis has as many on either side. */
INLINE int origin_brick(const Job *job, int k) {
    return job->s.per_period[k] == 0 ? MAT_OPEN_BRICKS / 2 : 0;
}

INLINE void bricks_to_nm(const Job *job, const real g[3], real x[3]) {
    AXES(k)
        x[k] = g[0] * (real)job->s.edges[0][k] + g[1] * (real)job->s.edges[1][k] + g[2] * (real)job->s.edges[2][k];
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
        g[k] = (real)(from_center - job->s.bricks[k] * rint((from_center - anchor[k]) * job->s.per_period[k]));
        moved[k] = g[k] - anchor[k];
    }
}

/* An image is one of the bricks within reach of another, as an offset from it. */
INLINE void image_offset(const Job *job, int image, int offset[3]) {
    AXES(k) {
        int width = 2 * job->s.span[2 - k] + 1;
        offset[2 - k] = image % width - job->s.span[2 - k];
        image /= width;
    }
}

INLINE int subcell_divisions(const Job *job, int k) {
    return k < 2 ? job->s.columns : MAT_SUBCELLS / (job->s.columns * job->s.columns);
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
