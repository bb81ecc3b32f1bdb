/* Swaps for the embedded-atom family, each of which costs only the two atoms' neighborhoods.
 *
 * Pairs of cells take their trials at the same time. The active parts of two cells are at least two cutoffs apart, so
 * no site feels both (Sadigh et al., Phys. Rev. B 85, 184203). Neither the cells, nor their pairing, nor the number of
 * trials depends on which element is where, and a pair of cells keeps its composition, so every trial is as likely as
 * its reverse. The cells are shifted and paired afresh for each sweep.
 *
 * This is compiled as C, as CUDA and as OpenCL. Whatever includes it defines INLINE, UNROLL and GLOBAL; a Job with the
 * settings as `swap` and with the arrays; SUMS, if that setting is known; and:
 *   a Team of TEAM threads, with its `lane`, and SYNC_TEAM, sum_over_team, scan_over_team and least_of_team
 *   AT_ONCE, the neighbors that a thread takes through each stage together, so that their loads overlap
 *   count_lists, list_of_site and site_at, which walk a SiteList of `length` places */

#ifndef SUMS
#define SUMS (job->swap.sums)
#endif
#define STATE (1 + SUMS)

// NOLINTBEGIN(bugprone-macro-parentheses): they declare names.
#define EACH_SUM(k)                                                                                                    \
    UNROLL                                                                                                             \
    for (int k = 0; k < SUMS; k++)
#define EACH_WAY(k, ways) for (int k = 0; k < ((ways).count < AT_ONCE ? (ways).count : AT_ONCE); k++)
// NOLINTEND(bugprone-macro-parentheses)

/* ---- Energies ---- */

INLINE double cubic_at(GLOBAL const double *c, double t) {
    return c[0] + t * (c[1] + t * (c[2] + t * c[3]));
}

/* The way from one site to another, and its place in the splines. */
typedef struct {
    const double *d;
    double per_r, t;
    GLOBAL const double *rows; /* of each function */
    int site;                  /* where it leads */
} Way;

/* Several ways, laid out so that a processor can take their roots together. */
typedef struct {
    double d[AT_ONCE][3], squares[AT_ONCE], per_r[AT_ONCE], t[AT_ONCE];
    int rows[AT_ONCE], sites[AT_ONCE], count;
} Ways;

/* Finds the ways to those within range among some places of a list. */
INLINE void find_ways(const Job *job, const SiteList *list, int first, int stride, Ways *ways) {
    int count = 0, end = first + AT_ONCE * stride < list->length ? first + AT_ONCE * stride : list->length;
    for (int place = first; place < end; place += stride) {
        double d[3];
        int slot = AT_ONCE > 1 ? count : 0;
        bool is_site = site_at(job, list, place, &ways->sites[slot], d);
        for (int a = 0; SUMS == MAT_SWAP_ADP_SUMS && a < 3; a++)
            ways->d[slot][a] = d[a];
        ways->squares[slot] = d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
        if (is_site && ways->squares[slot] < job->swap.range * job->swap.range)
            count++;
    }
    ways->count = count;
    EACH_WAY(k, *ways) {
        double r = sqrt(ways->squares[k]), x = r * job->swap.per_r;
        ways->per_r[k] = 1 / r;
        ways->rows[k] = (int)x < job->swap.r_rows ? (int)x : job->swap.r_rows - 1;
        ways->t[k] = x - ways->rows[k] < 1 ? x - ways->rows[k] : 1;
    }
}

INLINE Way way_at(const Job *job, const Ways *ways, int k) {
    const Way way = {ways->d[k], ways->per_r[k], ways->t[k],
                     job->rows + (size_t)ways->rows[k] * 4 * job->swap.functions, ways->sites[k]};
    return way;
}

INLINE double radial_at(size_t function, const Way *way) {
    return cubic_at(way->rows + 4 * function, way->t);
}

/* Adds `weight` times what a source gives a host to the host's sums. `sign` is 1 if the way leads to the host. Returns
 * the part of their pair energy that is not in those. */
INLINE double add_source(const Job *job, int source, int host, const Way *way, int sign, int weight, double *sums) {
    int pair = job->pair_of[source * job->swap.elements + host];
    double density = weight * radial_at(job->swap.hosts > 1 ? source * job->swap.hosts + host : source, way);
    double phi = weight * radial_at(pair, way) * way->per_r;
    sums[0] += density;
    if (SUMS == MAT_SWAP_CD_SUMS) {
        sums[1] += source == 1 ? density : 0;
        sums[2] += source + host == 1 ? phi : 0;
        return source + host == 1 ? 0 : phi;
    }
    if (SUMS == MAT_SWAP_ADP_SUMS) {
        double u = weight * sign * radial_at(pair + job->swap.pairs, way);
        double w = weight * radial_at(pair + 2 * job->swap.pairs, way);
        UNROLL
        for (int a = 0; a < 3; a++) {
            sums[1 + a] += u * way->d[a];
            sums[4 + a] += w * way->d[a] * way->d[a];
            sums[7 + a] += w * way->d[a] * way->d[(a + 1) % 3];
        }
    }
    return phi;
}

