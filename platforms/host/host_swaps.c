#include "platforms/host/host_swaps.h"

#include "platforms/host/site_lists.h"
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Threads are few, so cells can be wide, and fewer sweeps are needed. */
static const double ACTIVE_WIDTH = 2;

enum { SITES_AT_ONCE = 256 };

#define GLOBAL
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("GCC unroll 16")
#define AS_FIELD(type, name) type *name; // NOLINT(bugprone-macro-parentheses): a declaration.

/* A site is a home point of the cells. */
typedef struct {
    MatSwapSettings swap;
    MatSiteLists near;
    MAT_SWAP_ARRAYS(AS_FIELD)
} Job;

#define TEAM 1
#define AT_ONCE 128
#define SYNC_TEAM
#define sum_over_team(team, values, count) (void)0
#define scan_over_team(team, value, total) (*(total) = (value), 0)
#define least_of_team(team, value) (value)
#define count_lists(job) 1

typedef struct {
    int lane;
} Team;

typedef struct {
    const int *points;
    int length;
    double x[3];
} SiteList;

INLINE SiteList list_of_site(const Job *job, int site, int piece) {
    (void)piece;
    for (int place = 0; place < job->near.lists[site].length; place += 16) /* a cache line at a time */
        __builtin_prefetch(job->near.lists[site].points + place);
    const MatCells *cells = &job->near.cells;
    return (SiteList){
        job->near.lists[site].points, job->near.lists[site].length, {cells->x[site], cells->y[site], cells->z[site]}};
}

INLINE bool site_at(const Job *job, const SiteList *list, int place, int *site, double d[3]) {
    const MatCells *cells = &job->near.cells;
    int point = list->points[place];
    d[0] = cells->x[point] - list->x[0], d[1] = cells->y[point] - list->x[1], d[2] = cells->z[point] - list->x[2];
    *site = cells->home[point];
    return true;
}

#include "core/swaps/swap_trials.h"

typedef struct {
    Job job;
    bool starts_sites; /* or else it runs the pairs of cells */
    atomic_int next;
} Work;

INLINE void work_with(Work *work, int sums, int hosts) {
    Job job = work->job;
    job.swap.sums = sums, job.swap.hosts = hosts; /* which the compiler then knows */
    const MatCells *cells = &job.near.cells;
    for (int first; work->starts_sites && (first = SITES_AT_ONCE * work->next++) < cells->num_points;)
        for (int site = first; site < first + SITES_AT_ONCE && site < cells->num_points; site++)
            if (cells->home[site] == site)
                start_site(&job, site);
    for (int pair; !work->starts_sites && (pair = work->next++) < count_pairs(job.sweep->occupied_cells);)
        run_pair(&job, &(Team){0}, pair);
}

INLINE void work_on(Work *work) {
    const int sums = work->job.swap.sums, hosts = work->job.swap.hosts;
    if (sums == MAT_SWAP_PLAIN_SUMS && hosts == 1)
        work_with(work, MAT_SWAP_PLAIN_SUMS, 1);
    else if (sums == MAT_SWAP_PLAIN_SUMS)
        work_with(work, MAT_SWAP_PLAIN_SUMS, hosts);
    else if (sums == MAT_SWAP_CD_SUMS)
        work_with(work, MAT_SWAP_CD_SUMS, hosts);
    else
        work_with(work, MAT_SWAP_ADP_SUMS, hosts);
}

#ifdef __x86_64__
__attribute__((target("avx2,fma"))) static void work_with_fma(Work *work) {
    work_on(work);
}
#endif

static void do_work(void *work, int thread) {
    (void)thread;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        work_with_fma(work);
        return;
    }
#endif
    work_on(work);
}

