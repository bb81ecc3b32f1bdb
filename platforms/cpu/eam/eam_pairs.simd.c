/* What each pair adds in EAM's two passes. */
#include "platforms/cpu/eam/eam_passes.h"
#include "platforms/cpu/pairs/pair_loop.h"

INLINE Mask is_second_element(const Block *block, Words types) {
    const MatCpuEam *eam = block->pass->state;
    return same(types & ~MAT_CPU_MARK, splat_word(eam->second_element));
}

/* cd scales the pairs between its first two elements, unless either atom is marked as having no density. */
INLINE Mask is_mixed(const Block *block, Words type) {
    const MatCpuEam *eam = block->pass->state;
    Words first = splat_word(eam->first_element), second = splat_word(eam->second_element);
    return (same(block->type, first) & same(type, second)) | (same(block->type, second) & same(type, first));
}

INLINE void add_values(const Block *block, Job job, const Pair *pair, const Found *found, Floats *sums) {
    sums[MAT_SUM_DENSITY] += found->received;
    if (job.form == MAT_CPU_CD) {
        sums[MAT_SUM_SECOND_DENSITY] += keep(is_second_element(block, pair->type), found->received);
        sums[MAT_SUM_ENERGY] += keep(is_mixed(block, pair->type), found->columns[MAT_VALUE_PHI]);
    } else if (has_sum(job, MAT_SUM_ENERGY))
        sums[MAT_SUM_ENERGY] += found->columns[MAT_VALUE_PHI];
    const Floats *d = pair->d;
    for (int a = 0; a < 3 && job.form == MAT_CPU_ADP; a++) {
        sums[MAT_SUM_MU + a] += found->columns[MAT_VALUE_U] * d[a];
        sums[MAT_SUM_LAMBDA + a] += found->columns[MAT_VALUE_W] * d[a] * d[a];
        sums[MAT_SUM_LAMBDA + 3 + a] += found->columns[MAT_VALUE_W] * d[(a + 1) % 3] * d[(a + 2) % 3];
    }
}

/* The slope of the energy along the pair, over r. */
INLINE Floats central_slope(const Block *block, Job job, const Pair *pair, const Found *found) {
    Floats own = block->own[MAT_SITE_WEIGHT];
    if (job.form == MAT_CPU_METAL)
        return (own + pair->weight) * found->columns[MAT_SLOPE_METAL_DENSITY] + found->columns[MAT_SLOPE_PHI];
    return own * found->received + pair->weight * found->given + found->columns[MAT_SLOPE_PHI];
}

/* What cd adds to the central slope. Its pair energy needs both atoms' sites, and so is summed here. */
INLINE Floats cd_slope(const Block *block, const uint32_t *offsets, const Pair *pair, const Found *found,
                       Floats *sums) {
    Floats other[8];
    gather4((const float *)block->records + 4, offsets, mat_cpu_eam_site_floats(MAT_CPU_CD) / 4, other + 4);
    Floats scale = (block->own[MAT_SITE_PAIR_SCALE] + other[MAT_SITE_PAIR_SCALE]) / 2;
    Floats excess = keep(is_mixed(block, pair->type), choose(is_nan(scale), splat(0), scale - 1));
    sums[MAT_SUM_OWN] += (1 + excess) * found->columns[MAT_SLOPE_CD_PHI_VALUE];
    Floats received = keep(is_second_element(block, pair->type), block->own[MAT_SITE_BY_SECOND]);
    Floats given = keep(is_second_element(block, block->type), other[MAT_SITE_BY_SECOND]);
    return excess * found->columns[MAT_SLOPE_PHI] + received * found->received + given * found->given;
}

/* With m = mu_i - mu_j and S the sum of the traceless Lambdas, the force gains
 * -[u m + 2 w S d + (u' m.d + w' d.S.d) d/r]. */
INLINE void add_adp_force(const Block *block, const uint32_t *offsets, const Pair *pair, const Found *found,
                          Floats force[3]) {
    Floats other[MAX_FIELDS], s[6], along = {0};
    gather4((const float *)block->records + 4, offsets, mat_cpu_eam_site_floats(MAT_CPU_ADP) / 4, other + 4);
    gather8((const float *)block->records + 8, offsets, mat_cpu_eam_site_floats(MAT_CPU_ADP) / 4, other + 8);
    for (int k = 0; k < 6; k++)
        s[k] = block->own[MAT_SITE_LAMBDA + k] + other[MAT_SITE_LAMBDA + k];
    const Floats *d = pair->d;
    UNROLLED for (int a = 0; a < 3; a++) {
        int b = (a + 1) % 3, c = (a + 2) % 3;
        Floats m = block->own[MAT_SITE_MU + a] - other[MAT_SITE_MU + a];
        Floats s_d = s[a] * d[a] + s[3 + c] * d[b] + s[3 + b] * d[c];
        force[a] -= found->columns[MAT_SLOPE_U_VALUE] * m + 2 * found->columns[MAT_SLOPE_W_VALUE] * s_d;
        along += (found->columns[MAT_SLOPE_U] * m + found->columns[MAT_SLOPE_W] * s_d) * d[a];
    }
    for (int a = 0; a < 3; a++)
        force[a] -= along * d[a];
}

