#include "platforms/cpu/tables.h"

#include "core/radial_judge.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A table is refined until an atom in a solid would meet no more than this many rejected rows. */
#define TOLERATED_MISSES 0.1

/* How far float rounding can move a pair across a cutoff, as a fraction of the distance. */
#define ROUNDING 1e-6

/* Floats past this could overflow when they are weighted and summed, and those below could make denormals. */
#define LARGEST 1e28
#define SMALLEST 1e-20

enum { FEWEST_ROWS = 256, MOST_ROWS = 4096, MOST_FILE_ROWS = 1 << 16, REFINEMENT_BYTES = 1 << 26 };

typedef struct MatCpuColumn {
    MatRadialKind kind;
    bool gradient;
} Column;

typedef struct {
    int count;
    Column columns[MAT_CPU_MAX_COLUMNS];
} Layout;

// clang-format off
#define VALUE(kind) {MAT_RADIAL_##kind, false}
#define SLOPE(kind) {MAT_RADIAL_##kind, true}
// clang-format on

static const Layout no_table = {0}, density_values = {1, {VALUE(DENSITY)}}, density_slopes = {1, {SLOPE(DENSITY)}};
static const Layout pair_values[MAT_CPU_NUM_FAMILIES] = {
    [MAT_CPU_METAL] = {1, {VALUE(PAIR)}},
    [MAT_CPU_ALLOY] = {1, {VALUE(PAIR)}},
    [MAT_CPU_CD] = {1, {VALUE(PAIR)}},
    [MAT_CPU_ADP] = {3, {VALUE(PAIR), VALUE(DIPOLE), VALUE(QUADRUPOLE)}},
    [MAT_CPU_CHARGED] = {2, {VALUE(COULOMB), VALUE(PAIR)}}};
static const Layout pair_slopes[MAT_CPU_NUM_FAMILIES] = {
    [MAT_CPU_METAL] = {2, {SLOPE(PAIR), SLOPE(DENSITY)}},
    [MAT_CPU_ALLOY] = {1, {SLOPE(PAIR)}},
    [MAT_CPU_CD] = {2, {SLOPE(PAIR), VALUE(PAIR)}},
    [MAT_CPU_ADP] = {5, {SLOPE(PAIR), SLOPE(DIPOLE), SLOPE(QUADRUPOLE), VALUE(DIPOLE), VALUE(QUADRUPOLE)}},
    [MAT_CPU_CHARGED] = {2, {SLOPE(COULOMB), SLOPE(PAIR)}}};

typedef struct {
    const MatModel *model;
    const MatCpuTables *tables;
    double range;
    MatRadialJudge *judge;
    MatError *error;
} Source;

static MatRadial radial_of(const MatModel *model, const Column *column, int a, int b) {
    return (MatRadial){
        .model = model, .kind = column->kind, .a = a, .b = b, .gradient = column->gradient, .even_in_r = true};
}

static float to_float(double value) {
    return fabs(value) < SMALLEST ? 0 : (float)fmax(-LARGEST, fmin(value, LARGEST));
}

void mat_cpu_table_exact(const MatCpuTable *table, const MatModel *model, int a, int b, double r,
                         float values[MAT_CPU_MAX_COLUMNS]) {
    for (int column = 0; column < table->num_columns; column++) {
        MatRadial function = radial_of(model, &table->columns[column], a, b);
        values[column] = r < mat_model_range(model) ? to_float(mat_radial_at(&function, r)) : 0;
    }
}

static float *cubic_at(const MatCpuTable *table, size_t a, size_t b, size_t row, size_t column) {
    size_t offset = a * table->strides[0] + b * table->strides[1] + ((1 + row) << table->row_shift);
    return (float *)((char *)table->rows.data + offset) + 4 * column;
}

/* Fills one column of one pair's rows, and returns the rejected rows that an atom would meet. The last row is always
 * rejected, since it holds the pairs within rounding of the cutoff. */