/* As mat_eam_embedding. */
INLINE double embedding_at(const Job *job, int element, double rho) {
    GLOBAL const double *rows =
        job->rows + 4 * ((size_t)job->swap.first_embedding_row + (size_t)element * job->swap.rho_rows);
    double x = (rho - job->swap.rho_min) * job->swap.per_rho, last = job->swap.rho_rows - 1;
    if (x >= 0 && x < last && rho <= job->swap.rho_max)
        return cubic_at(rows + 4 * (size_t)(int)x, x - (int)x);
    double below = job->swap.extends_below && x < 0 ? x : 0,
           above = fmax(rho - job->swap.rho_max, 0.0) * job->swap.per_rho;
    double row = floor(fmin(fmax(x, 0.0), last)), t = fmin(x - below - row, 1.0);
    GLOBAL const double *c = rows + 4 * (size_t)row;
    return cubic_at(c, t) + (c[1] + t * (2 * c[2] + t * 3 * c[3])) * (below + above);
}

INLINE double site_energy(const Job *job, int element, const double *sums) {
    double rho = sums[0], energy = embedding_at(job, element, rho);
    if (SUMS == MAT_SWAP_CD_SUMS) {
        double h = rho == 0 ? 1 : 0;
        for (int k = job->swap.mixing_terms - 1; rho != 0 && k >= 0; k--)
            h = h * sums[1] / rho + job->rows[4 * ((size_t)job->swap.first_mixing_row + k)];
        energy += h * sums[2] / 2;
    }
    if (SUMS == MAT_SWAP_ADP_SUMS) {
        energy -= (sums[4] + sums[5] + sums[6]) * (sums[4] + sums[5] + sums[6]) / 6;
        UNROLL
        for (int k = 1; k < MAT_SWAP_ADP_SUMS; k++)
            energy += sums[k] * sums[k] * (k < 7 ? 0.5 : 1);
    }
    return energy;
}

INLINE GLOBAL double *state_of(const Job *job, int site) {
    return job->states + (size_t)site * STATE;
}

/* Brings a site's energy up to date with its sums, and returns the change. */
INLINE double update_energy(const Job *job, int site) {
    GLOBAL double *state = state_of(job, site);
    double sums[MAT_SWAP_ADP_SUMS], before = state[0];
    EACH_SUM(k)
        sums[k] = state[1 + k];
    state[0] = site_energy(job, job->sites[site].element, sums);
    return state[0] - before;
}

/* Every site must have its element. */
INLINE void start_site(const Job *job, int site) {
    double sums[MAT_SWAP_ADP_SUMS] = {0};
    for (int piece = 0; piece < count_lists(job); piece++) {
        const SiteList list = list_of_site(job, site, piece);
        for (int first = 0; first < list.length; first += AT_ONCE) {
            Ways ways;
            find_ways(job, &list, first, 1, &ways);
            EACH_WAY(k, ways) {
                const Way way = way_at(job, &ways, k);
                add_source(job, job->sites[way.site].element, job->sites[site].element, &way, -1, 1, sums);
            }
        }
    }
    state_of(job, site)[0] = site_energy(job, job->sites[site].element, sums);
    EACH_SUM(k)
        state_of(job, site)[1 + k] = sums[k];
}

/* ---- Trials ---- */

/* One thread's part of a log: an entry for each of its places in a list, and one for the site itself. */
typedef struct {
    GLOBAL double *first, *next;
    int stride;
} Log;

/* Where two images of a site may be in one list, two threads could change it at once. */
INLINE int changing_lanes(const Job *job) {
    return job->swap.has_twins ? 1 : TEAM; // NOLINT(bugprone-branch-clone): the host's TEAM is 1.
}

INLINE Log start_log(const Job *job, const Team *team, int pair, int half_trial) {
    Log log;
    log.first =
        job->logs + (2 * (size_t)pair + half_trial) * MAT_SWAP_LOG_DOUBLES(job->swap) / 2 + team->lane * (1 + STATE);
    log.next = log.first, log.stride = changing_lanes(job) * (1 + STATE);
    return log;
}

