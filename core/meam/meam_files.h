/* Reads the library and the parameter file of LAMMPS's `pair_style meam`. Everything here is in Å and eV. */
#ifndef MAT_MEAM_FILES_H
#define MAT_MEAM_FILES_H

#include "core/meam/meam_job.h"
#include "core/meam/meam_lattice.h"
#include "core/text/remarks.h"
#include "core/text/text_scanner.h"

MAT_BEGIN_C

enum { MAT_MEAM_NAME_SIZE = 64 };

/* One entry of a library, with its numbers in their order there. */
typedef struct {
    char name[MAT_MEAM_NAME_SIZE];
    int line, lattice; /* -1 if that is not known */
    double coordination, atomic_number, mass;
    double alpha, beta[4], lattice_constant, cohesive_energy, embedding_scale;
    double t[4], density_scale, g_form;
} MatMeamEntry;

typedef struct {
    MatMeamEntry *entries; /* the first of each name; free them whether or not the parsing succeeds */
    int count;
} MatMeamLibrary;

/* The rest are named as in the parameter file. Whole numbers are doubles too. */
typedef struct {
    double ec, delta, alpha, re, attrac, repuls, lattce, nn2, zbl, theta;
    double cmin[MAT_MEAM_MAX_ELEMENTS], cmax[MAT_MEAM_MAX_ELEMENTS]; /* by the element that screens the pair */
} MatMeamPair;

typedef struct {
    int num_elements;
    MatMeamEntry elements[MAT_MEAM_MAX_ELEMENTS];
    double rc, delr, gsmooth_factor, augt1, ialloy, mixture_ref_t, erose_form, emb_lin_neg, bkgd_dyn;
    double rho0[MAT_MEAM_MAX_ELEMENTS];
    MatMeamPair pairs[MAT_MEAM_MAX_ELEMENTS][MAT_MEAM_MAX_ELEMENTS];
} MatMeamParameters;

bool mat_meam_parse_library(MatScanner text, MatMeamLibrary *library, MatError *error);

/* Whether an entry can be used. A library may hold others that cannot. */
bool mat_meam_check_entry(const MatMeamEntry *entry, MatError *error);

/* The distance between nearest neighbors. */
double mat_meam_bond_of(const MatMeamEntry *entry);

/* Sets what the file gives, and every other number to NaN. Indices may go up to `most_elements`, and `highest_index`
 * gets the highest that is used. */
bool mat_meam_parse_parameters(MatScanner text, int most_elements, MatMeamParameters *parameters, int *highest_index,
                               MatError *error);

/* Takes a word that names a structure. Returns -1, and takes nothing, if it is not one. */
int mat_meam_scan_lattice(MatScanner *text);

/* A file's contents. The path is only for messages. */
typedef struct {
    const char *path, *text;
    size_t size;
} MatMeamText;

/* Gives every parameter its value, from the files or by default. With no `names`, it takes the library's. */
bool mat_meam_read(MatMeamText library, MatMeamText file, const char *const *names, int num_names,
                   MatMeamParameters *parameters, MatRemarks *remarks, MatError *error);

MAT_END_C
#endif