static double fit_column(const Source *source, MatCpuTable *table, int a, int b, int column) {
    const int *types = source->tables->type_of_slot;
    const MatRadial function = radial_of(source->model, &table->columns[column], types[a], types[b]);
    double misses = 0;
    for (int row = 0; row < table->num_rows - 1; row++) {
        double low = row * table->spacing, high = low + table->spacing, c[4];
        bool accepted = mat_radial_fit_row(source->judge, &function, low * low, high * high, c);
        for (int k = 0; k < 4; k++)
            cubic_at(table, a, b, row, column)[k] = accepted ? to_float(c[k]) : NAN;
        if (!accepted)
            misses += mat_radial_likely_neighbors(source->judge, &function, low, high);
    }
    for (int k = 0; k < 4; k++)
        cubic_at(table, a, b, table->num_rows - 1, column)[k] = NAN;
    return misses;
}

/* Gives up once a column has too many misses. */
static bool fit_pair(const Source *source, MatCpuTable *table, int a, int b, double most_misses) {
    for (int column = 0; column < table->num_columns; column++) {
        bool repeated = table->columns[column].kind == MAT_RADIAL_COULOMB && a > 0;
        for (int row = 0; repeated && row < table->num_rows; row++)
            memcpy(cubic_at(table, a, b, row, column), cubic_at(table, 0, 0, row, column), 4 * sizeof(float));
        if (!repeated && fit_column(source, table, a, b, column) > most_misses)
            return false;
    }
    return true;
}

static bool fit_pairs(const Source *source, MatCpuTable *table, bool by_source, double most_misses) {
    int slots = source->tables->num_slots, hosts = table->strides[1] ? slots : 1;
    for (int a = 0; a < slots; a++)
        for (int b = 0; b < (by_source ? hosts : a + 1); b++)
            if (!fit_pair(source, table, a, b, most_misses))
                return false;
    /* The kernels test the first column alone. */
    for (int a = 0; a < slots; a++)
        for (int b = 0; b <= a; b++)
            for (int row = 0; row < table->num_rows; row++)
                for (int column = 1; column < table->num_columns; column++)
                    if (isnan(*cubic_at(table, a, b, row, column)))
                        *cubic_at(table, a, b, row, 0) = NAN;
    return true;
}

/* Divides the range into about this many rows. Past half of a file's own count, rows line up with the file's intervals,
 * inside which even a noisy file is smooth. So do cd's, since its x is a ratio of densities however small they are. */
static void choose_spacing(const Source *source, MatCpuTable *table, int rows) {
    const MatEamPotential *eam = source->model->eam;
    double range = source->range, file_rows = eam ? range / eam->r_phi[0].spacing : INFINITY;
    bool follow_file = 2 * rows > file_rows || rows > MOST_ROWS || source->tables->family == MAT_CPU_CD;
    table->spacing = range * (1 - ROUNDING) / rows;
    if (eam && follow_file && file_rows <= MOST_FILE_ROWS) {
        double parts = ceil(rows / (1.1 * file_rows));
        table->spacing = eam->r_phi[0].spacing / parts;
        rows = (int)ceil(file_rows * parts - 1e-3);
    }
    table->num_rows = rows + 1;
}

/* Doubles the rows until few enough are rejected, or until more would not fit. */
static bool fit_table(const Source *source, MatCpuTable *table, const Layout *layout, bool by_source) {
    *table = (MatCpuTable){.columns = layout->columns, .num_columns = layout->count, .row_shift = 4};
    if (layout->count == 0)
        return true;
    while (1 << table->row_shift < layout->count * 4 * (int)sizeof(float))
        table->row_shift++;
    bool depends_on_b = !by_source || mat_eam_density_depends_on_host(&source->model->eam->tables);
    size_t slots = source->tables->num_slots, seconds = depends_on_b ? slots : 1;
    for (int rows = FEWEST_ROWS;; rows *= 2) {
        MatCpuTable finer = *table;
        choose_spacing(source, &finer, 2 * rows);
        choose_spacing(source, table, rows);
        bool last = rows >= (source->model->eam ? 2 * MOST_ROWS : MOST_ROWS / 2) ||
                    (slots * seconds * finer.num_rows << table->row_shift) > REFINEMENT_BYTES;
        size_t bytes = (1 + slots * seconds * table->num_rows) << table->row_shift;
        if (bytes > INT32_MAX)
            return mat_fail(source->error, "A table for %zu types would take %.1f GB, and the CPU platform allows 2.",
                            slots, (double)bytes / 1e9);
        if (!mat_cpu_reserve(&table->rows, bytes, 0, source->error))
            return false;
        memset(table->rows.data, 0, (size_t)1 << table->row_shift);
        table->strides[0] = seconds * table->num_rows << table->row_shift;
        table->strides[1] = depends_on_b ? table->num_rows << table->row_shift : 0;
        double error_before = source->judge->worst_force_error;
        if (fit_pairs(source, table, by_source, last ? INFINITY : TOLERATED_MISSES))
            return true;
        source->judge->worst_force_error = error_before;
    }
}

