/* One atom's energy, which is its embedding and half of its pairs', and the forces that come from it.
 *
 * That energy depends only on where the atom's own neighbors are, so it is all done in one go, with nothing kept from
 * one atom to the next. A team of TEAM threads shares the neighbors out, and the result does not depend on timing.
 *
 * This is compiled as C, as CUDA and as OpenCL, after meam_terms.h. Whatever includes it defines:
 *   WORK                     the address space of a team's room, and work_add and work_or, which are atomic there
 *   SYNC_TEAM, sum_over_team which every thread must reach
 *   Sink                     with give_force and give_virial, which add to an atom's. A virial is nine reals
 *   exact_square             of the way between two atoms, as well as the positions are known
 *   clz, shift_in_sign, int_in, real_holding     as a GPU has them
 *
 * A tag is a number for an atom, times MAT_MEAM_MAX_ELEMENTS, plus its element. */

// NOLINTBEGIN(bugprone-macro-parentheses): they declare names.
#define FOR_LANE(m, count) for (int m = team->lane; m < (count); m += TEAM)
#define FOR_AXES(a)                                                                                                    \
    UNROLL                                                                                                             \
    for (int a = 0; a < 3; a++)
// NOLINTEND(bugprone-macro-parentheses)
#define element_in(tag) ((tag) % MAT_MEAM_MAX_ELEMENTS)

/* A key for sorting is a squared distance in this many steps of the range's, and then a place in the atom's list.
 * It has 31 bits, so that a difference's sign compares two. */
#define KEY_STEPS 16383
#define KEY_PLACE_BITS 17

#define STIFF 1e6f /* kJ/mol/nm^2, or about 100 eV/A^2 */

typedef struct __attribute__((aligned(16))) {
    real x[3], w;
} Quad;

typedef struct __attribute__((aligned(16))) {
    unsigned int at[4];
} Keys;

typedef struct __attribute__((aligned(8))) {
    real outer, per_width;
} Limits;

typedef struct {
    const MatMeamSettings *settings;
    GLOBAL const Element *elements;
    GLOBAL const Limits *limits;
    GLOBAL const Quad *pair_rows;
    Sink sink;
    unsigned int tag;
    int lane, virial; /* its kind */

    /* start_team sets the rest. */
    real range_squared;
    int count, words;
    WORK Quad *near;  /* nearest first: the way to a neighbor, and its square */
    WORK Quad *pairs; /* at first the same, unsorted. Then the screening, and then the pair's energy, with gradients */
    WORK unsigned int *keys, *tags;
    WORK unsigned int *screens; /* for each neighbor, a bit for each pair that it screens in part */
    WORK unsigned int *open;    /* a bit for each pair that is not wholly screened */
    WORK unsigned int *offered;
} Team;

INLINE real dot3(const real u[3], const real v[3]) {
    return u[0] * v[0] + u[1] * v[1] + u[2] * v[2];
}

INLINE void start_team(Team *team, WORK char *room) {
    int capacity = team->settings->capacity;
    team->range_squared = (real)(team->settings->cutoff * team->settings->cutoff * team->settings->reach);
    team->words = MAT_MEAM_WORDS(capacity);
    team->near = (WORK Quad *)room;
    team->pairs = team->near + capacity + MAT_MEAM_SWEEP;
    team->keys = (WORK unsigned int *)(team->pairs + capacity);
    team->tags = team->keys + capacity;
    team->screens = team->tags + capacity;
    team->open = team->screens + capacity * team->words;
    team->offered = team->open + team->words;
    FOR_LANE(m, capacity)
        team->keys[m] = ~0U >> 1;
    FOR_LANE(m, (capacity + 1) * team->words + 1)
        team->screens[m] = 0;
    SYNC_TEAM
}

