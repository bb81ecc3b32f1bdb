/* The two passes over the list. Each lane is one atom and works through that atom's neighbors, so nothing is scattered
 * and nothing is summed across lanes.
 *
 * A batch of neighbors is first measured and then looked up. Done together, the two are so long a chain of dependent
 * loads that the processor cannot overlap one neighbor with the next, and a pass takes twice as long. A batch is summed
 * in float, and the batches in double.
 *
 * A Job is constant wherever these functions are inlined, so each kernel keeps only its own branches. */
#include "platforms/cpu/kernels/simd.h"
#include "platforms/cpu/pass.h"

enum { BATCH = 16, PREFETCH_DEPTH = 32, MAX_FIELDS = 16 };

typedef struct {
    MatCpuFamily family;
    bool slopes;
    bool extra; /* the energy in the pass over values, and the virial in the pass over slopes */
} Job;

/* Each atom of a block with one of its neighbors. The rows are offsets in bytes, and t is the place within them. */
typedef struct {
    Words pair_row, received_row, given_row;
    Floats pair_t, density_t;
    Floats d[3];
    Floats weight;
    Words slot;
} Pair;

/* What the tables hold for a Pair: the density that the atom receives and the one that it gives, and the rest. */
typedef struct {
    Floats received, given;
    Floats columns[MAT_CPU_MAX_COLUMNS];
} Found;

/* A copy of what the inner loops need of a table, which the compiler can keep in registers. */
typedef struct {
    const MatCpuTable *table;
    const void *rows;
    float per_spacing; /* in units of fixed point */
    uint32_t row_shift, strides[2];
} Lookup;

typedef struct {
    const MatCpuPass *pass;
    MatCpuChunk *chunk;
    int first_atom;
    const void *records;
    Lookup by_source, by_pair;
    float unit, limit2;
    uint32_t first_element, second_element; /* cd's slots */
    Words counts, slot;
    Floats own[MAX_FIELDS];
} Block;

INLINE bool reads_sites(Job job) {
    return job.slopes || job.family == MAT_CPU_CHARGED;
}

INLINE size_t record_scale(Job job) {
    return reads_sites(job) ? mat_cpu_site_scale(job.family) : 1;
}

INLINE bool needs_received(Job job) {
    return job.family != MAT_CPU_CHARGED && !(job.slopes && job.family == MAT_CPU_METAL);
}

INLINE bool needs_given(Job job) {
    return job.slopes && needs_received(job);
}

/* Of the table by pair. */
INLINE int count_columns(Job job) {
    if (job.family == MAT_CPU_ADP)
        return (job.slopes ? MAT_SLOPE_W_VALUE : MAT_VALUE_W) + 1;
    if (job.family == MAT_CPU_CHARGED)
        return 2;
    if (job.slopes)
        return job.family == MAT_CPU_ALLOY ? 1 : 2;
    return job.extra;
}

INLINE bool has_sum(Job job, int sum) {
    if (job.slopes)
        return sum < MAT_SUM_CD_ENERGY || (sum == MAT_SUM_CD_ENERGY ? job.family == MAT_CPU_CD : job.extra);
    if (sum == MAT_SUM_ENERGY)
        return job.extra;
    if (job.family == MAT_CPU_ADP)
        return sum < MAT_NUM_VALUE_SUMS;
    return (sum == MAT_SUM_DENSITY && job.family != MAT_CPU_CHARGED) ||
           (sum == MAT_SUM_SECOND_DENSITY && job.family == MAT_CPU_CD);
}

/* Reads a record as far as its slot, and returns that. */
INLINE Words read_records(const Block *block, Job job, const uint32_t *offsets, Floats fields[8]) {
    if (record_scale(job) == 1)
        gather4(block->records, offsets, 1, fields);
    else
        gather8(block->records, offsets, record_scale(job), fields);
    if (job.family == MAT_CPU_METAL)
        return splat_word(0);
    return (Words)fields[reads_sites(job) ? MAT_SITE_SLOT : 3];
}

