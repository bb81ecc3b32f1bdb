#include "platforms/cpu/pairs/tables.h"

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

typedef struct {
    const MatCpuTablePlan *plan;
    const MatModel *model;
    const MatTypesInUse *types;
    double range;
    MatRadialJudge *judge;
    MatError *error;
} Source;

static MatRadial radial_of(const MatModel *model, const MatCpuColumn *column, int a, int b) {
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
        values[column] = r < model->range ? to_float(mat_radial_at(&function, r)) : 0;
    }
}

static float *cubic_at(const MatCpuTable *table, size_t a, size_t b, size_t row, size_t column) {
    size_t offset = a * table->strides[0] + b * table->strides[1] + ((1 + row) << table->row_shift);
    return (float *)((char *)table->rows.data + offset) + 4 * column;
}

/* Fills one column of one pair's rows, and returns the rejected rows that an atom would meet. The last row is always
 * rejected, since it holds the pairs within rounding of the cutoff. */
static double fit_column(const Source *source, MatCpuTable *table, int a, int b, int column) {
    const int *types = source->types->types;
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
        bool repeated = table->columns[column].kind->same_for_all_types && a > 0;
        for (int row = 0; repeated && row < table->num_rows; row++)
            memcpy(cubic_at(table, a, b, row, column), cubic_at(table, 0, 0, row, column), 4 * sizeof(float));
        if (!repeated && fit_column(source, table, a, b, column) > most_misses)
            return false;
    }
    return true;
}

static bool fit_pairs(const Source *source, MatCpuTable *table, bool by_source, double most_misses) {
    int types = source->types->count, hosts = table->strides[1] ? types : 1;
    for (int a = 0; a < types; a++)
        for (int b = 0; b < (by_source ? hosts : a + 1); b++)
            if (!fit_pair(source, table, a, b, most_misses))
                return false;
    /* The kernels test the first column alone. */
    for (int a = 0; a < types; a++)
        for (int b = 0; b <= a; b++)
            for (int row = 0; row < table->num_rows; row++)
                for (int column = 1; column < table->num_columns; column++)
                    if (isnan(*cubic_at(table, a, b, row, column)))
                        *cubic_at(table, a, b, row, 0) = NAN;
    return true;
}

/* Divides the range into about this many rows. Past half of a file's own count, rows line up with the file's intervals,
 * inside which even a noisy file is smooth. */
static void choose_spacing(const Source *source, MatCpuTable *table, int rows) {
    double range = source->range, file_spacing = source->model->table_spacing;
    double file_rows = file_spacing > 0 ? range / file_spacing : INFINITY;
    bool follow_file = 2 * rows > file_rows || rows > MOST_ROWS || source->plan->follows_file;
    table->spacing = range * (1 - ROUNDING) / rows;
    if (follow_file && file_rows <= MOST_FILE_ROWS) {
        double parts = ceil(rows / (1.1 * file_rows));
        table->spacing = file_spacing / parts;
        rows = (int)ceil(file_rows * parts - 1e-3);
    }
    table->num_rows = rows + 1;
}

/* Doubles the rows until few enough are rejected, or until more would not fit. */
static bool fit_table(const Source *source, MatCpuTable *table, const MatCpuColumn *columns, bool by_source) {
    *table = (MatCpuTable){.columns = columns, .row_shift = 4};
    while (table->num_columns < MAT_CPU_MAX_COLUMNS && columns[table->num_columns].kind)
        table->num_columns++;
    if (table->num_columns == 0)
        return true;
    while (1 << table->row_shift < table->num_columns * 4 * (int)sizeof(float))
        table->row_shift++;
    bool depends_on_b = !by_source || source->plan->depends_on_host;
    size_t types = source->types->count, seconds = depends_on_b ? types : 1;
    for (int rows = FEWEST_ROWS;; rows *= 2) {
        MatCpuTable finer = *table;
        choose_spacing(source, &finer, 2 * rows);
        choose_spacing(source, table, rows);
        bool last = rows >= (source->model->table_spacing > 0 ? 2 * MOST_ROWS : MOST_ROWS / 2) ||
                    (types * seconds * finer.num_rows << table->row_shift) > REFINEMENT_BYTES;
        size_t bytes = (1 + types * seconds * table->num_rows) << table->row_shift;
        if (bytes > INT32_MAX)
            return mat_fail(source->error, "A table for %zu types would take %.1f GB, and the CPU platform allows 2.",
                            types, (double)bytes / 1e9);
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

static bool fit_pass(const Source *source, MatCpuPassTables *pass, const MatCpuPassColumns *columns) {
    if (!fit_table(source, &pass->by_source, columns->by_source, true) ||
        !fit_table(source, &pass->by_pair, columns->by_pair, false))
        return false;
    bool reaches_past = ends_at_range(source, &pass->by_source) && ends_at_range(source, &pass->by_pair);
    pass->limit = source->range * (reaches_past ? 1 + ROUNDING : 1);
    return true;
}

bool mat_cpu_tables_fit(MatCpuTables *tables, const MatCpuTablePlan *plan, const MatModel *model,
                        const MatTypesInUse *types, MatRadialJudge *judge, MatError *error) {
    const Source source = {plan, model, types, model->range, judge, error};
    MatCpuTables fresh = {0};
    bool succeeded = fit_pass(&source, &fresh.values, plan->values) && fit_pass(&source, &fresh.slopes, plan->slopes);
    fresh.error = judge->worst_force_error;
    mat_cpu_tables_destroy(succeeded ? tables : &fresh);
    if (succeeded)
        *tables = fresh;
    return succeeded;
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
