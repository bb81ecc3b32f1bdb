/* What each charged pair adds. */
#include "platforms/cpu/charged/charged_passes.h"
#include "platforms/cpu/pairs/pair_loop.h"

INLINE void add_pair(const Block *block, Job job, const uint32_t *offsets, const Pair *pair, const Found *found,
                     Floats *sums) {
    (void)offsets;
    Floats charges = block->own[MAT_SITE_WEIGHT] * pair->weight;
    Floats both = charges * found->columns[MAT_COLUMN_COULOMB] + found->columns[MAT_COLUMN_TERMS];
    const Floats force[3] = {-both * pair->d[0], -both * pair->d[1], -both * pair->d[2]};
    if (job.slopes)
        add_force(job, pair, force, force, sums);
    else
        sums[MAT_SUM_OWN] += both;
}

INLINE void sum_pairs(const MatCpuPass *pass, int chunk, bool slopes, bool virial) {
    const Job job = {.slopes = slopes,
                     .virial = virial,
                     .site_floats = MAT_CHARGED_SITE_FLOATS,
                     .num_columns = MAT_NUM_CHARGED_COLUMNS,
                     .sums = slopes ? 0 : 1U << MAT_SUM_OWN};
    _Alignas(Floats) MatCpuSums sums;
    sum_chunk(pass, chunk, job, sums);
    if (slopes)
        mat_cpu_add_forces_and_virials(pass, chunk, sums);
    else
        mat_cpu_add_pair_energies(pass, chunk, sums[MAT_SUM_OWN]);
}

static void energy(const MatCpuPass *pass, int chunk) {
    sum_pairs(pass, chunk, false, false);
}

static void force(const MatCpuPass *pass, int chunk) {
    sum_pairs(pass, chunk, true, false);
}

static void force_and_virial(const MatCpuPass *pass, int chunk) {
    sum_pairs(pass, chunk, true, true);
}

const MatCpuChargedKernels VARIANT_NAME(mat_cpu_charged_kernels) = {energy, force, force_and_virial};