/* Whether a pair just past the range falls in the last row, where it is judged exactly. */
static bool ends_at_range(const Source *source, const MatCpuTable *table) {
    return (table->num_rows - 1) * table->spacing < source->range * (1 + ROUNDING / 8);
}

static bool fit_pass(const Source *source, MatCpuPassTables *pass, const Layout *by_source, const Layout *by_pair) {
    if (!fit_table(source, &pass->by_source, by_source, true) || !fit_table(source, &pass->by_pair, by_pair, false))
        return false;
    bool reaches_past = ends_at_range(source, &pass->by_source) && ends_at_range(source, &pass->by_pair);
    pass->limit = source->range * (reaches_past ? 1 + ROUNDING : 1);
    return true;
}

static MatCpuFamily family_of(const MatModel *model, int num_slots) {
    if (!model->eam)
        return MAT_CPU_CHARGED;
    if (model->eam->tables.format == MAT_EAM_ADP)
        return MAT_CPU_ADP;
    if (num_slots <= 1)
        return MAT_CPU_METAL;
    return model->eam->tables.format == MAT_EAM_CD ? MAT_CPU_CD : MAT_CPU_ALLOY;
}

bool mat_cpu_tables_create(MatCpuTables *tables, const MatModel *model, const MatCpuTables *earlier, MatError *error) {
    *tables = (MatCpuTables){.largest_charge = 2};
    bool used[MAT_MAX_PAIR_TYPES] = {false};
    for (int i = 0; i < model->num_particles; i++)
        if (model->types[i] != MAT_NO_TYPE) {
            used[model->types[i]] = true;
            if (model->pair)
                tables->largest_charge = fmax(tables->largest_charge, 1.5 * fabs(model->charges[i]));
        }
    for (int type = 0; type < MAT_MAX_PAIR_TYPES; type++) {
        tables->slot_of_type[type] = -1;
        if (used[type] || (earlier && earlier->slot_of_type[type] >= 0)) {
            tables->slot_of_type[type] = tables->num_slots;
            tables->type_of_slot[tables->num_slots++] = type;
        }
    }
    MatCpuFamily family = tables->family = family_of(model, tables->num_slots);
    MatRadialJudge judge;
    mat_radial_judge_init(&judge, model, tables->type_of_slot, tables->num_slots, tables->largest_charge);
    const Source source = {model, tables, mat_cpu_range(model), &judge, error};
    bool has_sources = family != MAT_CPU_CHARGED && family != MAT_CPU_METAL;
    if (fit_pass(&source, &tables->values, model->eam ? &density_values : &no_table, &pair_values[family]) &&
        fit_pass(&source, &tables->slopes, has_sources ? &density_slopes : &no_table, &pair_slopes[family])) {
        tables->error = judge.worst_force_error;
        return true;
    }
    mat_cpu_tables_destroy(tables);
    return false;
}

void mat_cpu_tables_destroy(MatCpuTables *tables) {
    free(tables->values.by_source.rows.data);
    free(tables->values.by_pair.rows.data);
    free(tables->slopes.by_source.rows.data);
    free(tables->slopes.by_pair.rows.data);
}

size_t mat_cpu_tables_bytes(const MatCpuTables *tables) {
    return tables->values.by_source.rows.bytes + tables->values.by_pair.rows.bytes +
           tables->slopes.by_source.rows.bytes + tables->slopes.by_pair.rows.bytes;
}

bool mat_cpu_tables_cover(const MatCpuTables *tables, const MatModel *model) {
    for (int i = 0; i < model->num_particles; i++) {
        int type = model->types[i];
        if (type != MAT_NO_TYPE &&
            (tables->slot_of_type[type] < 0 || (model->pair && fabs(model->charges[i]) > tables->largest_charge)))
            return false;
    }
    return true;
}