INLINE void add_pair(const Block *block, Job job, const uint32_t *offsets, const Pair *pair, const Found *found,
                     Floats *sums) {
    if (!job.slopes) {
        add_values(block, job, pair, found, sums);
        return;
    }
    Floats slope = central_slope(block, job, pair, found), force[3];
    if (job.form == MAT_CPU_CD)
        slope += cd_slope(block, offsets, pair, found, sums);
    for (int a = 0; a < 3; a++)
        force[a] = -slope * pair->d[a];
    if (job.form == MAT_CPU_ADP)
        add_adp_force(block, offsets, pair, found, force);
    add_force(job, pair, force, sums);
}

INLINE void sum_values(const MatCpuPass *pass, int chunk, MatCpuEamForm form, bool energy) {
    energy |= form == MAT_CPU_CD;
    int last_sum = form == MAT_CPU_ADP  ? MAT_NUM_ADP_SUMS - 1
                   : form == MAT_CPU_CD ? MAT_SUM_SECOND_DENSITY
                                        : MAT_SUM_DENSITY;
    const Job job = {.form = form,
                     .one_type = form == MAT_CPU_METAL,
                     .marks = form == MAT_CPU_CD,
                     .displacement = form == MAT_CPU_ADP,
                     .received = true,
                     .num_columns = form == MAT_CPU_ADP ? MAT_VALUE_W + 1 : energy,
                     .sums = (2U << last_sum) - (1U << (energy ? MAT_SUM_ENERGY : MAT_SUM_DENSITY))};
    _Alignas(Floats) MatCpuSums sums;
    sum_chunk(pass, chunk, job, sums);
    mat_cpu_embed(pass, chunk, sums);
}

INLINE void sum_slopes(const MatCpuPass *pass, int chunk, MatCpuEamForm form, bool virial) {
    const Job job = {.form = form,
                     .slopes = true,
                     .virial = virial,
                     .site_floats = mat_cpu_eam_site_floats(form),
                     .one_type = form == MAT_CPU_METAL,
                     .marks = form == MAT_CPU_CD,
                     .received = form != MAT_CPU_METAL,
                     .given = form != MAT_CPU_METAL,
                     .num_columns = form == MAT_CPU_ADP     ? MAT_SLOPE_W_VALUE + 1
                                    : form == MAT_CPU_ALLOY ? 1
                                                            : 2,
                     .sums = form == MAT_CPU_CD ? 1U << MAT_SUM_OWN : 0};
    _Alignas(Floats) MatCpuSums sums;
    sum_chunk(pass, chunk, job, sums);
    mat_cpu_add_forces_and_virials(pass, chunk, sums);
    if (form == MAT_CPU_CD && pass->energy)
        mat_cpu_add_pair_energies(pass, chunk, sums[MAT_SUM_OWN]);
}

#define KERNEL(name, sum, form, extra)                                                                                 \
    static void name(const MatCpuPass *pass, int chunk) {                                                              \
        sum(pass, chunk, form, extra);                                                                                 \
    }

KERNEL(metal_density, sum_values, MAT_CPU_METAL, false)
KERNEL(metal_energy, sum_values, MAT_CPU_METAL, true)
KERNEL(metal_force, sum_slopes, MAT_CPU_METAL, false)
KERNEL(metal_virial, sum_slopes, MAT_CPU_METAL, true)
KERNEL(alloy_density, sum_values, MAT_CPU_ALLOY, false)
KERNEL(alloy_energy, sum_values, MAT_CPU_ALLOY, true)
KERNEL(alloy_force, sum_slopes, MAT_CPU_ALLOY, false)
KERNEL(alloy_virial, sum_slopes, MAT_CPU_ALLOY, true)
KERNEL(cd_density, sum_values, MAT_CPU_CD, false)
KERNEL(cd_force, sum_slopes, MAT_CPU_CD, false)
KERNEL(cd_virial, sum_slopes, MAT_CPU_CD, true)
KERNEL(adp_density, sum_values, MAT_CPU_ADP, false)
KERNEL(adp_energy, sum_values, MAT_CPU_ADP, true)
KERNEL(adp_force, sum_slopes, MAT_CPU_ADP, false)
KERNEL(adp_virial, sum_slopes, MAT_CPU_ADP, true)

MatCpuEamKernelsByForm VARIANT_NAME(mat_cpu_eam_kernels) = {
    [MAT_CPU_METAL] = {{metal_density, metal_energy}, {metal_force, metal_virial}},
    [MAT_CPU_ALLOY] = {{alloy_density, alloy_energy}, {alloy_force, alloy_virial}},
    [MAT_CPU_CD] = {{cd_density, cd_density}, {cd_force, cd_virial}},
    [MAT_CPU_ADP] = {{adp_density, adp_energy}, {adp_force, adp_virial}}};
