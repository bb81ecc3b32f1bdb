/* What the tests of potentials and their files share. */
#ifndef POTENTIAL_CHECKS_H
#define POTENTIAL_CHECKS_H

#include "core/eam/eam_parser.h"
#include "tests/core/checks.h"

/* Parses from a buffer of exactly this size, so that ASan sees a read past its end. */
static inline MatEamPotential *parse_bytes(const char *text, size_t size, MatError *error) {
    char *copy = malloc(size ? size : 1);
    CHECK(copy != NULL);
    memcpy(copy, text, size);
    MatEamFile file;
    MatEamPotential *potential = NULL;
    if (mat_eam_parse(&file, "test.eam", copy, size, error))
        potential = mat_eam_from_files(&file, 1, NULL, 0, error);
    mat_eam_tables_free(&file.tables);
    free(copy);
    return potential;
}

static inline MatEamPotential *parse(const char *text) {
    MatError error = {""};
    MatEamPotential *potential = parse_bytes(text, strlen(text), &error);
    check(potential != NULL, error.message, text, __FILE__, __LINE__);
    return potential;
}

static inline bool same_samples(const double *a, const double *b, int num_tables, int count) {
    for (int k = 0; a && b && k < num_tables * count; k++)
        if (a[k] != b[k])
            return false;
    return !a == !b;
}

static inline bool same_tables(const MatEamTables *a, const MatEamTables *b) {
    int n = a->num_elements, pairs = mat_eam_num_pairs(a);
    if (a->format != b->format || n != b->num_elements || a->rho_count != b->rho_count || a->r_count != b->r_count ||
        a->rho_spacing != b->rho_spacing || a->r_spacing != b->r_spacing || a->cutoff != b->cutoff ||
        a->rho_min != b->rho_min || a->rho_max != b->rho_max || a->num_mixing != b->num_mixing)
        return false;
    for (int i = 0; i < n; i++)
        if (strcmp(a->names[i], b->names[i]) != 0 || a->atomic_numbers[i] != b->atomic_numbers[i])
            return false;
    return same_samples(a->masses, b->masses, 1, n) && same_samples(a->embedding, b->embedding, n, a->rho_count) &&
           same_samples(a->density, b->density, mat_eam_num_densities(a), a->r_count) &&
           same_samples(a->r_phi, b->r_phi, pairs, a->r_count) &&
           same_samples(a->dipole, b->dipole, pairs, a->r_count) &&
           same_samples(a->quadrupole, b->quadrupole, pairs, a->r_count) &&
           same_samples(a->mixing, b->mixing, 1, a->num_mixing);
}

/* Small files of each family. Table n holds n.0, n.1 ... n.5, so a value tells where it came from. */
#define TABLE(n) #n ".0 " #n ".1 " #n ".2 " #n ".3\n" #n ".4 " #n ".5\n"
#define COMMENTS "first\nsecond\nthird\n"
#define GRID "6 0.5 6 1.0 5.0"
#define NICKEL "28 58.7 3.52 fcc\n"
#define COPPER "29 63.5 3.61 fcc\n"
#define PAIRS TABLE(7) TABLE(8) TABLE(9)
#define SETFL_BODY NICKEL TABLE(1) TABLE(2) COPPER TABLE(4) TABLE(5) PAIRS
#define FS_BODY NICKEL TABLE(1) TABLE(2) TABLE(3) COPPER TABLE(4) TABLE(5) TABLE(6) PAIRS
#define HEADER COMMENTS "2 Ni Cu\n" GRID
#define FUNCFL "comment\n" COPPER "7 0.5 7 1.0 5.0\n0 -1 -2 -3 -4 -5 -6\n6 5 4 3 2 1 0\n0 1 8 27 64 125 216\n"
#define SETFL HEADER "\n" SETFL_BODY
#define FS HEADER "\n" FS_BODY
#define HE HEADER " 1.5\n" FS_BODY
#define ADP SETFL TABLE(10) TABLE(11) TABLE(12) TABLE(13) TABLE(14) TABLE(15)
#define CD SETFL "# h(x)\n2 1.0 -0.5 0.25\n"

#endif