/* `d` goes from the atom to the neighbor. No two may have the same place. */
INLINE void offer_to_team(const Team *team, const real d[3], unsigned int tag, int place) {
    real square = dot3(d, d);
    if (!(square < team->range_squared))
        return;
    int slot = (int)work_add(team->offered, 1U);
    if (slot < team->settings->capacity) {
        const Quad offer = {{d[0], d[1], d[2]}, real_holding(tag)};
        team->pairs[slot] = offer;
        team->keys[slot] = (unsigned int)(square * (KEY_STEPS / team->range_squared)) << KEY_PLACE_BITS | place;
    }
}

/* Returns the number of neighbors. If there is no room for them, the team goes on as if there were none. */
INLINE int sort_neighbors(Team *team) {
    SYNC_TEAM
    int offered = (int)*team->offered;
    team->count = offered <= team->settings->capacity ? offered : 0;
    FOR_LANE(m, team->count) {
        unsigned int key = team->keys[m];
        unsigned int rank = 0;
        UNROLL_4
        for (int k = 0; 4 * k < team->count; k++) {
            Keys others = ((WORK const Keys *)team->keys)[k];
            UNROLL
            for (int n = 0; n < 4; n++)
                rank += (others.at[n] - key) >> 31;
        }
        Quad way = team->pairs[m];
        team->tags[rank] = int_in(way.w);
        way.w = dot3(way.x, way.x);
        team->near[rank] = way;
    }
    const Quad far = {{0, 0, 0}, 1e9f};
    FOR_LANE(m, MAT_MEAM_SWEEP)
        team->near[team->count + m] = far;
    SYNC_TEAM
    return offered;
}

INLINE Limits limits_for(const Team *team, int j, int k) {
    int count = team->settings->elements;
    return team
        ->limits[(element_in(team->tag) * count + element_in(team->tags[j])) * count + element_in(team->tags[k])];
}

/* A bit for each of some neighbors that is close enough to a pair to be looked at. */
INLINE unsigned int sweep(const Team *team, Quad u, int first) {
    unsigned int inside = 0;
    UNROLL
    for (int k = MAT_MEAM_SWEEP - 1; k >= 0; k--) {
        Quad v = team->near[first + k];
        inside = shift_in_sign(inside, (float)outside_ellipse(u.w, v.w, dot3(u.x, v.x), (real)team->settings->widest));
    }
    return inside;
}

/* The gradient of the logarithm of a pair's screening, and the screening itself, with the cutoff's. */
INLINE Quad screen_pair(const Team *team, int j) {
    const Quad u = team->near[j];
    real r = sqrt(u.w), per_fade = (real)team->settings->per_fade;
    real y = fmin(fmax(1 - ((real)team->settings->cutoff - r) * per_fade, (real)0), (real)1);
    real along = fade_rate(y) * per_fade / r;
    real farthest = (real)team->settings->reach * u.w + team->range_squared * (2.0f / KEY_STEPS);
    Quad screening = {{0, 0, 0}, fade(y)};
    for (int first = 0; screening.w > 0 && first < team->count && team->near[first].w < farthest;
         first += MAT_MEAM_SWEEP) {
        unsigned int inside =
            sweep(team, u, first) & ~((unsigned int)(j - first) < MAT_MEAM_SWEEP ? 1U << (j - first) : 0);
        for (; inside && screening.w > 0; inside &= inside - 1) {
            int k = first + 31 - clz(inside & ~(inside - 1));
            const Quad v = team->near[k];
            const Limits limits = limits_for(team, j, k);
            const Ellipse ellipse = ellipse_through(u.w, v.w, dot3(u.x, v.x));
            y = (limits.outer - ellipse.c) * limits.per_width;
            if (!(y > 0))
                continue;
            y = fmin(y, (real)1);
            real rate = -fade_rate(y) * limits.per_width;
            screening.w *= fade(y);
            along += 2 * rate * ellipse.by_a;
            FOR_AXES(a)
                screening.x[a] += rate * ellipse.by_w * v.x[a];
            work_or(team->screens + k * team->words + j / 32, 1U << j % 32);
        }
    }
    FOR_AXES(a)
        screening.x[a] += along * u.x[a];
    return screening;
}

/* A pair as it would be with no screening. */
typedef struct {
    GLOBAL const Element *source;
    real per_r, u[3], densities[4], decays[4], phi[2];
} Bond;