/* Logs a site's state, and adds to its sums. */
INLINE void change_sums(const Job *job, int site, const double *changes, Log *log) {
    GLOBAL double *state = state_of(job, site);
    log->next[STATE] = site, log->next[0] = state[0];
    EACH_SUM(k)
        log->next[1 + k] = state[1 + k], state[1 + k] += changes[k];
    log->next += log->stride;
}

INLINE void undo(const Job *job, Log log) {
    while (log.next != log.first) {
        log.next -= log.stride;
        UNROLL
        for (int k = 0; k < STATE; k++)
            state_of(job, (int)log.next[STATE])[k] = log.next[k];
    }
}

/* Tells one neighbor that a site goes from one element to another, and adds what that does to the site's own sums to
 * `own`. Returns the change in their pair energy. */
INLINE double tell_neighbor(const Job *job, int site, int from, int to, const Way *way, double *own, Log *log) {
    if (way->site == site)
        return (add_source(job, to, to, way, -1, 1, own) + add_source(job, from, from, way, -1, -1, own)) / 2;
    int element = job->sites[way->site].element;
    double sums[MAT_SWAP_ADP_SUMS] = {0};
    double pair = add_source(job, to, element, way, 1, 1, sums) + add_source(job, from, element, way, 1, -1, sums);
    if (SUMS != MAT_SWAP_PLAIN_SUMS || job->swap.hosts > 1)
        add_source(job, element, to, way, -1, 1, own), add_source(job, element, from, way, -1, -1, own);
    change_sums(job, way->site, sums, log);
    return pair;
}

/* Changes one site's element, and returns this thread's share of the change in energy. Two threads must not change one
 * neighbor. */
INLINE double transmute(const Job *job, const Team *team, int site, int from, int to, Log *log) {
    double change = 0, own[MAT_SWAP_ADP_SUMS] = {0};
    int lanes = changing_lanes(job);
    for (int piece = 0; piece < count_lists(job); piece++) {
        const SiteList list = list_of_site(job, site, piece);
        for (int first = team->lane < lanes ? team->lane : list.length; first < list.length; first += AT_ONCE * lanes) {
            Ways ways;
            find_ways(job, &list, first, lanes, &ways);
            EACH_WAY(k, ways) {
                const Way way = way_at(job, &ways, k);
                change += tell_neighbor(job, site, from, to, &way, own, log);
            }
            EACH_WAY(k, ways)
                change += ways.sites[k] == site ? 0 : update_energy(job, ways.sites[k]);
        }
    }
    sum_over_team(team, own, SUMS);
    if (team->lane == 0) {
        job->sites[site].element = to;
        change_sums(job, site, own, log);
        change += update_energy(job, site);
    }
    SYNC_TEAM
    return change;
}

INLINE void try_swap(const Job *job, const Team *team, int pair, const int drawn[2], double chance,
                     MatSwapCounts *counts) {
    int first = drawn[0], second = drawn[1], a = job->sites[first].element, b = job->sites[second].element;
    Log logs[2] = {start_log(job, team, pair, 0), start_log(job, team, pair, 1)};
    double change = transmute(job, team, first, a, b, &logs[0]);
    change += transmute(job, team, second, b, a, &logs[1]);
    sum_over_team(team, &change, 1);
    bool accepted = change <= -job->swap.temperature * log(chance);
    if (!accepted)
        undo(job, logs[1]);
    SYNC_TEAM
    if (!accepted)
        undo(job, logs[0]);
    if (team->lane == 0 && accepted) {
        int occupant = job->sites[first].occupant;
        job->sites[first].occupant = job->sites[second].occupant, job->sites[second].occupant = occupant;
    } else if (team->lane == 0) {
        job->sites[first].element = a, job->sites[second].element = b;
    }
    counts->trials++, counts->accepted += accepted, counts->energy += accepted ? change : 0;
    SYNC_TEAM
}

/* ---- Sweeps ---- */

INLINE int count_cells(const Job *job) {
    return job->swap.cells[0] * job->swap.cells[1] * job->swap.cells[2];
}

/* The cell of a site at x, or -1 if it is not in the active part. */
INLINE int cell_at(const Job *job, const double x[3]) {
    int cell = 0;
    for (int k = 0; k < 3; k++) {
        double along = job->swap.shift[k], count = job->swap.cells[k];
        for (int a = 0; a < 3; a++)
            along += job->swap.to_cells[k][a] * x[a];
        double whole = floor(along), folded = whole - count * floor((whole + 0.5) / count);
        if (!(along - whole <= job->swap.active[k] && folded >= 0 && folded < count))
            return -1;
        cell = cell * job->swap.cells[k] + (int)folded;
    }
    return cell;
}

INLINE int count_pairs(int cells) {
    return (cells + 1) / 2;
}

