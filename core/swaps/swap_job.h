/* What local swaps are given. This is compiled as C, as CUDA and as OpenCL.
 *
 * A site is a place where an atom was when a run of trials began. The sites stay, and their occupants are exchanged. */
#ifndef MAT_SWAP_JOB_H
#define MAT_SWAP_JOB_H

/* The numbers that a site's energy depends on: a density; for cd, also the second element's part of it and the mixed
 * pairs' energy; for adp, also a dipole and a quadrupole. */
#define MAT_SWAP_PLAIN_SUMS 1
#define MAT_SWAP_CD_SUMS 3
#define MAT_SWAP_ADP_SUMS 10

#define MAT_SWAP_TEAM 128 /* a GPU's threads for one trial */

typedef struct {
    int element, occupant; /* the second is the site that the atom now here began on */
    int can_swap;
} MatSite;

typedef struct {
    double trials, accepted, energy; /* the last is the sum of the changes */
} MatSwapCounts;

/* A sweep cuts space into cells, pairs those that have atoms, and gives each pair some trials. */
typedef struct {
    MatSwapCounts counts; /* of the sweeps before this one */
    double trials_left;   /* after it */
    int trials, occupied_cells;
} MatSweep;

typedef struct {
    /* The potential. Its rows are as in MatSpline. At each distance come the densities and then each pair's r phi, u
     * and w; and after all those, the embedding functions and cd's coefficients. */
    double range, per_r, per_rho, rho_min, rho_max;
    int sums, hosts; /* a source has a density for each of so many hosts */
    int r_rows, rho_rows, functions, pairs, elements,
        log_entries; /* the last: as many as a team can make when one site changes */
    int first_embedding_row, first_mixing_row, mixing_terms, extends_below;

    /* An atom at x is to_cells . x + shift cells along each axis. Those that are a whole number of `cells` apart count
     * as one. Only atoms in the first `active` part of a cell are swapped. */
    double to_cells[3][3], shift[3], active[3];
    int cells[3];
    int has_twins; /* some atom has two images of another in range */

    double temperature; /* as an energy */
    mm_ulong stream;    /* of this sweep */
} MatSwapSettings;

#define MAT_SWAP_LOG_DOUBLES(settings) (2 * (size_t)(settings).log_entries * (2 + (settings).sums))

#define MAT_SWAP_ARRAYS(X)                                                                                             \
    X(double, rows)                                                                                                    \
    X(MatSite, sites)                                                                                                  \
    X(int, pair_of)     /* by two elements: the function that is their r phi */                                        \
    X(double, states)   /* by site: its energy and its sums */                                                         \
    X(double, logs)     /* by pair of cells: the sites that a trial has changed, and their states before it */         \
    X(int, populations) /* by cell; zero between sweeps */                                                             \
    X(int, starts)      /* likewise, in `binned` */                                                                    \
    X(int, occupied)    /* those cells */                                                                              \
    X(int, binned)      /* active sites, by cell, and in order within each */                                          \
    X(MatSwapCounts, pair_counts)                                                                                      \
    X(MatSweep, sweep)                                                                                                 \
    X(int, can_swap)  /* the rest are for a GPU alone. This is by particle */                                          \
    X(double, places) /* by site: its position */                                                                      \
    X(int, turns)     /* likewise: its cell, and its turn there */                                                     \
    X(int, unsorted)  /* the particles of `binned`, before each cell is put in order */

#endif