INLINE Bond bond_to(const Team *team, int j) {
    const Quad way = team->near[j];
    int own = element_in(team->tag), other = element_in(team->tags[j]), high = own > other ? own : other;
    real r = sqrt(way.w);
    Bond bond;
    bond.source = team->elements + other, bond.per_r = 1 / r;
    FOR_AXES(a)
        bond.u[a] = way.x[a] * bond.per_r;
    UNROLL
    for (int l = 0; l < 4; l++) {
        bond.densities[l] = bond.source->amplitude[l] * exp(bond.source->beta[l] * (1 - r * bond.source->per_re));
        bond.decays[l] = bond.source->beta[l] * bond.source->per_re;
    }
    int row = (int)(r * (real)team->settings->per_row);
    const Quad cubic = team->pair_rows[(high * (high - 1) / 2 + own + other) * MAT_MEAM_ROWS + row];
    const real c[4] = {cubic.x[0], cubic.x[1], cubic.x[2], cubic.w};
    bool is_stiff = 2 * fabs(c[2]) * (real)(team->settings->per_row * team->settings->per_row) > STIFF;
    real excess = is_stiff ? (real)(exact_square(team->sink, team->tag, team->tags[j], way.x) - (double)r * r) : 0;
    pair_energy(team->settings, c, row, r, bond.per_r, excess, bond.phi);
    return bond;
}

/* Returns the atom's energy, and leaves the embedding's slopes by its sums. */
INLINE real find_energy(const Team *team, real sums[MOMENTS + 1]) {
    UNROLL
    for (int m = 0; m <= MOMENTS; m++)
        sums[m] = 0;
    FOR_LANE(j, team->count) {
        const Quad screening = screen_pair(team, j), closed = {{0, 0, 0}, 0};
        team->pairs[j] = screening.w > 0 ? screening : closed;
        if (!(screening.w > 0))
            continue;
        work_or(team->open + j / 32, 1U << j % 32);
        Bond bond = bond_to(team, j);
        UNROLL
        for (int l = 0; l < 4; l++)
            bond.densities[l] *= screening.w;
        add_harmonics(bond.densities, bond.u, sums);
        for (int l = 0; team->settings->averages_t && l < 3; l++) {
            sums[SUM_T + l] += bond.source->t[l] * bond.densities[0];
            sums[SUM_T_BELOW + l] += bond.source->t_below[l] * bond.densities[0];
        }
        sums[MOMENTS] += screening.w * bond.phi[0] / 2;
    }
    sum_over_team(team->sink, sums, MOMENTS + 1);
    return sums[MOMENTS] + embed_sums(team->elements + element_in(team->tag), team->settings, sums);
}

/* Replaces each pair's screening with the gradient by the way to that neighbor, and the energy that is screened. */
INLINE void weigh_pairs(const Team *team, const real by[MOMENTS]) {
    FOR_LANE(j, team->count) {
        Quad pair = team->pairs[j];
        if (pair.w == 0)
            continue;
        const Bond bond = bond_to(team, j);
        real screening = pair.w, by_density = by[0], gradient[3];
        for (int l = 0; team->settings->averages_t && l < 3; l++)
            by_density += by[SUM_T + l] * bond.source->t[l] + by[SUM_T_BELOW + l] * bond.source->t_below[l];
        pair.w *= neighbor_effect(by, by_density, bond.densities, bond.decays, bond.u, bond.per_r, gradient) +
                  bond.phi[0] / 2;
        FOR_AXES(a)
            pair.x[a] = pair.w * pair.x[a] + screening * (gradient[a] + bond.phi[1] / 2 * bond.u[a]);
        team->pairs[j] = pair;
    }
    SYNC_TEAM
}

/* Adds factor times d ⊗ f, made symmetric if the virial is shared. */
INLINE void add_dyad(const Team *team, real virial[9], real factor, const real d[3], const real f[3]) {
    FOR_AXES(a)
        FOR_AXES(b)
            virial[3 * a + b] +=
                factor * (team->virial == MAT_MEAM_VIRIAL_SHARED ? (d[a] * f[b] + d[b] * f[a]) / 2 : d[a] * f[b]);
}

