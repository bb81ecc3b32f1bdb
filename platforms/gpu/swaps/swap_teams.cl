/* What core/swaps/swap_trials.h needs of a GPU. A site is an atom of the neighbor service. */

#define TEAM MAT_SWAP_TEAM
#define AT_ONCE 1
#define SYNC_TEAM SYNC_THREADS
#define PARTS 8 /* of a sum, which so many threads add up first */

typedef struct {
    int lane;
    LOCAL_ARG char *scratch;
} Team;

INLINE void sum_over_team(const Team *team, double *values, int count) {
    LOCAL_ARG double *terms = (LOCAL_ARG double *)team->scratch, *parts = terms + count * TEAM;
    UNROLL
    for (int k = 0; k < count; k++)
        terms[k * TEAM + team->lane] = values[k];
    SYNC_TEAM
    if (team->lane < count * PARTS) {
        double part = 0;
        UNROLL
        for (int n = 0; n < TEAM / PARTS; n++)
            part += terms[team->lane / PARTS * TEAM + n * PARTS + team->lane % PARTS];
        parts[team->lane] = part;
    }
    SYNC_TEAM
    UNROLL
    for (int k = 0; k < count; k++) {
        values[k] = 0;
        UNROLL
        for (int n = 0; n < PARTS; n++)
            values[k] += parts[k * PARTS + n];
    }
}

#define scan_over_team(team, value, total) block_scan(value, (LOCAL_ARG int *)(team)->scratch, total)

/* Of values from 0 to TEAM. */
INLINE int least_of_team(const Team *team, int value) {
    LOCAL_ARG int *largest = (LOCAL_ARG int *)team->scratch;
    if (team->lane == 0)
        *largest = 0;
    SYNC_TEAM
    if (value < TEAM)
        atomic_max(largest, TEAM - value);
    SYNC_TEAM
    int least = TEAM - *largest;
    SYNC_TEAM
    return least;
}

typedef struct {
    AtomList list;
    real4 own;
    int length;
} SiteList;

#define count_lists count_pieces

INLINE SiteList list_of_site(const Job *job, int site, int piece) {
    SiteList list;
    list.list = list_of_atom(job, site, piece), list.own = load_real4(job->atoms + site),
    list.length = list.list.length;
    return list;
}

INLINE bool site_at(const Job *job, const SiteList *list, int place, int *site, double d[3]) {
    const Neighbor neighbor = neighbor_at(job, &list->list, place, list->own);
    *site = neighbor.atom;
    AXES(k)
        d[k] = neighbor.d[k];
    return !neighbor.is_padding;
}