/* Adds up the last sweep, turns the cells' populations into their starts, and gives this sweep its trials. */
INLINE void plan_sweep(const Job *job, const Team *team) {
    MatSweep sweep = *job->sweep;
    double counts[3] = {0};
    for (int pair = team->lane; pair < count_pairs(sweep.occupied_cells); pair += TEAM) {
        const MatSwapCounts made = job->pair_counts[pair];
        counts[0] += made.trials, counts[1] += made.accepted, counts[2] += made.energy;
    }
    sum_over_team(team, counts, 3);
    sweep.counts.trials += counts[0], sweep.counts.accepted += counts[1], sweep.counts.energy += counts[2];

    int cells = count_cells(job), share = (cells + TEAM - 1) / TEAM, sites = 0, occupied = 0, active;
    int first = team->lane * share, end = first + share < cells ? first + share : cells;
    for (int cell = first; cell < end; cell++)
        sites += job->populations[cell], occupied += job->populations[cell] > 0;
    sites = scan_over_team(team, sites, &active);
    occupied = scan_over_team(team, occupied, &sweep.occupied_cells);
    for (int cell = first; cell < end; cell++) {
        job->starts[cell] = sites, sites += job->populations[cell];
        if (job->populations[cell] > 0)
            job->occupied[occupied++] = cell;
        job->populations[cell] = 0;
    }
    /* More trials than sites would mostly undo each other, unless one cell holds them all. */
    sweep.trials = (int)fmin(sweep.trials_left, (double)(cells == 1 && active > 0 && active < 1000 ? 1000 : active));
    sweep.trials_left -= sweep.trials;
    if (team->lane == 0)
        job->starts[cells] = active, *job->sweep = sweep;
}

/* The active sites of two cells, or of one. */
typedef struct {
    int starts[2], in_first, count;
} Union;

/* Turning the row of occupied cells and folding it in half can bring any two together. */
INLINE Union union_of(const Job *job, int pair) {
    int cells = job->sweep->occupied_cells, turn = mat_random_index(mat_random_bits(job->swap.stream, 1), cells);
    int gap = mat_random_index(mat_random_bits(job->swap.stream, 2), 2), other = cells - gap - pair;
    int first = job->occupied[(pair + turn) % cells];
    int second = job->occupied[((other == cells && cells % 2 == 0 ? cells / 2 : other) + turn) % cells];
    Union sites;
    sites.starts[0] = job->starts[first], sites.starts[1] = job->starts[second];
    sites.in_first = job->starts[first + 1] - sites.starts[0];
    sites.count = sites.in_first + (first == second ? 0 : job->starts[second + 1] - sites.starts[1]);
    return sites;
}

INLINE int site_in(const Job *job, const Union *sites, int index) {
    return job->binned[index < sites->in_first ? sites->starts[0] + index : sites->starts[1] + index - sites->in_first];
}

/* Draws two sites, and returns whether their elements differ. */
INLINE bool draw_sites(const Job *job, const Union *sites, mm_ulong bits, int drawn[2]) {
    drawn[0] = site_in(job, sites, mat_random_index(bits, sites->count));
    drawn[1] = site_in(job, sites, mat_random_index(bits >> 32, sites->count));
    return job->sites[drawn[0]].element != job->sites[drawn[1]].element;
}

INLINE void run_pair(const Job *job, const Team *team, int pair) {
    const Union sites = union_of(job, pair);
    int pairs = count_pairs(job->sweep->occupied_cells), unlike = TEAM, drawn[2];
    int trials =
        (job->sweep->trials + (pair + mat_random_index(mat_random_bits(job->swap.stream, 3), pairs)) % pairs) / pairs;
    for (int index = team->lane; index < sites.count; index += TEAM)
        unlike =
            job->sites[site_in(job, &sites, index)].element != job->sites[site_in(job, &sites, 0)].element ? 0 : unlike;
    trials = least_of_team(team, unlike) == 0 ? trials : 0;

    const mm_ulong stream = mat_random_bits(job->swap.stream, 4 + (mm_ulong)pair);
    MatSwapCounts counts = {0, 0, 0};
    for (mm_ulong place = 1; counts.trials < trials; place += TEAM) {
        bool differ = draw_sites(job, &sites, mat_random_bits(stream, place + team->lane), drawn);
        int lane = least_of_team(team, differ ? team->lane : TEAM);
        if (lane < TEAM) {
            mm_ulong bits = mat_random_bits(stream, place + lane);
            draw_sites(job, &sites, bits, drawn);
            try_swap(job, team, pair, drawn, mat_random_fraction(mat_random_bits(bits, 1)), &counts);
        }
    }
    if (team->lane == 0)
        job->pair_counts[pair] = counts;
}
