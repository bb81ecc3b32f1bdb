/* A pass sums tabulated functions over each atom's neighbors. This is its scalar part, and pair_loop.h the rest. */
#ifndef MAT_CPU_PASS_H
#define MAT_CPU_PASS_H

#include "platforms/cpu/family.h"
#include "platforms/cpu/pairs/tables.h"
#include <string.h>

/* A site is a point and all that its neighbors need to know of it, in 4, 8 or 16 floats. A family may add fields. */
enum { MAT_SITE_WEIGHT = 3, MAT_SITE_TYPE, MAT_SITE_OWN_FIELDS };

/* A family may set this in a point's type, until the next evaluation. Tables and sites take no notice of it. */
#define MAT_CPU_MARK 0x80000000U

/* What a pass over slopes sums for each atom: the force, one of the family's choice, and d ⊗ f by rows. */
enum { MAT_SUM_FORCE, MAT_SUM_OWN = 3, MAT_SUM_VIRIAL, MAT_CPU_MAX_SUMS = MAT_SUM_VIRIAL + 9 };

typedef double MatCpuSums[MAT_CPU_MAX_SUMS][MAT_CPU_CHUNK];

/* What a family keeps for its passes. Start from all zeros. */
typedef struct {
    MatCpuTables tables;
    MatCpuBuffer sites, totals;
} MatCpuPairs;

void mat_cpu_pairs_destroy(MatCpuPairs *pairs);
void mat_cpu_pairs_add_statistics(const MatCpuPairs *pairs, MatStatistics *statistics);

/* What the passes of one evaluation share. */
typedef struct {
    const MatEvaluation *evaluation;
    MatCpuNeighbors *neighbors;
    const MatCpuTables *tables;
    void *state; /* the family's */
    float *sites;
    size_t site_floats;
    MatTotals *totals;   /* one a chunk, added in order, so that a total does not depend on the threads */
    bool energy, virial; /* in total or by particle */
    bool slopes;         /* forces or a virial are wanted */
} MatCpuPass;

typedef void MatCpuPassKernel(const MatCpuPass *pass, int chunk);

bool mat_cpu_passes_begin(MatCpuPass *pass, MatCpuPairs *pairs, size_t site_floats, const MatCpuJob *job);
bool mat_cpu_pass_run(const MatCpuPass *pass, MatCpuPassKernel *kernel);
void mat_cpu_passes_end(const MatCpuPass *pass);

/* The rest is for kernels. */

/* Looks up two points, given by their offsets, in the model's own functions and in double precision. Raises their
 * faults in the chunk. */
void mat_cpu_look_up_exactly(const MatCpuPass *pass, const MatCpuTable *table, MatCpuChunk *chunk, uint32_t first,
                             uint32_t second, float values[MAT_CPU_MAX_COLUMNS]);

/* Starts a home point's site, and returns it. */
static inline float *mat_cpu_write_site(const MatCpuPass *pass, uint32_t offset, double weight) {
    const MatCpuPoint *point = (const MatCpuPoint *)((const char *)pass->neighbors->points.data + offset);
    float *site = pass->sites + pass->site_floats * (offset / sizeof *point);
    memcpy(site, point->x, sizeof point->x);
    site[MAT_SITE_WEIGHT] = (float)weight;
    if (pass->site_floats > MAT_SITE_TYPE) {
        uint32_t rest[4] = {point->type & ~MAT_CPU_MARK};
        memcpy(site + MAT_SITE_TYPE, rest, sizeof rest);
    }
    return site;
}

void mat_cpu_copy_sites_to_images(const MatCpuPass *pass, int chunk);

/* Adds to the chunk's own totals, and to the caller's arrays by particle. */
MatEvaluation mat_cpu_evaluation_of(const MatCpuPass *pass, int chunk);

/* These take a chunk's sums over its pairs to its totals and the caller's arrays. */
void mat_cpu_add_pair_energies(const MatCpuPass *pass, int chunk, const double energies[MAT_CPU_CHUNK]);
void mat_cpu_add_forces_and_virials(const MatCpuPass *pass, int chunk, MatCpuSums sums);

#endif
