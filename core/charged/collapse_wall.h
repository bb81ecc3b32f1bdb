/* An exponential repulsion is finite at r = 0, so a pair's energy can have a barrier and fall without end inside it.
 * There the energy is replaced by a repulsive wall, which a minimizer backs out of and which stops dynamics.
 *
 * The wall must lie inside any distance that a stable run reaches, so each doubt moves it inward. */
#ifndef MAT_COLLAPSE_WALL_H
#define MAT_COLLAPSE_WALL_H

#include "core/charged/coulomb.h"
#include "core/charged/pair_term.h"

MAT_BEGIN_C

typedef struct {
    double radius;     /* 0 if there is no wall */
    MatSample edge;    /* the value and the slope just inside the radius */
    double attraction; /* the strongest Coulomb attraction between the two types is -attraction / r */
} MatWall;

/* `terms` are all those between the types a and b. */
MatWall mat_place_wall(const MatPairSettings *settings, const MatCoulomb *coulomb, int a, int b, const MatTerm *terms,
                       int num_terms);

/* What replaces the terms inside the radius. */
MatSample mat_wall_at(const MatWall *wall, double r);

/* Zeroes the charges of particles that take no part, and finds each type's range: 0 if no particle has it. */
bool mat_prepare_charges(const MatModel *model, double *charges, MatChargeRange *ranges, MatError *error);

/* Whether a field's walls, which were placed for its own charges, also serve these. */
bool mat_walls_suit_charges(const MatPairField *field, const MatChargeRange *ranges);

MAT_END_C
#endif
