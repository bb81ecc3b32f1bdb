#include "core/eam/eam_potential.h"

#include "core/model/elements.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MIN_SAMPLES = 5 };

const char *mat_eam_format_name(MatEamFormat format) {
    static const char *const names[] = {"eam", "eam/alloy", "eam/fs", "eam/he", "adp", "eam/cd"};
    return (unsigned)format <= MAT_EAM_CD ? names[format] : "unknown";
}

static bool check_grid(const char *name, int count, double spacing, MatError *error) {
    if (count < MIN_SAMPLES || count > MAT_EAM_MAX_SAMPLES)
        return mat_fail(error, "The %s grid has %d points; expected from %d to the limit of %d.", name, count,
                        MIN_SAMPLES, MAT_EAM_MAX_SAMPLES);
    if (!(spacing > 1e-50 && spacing < 1e50))
        return mat_fail(error, "The %s grid's spacing is %g; expected a positive, finite number.", name, spacing);
    return true;
}

double mat_eam_total_samples(const MatEamTables *tables) {
    int radial = mat_eam_num_densities(tables) + mat_eam_num_pairs(tables) * (tables->format == MAT_EAM_ADP ? 3 : 1);
    return (double)tables->num_elements * tables->rho_count + (double)radial * tables->r_count;
}

bool mat_eam_check_shape(const MatEamTables *tables, MatError *error) {
    int n = tables->num_elements;
    if ((unsigned)tables->format > MAT_EAM_CD)
        return mat_fail(error, "There is no EAM format %d.", (int)tables->format);
    if (n < 1 || n > MAT_EAM_MAX_ELEMENTS)
        return mat_fail(error, "The potential has %d elements; expected from 1 to the limit of %d.", n,
                        MAT_EAM_MAX_ELEMENTS);
    if (!check_grid("density", tables->rho_count, tables->rho_spacing, error) ||
        !check_grid("distance", tables->r_count, tables->r_spacing, error))
        return false;
    if (!(tables->cutoff > 1e-50 && tables->cutoff < 1e50))
        return mat_fail(error, "The cutoff is %g; expected a positive, finite number.", tables->cutoff);
    double total = mat_eam_total_samples(tables);
    if (total > MAT_EAM_MAX_TOTAL_SAMPLES)
        return mat_fail(error, "The tables hold %.0f values in all; expected no more than the limit of %d.", total,
                        MAT_EAM_MAX_TOTAL_SAMPLES);
    if (tables->format == MAT_EAM_CD && (n < 2 || tables->num_mixing < 1 || tables->num_mixing > MAT_EAM_MAX_MIXING))
        return mat_fail(error, "An eam/cd potential needs two elements or more, and from 1 to %d coefficients of h(x).",
                        MAT_EAM_MAX_MIXING);
    return true;
}

static bool allocate_samples(double **samples, int tables, int count, MatError *error) {
    *samples = mat_allocate((size_t)tables * (size_t)count, sizeof **samples, error);
    return *samples != NULL;
}

bool mat_eam_tables_allocate(MatEamTables *t, MatError *error) {
    if (!mat_eam_check_shape(t, error))
        return false;
    size_t n = (size_t)t->num_elements;
    t->atomic_numbers = mat_allocate(n, sizeof *t->atomic_numbers, error);
    /* The pointers, and after them room for each name. */
    t->names = (char **)mat_allocate(n, sizeof *t->names + MAT_EAM_MAX_NAME + 1, error);
    if (!t->atomic_numbers || !t->names)
        return false;
    for (size_t i = 0; i < n; i++)
        t->names[i] = (char *)(t->names + n) + i * (MAT_EAM_MAX_NAME + 1);
    int pairs = mat_eam_num_pairs(t);
    return allocate_samples(&t->masses, 1, t->num_elements, error) &&
           allocate_samples(&t->embedding, t->num_elements, t->rho_count, error) &&
           allocate_samples(&t->density, mat_eam_num_densities(t), t->r_count, error) &&
           allocate_samples(&t->r_phi, pairs, t->r_count, error) &&
           (t->format != MAT_EAM_ADP || (allocate_samples(&t->dipole, pairs, t->r_count, error) &&
                                         allocate_samples(&t->quadrupole, pairs, t->r_count, error))) &&
           (t->format != MAT_EAM_CD || allocate_samples(&t->mixing, 1, t->num_mixing, error));
}

void mat_eam_tables_free(MatEamTables *tables) {
    free((void *)tables->names);
    free(tables->atomic_numbers);
    free(tables->masses);
    free(tables->embedding);
    free(tables->density);
    free(tables->r_phi);
    free(tables->dipole);
    free(tables->quadrupole);
    free(tables->mixing);
    *tables = (MatEamTables){0};
}

