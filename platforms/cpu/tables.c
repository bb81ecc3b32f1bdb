#include "platforms/cpu/tables.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(MAT_EAM_MAX_ELEMENTS <= MAT_MAX_PAIR_TYPES, "slot_of_type must hold every element");

/* A row is used only if one pair's error is within these, in kJ/mol and nm. Summed over an atom's neighbors, they stay
 * below the 5e-5 eV/Å and 1e-4 eV that float precision promises. */
#define FORCE_TOLERANCE (1e-5 * MAT_EV / MAT_ANGSTROM)
#define ENERGY_TOLERANCE (2e-6 * MAT_EV)
#define RELATIVE_TOLERANCE 1e-6

/* A table is refined until an atom in a dense solid would meet no more than this many rejected rows. Atoms are not
 * expected closer than the given distances, nor where the force or the energy is past REPULSIVE tolerances. */
#define TOLERATED_MISSES 0.1
#define ATOMS_PER_VOLUME 80.0
#define CLOSEST_METAL 0.17
#define CLOSEST_ION 0.08
#define REPULSIVE 1e7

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

#define VALUE(kind)                                                                                                    \
    { MAT_RADIAL_##kind, false }
#define SLOPE(kind)                                                                                                    \
    { MAT_RADIAL_##kind, true }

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
    double density_weight;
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

/* The steepest F' from a tenth of a close-packed density up to the whole of it. */
static double embedding_weight(const Source *source) {
    enum { PROBES = 32 };
    const MatEamPotential *eam = source->model->eam;
    double steepest = 0;
    for (int slot = 0; slot < source->tables->num_slots; slot++) {
        int element = source->tables->type_of_slot[slot];
        double density = 0;
        for (int k = 0; k < PROBES; k++) {
            double r = fmin(0.42 * eam->cutoff, 0.25) + 0.5 * eam->cutoff * k / PROBES;
            density = fmax(density, 12 * fabs(mat_eam_density(eam, element, element, r).value));
        }
        for (int k = PROBES / 10; k <= PROBES; k++)
            steepest = fmax(steepest, fabs(mat_eam_embedding(eam, element, density * k / PROBES).slope));
    }
    return steepest;
}

/* Turns an error in a function into one in energy. */
static double weight_of(const Source *source, MatRadialKind kind) {
    /* Near a defect, adp's mu and Lambda come to a few tenths of the root of an eV. */
    double multipole = 0.5 * sqrt(MAT_EV), arm = 0.6 * source->range;
    switch (kind) {
    case MAT_RADIAL_DENSITY:
        return source->density_weight;
    case MAT_RADIAL_COULOMB:
        return source->tables->largest_charge * source->tables->largest_charge;
    case MAT_RADIAL_DIPOLE:
        return multipole * arm;
    case MAT_RADIAL_QUADRUPOLE:
        return multipole * arm * arm;
    default:
        return 1;
    }
}

/* Whether a cutoff in or beside the row makes the function jump. Probing the fit could miss one near an end. */
static bool jumps(const Source *source, const MatRadial *function, double low, double high, double tolerance) {
    const MatPairField *field = source->model->pair;
    if (!field)
        return false;
    const double *breaks = &mat_pair_field_settings(field)->cutoff;
    int count = function->kind == MAT_RADIAL_PAIR ? mat_pair_breaks(field, function->a, function->b, &breaks) : 1;
    for (const double *r = breaks; r < breaks + count; r++) {
        if (*r == source->range || *r < low * (1 - ROUNDING) || *r > high * (1 + ROUNDING))
            continue;
        double jump = mat_radial_at(function, *r * (1 + 1e-12)) - mat_radial_at(function, *r * (1 - 1e-12));
        if (fabs(jump) * (function->gradient ? *r : 1) * weight_of(source, function->kind) > tolerance)
            return true;
    }
    return false;
}

static float *cubic_at(const MatCpuTable *table, size_t a, size_t b, size_t row, size_t column) {
    size_t offset = a * table->strides[0] + b * table->strides[1] + ((1 + row) << table->row_shift);
    return (float *)((char *)table->rows.data + offset) + 4 * column;
}

/* Fills one column of one pair's rows, and returns the rejected rows that an atom would meet. The first and the last
 * row are always rejected: they hold coincident atoms, and pairs within rounding of the cutoff. */
static double fit_column(const Source *source, MatCpuTable *table, int a, int b, int column) {
    const MatModel *model = source->model;
    const int *types = source->tables->type_of_slot;
    const MatRadial radial = radial_of(model, &table->columns[column], types[a], types[b]), *function = &radial;
    double weight = weight_of(source, function->kind), misses = 0;
    double tolerance = function->gradient ? FORCE_TOLERANCE : ENERGY_TOLERANCE;
    double closest = model->eam ? CLOSEST_METAL : CLOSEST_ION, barrier = 0;
    if (model->pair && function->kind == MAT_RADIAL_PAIR)
        barrier = mat_pair_collapse_radius(model->pair, function->a, function->b) * (1 + ROUNDING);
    for (int row = 0; row < table->num_rows; row++) {
        float *target = cubic_at(table, a, b, row, column);
        double low = row * table->spacing, high = low + table->spacing, c[4];
        target[0] = NAN;
        if (row == 0 || row == table->num_rows - 1 || low < barrier)
            continue;
        mat_radial_fit(function, low * low, high * high, c);
        MatFitError fit = mat_radial_fit_error(function, low * low, high * high, c);
        bool populated = low > closest && fit.size * weight < REPULSIVE * tolerance;
        if (fit.worst * weight <= tolerance + RELATIVE_TOLERANCE * fit.size * weight && fit.size < LARGEST * low / 64 &&
            !jumps(source, function, low, high, tolerance)) {
            for (int k = 0; k < 4; k++)
                target[k] = to_float(c[k]);
            if (populated && function->gradient)
                table->error = fmax(table->error, fit.worst * weight);
        } else if (populated)
            misses += 4 * MAT_PI * low * low * table->spacing * ATOMS_PER_VOLUME;
    }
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
        table->error = 0;
        if (fit_pairs(source, table, by_source, last ? INFINITY : TOLERATED_MISSES))
            return true;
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
    Source source = {.model = model, .tables = tables, .range = mat_cpu_range(model), .error = error};
    source.density_weight = model->eam ? 2 * embedding_weight(&source) : 0;
    bool has_sources = family != MAT_CPU_CHARGED && family != MAT_CPU_METAL;
    if (fit_pass(&source, &tables->values, model->eam ? &density_values : &no_table, &pair_values[family]) &&
        fit_pass(&source, &tables->slopes, has_sources ? &density_slopes : &no_table, &pair_slopes[family]))
        return true;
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
