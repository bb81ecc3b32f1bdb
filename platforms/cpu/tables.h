/* A model's functions of distance as rows of cubics in r. */
#ifndef MAT_CPU_TABLES_H
#define MAT_CPU_TABLES_H

#include "core/radial_table.h"
#include "platforms/cpu/workers.h"
#include <stdint.h>

typedef enum {
    MAT_CPU_METAL, /* plain EAM with one element in use */
    MAT_CPU_ALLOY,
    MAT_CPU_CD,
    MAT_CPU_ADP,
    MAT_CPU_CHARGED,
    MAT_CPU_NUM_FAMILIES
} MatCpuFamily;

/* The columns of the tables by pair. Every slope is divided by r. */
enum { MAT_COLUMN_COULOMB, MAT_COLUMN_SHORT_RANGE }; /* charged pairs, values and slopes alike */
enum { MAT_VALUE_PHI, MAT_VALUE_U, MAT_VALUE_W };    /* EAM's values; u and w are adp's */
enum { MAT_SLOPE_PHI, MAT_SLOPE_METAL_DENSITY };     /* EAM's slopes; one element needs no table by source */
enum { MAT_SLOPE_CD_PHI_VALUE = MAT_SLOPE_PHI + 1 }; /* cd's go on with this */
enum { MAT_SLOPE_U = MAT_SLOPE_PHI + 1, MAT_SLOPE_W, MAT_SLOPE_U_VALUE, MAT_SLOPE_W_VALUE }; /* and adp's with these */
enum { MAT_CPU_MAX_COLUMNS = MAT_SLOPE_W_VALUE + 1 };

/* A row is four floats a column, and starts with NaN if its pairs must be computed by mat_cpu_table_exact. Row 0 is all
 * zeros. After it, the rows of slots a and b start at a * strides[0] + b * strides[1] bytes. In a table by source, a
 * gives the density and b receives it. In a table by pair, a is the higher slot. */
typedef struct {
    MatCpuBuffer rows;
    const struct MatCpuColumn *columns;
    int num_columns; /* 0 if the family has no such table */
    int num_rows;
    int row_shift; /* a row is 2^row_shift bytes */
    uint32_t strides[2];
    double spacing;
} MatCpuTable;

/* What one pass looks up. Each table has as few rows as its own functions allow, since they must share the cache. */
typedef struct {
    MatCpuTable by_source, by_pair;
    double limit; /* pairs closer than this are looked up */
} MatCpuPassTables;

/* Only the types in use are tabulated. A slot numbers one of them. */
typedef struct {
    MatCpuFamily family;
    int num_slots;
    int slot_of_type[MAT_MAX_PAIR_TYPES]; /* or -1 */
    int type_of_slot[MAT_MAX_PAIR_TYPES];
    double largest_charge; /* that the Coulomb column is accurate enough for */
    MatCpuPassTables values, slopes;
    double error; /* the worst force error of a row in use */
} MatCpuTables;

/* The range, which is never quite 0 so that a model in which nothing acts still has rows and cells. */
static inline double mat_cpu_range(const MatModel *model) {
    return mat_model_range(model) > 1e-3 ? mat_model_range(model) : 1e-3;
}

/* `earlier`, unless it is NULL, has types that the new tables should keep. */
bool mat_cpu_tables_create(MatCpuTables *tables, const MatModel *model, const MatCpuTables *earlier, MatError *error);
void mat_cpu_tables_destroy(MatCpuTables *tables);
size_t mat_cpu_tables_bytes(const MatCpuTables *tables);

/* Whether tables made for the same potential or field also serve this model's types and charges. */
bool mat_cpu_tables_cover(const MatCpuTables *tables, const MatModel *model);

/* Every column for types a and b at one distance, from the model's own functions. */
void mat_cpu_table_exact(const MatCpuTable *table, const MatModel *model, int a, int b, double r,
                         float values[MAT_CPU_MAX_COLUMNS]);

#endif
