/* A family's functions of distance as rows of cubics in r. */
#ifndef MAT_CPU_TABLES_H
#define MAT_CPU_TABLES_H

#include "core/model/model_changes.h"
#include "core/tables/radial_judge.h"
#include "platforms/cpu/workers.h"
#include <stdint.h>

enum { MAT_CPU_MAX_COLUMNS = 5 };

typedef struct {
    const MatRadialKind *kind; /* NULL past the last column */
    bool gradient;
} MatCpuColumn;

/* What one pass looks up: a function that one atom of a pair gives the other, and those that the two share. */
typedef struct {
    MatCpuColumn by_source[MAT_CPU_MAX_COLUMNS], by_pair[MAT_CPU_MAX_COLUMNS];
} MatCpuPassColumns;

typedef struct {
    const MatCpuPassColumns *values, *slopes;
    bool depends_on_host; /* the function by source does */
    bool follows_file;    /* rows must line up with the file's intervals, however many that takes */
} MatCpuTablePlan;

/* A row is four floats a column, and starts with NaN if its pairs must be computed by mat_cpu_table_exact. Row 0 is all
 * zeros. After it, the rows of compact types a and b start at a * strides[0] + b * strides[1] bytes. In a table by
 * source, a gives and b receives. In a table by pair, a is the higher. */
typedef struct {
    MatCpuBuffer rows;
    const MatCpuColumn *columns;
    int num_columns; /* 0 if the family has no such table */
    int num_rows;
    int row_shift; /* a row is 2^row_shift bytes */
    uint32_t strides[2];
    double spacing;
} MatCpuTable;

/* Each table has as few rows as its own functions allow, since they must share the cache. */
typedef struct {
    MatCpuTable by_source, by_pair;
    double limit; /* pairs closer than this are looked up */
} MatCpuPassTables;

/* Start from all zeros. */
typedef struct {
    MatCpuPassTables values, slopes;
    double error; /* the worst force error of a row in use */
} MatCpuTables;

/* Tabulates the types in use. On failure the old tables stay. */
bool mat_cpu_tables_fit(MatCpuTables *tables, const MatCpuTablePlan *plan, const MatModel *model,
                        const MatTypesInUse *types, MatRadialJudge *judge, MatError *error);
void mat_cpu_tables_destroy(MatCpuTables *tables);
size_t mat_cpu_tables_bytes(const MatCpuTables *tables);

/* Every column for the model's types a and b at one distance, from its own functions. */
void mat_cpu_table_exact(const MatCpuTable *table, const MatModel *model, int a, int b, double r,
                         float values[MAT_CPU_MAX_COLUMNS]);

#endif
