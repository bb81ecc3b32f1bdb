#include "platforms/cpu/tables.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(MAT_EAM_MAX_ELEMENTS <= MAT_MAX_PAIR_TYPES, "slot_of_type must hold every element");

/* A row is used only if one pair's error is within these, in kJ/mol and nm. Summed over an atom's neighbors, they stay
 * below the 5e-5 eV/Å and 1e-4 eV that float precision promises. */
#define FORCE_TOLERANCE (5e-6 * MAT_EV / MAT_ANGSTROM)
#define ENERGY_TOLERANCE (1e-6 * MAT_EV)
#define RELATIVE_TOLERANCE 1e-6

/* A table is refined until an atom in a dense solid would meet no more than this many rejected rows. Atoms are not
 * expected closer than the given distances, nor where the force or the energy is past REPULSIVE tolerances. */
#define TOLERATED_MISSES 0.05
#define ATOMS_PER_VOLUME 80.0
#define CLOSEST_METAL 0.17
#define CLOSEST_ION 0.08
#define REPULSIVE 2e7

/* How far float rounding can move a pair across a cutoff, as a fraction of the distance. */
#define ROUNDING 1e-6

/* Floats past this could overflow when they are weighted and summed, and those below could make denormals. */
#define LARGEST 1e28
#define SMALLEST 1e-20

enum { FEWEST_ROWS = 256, MOST_ROWS = 4096, MOST_FILE_ROWS = 1 << 16, REFINEMENT_BYTES = 1 << 26, NUM_KINDS = 5 };

typedef struct MatCpuColumn {
    MatRadialKind kind;
    bool gradient;
    bool given; /* the host is the source of the density */
} Column;

static const Column eam_values[] = {{.kind = MAT_RADIAL_DENSITY}, {.kind = MAT_RADIAL_PAIR}};
static const Column adp_values[] = {{.kind = MAT_RADIAL_DENSITY},
                                    {.kind = MAT_RADIAL_DIPOLE},
                                    {.kind = MAT_RADIAL_QUADRUPOLE},
                                    {.kind = MAT_RADIAL_PAIR}};
static const Column eam_slopes[] = {{MAT_RADIAL_DENSITY, true, false},
                                    {MAT_RADIAL_PAIR, true, false},
                                    {MAT_RADIAL_DENSITY, true, true},
                                    {.kind = MAT_RADIAL_PAIR}};
static const Column adp_slopes[] = {{MAT_RADIAL_DENSITY, true, false},    {MAT_RADIAL_PAIR, true, false},
                                    {MAT_RADIAL_DENSITY, true, true},     {MAT_RADIAL_DIPOLE, true, false},
                                    {MAT_RADIAL_QUADRUPOLE, true, false}, {.kind = MAT_RADIAL_DIPOLE},
                                    {.kind = MAT_RADIAL_QUADRUPOLE}};
static const Column charged_values[] = {{.kind = MAT_RADIAL_COULOMB}, {.kind = MAT_RADIAL_PAIR}};
static const Column charged_slopes[] = {{MAT_RADIAL_COULOMB, true, false}, {MAT_RADIAL_PAIR, true, false}};

static const struct {
    const Column *values, *slopes;
    int num_values, num_slopes;
} layouts[MAT_CPU_NUM_FAMILIES] = {[MAT_CPU_METAL] = {eam_values, eam_slopes, 2, 2},
                                   [MAT_CPU_ALLOY] = {eam_values, eam_slopes, 2, 3},
                                   [MAT_CPU_CD] = {eam_values, eam_slopes, 2, 4},
                                   [MAT_CPU_ADP] = {adp_values, adp_slopes, 4, 7},
                                   [MAT_CPU_CHARGED] = {charged_values, charged_slopes, 2, 2}};

typedef struct {
    const MatModel *model;
    const MatCpuTables *tables;
    double range;
    double weights[NUM_KINDS]; /* turn an error in each kind of function into one in energy */
    MatError *error;
} Source;

