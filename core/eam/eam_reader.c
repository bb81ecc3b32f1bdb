/* Makes a potential from parsed files: names their elements, and mixes funcfl files. */
#include "core/eam/eam_parser.h"
#include "core/model/elements.h"
#include "core/text/text_scanner.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Hartree times Bohr in eV Å, rounded as it was when the funcfl potentials were fitted. */
static const double FUNCFL_COULOMB = 27.2 * 0.529;

/* The cubic through the four samples around x. */
static double resample(const double *y, int count, double spacing, double x) {
    double k = fmin(fmax(floor(x / spacing), 1), count - 3), t = fmin(x / spacing - k, 2);
    y += (int)k;
    return -t * (t - 1) * (t - 2) / 6 * y[-1] + (t * t - 1) * (t - 2) / 2 * y[0] - t * (t + 1) * (t - 2) / 2 * y[1] +
           t * (t * t - 1) / 6 * y[2];
}

static void resample_element(MatEamTables *mixed, const MatEamFile *files, int a) {
    const MatEamTables *own = &files[a].tables;
    size_t rho_count = (size_t)mixed->rho_count, r_count = (size_t)mixed->r_count;
    mixed->atomic_numbers[a] = own->atomic_numbers[0];
    mixed->masses[a] = own->masses[0];
    for (size_t k = 0; k < rho_count; k++)
        mixed->embedding[(size_t)a * rho_count + k] =
            resample(own->embedding, own->rho_count, own->rho_spacing, (double)k * mixed->rho_spacing);
    for (size_t k = 0; k < r_count; k++) {
        double r = (double)k * mixed->r_spacing, charge = resample(own->r_phi, own->r_count, own->r_spacing, r);
        mixed->density[(size_t)a * r_count + k] = resample(own->density, own->r_count, own->r_spacing, r);
        for (int b = 0; b <= a; b++) {
            const MatEamTables *other = &files[b].tables;
            mixed->r_phi[(size_t)mat_pair_index(a, b) * r_count + k] =
                FUNCFL_COULOMB * charge * resample(other->r_phi, other->r_count, other->r_spacing, r);
        }
    }
}

/* Puts funcfl files on one grid. LAMMPS does so even for a single file, which costs it its last sample. */
static bool mix_funcfl(MatEamTables *mixed, MatEamFile *files, int num_files, MatError *error) {
    *mixed = (MatEamTables){.format = MAT_EAM_FUNCFL, .num_elements = num_files};
    double r_max = 0;
    for (int i = 0; i < num_files; i++) {
        MatEamTables *t = &files[i].tables;
        if (t->format != MAT_EAM_FUNCFL) {
            mat_fail(error, "Only funcfl files can be mixed, and %s is an %s file.", files[i].path,
                     mat_eam_format_name(t->format));
            return false;
        }
        mat_eam_extrapolate_start(t->embedding, t->rho_count);
        mat_eam_extrapolate_start(t->density, t->r_count);
        mat_eam_extrapolate_start(t->r_phi, t->r_count);
        mixed->rho_spacing = fmax(mixed->rho_spacing, t->rho_spacing);
        mixed->r_spacing = fmax(mixed->r_spacing, t->r_spacing);
        mixed->rho_max = fmax(mixed->rho_max, t->rho_max);
        mixed->cutoff = fmax(mixed->cutoff, t->cutoff);
        r_max = fmax(r_max, (t->r_count - 1) * t->r_spacing);
    }
    mixed->rho_count = (int)lround(mixed->rho_max / mixed->rho_spacing);
    mixed->r_count = (int)lround(r_max / mixed->r_spacing);
    if (!mat_eam_tables_allocate(mixed, error))
        return false;
    for (int i = 0; i < num_files; i++)
        resample_element(mixed, files, i);
    return true;
}

static bool is_taken(const MatEamTables *t, int element) {
    for (int i = 0; i < element; i++)
        if (strcmp(t->names[i], t->names[element]) == 0)
            return true;
    return false;
}

static bool name_from_atomic_number(MatEamTables *t, int element, const char *path, MatError *error) {
    int z = t->atomic_numbers[element];
    const char *symbol = mat_element_symbol(z);
    if (!symbol)
        return mat_fail(
            error, "%s names no elements, and %d is no atomic number. Pass the element names with the path.", path, z);
    memcpy(t->names[element], symbol, strlen(symbol) + 1);
    if (is_taken(t, element))
        return mat_fail(error,
                        "%s names no elements, and two have atomic number %d. Pass the element names with the path.",
                        path, z);
    return true;
}