/* A lane that is not inside gets the row of zeros. A stride is even, so the products drop MAT_CPU_NO_DENSITY. */
INLINE Words locate(const Lookup *lookup, Words a, Words b, Floats r, Mask inside, Floats *t) {
    Floats place = r * lookup->per_spacing;
    Words row = truncated(place);
    *t = place - to_floats(row);
    Words start = a * lookup->strides[0] + b * lookup->strides[1] + (1U << lookup->row_shift);
    return (Words)keep(inside, (Floats)(start + (row << lookup->row_shift)));
}

INLINE void measure(const Block *block, Job job, const uint32_t *offsets, uint32_t k, Pair *pair) {
    Floats fields[8], d[3];
    Words slot = read_records(block, job, offsets, fields), own = block->slot;
    for (int a = 0; a < 3; a++)
        d[a] = to_floats((Words)block->own[a] - (Words)fields[a]);
    Floats r2 = d[0] * d[0] + d[1] * d[1] + d[2] * d[2], r = root(r2);
    Mask inside = less(r2, splat(block->limit2)) & below(splat_word(k), block->counts);
    if (count_columns(job)) {
        uint32_t mask = job.family == MAT_CPU_CD ? ~MAT_CPU_NO_DENSITY : ~0U;
        Words lower = job.family == MAT_CPU_METAL ? own : lesser(slot & mask, own & mask);
        pair->pair_row = locate(&block->by_pair, slot + own - lower, lower, r, inside, &pair->pair_t);
    }
    if (needs_received(job))
        pair->received_row = locate(&block->by_source, slot, own, r, inside, &pair->density_t);
    if (needs_given(job))
        pair->given_row = locate(&block->by_source, own, slot, r, inside, &pair->density_t);
    for (int a = 0; a < 3 && (job.slopes || job.family == MAT_CPU_ADP); a++)
        pair->d[a] = d[a] * block->unit;
    if (reads_sites(job))
        pair->weight = fields[MAT_SITE_WEIGHT];
    if (job.family == MAT_CPU_CD)
        pair->slot = slot;
}

static __attribute__((noinline, cold)) void replace_rejected(const MatCpuPass *pass, const MatCpuTable *table,
                                                             MatCpuChunk *chunk, const uint32_t *firsts,
                                                             const uint32_t *seconds, Floats *columns) {
    unsigned rejected = bits(is_nan(columns[0]));
    for (int lane = 0; lane < LANES; lane++)
        if (rejected >> lane & 1) {
            float values[MAT_CPU_MAX_COLUMNS];
            mat_cpu_look_up_exactly(pass, table, chunk, firsts[lane], seconds[lane], values);
            for (int column = 0; column < table->num_columns; column++)
                columns[column][lane] = values[column];
        }
}

/* `firsts` and `seconds` are the points that stand for the table's a and b. */
INLINE void interpolate(const Block *block, const Lookup *lookup, const Words *rows, Floats t, const uint32_t *firsts,
                        const uint32_t *seconds, int count, Floats *columns) {
    UNROLLED for (int column = 0; column < count; column += 2) {
        const float *base = (const float *)lookup->rows + 4 * (size_t)column;
        Floats c[8];
        if (column + 1 < count) {
            gather8(base, (const uint32_t *)rows, 1, c);
            columns[column + 1] = c[4] + t * (c[5] + t * (c[6] + t * c[7]));
        } else
            gather4(base, (const uint32_t *)rows, 1, c);
        columns[column] = c[0] + t * (c[1] + t * (c[2] + t * c[3]));
    }
    if (__builtin_expect(bits(is_nan(columns[0])), 0)) {
        Floats replaced[MAT_CPU_MAX_COLUMNS]; /* a copy, so that the columns themselves can stay in registers */
        replaced[0] = columns[0];
        UNROLLED for (int column = 1; column < count; column++) replaced[column] = columns[column];
        replace_rejected(block->pass, lookup->table, block->chunk, firsts, seconds, replaced);
        UNROLLED for (int column = 0; column < count; column++) columns[column] = replaced[column];
    }
}

