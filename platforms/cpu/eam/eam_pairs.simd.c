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

/* How much each atom's own energy counts in a force. In truth both are 1. */
typedef struct {
    float own, other;
} Shares;

/* The slope of the energy along the pair, over r. */
INLINE Floats central_slope(const Block *block, Job job, const Pair *pair, const Found *found, Shares shares) {
    Floats own = shares.own * block->own[MAT_SITE_WEIGHT], other = shares.other * pair->weight;
    if (job.form == MAT_CPU_METAL)
        return (own + other) * found->columns[MAT_SLOPE_METAL_DENSITY] + found->columns[MAT_SLOPE_PHI];
    return own * found->received + other * found->given + found->columns[MAT_SLOPE_PHI];
}

INLINE Floats cd_field(const Block *block, const uint32_t *offsets, int field) {
    Floats other[4];
    gather4((const float *)block->records + 4, offsets, mat_cpu_eam_site_floats(MAT_CPU_CD) / 4, other);
    return other[field - 4];
}

/* What cd adds to the factor of the pair term. */
INLINE Floats cd_excess(const Block *block, const uint32_t *offsets, const Pair *pair, Shares shares) {
    Floats scale =
        (shares.own * block->own[MAT_SITE_PAIR_SCALE] + shares.other * cd_field(block, offsets, MAT_SITE_PAIR_SCALE)) /
        2;
    return keep(is_mixed(block, pair->type), choose(is_nan(scale), splat(0), scale - 1));
}

/* And to the central slope. */
INLINE Floats cd_slope(const Block *block, const uint32_t *offsets, const Pair *pair, const Found *found,
                       Shares shares) {
    Floats received = keep(is_second_element(block, pair->type), shares.own * block->own[MAT_SITE_BY_SECOND]);
    Floats given =
        keep(is_second_element(block, block->type), shares.other * cd_field(block, offsets, MAT_SITE_BY_SECOND));
    return cd_excess(block, offsets, pair, shares) * found->columns[MAT_SLOPE_PHI] + received * found->received +
           given * found->given;
}

/* With m = mu_i - mu_j and S the sum of the traceless Lambdas, the force gains
 * -[u m + 2 w S d + (u' m.d + w' d.S.d) d/r]. */
INLINE void add_adp_force(const Block *block, const uint32_t *offsets, const Pair *pair, const Found *found,
                          Shares shares, Floats force[3]) {
    Floats other[MAX_FIELDS], s[6], along = {0};
    gather4((const float *)block->records + 4, offsets, mat_cpu_eam_site_floats(MAT_CPU_ADP) / 4, other + 4);
    gather8((const float *)block->records + 8, offsets, mat_cpu_eam_site_floats(MAT_CPU_ADP) / 4, other + 8);
    for (int k = 0; k < 6; k++)
        s[k] = shares.own * block->own[MAT_SITE_LAMBDA + k] + shares.other * other[MAT_SITE_LAMBDA + k];
    const Floats *d = pair->d;
    UNROLLED for (int a = 0; a < 3; a++) {
        int b = (a + 1) % 3, c = (a + 2) % 3;
        Floats m = shares.own * block->own[MAT_SITE_MU + a] - shares.other * other[MAT_SITE_MU + a];
        Floats s_d = s[a] * d[a] + s[3 + c] * d[b] + s[3 + b] * d[c];
        force[a] -= found->columns[MAT_SLOPE_U_VALUE] * m + 2 * found->columns[MAT_SLOPE_W_VALUE] * s_d;
        along += (found->columns[MAT_SLOPE_U] * m + found->columns[MAT_SLOPE_W] * s_d) * d[a];
    }
    for (int a = 0; a < 3; a++)
        force[a] -= along * d[a];
}

INLINE void find_force(const Block *block, Job job, const uint32_t *offsets, const Pair *pair, const Found *found,
                       Shares shares, Floats force[3]) {
    Floats slope = central_slope(block, job, pair, found, shares);
    if (job.form == MAT_CPU_CD)
        slope += cd_slope(block, offsets, pair, found, shares);
    for (int a = 0; a < 3; a++)
        force[a] = -slope * pair->d[a];
    if (job.form == MAT_CPU_ADP)
        add_adp_force(block, offsets, pair, found, shares, force);
}

INLINE void add_pair(const Block *block, Job job, const uint32_t *offsets, const Pair *pair, const Found *found,
                     Floats *sums) {
    if (!job.slopes) {
        add_values(block, job, pair, found, sums);
        return;
    }
    Floats force[3], from_other[3];
    find_force(block, job, offsets, pair, found, (Shares){1, 1}, force);
    if (job.heat_flux)
        find_force(block, job, offsets, pair, found, (Shares){0, 2}, from_other);
    add_force(job, pair, force, job.heat_flux ? from_other : force, sums);
    /* cd's pair energy needs both atoms' sites, and so is summed here. */
    if (job.form == MAT_CPU_CD)
        sums[MAT_SUM_OWN] += (1 + cd_excess(block, offsets, pair, job.heat_flux ? (Shares){2, 0} : (Shares){1, 1})) *
                             found->columns[MAT_SLOPE_CD_PHI_VALUE];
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

INLINE void sum_slopes(const MatCpuPass *pass, int chunk, MatCpuEamForm form, MatCpuEamVirial virial) {
    const Job job = {.form = form,
                     .slopes = true,
                     .virial = virial != MAT_CPU_NO_VIRIAL,
                     .heat_flux = virial == MAT_CPU_FLUX_VIRIAL,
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

#define KERNELS(name, form)                                                                                            \
    KERNEL(name##_density, sum_values, form, false)                                                                    \
    KERNEL(name##_energy, sum_values, form, true)                                                                      \
    KERNEL(name##_force, sum_slopes, form, MAT_CPU_NO_VIRIAL)                                                          \
    KERNEL(name##_virial, sum_slopes, form, MAT_CPU_VIRIAL)                                                            \
    KERNEL(name##_flux, sum_slopes, form, MAT_CPU_FLUX_VIRIAL)

KERNELS(metal, MAT_CPU_METAL)
KERNELS(alloy, MAT_CPU_ALLOY)
KERNELS(cd, MAT_CPU_CD)
KERNELS(adp, MAT_CPU_ADP)

MatCpuEamKernelsByForm VARIANT_NAME(mat_cpu_eam_kernels) = {
    [MAT_CPU_METAL] = {{metal_density, metal_energy}, {metal_force, metal_virial, metal_flux}},
    [MAT_CPU_ALLOY] = {{alloy_density, alloy_energy}, {alloy_force, alloy_virial, alloy_flux}},
    [MAT_CPU_CD] = {{cd_density, cd_energy}, {cd_force, cd_virial, cd_flux}},
    [MAT_CPU_ADP] = {{adp_density, adp_energy}, {adp_force, adp_virial, adp_flux}}};
