/* The reference structures. A pair potential is whatever gives its structure the energy of Rose's equation of state. */
#ifndef MAT_MEAM_LATTICE_H
#define MAT_MEAM_LATTICE_H

#include "core/common.h"

MAT_BEGIN_C

typedef enum {
    MAT_MEAM_FCC,
    MAT_MEAM_BCC,
    MAT_MEAM_HCP,
    MAT_MEAM_SC,
    MAT_MEAM_DIA,
    MAT_MEAM_DIA3,
    MAT_MEAM_DIM,
    MAT_MEAM_LIN,
    MAT_MEAM_ZIG,
    MAT_MEAM_TRI,
    MAT_MEAM_B1,
    MAT_MEAM_B2,
    MAT_MEAM_L12,
    MAT_MEAM_C11,
    MAT_MEAM_CH4,
    MAT_MEAM_NUM_LATTICES
} MatMeamLatticeId;

/* How an atom's nearest neighbors lie around it. */
typedef enum {
    MAT_SHELL_CUBIC,
    MAT_SHELL_HEXAGONAL,
    MAT_SHELL_TETRAHEDRAL,
    MAT_SHELL_SINGLE,
    MAT_SHELL_LINEAR,
    MAT_SHELL_BENT
} MatMeamShell;

/* One of a structure's two kinds of site, for the pair's first element and for its second. */
typedef struct {
    int atoms;     /* in a formula unit */
    int neighbors; /* the nearest, on the other kind of site */
    MatMeamShell shell;
} MatMeamSite;

typedef struct {
    const char *name;
    double bond_squared; /* over the lattice constant's square; 0 if no element can have this structure */
    int coordination;
    MatMeamSite sites[2];
    /* Second neighbors, their distance's square in bonds (0 if the angle sets it), and the atoms that screen each. */
    int seconds;
    double second_squared;
    int screeners;
} MatMeamLattice;

extern const MatMeamLattice mat_meam_lattices[MAT_MEAM_NUM_LATTICES];

/* The squares of the three angular densities, if each neighbor gives a density of 1. The angle is in degrees. */
void mat_meam_shape(MatMeamShell shell, double angle, double shape[3]);

/* The second neighbors' distance, in bonds. */
double mat_meam_second_distance(MatMeamLatticeId id, double angle);

MAT_END_C
#endif
