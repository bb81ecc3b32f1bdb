/* Decides whether a resampled row may stand in for a function, so that forces still match to 5e-5 and energies and
 * virials to 1e-4, in eV and Å. Pairs that land on a rejected row must use the function itself. */
#ifndef MAT_RADIAL_JUDGE_H
#define MAT_RADIAL_JUDGE_H

#include "core/tables/radial_table.h"

MAT_BEGIN_C

/* Atoms in a nm^3 of a solid. */
#define MAT_TYPICAL_DENSITY 80.0

/* Atoms seldom come closer than this, in nm. */
#define MAT_CLOSEST_SPACING 0.18

/* A family's own function starts one, since it knows what its atoms meet. */
struct MatRadialJudge {
    double strictness;              /* divides the allowances; 1 at first */
    double weight;                  /* for the family's kinds of function to use */
    double spacings[MAT_MAX_TYPES]; /* between nearest neighbors, by type */
    bool repulsion_excludes;        /* no pair gets to where a function's own force is large */
    double worst_force_error;       /* of the rows accepted so far, where atoms can go */
};

/* Fits a row, as mat_radial_fit does, and returns whether it may be used. A row is also rejected if it holds a fault
 * (r = 0, or a collapse), or a cutoff at which the function jumps. */
bool mat_radial_fit_row(MatRadialJudge *judge, const MatRadial *function, double r2_low, double r2_high, double c[4]);

/* About how many of an atom's neighbors lie between two distances, if all are of the function's types. It guides the
 * choice of a table's size, and has no bearing on accuracy. */
double mat_radial_likely_neighbors(const MatRadialJudge *judge, const MatRadial *function, double low, double high);

MAT_END_C
#endif