static bool complete_names(MatEamTables *t, const MatEamFile *files, MatRemarks *remarks, MatError *error) {
    bool funcfl = t->format == MAT_EAM_FUNCFL;
    if (!funcfl && !t->names[0][0])
        mat_add_note(remarks, "The file names no elements; the names come from the atomic numbers.");
    for (int i = 0; i < t->num_elements; i++) {
        char *name = t->names[i];
        if (!name[0] && !name_from_atomic_number(t, i, files[funcfl ? i : 0].path, error))
            return false;
        if (is_taken(t, i)) { /* LAMMPS gives the name to the first */
            size_t length = strlen(name);
            snprintf(name + length, MAT_EAM_MAX_NAME + 1 - length, "_%d", i + 1);
            mat_add_note(remarks, "Element %d has the name of an earlier one, and was renamed %s.", i + 1, name);
        }
    }
    return true;
}

static MatEamPotential *create_named(MatEamTables tables, const MatEamFile *files, const char *const *names,
                                     int num_names, MatRemarks *remarks, MatError *error) {
    if (names && num_names != tables.num_elements) {
        mat_fail(error, "%s: expected one name for each of the potential's %d elements, but got %d.", files[0].path,
                 tables.num_elements, num_names);
        return NULL;
    }
    if (names)
        tables.names = (char **)names;
    else if (!complete_names(&tables, files, remarks, error))
        return NULL;
    MatEamPotential *potential = mat_eam_create(&tables, error);
    if (potential) {
        potential->remarks = *remarks;
    } else {
        MatError cause = *error;
        mat_fail(error, "%s: %s", files[0].path, cause.message);
    }
    return potential;
}

MatEamPotential *mat_eam_from_files(MatEamFile *files, int num_files, const char *const *names, int num_names,
                                    MatError *error) {
    MatRemarks remarks = files[0].remarks;
    if (num_files == 1 && files[0].tables.format != MAT_EAM_FUNCFL)
        return create_named(files[0].tables, files, names, num_names, &remarks, error);
    for (int i = 1; i < num_files; i++) {
        const MatRemarks *more = &files[i].remarks;
        mat_add_comment(&remarks, more->comment, more->comment + strlen(more->comment));
        if (more->notes[0])
            mat_add_note(&remarks, "%s: %.*s", files[i].path, (int)strlen(more->notes) - 1, more->notes);
    }
    MatEamTables mixed;
    MatEamPotential *potential = NULL;
    if (mix_funcfl(&mixed, files, num_files, error))
        potential = create_named(mixed, files, names, num_names, &remarks, error);
    mat_eam_tables_free(&mixed);
    return potential;
}

static bool read_file(MatEamFile *file, const char *path, MatError *error) {
    if (!path)
        return mat_fail(error, "The path of a potential file is missing.");
    size_t size;
    char *text = mat_load_file(path, &size, error);
    bool parsed = text && mat_eam_parse(file, path, text, size, error);
    if (text && !parsed && strstr(path, ".meam")) {
        const MatError cause = *error;
        mat_fail(error, "%.900s If this is for MEAM, use MEAMPotential, or --meam in a command.", cause.message);
    }
    free(text);
    return parsed;
}

MatEamPotential *mat_eam_read(const char *const *paths, int num_paths, const char *const *names, int num_names,
                              MatError *error) {
    if (!paths || num_paths < 1 || num_paths > MAT_EAM_MAX_ELEMENTS) {
        mat_fail(error, "Give between 1 and %d potential files, not %d.", MAT_EAM_MAX_ELEMENTS, paths ? num_paths : 0);
        return NULL;
    }
    MatEamFile *files = mat_allocate((size_t)num_paths, sizeof *files, error);
    if (!files)
        return NULL;
    int done = 0;
    while (done < num_paths && read_file(&files[done], paths[done], error))
        done++;
    MatEamPotential *potential = done == num_paths ? mat_eam_from_files(files, done, names, num_names, error) : NULL;
    for (int i = 0; i < num_paths; i++)
        mat_eam_tables_free(&files[i].tables);
    free(files);
    return potential;
}
