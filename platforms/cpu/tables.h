/* A model's functions of distance as rows of cubics in r, laid out so that a pair finds all it needs in one row. */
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

/* The columns of EAM's table of values. Without adp, phi takes the place of u. */
enum { MAT_VALUE_DENSITY, MAT_VALUE_U, MAT_VALUE_W, MAT_VALUE_ADP_PHI, MAT_VALUE_PHI = MAT_VALUE_U };

/* The columns of EAM's table of slopes, each slope divided by r. The host receives the density from its neighbor, and
 * gives the neighbor the other. A family has only the leading columns that it needs. */
enum {
    MAT_SLOPE_RECEIVED,
    MAT_SLOPE_PHI,
    MAT_SLOPE_GIVEN,
    MAT_SLOPE_U,
    MAT_SLOPE_W,
    MAT_SLOPE_U_VALUE,
    MAT_SLOPE_W_VALUE,
    MAT_CPU_MAX_COLUMNS,
    MAT_SLOPE_CD_PHI_VALUE = MAT_SLOPE_U
};

/* The columns of both tables for charged pairs. */
enum { MAT_COLUMN_COULOMB, MAT_COLUMN_SHORT_RANGE };

/* Row 0 is all zeros. Then come num_rows for each host slot and each neighbor slot, in that order. A row is four floats
 * a column, and starts with NaN if its pairs must be computed by mat_cpu_table_exact. */
typedef struct {
    MatCpuBuffer rows;
    int num_rows, num_columns;
    int row_shift; /* a row is 2^row_shift bytes */
    const struct MatCpuColumn *columns;
    double spacing;
    double limit; /* pairs closer than this are looked up */
    double error; /* the worst force error of a row in use */
} MatCpuTable;

/* Only the types in use are tabulated. A slot numbers one of them. */
typedef struct {
    MatCpuFamily family;
    int num_slots;
    int slot_of_type[MAT_MAX_PAIR_TYPES]; /* or -1 */
    int type_of_slot[MAT_MAX_PAIR_TYPES];
    double largest_charge; /* that the Coulomb column is accurate enough for */
    MatCpuTable values, slopes;
} MatCpuTables;

/* The range, which is never quite 0 so that a model in which nothing acts still has rows and cells. */
static inline double mat_cpu_range(const MatModel *model) {
    return mat_model_range(model) > 1e-3 ? mat_model_range(model) : 1e-3;
}

/* `earlier`, unless it is NULL, has types that the new tables should keep. */
bool mat_cpu_tables_create(MatCpuTables *tables, const MatModel *model, const MatCpuTables *earlier, MatError *error);
void mat_cpu_tables_destroy(MatCpuTables *tables);

/* Whether tables made for the same potential or field also serve this model's types and charges. */
bool mat_cpu_tables_cover(const MatCpuTables *tables, const MatModel *model);

/* Every column at one distance, from the model's own functions. */
void mat_cpu_table_exact(const MatCpuTable *table, const MatModel *model, int host_type, int neighbor_type, double r,
                         float values[MAT_CPU_MAX_COLUMNS]);

#endif