INLINE void look_up(const Block *block, Job job, const uint32_t *offsets, const Pair *pair, Found *found) {
    const uint32_t *own = block->chunk->offsets + block->first_atom;
    if (count_columns(job))
        interpolate(block, &block->by_pair, &pair->pair_row, pair->pair_t, own, offsets, count_columns(job),
                    found->columns);
    if (needs_received(job))
        interpolate(block, &block->by_source, &pair->received_row, pair->density_t, offsets, own, 1, &found->received);
    if (needs_given(job))
        interpolate(block, &block->by_source, &pair->given_row, pair->density_t, own, offsets, 1, &found->given);
}

INLINE Mask is_slot(Words slots, uint32_t slot) {
    return same(slots & ~MAT_CPU_NO_DENSITY, splat_word(slot));
}

/* cd scales the pairs between its first two elements, unless either atom has no density. */
INLINE Mask is_mixed(const Block *block, Words slot) {
    Words first = splat_word(block->first_element), second = splat_word(block->second_element);
    return (same(block->slot, first) & same(slot, second)) | (same(block->slot, second) & same(slot, first));
}

INLINE void add_values(const Block *block, Job job, const Pair *pair, const Found *found, Floats *sums) {
    if (job.family == MAT_CPU_CHARGED) {
        sums[MAT_SUM_ENERGY] += block->own[MAT_SITE_WEIGHT] * pair->weight * found->columns[MAT_COLUMN_COULOMB] +
                                found->columns[MAT_COLUMN_SHORT_RANGE];
        return;
    }
    sums[MAT_SUM_DENSITY] += found->received;
    if (job.family == MAT_CPU_CD) {
        sums[MAT_SUM_SECOND_DENSITY] += keep(is_slot(pair->slot, block->second_element), found->received);
        sums[MAT_SUM_ENERGY] += keep(is_mixed(block, pair->slot), found->columns[MAT_VALUE_PHI]);
    } else if (job.extra)
        sums[MAT_SUM_ENERGY] += found->columns[MAT_VALUE_PHI];
    const Floats *d = pair->d;
    for (int a = 0; a < 3 && job.family == MAT_CPU_ADP; a++) {
        sums[MAT_SUM_MU + a] += found->columns[MAT_VALUE_U] * d[a];
        sums[MAT_SUM_LAMBDA + a] += found->columns[MAT_VALUE_W] * d[a] * d[a];
        sums[MAT_SUM_LAMBDA + 3 + a] += found->columns[MAT_VALUE_W] * d[(a + 1) % 3] * d[(a + 2) % 3];
    }
}

/* The slope of the energy along the pair, over r. */
INLINE Floats central_slope(const Block *block, Job job, const Pair *pair, const Found *found) {
    Floats own = block->own[MAT_SITE_WEIGHT];
    if (job.family == MAT_CPU_CHARGED)
        return own * pair->weight * found->columns[MAT_COLUMN_COULOMB] + found->columns[MAT_COLUMN_SHORT_RANGE];
    if (job.family == MAT_CPU_METAL)
        return (own + pair->weight) * found->columns[MAT_SLOPE_METAL_DENSITY] + found->columns[MAT_SLOPE_PHI];
    return own * found->received + pair->weight * found->given + found->columns[MAT_SLOPE_PHI];
}

/* What cd adds to the central slope. Its pair energy needs both atoms' sites, and so is summed here. */
INLINE Floats cd_slope(const Block *block, const uint32_t *offsets, const Pair *pair, const Found *found,
                       Floats *sums) {
    Floats other[8];
    gather4((const float *)block->records + 4, offsets, mat_cpu_site_scale(MAT_CPU_CD), other + 4);
    Floats scale = (block->own[MAT_SITE_PAIR_SCALE] + other[MAT_SITE_PAIR_SCALE]) / 2;
    Floats excess = keep(is_mixed(block, pair->slot), choose(is_nan(scale), splat(0), scale - 1));
    sums[MAT_SUM_CD_ENERGY] += (1 + excess) * found->columns[MAT_SLOPE_CD_PHI_VALUE];
    Floats received = keep(is_slot(pair->slot, block->second_element), block->own[MAT_SITE_BY_SECOND]);
    Floats given = keep(is_slot(block->slot, block->second_element), other[MAT_SITE_BY_SECOND]);
    return excess * found->columns[MAT_SLOPE_PHI] + received * found->received + given * found->given;
}

