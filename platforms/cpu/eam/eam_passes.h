/* EAM takes two passes. The first sums values, from which each atom finds its F'. The second sums slopes. */
#ifndef MAT_CPU_EAM_PASSES_H
#define MAT_CPU_EAM_PASSES_H

#include "platforms/cpu/pairs/pass.h"
#include <stdatomic.h>

/* A metal is plain EAM with one element in use. */
typedef enum { MAT_CPU_METAL, MAT_CPU_ALLOY, MAT_CPU_CD, MAT_CPU_ADP, MAT_CPU_NUM_EAM_FORMS } MatCpuEamForm;

typedef struct {
    MatCpuPairs pairs;
    MatCpuEamForm form;
    uint32_t first_element, second_element; /* the compact types between which cd scales the pair term */
    atomic_llong atoms_past_table;
} MatCpuEam;

/* The columns of the tables by pair. Every slope is divided by r. */
enum { MAT_VALUE_PHI, MAT_VALUE_U, MAT_VALUE_W };    /* u and w are adp's */
enum { MAT_SLOPE_PHI, MAT_SLOPE_METAL_DENSITY };     /* one element needs no table by source */
enum { MAT_SLOPE_CD_PHI_VALUE = MAT_SLOPE_PHI + 1 }; /* cd's go on with this */
enum { MAT_SLOPE_U = MAT_SLOPE_PHI + 1, MAT_SLOPE_W, MAT_SLOPE_U_VALUE, MAT_SLOPE_W_VALUE }; /* and adp's with these */

/* A site's weight is the energy's derivative by its density. */
enum {
    MAT_SITE_MU = MAT_SITE_OWN_FIELDS,        /* adp: x, y, z */
    MAT_SITE_LAMBDA = MAT_SITE_MU + 3,        /* adp, without its trace: xx, yy, zz, yz, xz, xy */
    MAT_SITE_BY_SECOND = MAT_SITE_OWN_FIELDS, /* cd: MatEamSite's by_rho_second */
    MAT_SITE_PAIR_SCALE                       /* cd: MatEamSite's pair_scale */
};

static inline size_t mat_cpu_eam_site_floats(MatCpuEamForm form) {
    return form == MAT_CPU_METAL ? 4 : form == MAT_CPU_ADP ? 16 : 8;
}

/* What the pass over values sums for each atom. */
enum {
    MAT_SUM_ENERGY, /* of its pairs in full; cd's mixed_pairs */
    MAT_SUM_DENSITY,
    MAT_SUM_MU,
    MAT_SUM_LAMBDA = MAT_SUM_MU + 3,
    MAT_NUM_ADP_SUMS = MAT_SUM_LAMBDA + 6,
    MAT_SUM_SECOND_DENSITY = MAT_SUM_MU /* cd */
};

/* Takes those sums to a chunk's sites and energies. */
void mat_cpu_embed(const MatCpuPass *pass, int chunk, MatCpuSums sums);

typedef enum { MAT_CPU_NO_VIRIAL, MAT_CPU_VIRIAL, MAT_CPU_FLUX_VIRIAL } MatCpuEamVirial;

/* These are indexed by whether the energy is wanted, and by which virial is. */
typedef struct {
    MatCpuPassKernel *values[2], *slopes[3];
} MatCpuEamKernels;

typedef const MatCpuEamKernels MatCpuEamKernelsByForm[MAT_CPU_NUM_EAM_FORMS];

#endif
