/* Writes potentials in the formats that LAMMPS reads. */
#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

#include "core/eam/eam_parser.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Seventeen significant digits identify a double. */
#define EXACT "%.16e"
#define WRITTEN_BY "Written by OpenMM-Materials for pair_style "

enum { VALUES_PER_LINE = 5, MAX_PATH = 4096 };

static void print_tables(FILE *file, const double *tables, int first, int num_tables, int count) {
    const double *value = tables + (size_t)first * (size_t)count;
    for (int table = 0; table < num_tables; table++)
        for (int k = 1; k <= count; k++, value++) /* some releases of LAMMPS refuse subnormal numbers */
            fprintf(file, EXACT "%c", isnormal(*value) ? *value : 0,
                    k % VALUES_PER_LINE == 0 || k == count ? '\n' : ' ');
}

/* The third line keeps the credit of the potential's source, less the two lines that an earlier write put before it. */
static void print_comments(FILE *file, const char *comment, MatEamFormat format) {
    static const char own_lines[] = "UNITS: metal " WRITTEN_BY;
    if (strncmp(comment, own_lines, strlen(own_lines)) == 0) {
        comment += strlen(own_lines);
        comment += strcspn(comment, " ");
    }
    MatRemarks one_line = {0};
    mat_add_comment(&one_line, comment, comment + strlen(comment));
    fprintf(file, "UNITS: metal\n" WRITTEN_BY "%s\n%s\n", mat_eam_format_name(format), one_line.comment);
}

static void print_potential(FILE *file, const MatEamPotential *potential, MatEamFormat format) {
    const MatEamTables *t = &potential->tables;
    int n = t->num_elements, pairs = mat_eam_num_pairs(t);
    print_comments(file, potential->remarks.comment, format);
    fprintf(file, "%d", n);
    for (int i = 0; i < n; i++)
        fprintf(file, " %s", t->names[i]);
    fprintf(file, "\n%d " EXACT " %d " EXACT " " EXACT, t->rho_count, t->rho_spacing, t->r_count, t->r_spacing,
            t->cutoff);
    if (format == MAT_EAM_HE)
        fprintf(file, " " EXACT, t->rho_max);
    fputc('\n', file);
    for (int i = 0; i < n; i++) {
        fprintf(file, "%d " EXACT " 0.0 none\n", t->atomic_numbers[i] > 0 ? t->atomic_numbers[i] : 0, t->masses[i]);
        print_tables(file, t->embedding, i, 1, t->rho_count);
        for (int host = 0; host < (format == MAT_EAM_FS || format == MAT_EAM_HE ? n : 1); host++)
            print_tables(file, t->density, mat_eam_density_index(t, i, host), 1, t->r_count);
    }
    print_tables(file, t->r_phi, 0, pairs, t->r_count);
    if (format == MAT_EAM_ADP) {
        print_tables(file, t->dipole, 0, pairs, t->r_count);
        print_tables(file, t->quadrupole, 0, pairs, t->r_count);
    }
    if (format == MAT_EAM_CD) {
        /* A lone zero coefficient would read as stray zeros after a setfl file, so it is padded to a line. */
        bool padded = t->num_mixing == 1 && t->mixing[0] == 0;
        fprintf(file, "# The degree of h(x), and its coefficients\n%d", padded ? 1 : t->num_mixing - 1);
        for (int k = 0; k < t->num_mixing; k++)
            fprintf(file, " " EXACT, t->mixing[k]);
        fputs(padded ? " 0\n" : "\n", file);
    }
}

static MatEamFormat choose_format(MatEamFormat own, const char *path) {
    if (own != MAT_EAM_FUNCFL && own != MAT_EAM_ALLOY)
        return own;
    const char *extension = strrchr(path, '.');
    return extension && strcmp(extension, ".fs") == 0 ? MAT_EAM_FS : MAT_EAM_ALLOY;
}

/* Fills and closes the descriptor. Returns 0 or an errno. */
static int write_and_close(int descriptor, const MatEamPotential *potential, MatEamFormat format) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    FILE *file = plain ? fdopen(descriptor, "w") : NULL;
    int failure = file ? 0 : errno;
    if (file) {
        locale_t previous = uselocale(plain);
        print_potential(file, potential, format);
        if (fflush(file) != 0 || ferror(file) || fsync(descriptor) != 0)
            failure = errno ? errno : EIO;
        uselocale(previous);
    }
    if ((file ? fclose(file) : close(descriptor)) != 0 && !failure)
        failure = errno;
    if (plain)
        freelocale(plain);
    return failure;
}

/* Writes beside the target and renames, so that the target is always whole. Returns 0 or an errno. */
static int replace_file(const char *target, const struct stat *existing, const MatEamPotential *potential,
                        MatEamFormat format) {
    const char *slash = strrchr(target, '/');
    int folder_length = slash ? (int)(slash + 1 - target) : 0, descriptor = -1;
    char temporary[MAX_PATH];
    for (int attempt = 0; descriptor < 0; attempt++) {
        if (snprintf(temporary, sizeof temporary, "%.*s.potential-%ld-%d.tmp", folder_length, target, (long)getpid(),
                     attempt) >= MAX_PATH)
            return ENAMETOOLONG;
        descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor < 0 && errno != EEXIST)
            return errno;
    }
    if (existing)
        fchmod(descriptor, existing->st_mode & 0777);
    int failure = write_and_close(descriptor, potential, format);
    if (!failure && rename(temporary, target) != 0)
        failure = errno;
    if (failure)
        unlink(temporary);
    return failure;
}

bool mat_eam_write(const MatEamPotential *potential, const char *path, MatError *error) {
    if (!path)
        return mat_fail(error, "The path to write the potential to is missing.");
    struct stat existing;
    bool exists = stat(path, &existing) == 0;
    if (exists && !S_ISREG(existing.st_mode))
        return mat_fail(error, "Cannot write %s: it is not a regular file.", path);
    if (exists && access(path, W_OK) != 0)
        return mat_fail(error, "Cannot write %s: %s.", path, strerror(errno));
    char *resolved = realpath(path, NULL); /* a link stays a link */
    int failure = replace_file(resolved ? resolved : path, exists ? &existing : NULL, potential,
                               choose_format(potential->tables.format, path));
    free(resolved);
    return !failure || mat_fail(error, "Cannot write %s: %s.", path, strerror(failure));
}
