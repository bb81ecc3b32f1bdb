/* A model's functions of distance, as rows on the device. kernels/radial.cl reads them. */
#ifndef MAT_GPU_TABLES_H
#define MAT_GPU_TABLES_H

#include "core/radial_table.h"
#include "platforms/common/gpu.h"

typedef struct {
    /* Only the types that particles have had get rows. */
    int num_types;
    int *model_type; /* of each of those */
    int *table_type; /* of each of the model's types, or -1 */
    /* Charged pairs. If each type has one charge, the fast rows are folded: they hold Coulomb too. */
    bool folded;
    double *charges; /* by table type */
    double largest_charge;

    bool exact_ready, fast_ready;
    int fast_rows, fast_bits;       /* in a curve, or 0 if none are worth using; and the log of those in an octave */
    double exact_error, fast_error; /* the worst force error of any row in use */
} MatTables;

/* A stretch of the curves, which are every function's value and then every function's gradient. */
typedef struct {
    int first, count;
} MatCurves;

void mat_tables_destroy(MatTables *tables);

/* Notes which types and charges the particles have, and uploads whatever rows that makes necessary. Call
 * mat_tables_destroy first if the potential or the field has changed. */
void mat_tables_update(MatTables *tables, MatGpu *gpu, const MatModel *model);

/* The part of a variant that the tables decide. */
MatVariant mat_tables_variant(const MatTables *tables, const MatModel *model, MatProgram program);

static inline int mat_tables_pairs(const MatTables *tables) {
    return tables->num_types * (tables->num_types + 1) / 2;
}

/* The number of functions with fast rows, and one of them. Exact rows of charged pairs have Coulomb next, and then its
 * excluded form. */
int mat_tables_functions(const MatTables *tables, const MatModel *model);
MatRadial mat_tables_function(const MatTables *tables, const MatModel *model, int index);

/* The curves that a pass reads. */
MatCurves mat_tables_curves(const MatTables *tables, const MatModel *model, bool forces, bool energy);

/* Shared memory for one staged atom. */
size_t mat_staged_atom_bytes(const MatGpu *gpu, const MatModel *model, bool forces);

/* Shared memory for the smallest halo that still makes an efficient tile, in ordinary condensed matter. */
size_t mat_modest_halo_bytes(const MatGpu *gpu, const MatModel *model);

void mat_upload_exact_rows(MatTables *tables, MatGpu *gpu, const MatModel *model);
void mat_upload_fast_rows(MatTables *tables, MatGpu *gpu, const MatModel *model);

#endif