/* The pair has had half each of the virial of its own two ends. Of a triple's virial, what comes from the distances to
 * the screener is shared in thirds, and the rest belongs to the pair. `by_b` and `by_w` are the energy's slopes. */
INLINE void share_triple(const Team *team, int j, Quad v, real by_b, real by_w, real own[9], real screener[9]) {
    const Quad u = team->near[j];
    real across[3], gradient[3], thirds[9] = {0}, halves[9] = {0};
    FOR_AXES(a)
        across[a] = v.x[a] - u.x[a], gradient[a] = 2 * by_b * v.x[a] + by_w * u.x[a];
    add_dyad(team, thirds, -(2 * by_b + by_w), v.x, v.x);
    add_dyad(team, thirds, by_w, across, across);
    add_dyad(team, halves, -1, v.x, gradient);
    UNROLL
    for (int c = 0; c < 9; c++) {
        halves[c] = (halves[c] - thirds[c]) / 2 + thirds[c] / 3;
        own[c] += halves[c], screener[c] += thirds[c] / 3;
    }
    give_virial(team->sink, team->tags[j], halves);
}

/* Adds the gradient by the way to a neighbor of the pairs that it screens. */
INLINE void add_screener(const Team *team, int k, real gradient[3], real own[9], real screener[9]) {
    const Quad v = team->near[k];
    for (int word = 0; 32 * word < team->count; word++)
        for (unsigned int left = team->screens[k * team->words + word] & team->open[word]; left; left &= left - 1) {
            int j = 32 * word + 31 - clz(left & ~(left - 1));
            const Quad u = team->near[j];
            const Limits limits = limits_for(team, j, k);
            const Ellipse ellipse = ellipse_through(u.w, v.w, dot3(u.x, v.x));
            real y = fmin((limits.outer - ellipse.c) * limits.per_width, (real)1);
            real by_c = -fade_rate(y) * limits.per_width * team->pairs[j].w;
            FOR_AXES(a)
                gradient[a] += 2 * by_c * ellipse.by_b * v.x[a] + by_c * ellipse.by_w * u.x[a];
            if (team->virial == MAT_MEAM_VIRIAL_SHARED)
                share_triple(team, j, v, by_c * ellipse.by_b, by_c * ellipse.by_w, own, screener);
        }
}

INLINE void give_forces(const Team *team, const real by[MOMENTS]) {
    real own[3 + 9] = {0}; /* the force, and the virial */
    weigh_pairs(team, by);
    FOR_LANE(m, team->count) {
        const Quad way = team->near[m];
        Quad gradient = team->pairs[m];
        real virial[9] = {0};
        if (team->virial == MAT_MEAM_VIRIAL_SHARED) {
            add_dyad(team, virial, -0.5f, way.x, gradient.x);
            add_dyad(team, own + 3, -0.5f, way.x, gradient.x);
        }
        add_screener(team, m, gradient.x, own + 3, virial);
        const real force[3] = {-gradient.x[0], -gradient.x[1], -gradient.x[2]};
        if (force[0] != 0 || force[1] != 0 || force[2] != 0)
            give_force(team->sink, team->tags[m], force);
        FOR_AXES(a)
            own[a] -= force[a];
        if (team->virial == MAT_MEAM_VIRIAL_TO_OWNER)
            add_dyad(team, own + 3, 1, way.x, force);
        if (team->virial == MAT_MEAM_VIRIAL_TO_MOVER)
            add_dyad(team, virial, 1, way.x, force);
        if (team->virial >= MAT_MEAM_VIRIAL_TO_MOVER)
            give_virial(team->sink, team->tags[m], virial);
    }
    sum_over_team(team->sink, own, team->virial ? 3 + 9 : 3);
    if (team->lane == 0 && team->count > 0)
        give_force(team->sink, team->tag, own);
    if (team->lane == 0 && team->count > 0 && team->virial)
        give_virial(team->sink, team->tag, own + 3);
}
