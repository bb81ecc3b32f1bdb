/* One pass over the neighbor list: what its kernels read and write, and the scalar work that they hand back. */
#ifndef MAT_CPU_PASS_H
#define MAT_CPU_PASS_H

#include "platforms/cpu/neighbors.h"
#include "platforms/cpu/tables.h"

/* A site is a point and all that its neighbors need to know of it, in 4, 8 or 16 floats. These are its fields. */
enum {
    MAT_SITE_WEIGHT = 3, /* the energy's derivative by the density, or the charge */
    MAT_SITE_SLOT,
    MAT_SITE_MU,                      /* adp: x, y, z */
    MAT_SITE_LAMBDA = 8,              /* adp, without its trace: xx, yy, zz, yz, xz, xy */
    MAT_SITE_BY_SECOND = MAT_SITE_MU, /* cd: MatEamSite's by_rho_second */
    MAT_SITE_PAIR_SCALE               /* cd: MatEamSite's pair_scale */
};

/* The size of a site over that of a point. */
static inline size_t mat_cpu_site_scale(MatCpuFamily family) {
    if (family == MAT_CPU_METAL)
        return 1;
    return family == MAT_CPU_ADP ? 4 : 2;
}

/* Set in a point's slot when cd has found its density to be 0. */
#define MAT_CPU_NO_DENSITY 0x80000000U

/* What the pass over values sums for each atom. */
enum {
    MAT_SUM_ENERGY, /* of its pairs in full; cd's mixed_pairs */
    MAT_SUM_DENSITY,
    MAT_SUM_MU,
    MAT_SUM_LAMBDA = MAT_SUM_MU + 3,
    MAT_NUM_VALUE_SUMS = MAT_SUM_LAMBDA + 6,
    MAT_SUM_SECOND_DENSITY = MAT_SUM_MU /* cd */
};

/* What the pass over slopes sums: the force, cd's pair energy, and d ⊗ f by rows. */
enum { MAT_SUM_FORCE, MAT_SUM_CD_ENERGY = 3, MAT_SUM_VIRIAL, MAT_CPU_MAX_SUMS = MAT_SUM_VIRIAL + 9 };

typedef double MatCpuSums[MAT_CPU_MAX_SUMS][MAT_CPU_CHUNK];

/* Each chunk has its own, and they are added in order, so a total does not depend on the threads. */
typedef struct {
    MatTotals totals;
    int past_table;
} MatCpuOutcome;

typedef struct MatCpuPass {
    const MatEvaluation *evaluation;
    const MatCpuNeighbors *neighbors;
    const MatCpuTables *tables;
    float *sites;
    MatCpuOutcome *outcomes;
    bool energy, virial; /* in total or by particle */
    bool slopes;         /* the pass over slopes will run */
} MatCpuPass;

/* Looks up two points, given by their offsets, in the model's own functions and in double precision. Raises their
 * faults in the chunk. */
void mat_cpu_look_up_exactly(const MatCpuPass *pass, const MatCpuTable *table, MatCpuChunk *chunk, uint32_t first,
                             uint32_t second, float values[MAT_CPU_MAX_COLUMNS]);

void mat_cpu_write_charged_sites(const MatCpuPass *pass, int chunk);

/* These take a chunk's sums to the sites, the outcome and the caller's arrays. */
void mat_cpu_finish_values(const MatCpuPass *pass, int chunk, MatCpuSums sums);
void mat_cpu_finish_slopes(const MatCpuPass *pass, int chunk, MatCpuSums sums);

#endif
