#include "platforms/common/tables.h"

#include <math.h>
#include <stdlib.h>

/* More types would take too many of a float's bits, and are looked up by particle instead. */
enum { MOST_PACKED_TYPES = 64 };

void mat_tables_destroy(MatTables *tables) {
    free(tables->model_type);
    free(tables->table_type);
    free(tables->charges);
    *tables = (MatTables){0};
}

static bool has_format(const MatModel *model, MatEamFormat format) {
    return model->eam && model->eam->tables.format == format;
}

static void add_type(MatTables *tables, int type) {
    tables->model_type[tables->num_types] = type;
    tables->table_type[type] = tables->num_types++;
    tables->exact_ready = tables->fast_ready = false;
}

static void note_types(MatTables *tables, MatGpu *gpu, const MatModel *model) {
    int count = mat_model_num_types(model);
    if (!tables->charges) {
        mat_tables_destroy(tables);
        tables->model_type = mat_gpu_host_memory(gpu, count, sizeof(int));
        tables->table_type = mat_gpu_host_memory(gpu, count, sizeof(int));
        tables->charges = mat_gpu_host_memory(gpu, count, sizeof(double));
        if (!tables->model_type || !tables->table_type || !tables->charges)
            return;
        for (int type = 0; type < count; type++)
            tables->table_type[type] = -1;
        /* cd's kernels know the file's first two elements by number. */
        for (int type = 0; has_format(model, MAT_EAM_CD) && type < mat_min(count, 2); type++)
            add_type(tables, type);
    }
    for (int i = 0; i < model->num_particles; i++)
        if (model->types[i] != MAT_NO_TYPE && tables->table_type[model->types[i]] < 0)
            add_type(tables, model->types[i]);
}

static void note_charges(MatTables *tables, const MatModel *model) {
    bool seen[MAT_MAX_PAIR_TYPES] = {false}, uniform = true, changed = false;
    double largest = 0;
    bool has_coulomb = mat_pair_field_settings(model->pair)->method != MAT_COULOMB_NONE;
    for (int i = 0; has_coulomb && i < model->num_particles; i++) {
        if (model->types[i] == MAT_NO_TYPE)
            continue;
        int type = tables->table_type[model->types[i]];
        double charge = model->charges[i];
        if (charge != tables->charges[type]) {
            uniform &= !seen[type];
            changed = true;
            tables->charges[type] = charge;
        }
        seen[type] = true;
        largest = fabs(charge) > largest ? fabs(charge) : largest;
    }
    /* Unfolded rows were judged for charges up to largest_charge, which leaves some room. */
    if (uniform != tables->folded || (uniform && changed) || largest > tables->largest_charge) {
        tables->fast_ready = false;
        tables->largest_charge = 1.25 * largest;
    }
    tables->folded = uniform;
}

static int type_mask(const MatTables *tables) {
    int mask = 0;
    while (mask + 1 < tables->num_types)
        mask = 2 * mask + 1;
    return mask < MOST_PACKED_TYPES ? mask : 0;
}

void mat_tables_update(MatTables *tables, MatGpu *gpu, const MatModel *model) {
    note_types(tables, gpu, model);
    if (gpu->failed || tables->num_types == 0)
        return;
    if (model->pair)
        note_charges(tables, model);
    gpu->settings.type_mask = type_mask(tables);
    if (!tables->exact_ready) {
        mat_gpu_upload(gpu, MAT_ARRAY_type_map, tables->table_type, mat_model_num_types(model) * sizeof(int));
        mat_upload_exact_rows(tables, gpu, model);
        tables->exact_ready = !gpu->failed;
    }
    if (!tables->fast_ready) {
        mat_upload_fast_rows(tables, gpu, model);
        tables->fast_ready = !gpu->failed;
    }
}

MatVariant mat_tables_variant(const MatTables *tables, const MatModel *model, MatProgram program) {
    MatVariant variant = mat_gpu_plain_variant(program);
    variant.types = tables->num_types;
    variant.type_mask = type_mask(tables);
    variant.charged = model->pair != NULL;
    variant.folded = tables->folded;
    variant.host_density = model->eam && tables->num_types > 1 && mat_eam_density_depends_on_host(&model->eam->tables);
    variant.helium = has_format(model, MAT_EAM_HE);
    variant.adp = has_format(model, MAT_EAM_ADP);
    variant.cd = has_format(model, MAT_EAM_CD);
    return variant;
}

static int count_densities(const MatTables *tables, const MatModel *model) {
    return tables->num_types * (mat_eam_density_depends_on_host(&model->eam->tables) ? tables->num_types : 1);
}

int mat_tables_functions(const MatTables *tables, const MatModel *model) {
    int pairs = mat_tables_pairs(tables);
    if (model->pair)
        return pairs + !tables->folded;
    return count_densities(tables, model) + (has_format(model, MAT_EAM_ADP) ? 3 : 1) * pairs;
}

MatRadial mat_tables_function(const MatTables *tables, const MatModel *model, int index) {
    MatRadial function = {.model = model, .kind = MAT_RADIAL_PAIR};
    int pairs = mat_tables_pairs(tables), a = 0;
    if (model->pair && index >= pairs) {
        function.kind = index == pairs ? MAT_RADIAL_COULOMB : MAT_RADIAL_EXCLUDED;
        return function;
    }
    if (index >= pairs) {
        int densities = count_densities(tables, model), hosts = densities / tables->num_types;
        index -= pairs;
        if (index < densities) {
            function.kind = MAT_RADIAL_DENSITY;
            function.a = tables->model_type[index / hosts], function.b = tables->model_type[index % hosts];
            return function;
        }
        index -= densities;
        function.kind = index < pairs ? MAT_RADIAL_DIPOLE : MAT_RADIAL_QUADRUPOLE;
        index %= pairs;
    }
    while (index > a)
        index -= ++a;
    function.a = tables->model_type[a], function.b = tables->model_type[index];
    function.charge_product = tables->folded ? tables->charges[a] * tables->charges[index] : 0;
    return function;
}

MatCurves mat_tables_curves(const MatTables *tables, const MatModel *model, bool forces, bool energy) {
    int functions = mat_tables_functions(tables, model), pairs = mat_tables_pairs(tables);
    int first = energy ? 0 : pairs;
    if (forces)
        first = functions - (has_format(model, MAT_EAM_ADP) ? 2 * pairs : 0);
    return (MatCurves){first, (forces ? 2 : 1) * functions - first};
}

size_t mat_staged_atom_bytes(const MatGpu *gpu, const MatModel *model, bool forces) {
    int planes = 1 + (has_format(model, MAT_EAM_CD) ? 1 : 0) + (forces && has_format(model, MAT_EAM_ADP) ? 2 : 0);
    return planes * 4 * mat_gpu_real_size(gpu);
}