/* With m = mu_i - mu_j and S the sum of the traceless Lambdas, the force gains
 * -[u m + 2 w S d + (u' m.d + w' d.S.d) d/r]. */
INLINE void add_adp_force(const Block *block, const uint32_t *offsets, const Pair *pair, const Found *found,
                          Floats force[3]) {
    Floats other[MAX_FIELDS], s[6], along = {0};
    gather4((const float *)block->records + 4, offsets, mat_cpu_site_scale(MAT_CPU_ADP), other + 4);
    gather8((const float *)block->records + 8, offsets, mat_cpu_site_scale(MAT_CPU_ADP), other + 8);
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

INLINE void add_slopes(const Block *block, Job job, const uint32_t *offsets, const Pair *pair, const Found *found,
                       Floats *sums) {
    Floats slope = central_slope(block, job, pair, found), force[3];
    if (job.family == MAT_CPU_CD)
        slope += cd_slope(block, offsets, pair, found, sums);
    for (int a = 0; a < 3; a++)
        force[a] = -slope * pair->d[a];
    if (job.family == MAT_CPU_ADP)
        add_adp_force(block, offsets, pair, found, force);
    for (int a = 0; a < 3; a++)
        sums[MAT_SUM_FORCE + a] += force[a];
    UNROLLED for (int k = 0; k < 9 * job.extra; k++) sums[MAT_SUM_VIRIAL + k] += pair->d[k / 3] * force[k % 3];
}

INLINE void sum_batch(const Block *block, Job job, const uint32_t *list, int first, int count, MatCpuSums totals) {
    Pair pairs[BATCH];
    for (size_t k = 0; k < (size_t)count; k++) {
        __builtin_prefetch(list + (k + PREFETCH_DEPTH) * LANES, 0, 0);
        measure(block, job, list + k * LANES, first + k, &pairs[k]);
    }
    Floats sums[MAT_CPU_MAX_SUMS];
    UNROLLED for (int sum = 0; sum < MAT_CPU_MAX_SUMS; sum++) sums[sum] = splat(0);
    for (size_t k = 0; k < (size_t)count; k++) {
        Found found;
        look_up(block, job, list + k * LANES, &pairs[k], &found);
        if (job.slopes)
            add_slopes(block, job, list + k * LANES, &pairs[k], &found, sums);
        else
            add_values(block, job, &pairs[k], &found, sums);
    }
    UNROLLED for (int sum = 0; sum < MAT_CPU_MAX_SUMS; sum++) {
        if (has_sum(job, sum))
            add_to_doubles(totals[sum] + block->first_atom, sums[sum]);
    }
}

INLINE void start_block(Block *block, Job job, int first_atom, MatCpuSums totals) {
    const uint32_t *offsets = block->chunk->offsets + first_atom;
    block->first_atom = first_atom;
    /* The caller's arrays are in another order, so the block's places in them are fetched while it is summed. */
    const MatEvaluation *evaluation = block->pass->evaluation;
    for (int lane = 0; lane < LANES; lane++) {
        int particle = block->chunk->particles[first_atom + lane];
        if (!job.slopes)
            __builtin_prefetch(&evaluation->model->types[particle]);
        else if (evaluation->frame->forces)
            __builtin_prefetch(evaluation->frame->forces[particle], 1);
    }
    block->counts = load(block->chunk->counts + first_atom);
    block->slot = read_records(block, job, offsets, block->own);
    if (job.slopes && job.family == MAT_CPU_ADP)
        gather8((const float *)block->records + 8, offsets, record_scale(job), block->own + 8);
    UNROLLED for (int sum = 0; sum < MAT_CPU_MAX_SUMS; sum++) {
        if (has_sum(job, sum))
            memset(totals[sum] + first_atom, 0, LANES * sizeof(double));
    }
}

INLINE Lookup lookup_of(const MatCpuTable *table, double unit) {
    float per_spacing = table->num_columns ? (float)(unit / table->spacing) : 0;
    return (Lookup){table, table->rows.data, per_spacing, table->row_shift, {table->strides[0], table->strides[1]}};
}

INLINE void sum_chunk(const MatCpuPass *pass, int index, Job job, MatCpuSums totals) {
    const MatCpuPassTables *tables = job.slopes ? &pass->tables->slopes : &pass->tables->values;
    MatCpuChunk *chunk = &pass->neighbors->chunks[index];
    double unit = pass->neighbors->unit, limit = tables->limit / unit;
    Block block = {.pass = pass,
                   .chunk = chunk,
                   .records = reads_sites(job) ? pass->sites : pass->neighbors->points.data,
                   .by_source = lookup_of(&tables->by_source, unit),
                   .by_pair = lookup_of(&tables->by_pair, unit),
                   .unit = (float)unit,
                   .limit2 = (float)(limit * limit),
                   .first_element = pass->tables->slot_of_type[0],
                   .second_element = pass->tables->slot_of_type[1]};
    const uint32_t *list = chunk->list.data;
    for (int atom = 0; atom < chunk->num_atoms; atom += LANES) {
        start_block(&block, job, atom, totals);
        for (int k = 0, depth = chunk->depths[atom / LANES], count; k < depth; k += count) {
            count = depth - k < BATCH ? depth - k : BATCH;
            sum_batch(&block, job, list, k, count, totals);
            list += (size_t)count * LANES;
        }
    }
}

/* Each kernel is a function of its own, since the compiler allocates registers poorly in one that holds them all. */
#define KERNEL(name, family, slopes, extra)                                                                            \
    static void name(const MatCpuPass *pass, int chunk, MatCpuSums totals) {                                           \
        sum_chunk(pass, chunk, (Job){family, slopes, extra}, totals);                                                  \
    }

KERNEL(metal_density, MAT_CPU_METAL, false, false)
KERNEL(metal_energy, MAT_CPU_METAL, false, true)
KERNEL(metal_force, MAT_CPU_METAL, true, false)
KERNEL(metal_virial, MAT_CPU_METAL, true, true)
KERNEL(alloy_density, MAT_CPU_ALLOY, false, false)
KERNEL(alloy_energy, MAT_CPU_ALLOY, false, true)
KERNEL(alloy_force, MAT_CPU_ALLOY, true, false)
KERNEL(alloy_virial, MAT_CPU_ALLOY, true, true)
KERNEL(cd_density, MAT_CPU_CD, false, true)
KERNEL(cd_force, MAT_CPU_CD, true, false)
KERNEL(cd_virial, MAT_CPU_CD, true, true)
KERNEL(adp_density, MAT_CPU_ADP, false, false)
KERNEL(adp_energy, MAT_CPU_ADP, false, true)
KERNEL(adp_force, MAT_CPU_ADP, true, false)
KERNEL(adp_virial, MAT_CPU_ADP, true, true)
KERNEL(charged_energy, MAT_CPU_CHARGED, false, true)
KERNEL(charged_force, MAT_CPU_CHARGED, true, false)
KERNEL(charged_virial, MAT_CPU_CHARGED, true, true)

/* By family, then slopes, then extra. */
static void (*const kernels[MAT_CPU_NUM_FAMILIES][2][2])(const MatCpuPass *, int, MatCpuSums) = {
    [MAT_CPU_METAL] = {{metal_density, metal_energy}, {metal_force, metal_virial}},
    [MAT_CPU_ALLOY] = {{alloy_density, alloy_energy}, {alloy_force, alloy_virial}},
    [MAT_CPU_CD] = {{cd_density, cd_density}, {cd_force, cd_virial}},
    [MAT_CPU_ADP] = {{adp_density, adp_energy}, {adp_force, adp_virial}},
    [MAT_CPU_CHARGED] = {{charged_energy, charged_energy}, {charged_force, charged_virial}}};

void VARIANT_NAME(mat_cpu_sum_values)(const MatCpuPass *pass, int chunk) {
    _Alignas(Floats) MatCpuSums sums;
    kernels[pass->tables->family][false][pass->energy](pass, chunk, sums);
    mat_cpu_finish_values(pass, chunk, sums);
}

void VARIANT_NAME(mat_cpu_sum_slopes)(const MatCpuPass *pass, int chunk) {
    _Alignas(Floats) MatCpuSums sums;
    kernels[pass->tables->family][true][pass->virial](pass, chunk, sums);
    mat_cpu_finish_slopes(pass, chunk, sums);
}
