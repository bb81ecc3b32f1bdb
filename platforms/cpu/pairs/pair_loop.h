/* A pass's loop over the list. Each lane is one atom and works through that atom's neighbors, so nothing is scattered
 * and nothing is summed across lanes. A family's *.simd.c includes this, defines add_pair and calls sum_chunk.
 *
 * A batch of neighbors is first measured and then looked up. Done together, the two are so long a chain of dependent
 * loads that the processor cannot overlap one neighbor with the next, and a pass takes twice as long. A batch is summed
 * in float, and the batches in double. */
#ifndef MAT_CPU_PAIR_LOOP_H
#define MAT_CPU_PAIR_LOOP_H

#include "platforms/cpu/pairs/pass.h"
#include "platforms/cpu/simd/simd.h"

enum { BATCH = 16, PREFETCH_DEPTH = 32, MAX_FIELDS = 16 };

/* What a kernel does. It is constant wherever these functions are inlined, so each keeps only its own branches. */
typedef struct {
    int form;             /* for add_pair to tell the family's kernels apart */
    bool slopes, virial;  /* which tables, and whether d ⊗ f is summed */
    bool heat_flux;       /* see MatRequest */
    size_t site_floats;   /* 0 to read points in place of sites */
    bool one_type;        /* so that no record holds it */
    bool marks;           /* a type may have MAT_CPU_MARK, and add_pair needs the neighbor's */
    bool displacement;    /* add_pair needs it, even without slopes */
    bool received, given; /* what it needs of the table by source */
    int num_columns;      /* and of the table by pair */
    unsigned sums;        /* a bit for each that add_pair adds to, besides the force and the virial */
} Job;

/* Each atom of a block with one of its neighbors. The rows are offsets in bytes, and t is the place within them. */
typedef struct {
    Words pair_row, received_row, given_row;
    Floats pair_t, source_t;
    Floats d[3];
    Floats weight;
    Words type;
} Pair;

/* What the tables hold for a Pair: what the atom receives and what it gives, and the columns by pair. */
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
    Words counts, type;
    Floats own[MAX_FIELDS];
} Block;

/* Adds one pair to the sums. `offsets` are the neighbors' points. In a pass over slopes, it calls add_force. */
INLINE void add_pair(const Block *block, Job job, const uint32_t *offsets, const Pair *pair, const Found *found,
                     Floats *sums);

/* `in_virial` is the force itself, unless the virial is for the heat flux. */
INLINE void add_force(Job job, const Pair *pair, const Floats force[3], const Floats in_virial[3], Floats *sums) {
    for (int a = 0; a < 3; a++)
        sums[MAT_SUM_FORCE + a] += force[a];
    UNROLLED for (int k = 0; k < 9 * job.virial; k++) sums[MAT_SUM_VIRIAL + k] += pair->d[k / 3] * in_virial[k % 3];
}

INLINE bool has_sum(Job job, int sum) {
    return (job.sums >> sum & 1) || (job.slopes && sum < MAT_SUM_OWN) || (job.virial && sum >= MAT_SUM_VIRIAL);
}

/* Reads a record as far as its type, and returns that. */
INLINE Words read_records(const Block *block, Job job, const uint32_t *offsets, Floats fields[8]) {
    if (job.site_floats <= 4)
        gather4(block->records, offsets, 1, fields);
    else
        gather8(block->records, offsets, job.site_floats / 4, fields);
    return job.one_type ? splat_word(0) : (Words)fields[job.site_floats ? MAT_SITE_TYPE : 3];
}

/* A lane that is not inside gets the row of zeros. A stride is even, so the products drop MAT_CPU_MARK. */
INLINE Words locate(const Lookup *lookup, Words a, Words b, Floats r, Mask inside, Floats *t) {
    Floats place = r * lookup->per_spacing;
    Words row = truncated(place);
    *t = place - to_floats(row);
    Words start = a * lookup->strides[0] + b * lookup->strides[1] + (1U << lookup->row_shift);
    return (Words)keep(inside, (Floats)(start + (row << lookup->row_shift)));
}

INLINE void measure(const Block *block, Job job, const uint32_t *offsets, uint32_t k, Pair *pair) {
    Floats fields[8], d[3];
    Words type = read_records(block, job, offsets, fields), own = block->type;
    for (int a = 0; a < 3; a++)
        d[a] = to_floats((Words)block->own[a] - (Words)fields[a]);
    Floats r2 = d[0] * d[0] + d[1] * d[1] + d[2] * d[2], r = root(r2);
    Mask inside = less(r2, splat(block->limit2)) & below(splat_word(k), block->counts);
    if (job.num_columns) {
        uint32_t mask = job.marks ? ~MAT_CPU_MARK : ~0U;
        Words lower = job.one_type ? own : lesser(type & mask, own & mask);
        pair->pair_row = locate(&block->by_pair, type + own - lower, lower, r, inside, &pair->pair_t);
    }
    if (job.received)
        pair->received_row = locate(&block->by_source, type, own, r, inside, &pair->source_t);
    if (job.given)
        pair->given_row = locate(&block->by_source, own, type, r, inside, &pair->source_t);
    for (int a = 0; a < 3 && (job.slopes || job.displacement); a++)
        pair->d[a] = d[a] * block->unit;
    if (job.site_floats)
        pair->weight = fields[MAT_SITE_WEIGHT];
    if (job.marks)
        pair->type = type;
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
    if (job.num_columns)
        interpolate(block, &block->by_pair, &pair->pair_row, pair->pair_t, own, offsets, job.num_columns,
                    found->columns);
    if (job.received)
        interpolate(block, &block->by_source, &pair->received_row, pair->source_t, offsets, own, 1, &found->received);
    if (job.given)
        interpolate(block, &block->by_source, &pair->given_row, pair->source_t, own, offsets, 1, &found->given);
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
        add_pair(block, job, list + k * LANES, &pairs[k], &found, sums);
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
    block->type = read_records(block, job, offsets, block->own);
    if (job.site_floats > 8)
        gather8((const float *)block->records + 8, offsets, job.site_floats / 4, block->own + 8);
    UNROLLED for (int sum = 0; sum < MAT_CPU_MAX_SUMS; sum++) {
        if (has_sum(job, sum))
            memset(totals[sum] + first_atom, 0, LANES * sizeof(double));
    }
}

INLINE Lookup lookup_of(const MatCpuTable *table, double unit) {
    float per_spacing = table->num_columns ? (float)(unit / table->spacing) : 0;
    return (Lookup){table, table->rows.data, per_spacing, table->row_shift, {table->strides[0], table->strides[1]}};
}

/* Each kernel should be a function of its own: the compiler allocates registers poorly in one that holds several. */
INLINE void sum_chunk(const MatCpuPass *pass, int index, Job job, MatCpuSums totals) {
    const MatCpuPassTables *tables = job.slopes ? &pass->tables->slopes : &pass->tables->values;
    MatCpuChunk *chunk = &pass->neighbors->chunks[index];
    double unit = pass->neighbors->unit, limit = tables->limit / unit;
    Block block = {.pass = pass,
                   .chunk = chunk,
                   .records = job.site_floats ? pass->sites : pass->neighbors->points.data,
                   .by_source = lookup_of(&tables->by_source, unit),
                   .by_pair = lookup_of(&tables->by_pair, unit),
                   .unit = (float)unit,
                   .limit2 = (float)(limit * limit)};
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

#endif