/* The columns that hold the same function get the same a and b. */
static MatRadial radial_of(const MatModel *model, const Column *column, int host, int neighbor) {
    MatRadial function = {.model = model, .kind = column->kind, .gradient = column->gradient, .even_in_r = true};
    if (column->kind == MAT_RADIAL_DENSITY) {
        function.a = column->given ? host : neighbor;
        function.b = mat_eam_density_depends_on_host(&model->eam->tables) ? host + neighbor - function.a : function.a;
    } else if (column->kind != MAT_RADIAL_COULOMB) {
        function.a = host > neighbor ? host : neighbor;
        function.b = host + neighbor - function.a;
    }
    return function;
}

static float to_float(double value) {
    return fabs(value) < SMALLEST ? 0 : (float)fmax(-LARGEST, fmin(value, LARGEST));
}

void mat_cpu_table_exact(const MatCpuTable *table, const MatModel *model, int host_type, int neighbor_type, double r,
                         float values[MAT_CPU_MAX_COLUMNS]) {
    for (int column = 0; column < table->num_columns; column++) {
        MatRadial function = radial_of(model, &table->columns[column], host_type, neighbor_type);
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

static void choose_weights(Source *source) {
    /* Near a defect, adp's mu and Lambda come to a few tenths of the root of an eV. */
    double multipole = 0.5 * sqrt(MAT_EV), arm = 0.6 * source->range;
    source->weights[MAT_RADIAL_PAIR] = 1;
    source->weights[MAT_RADIAL_DENSITY] = source->model->eam ? 2 * embedding_weight(source) : 0;
    source->weights[MAT_RADIAL_COULOMB] = source->tables->largest_charge * source->tables->largest_charge;
    source->weights[MAT_RADIAL_DIPOLE] = multipole * arm;
    source->weights[MAT_RADIAL_QUADRUPOLE] = multipole * arm * arm;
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
        if (fabs(jump) * (function->gradient ? *r : 1) * source->weights[function->kind] > tolerance)
            return true;
    }
    return false;
}

static float *row_at(const MatCpuTable *table, size_t pair, int row) {
    return (float *)((char *)table->rows.data + ((1 + pair * table->num_rows + row) << table->row_shift));
}

/* Fills one column of one pair's rows, and returns the rejected rows that an atom would meet. The first and the last
 * row are always rejected: they hold coincident atoms, and pairs within rounding of the cutoff. */
static double fit_column(const Source *source, MatCpuTable *table, const MatRadial *function, size_t pair, int column) {
    const MatModel *model = source->model;
    double weight = source->weights[function->kind], misses = 0;
    double tolerance = function->gradient ? FORCE_TOLERANCE : ENERGY_TOLERANCE;
    double closest = model->eam ? CLOSEST_METAL : CLOSEST_ION, barrier = 0;
    if (model->pair && function->kind == MAT_RADIAL_PAIR)
        barrier = mat_pair_collapse_radius(model->pair, function->a, function->b) * (1 + ROUNDING);
    for (int row = 0; row < table->num_rows; row++) {
        float *target = row_at(table, pair, row) + 4 * (size_t)column;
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

/* Fits each distinct function once and copies it to its other columns. Gives up once there are too many misses. */
static bool fit_columns(const Source *source, MatCpuTable *table, double most_misses, const float **fitted) {
    const MatCpuTables *tables = source->tables;
    size_t slots = tables->num_slots, stride = ((size_t)1 << table->row_shift) / sizeof(float);
    for (size_t pair = 0; pair < slots * slots; pair++)
        for (int column = 0; column < table->num_columns; column++) {
            const Column *holds = &table->columns[column];
            MatRadial key = radial_of(source->model, holds, (int)(pair / slots), (int)(pair % slots));
            const float **twin = &fitted[((key.a * slots + key.b) * NUM_KINDS + key.kind) * 2 + key.gradient];
            float *target = row_at(table, pair, 0) + 4 * (size_t)column;
            if (*twin) {
                for (int row = 0; row < table->num_rows; row++)
                    memcpy(target + row * stride, *twin + row * stride, 4 * sizeof(float));
                continue;
            }
            MatRadial function =
                radial_of(source->model, holds, tables->type_of_slot[pair / slots], tables->type_of_slot[pair % slots]);
            if (fit_column(source, table, &function, pair, column) > most_misses)
                return false;
            *twin = target;
        }
    return true;
}

/* The kernels test the first column alone. */
static void mark_rejected_rows(MatCpuTable *table, size_t num_pairs) {
    for (size_t pair = 0; pair < num_pairs; pair++)
        for (int row = 0; row < table->num_rows; row++) {
            float *columns = row_at(table, pair, row);
            for (size_t column = 1; column < (size_t)table->num_columns; column++)
                if (isnan(columns[4 * column]))
                    columns[0] = NAN;
        }
}

/* Divides the range into about this many rows. Past half of a file's own count, rows line up with the file's intervals,
 * inside which even a noisy file is smooth. So do cd's, since its x is a ratio of densities however small they are. */
static void choose_spacing(const Source *source, MatCpuTable *table, int rows) {
    const MatEamPotential *eam = source->model->eam;
    double range = source->range, file_rows = eam ? range / eam->r_phi[0].spacing : INFINITY;
    bool follow_file = 2 * rows > file_rows || rows > MOST_ROWS || source->tables->family == MAT_CPU_CD;
    table->spacing = range * (1 - ROUNDING) / rows;
    if (follow_file && file_rows <= MOST_FILE_ROWS) {
        double parts = ceil(rows / (1.1 * file_rows));
        table->spacing = eam->r_phi[0].spacing / parts;
        rows = (int)ceil(file_rows * parts - 1e-3);
    }
    table->num_rows = rows + 1;
    table->limit = rows * table->spacing < range * (1 + ROUNDING / 8) ? range * (1 + ROUNDING) : range;
}

static size_t table_bytes(const MatCpuTable *table, size_t num_pairs) {
    return (1 + num_pairs * table->num_rows) << table->row_shift;
}

/* Doubles the rows until few enough are rejected, or until more would not fit. */
static bool fit_table(const Source *source, MatCpuTable *table, const Column *columns, int num_columns) {
    *table = (MatCpuTable){.columns = columns, .num_columns = num_columns, .row_shift = 5};
    while (1 << table->row_shift < num_columns * 4 * (int)sizeof(float))
        table->row_shift++;
    size_t num_pairs = (size_t)source->tables->num_slots * source->tables->num_slots;
    for (int rows = FEWEST_ROWS;; rows *= 2) {
        MatCpuTable finer = *table;
        choose_spacing(source, &finer, 2 * rows);
        choose_spacing(source, table, rows);
        bool last = rows >= (source->model->eam ? 2 * MOST_ROWS : MOST_ROWS / 2) ||
                    table_bytes(&finer, num_pairs) > REFINEMENT_BYTES;
        size_t bytes = table_bytes(table, num_pairs);
        if (bytes > INT32_MAX)
            return mat_fail(source->error, "The tables for %d types would take %.1f GB, and the CPU platform allows 2.",
                            source->tables->num_slots, (double)bytes / 1e9);
        if (!mat_cpu_reserve(&table->rows, bytes, 0, source->error))
            return false;
        const float **fitted = (const float **)mat_allocate(num_pairs * NUM_KINDS * 2, sizeof *fitted, source->error);
        if (!fitted)
            return false;
        memset(table->rows.data, 0, bytes);
        table->error = 0;
        bool accepted = fit_columns(source, table, last ? INFINITY : TOLERATED_MISSES, fitted);
        free((void *)fitted);
        if (accepted) {
            mark_rejected_rows(table, num_pairs);
            return true;
        }
    }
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
    choose_weights(&source);
    if (fit_table(&source, &tables->values, layouts[family].values, layouts[family].num_values) &&
        fit_table(&source, &tables->slopes, layouts[family].slopes, layouts[family].num_slopes))
        return true;
    mat_cpu_tables_destroy(tables);
    return false;
}

void mat_cpu_tables_destroy(MatCpuTables *tables) {
    free(tables->values.rows.data);
    free(tables->slopes.rows.data);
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