/* `cell_of` is room for a number a site. */
static void bin_sites(const Job *job, int *cell_of) {
    const MatCells *cells = &job->near.cells;
    for (int site = 0; site < cells->num_points; site++) {
        cell_of[site] =
            job->sites[site].can_swap ? cell_at(job, (double[]){cells->x[site], cells->y[site], cells->z[site]}) : -1;
        if (cell_of[site] >= 0)
            job->populations[cell_of[site]]++;
    }
    plan_sweep(job, &(Team){0});
    for (int site = 0; site < cells->num_points; site++)
        if (cell_of[site] >= 0)
            job->binned[job->starts[cell_of[site]] + job->populations[cell_of[site]]++] = site;
    memset(job->populations, 0, count_cells(job) * sizeof(int));
}

static void run_sweeps(const MatHostServices *services, Job *job, const MatSwapModel *model, int *cell_of,
                       MatSwapRun *run) {
    const MatCells *cells = &job->near.cells;
    for (int site = 0; site < cells->num_points; site++) {
        int particle = cells->particle[site];
        job->sites[site] =
            (MatSite){model->types[particle], site, cells->home[site] == site && model->can_swap[particle]};
    }
    mat_host_run_if_worthwhile(services, cells->num_homes, do_work, &(Work){*job, .starts_sites = true});
    for (uint64_t sweep = 0; job->sweep->trials_left > 0; sweep++) {
        mat_start_sweep(&job->swap, run, sweep);
        bin_sites(job, cell_of);
        mat_host_run_if_worthwhile(services, job->sweep->occupied_cells > 2 ? job->sweep->trials : 0, do_work,
                                   &(Work){.job = *job});
    }
    plan_sweep(job, &(Team){0});
    run->counts = job->sweep->counts;
}

/* The states are no longer needed, and were given room for a position a site. */
static void move_atoms(const Job *job, double (*positions)[3]) {
    const MatCells *cells = &job->near.cells;
    double(*places)[3] = (double(*)[3])job->states;
    for (int site = 0; site < cells->num_points; site++)
        memcpy(places[site], positions[cells->particle[site]], sizeof *places);
    for (int site = 0; site < cells->num_points; site++)
        if (job->sites[site].can_swap)
            memcpy(positions[cells->particle[job->sites[site].occupant]], places[site], sizeof *places);
}

bool mat_host_swap(const MatHostServices *services, const MatModel *model, const double vectors[3][3],
                   double (*positions)[3], MatSwapRun *run, MatError *error) {
    MatBox box;
    if (!mat_box_init(&box, vectors, model->periodic, error))
        return false;
    const MatSwapModel *swaps = mat_swaps_of(model);
    Job job = {mat_swap_settings(swaps, run, &box, vectors, ACTIVE_WIDTH), .rows = *swaps->rows,
               .pair_of = swaps->pair_of, .sweep = &(MatSweep){.trials_left = run->trials}};
    bool succeeded = mat_site_lists_build(&job.near, services, model, &box, (const double(*)[3])positions, error);
    size_t sites = job.near.cells.num_points, cells = mat_swap_cells(&job.swap) + 1;
    for (size_t site = 0; succeeded && site < sites; site++)
        if (job.near.lists[site].length >= job.swap.log_entries)
            job.swap.log_entries = job.near.lists[site].length + 1;
    succeeded = succeeded && (job.sites = mat_allocate(sites, sizeof *job.sites, error)) &&
                (job.states = mat_allocate(sites, sizeof(double) * (2 + job.swap.sums), error)) &&
                (job.logs = mat_allocate(cells / 2, sizeof(double) * MAT_SWAP_LOG_DOUBLES(job.swap), error)) &&
                (job.binned = mat_allocate(2 * sites + 3 * cells, sizeof(int), error)) &&
                (job.pair_counts = mat_allocate(cells, sizeof *job.pair_counts, error));
    if (succeeded) {
        job.populations = job.binned + 2 * sites, job.starts = job.populations + cells,
        job.occupied = job.starts + cells;
        run_sweeps(services, &job, swaps, job.binned + sites, run);
        move_atoms(&job, positions);
    }
    free(job.sites), free(job.states), free(job.logs), free(job.binned), free(job.pair_counts);
    mat_site_lists_destroy(&job.near);
    return succeeded;
}