void mat_eam_extrapolate_start(double *y, int count) {
    int diverging = 0;
    while (diverging < mat_eam_max_diverging(count) && !mat_eam_is_finite_sample(y[diverging]))
        diverging++;
    for (int k = diverging - 1; k >= 0; k--) {
        double extrapolated = 2 * y[k + 1] - y[k + 2];
        y[k] = mat_eam_is_finite_sample(extrapolated) ? extrapolated : y[k + 1];
    }
}

/* A name must survive being written to a file and read back. */
static bool is_valid_name(const char *name) {
    if (!name || !*name || *name == '!' || strlen(name) > MAT_EAM_MAX_NAME)
        return false;
    for (; *name; name++)
        if ((unsigned char)*name <= ' ' || *name == '#')
            return false;
    return true;
}

static bool copy_elements(MatEamTables *to, const MatEamTables *from, MatError *error) {
    if (!from->names || !from->masses)
        return mat_fail(error, "The potential's element names or masses are missing.");
    for (int i = 0; i < from->num_elements; i++) {
        const char *name = from->names[i];
        if (!is_valid_name(name))
            return mat_fail(error,
                            "'%.100s' cannot name an element: use 1 to %d characters, with no spaces or comments.",
                            name ? name : "", MAT_EAM_MAX_NAME);
        for (int j = 0; j < i; j++)
            if (strcmp(name, to->names[j]) == 0)
                return mat_fail(error, "Two elements are both named '%s'. Give each its own name.", name);
        if (!(from->masses[i] >= 0 && isfinite(from->masses[i])))
            return mat_fail(error, "The mass of %s is %g; it must be finite and not negative.", name, from->masses[i]);
        memcpy(to->names[i], name, strlen(name) + 1);
        to->masses[i] = from->masses[i];
        to->atomic_numbers[i] = from->atomic_numbers ? from->atomic_numbers[i] : 0;
    }
    return true;
}

static bool copy_mixing(MatEamTables *to, const MatEamTables *from, MatError *error) {
    for (int k = 0; k < to->num_mixing; k++) {
        if (!from->mixing || !mat_eam_is_finite_sample(from->mixing[k]))
            return mat_fail(error, "Coefficient %d of h(x) is missing or not finite.", k);
        to->mixing[k] = from->mixing[k];
    }
    return true;
}

static bool set_density_range(MatEamTables *t, MatError *error) {
    double span = (t->rho_count - 1) * t->rho_spacing;
    if (t->rho_max == 0)
        t->rho_max = t->rho_min + span;
    double highest_start = t->format == MAT_EAM_HE ? t->rho_spacing / 2 : 0;
    if (!(t->rho_min <= highest_start && t->rho_max > 0) || (t->format != MAT_EAM_HE && t->rho_min != 0))
        return mat_fail(error, "The densities run from %g to %g. They must start at 0, or below it for eam/he.",
                        t->rho_min, t->rho_max);
    /* Regridding funcfl files ends the table up to one and a half steps short of rho_max. */
    if (!(fabs(t->rho_max - t->rho_min - span) <= 2 * t->rho_spacing))
        return mat_fail(error, "The largest density is %g, but the table ends at %g.", t->rho_max, t->rho_min + span);
    return true;
}

/* All the tables of one function: F, f, r phi, u or w. */
typedef struct {
    const char *name;
    int num_tables, count;
    double spacing, scale;
    const double *given;
    double *samples;
    MatSpline **splines;
} Function;

static bool build_splines(const Function *f, MatError *error) {
    if (!f->given)
        return mat_fail(error, "The potential's %s tables are missing.", f->name);
    *f->splines = mat_allocate((size_t)f->num_tables, sizeof **f->splines, error);
    if (!*f->splines)
        return false;
    for (int i = 0; i < f->num_tables; i++) {
        size_t offset = (size_t)i * (size_t)f->count;
        double *y = memcpy(f->samples + offset, f->given + offset, (size_t)f->count * sizeof *y);
        mat_eam_extrapolate_start(y, f->count);
        for (int k = 0; k < f->count; k++)
            if (!mat_eam_is_finite_sample(y[k]))
                return mat_fail(error, "Value %d of %s table %d is %g; it must be finite.", k, f->name, i, y[k]);
        if (!mat_spline_create(&(*f->splines)[i], y, f->count, f->spacing, f->scale, error))
            return false;
    }
    return true;
}

/* eam/he has no cubic of its own on the first interval: it extrapolates the second. */
static void extend_second_interval(MatSpline *spline) {
    const double *c = spline->rows[1];
    spline->rows[0][0] = c[0] - c[1] + c[2] - c[3];
    spline->rows[0][1] = c[1] - 2 * c[2] + 3 * c[3];
    spline->rows[0][2] = c[2] - 3 * c[3];
    spline->rows[0][3] = c[3];
}

static bool build_all_splines(MatEamPotential *p, const MatEamTables *given, MatError *error) {
    MatEamTables *t = &p->tables;
    int n = t->num_elements, pairs = mat_eam_num_pairs(t), count = t->r_count;
    double dr = t->r_spacing * MAT_ANGSTROM, dipole_scale = sqrt(MAT_EV) / MAT_ANGSTROM;
    const Function functions[] = {
        {"embedding", n, t->rho_count, t->rho_spacing, MAT_EV, given->embedding, t->embedding, &p->embedding},
        {"density", mat_eam_num_densities(t), count, dr, 1, given->density, t->density, &p->density},
        {"pair", pairs, count, dr, MAT_EV * MAT_ANGSTROM, given->r_phi, t->r_phi, &p->r_phi},
        {"dipole", pairs, count, dr, dipole_scale, given->dipole, t->dipole, &p->dipole},
        {"quadrupole", pairs, count, dr, dipole_scale / MAT_ANGSTROM, given->quadrupole, t->quadrupole, &p->quadrupole},
    };
    for (int i = 0; i < (t->format == MAT_EAM_ADP ? 5 : 3); i++)
        if (!build_splines(&functions[i], error))
            return false;
    for (int i = 0; i < n && t->format == MAT_EAM_HE; i++)
        extend_second_interval(&p->embedding[i]);
    return true;
}

MatEamPotential *mat_eam_create(const MatEamTables *tables, MatError *error) {
    MatEamPotential *potential = mat_allocate(1, sizeof *potential, error);
    if (!potential)
        return NULL;
    potential->cutoff = tables->cutoff * MAT_ANGSTROM;
    MatEamTables *own = &potential->tables;
    *own = (MatEamTables){.format = tables->format,
                          .num_elements = tables->num_elements,
                          .rho_count = tables->rho_count,
                          .r_count = tables->r_count,
                          .rho_spacing = tables->rho_spacing,
                          .r_spacing = tables->r_spacing,
                          .cutoff = tables->cutoff,
                          .rho_min = tables->rho_min,
                          .rho_max = tables->rho_max,
                          .num_mixing = tables->format == MAT_EAM_CD ? tables->num_mixing : 0};
    if (mat_eam_tables_allocate(own, error) && set_density_range(own, error) && copy_elements(own, tables, error) &&
        copy_mixing(own, tables, error) && build_all_splines(potential, tables, error))
        return potential;
    mat_eam_destroy(potential);
    return NULL;
}

static void destroy_splines(MatSpline *splines, int count) {
    for (int i = 0; i < count; i++)
        mat_spline_destroy(&splines[i]);
    free(splines);
}

void mat_eam_destroy(MatEamPotential *potential) {
    if (!potential)
        return;
    MatEamTables *t = &potential->tables;
    if (potential->embedding)
        destroy_splines(potential->embedding, t->num_elements);
    if (potential->density)
        destroy_splines(potential->density, mat_eam_num_densities(t));
    MatSpline *by_pair[] = {potential->r_phi, potential->dipole, potential->quadrupole};
    for (int i = 0; i < 3; i++)
        if (by_pair[i])
            destroy_splines(by_pair[i], mat_eam_num_pairs(t));
    mat_eam_tables_free(t);
    free(potential);
}

int mat_eam_find_element(const MatEamPotential *potential, const char *name, MatError *error) {
    return mat_find_element((const char *const *)potential->tables.names, potential->tables.num_elements, name, error);
}

MatSample mat_eam_embedding(const MatEamPotential *potential, int element, double rho) {
    const MatEamTables *t = &potential->tables;
    bool below = t->format == MAT_EAM_HE && rho < t->rho_min;
    MatSample f = mat_spline_at(&potential->embedding[element], below ? 0 : rho - t->rho_min);
    if (below)
        f.value += f.slope * (rho - t->rho_min);
    else if (rho > t->rho_max)
        f.value += f.slope * (rho - t->rho_max);
    return f;
}

bool mat_eam_is_past_table(const MatEamPotential *potential, double rho) {
    const MatEamTables *t = &potential->tables;
    return rho > t->rho_max || (t->format == MAT_EAM_HE && rho < t->rho_min);
}

MatSample mat_eam_density(const MatEamPotential *potential, int source, int host, double r) {
    return mat_spline_at(&potential->density[mat_eam_density_index(&potential->tables, source, host)], r);
}

MatSample mat_eam_pair(const MatEamPotential *potential, int a, int b, double r) {
    MatSample z = mat_spline_at(&potential->r_phi[mat_pair_index(a, b)], r);
    double phi = z.value / r;
    return (MatSample){phi, (z.slope - phi) / r};
}

MatSample mat_eam_mixing(const MatEamPotential *potential, double concentration) {
    MatSample sum = {0, 0};
    for (int k = potential->tables.num_mixing - 1; k >= 0; k--)
        sum =
            (MatSample){sum.value * concentration + potential->tables.mixing[k], sum.slope * concentration + sum.value};
    return sum;
}
