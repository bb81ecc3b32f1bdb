/* An embedded-atom potential of any family. It never changes once made, so threads and Contexts can share it. */
#ifndef MAT_EAM_POTENTIAL_H
#define MAT_EAM_POTENTIAL_H

#include "core/model/model.h"
#include "core/tables/spline.h"
#include "core/text/remarks.h"

MAT_BEGIN_C

/* Limits, far above what published potentials need. */
enum {
    MAT_EAM_MAX_ELEMENTS = 128,
    MAT_EAM_MAX_SAMPLES = 2000000,        /* in one table */
    MAT_EAM_MAX_TOTAL_SAMPLES = 40000000, /* in all tables together */
    MAT_EAM_MAX_MIXING = 32,
    MAT_EAM_MAX_NAME = 63,
};

typedef enum { MAT_EAM_FUNCFL, MAT_EAM_ALLOY, MAT_EAM_FS, MAT_EAM_HE, MAT_EAM_ADP, MAT_EAM_CD } MatEamFormat;

/* The samples as a file holds them, in Å and eV. These alone define a potential. */
typedef struct {
    MatEamFormat format;
    int num_elements;
    char **names;
    int *atomic_numbers;
    double *masses;
    int rho_count, r_count;
    double rho_spacing, r_spacing, cutoff;
    double rho_min, rho_max; /* rho_min is the first sample's density: 0 except for eam/he */
    double *embedding;       /* [element][rho_count] */
    double *density;         /* fs and he: [source][host][r_count]; otherwise [source][r_count] */
    double *r_phi;           /* [mat_pair_index(a, b)][r_count] */
    double *dipole;          /* adp's u, laid out as r_phi; otherwise NULL */
    double *quadrupole;      /* adp's w, likewise */
    int num_mixing;          /* cd's h(x) = sum of mixing[k] x^k; otherwise 0 */
    double *mixing;
} MatEamTables;

/* The splines are in nm and kJ/mol, and are laid out as the samples are. Densities keep the file's scale. */
typedef struct {
    MatEamTables tables;
    double cutoff;
    MatSpline *embedding; /* of rho - rho_min; mat_eam_embedding continues it beyond the table */
    MatSpline *density, *r_phi;
    MatSpline *dipole, *quadrupole; /* scaled so that |mu|^2 / 2 and Lambda:Lambda / 2 are in kJ/mol */
    MatRemarks remarks;
} MatEamPotential;

static inline bool mat_eam_density_depends_on_host(const MatEamTables *tables) {
    return tables->format == MAT_EAM_FS || tables->format == MAT_EAM_HE;
}

static inline int mat_eam_density_index(const MatEamTables *tables, int source, int host) {
    return mat_eam_density_depends_on_host(tables) ? source * tables->num_elements + host : source;
}

static inline int mat_eam_num_pairs(const MatEamTables *tables) {
    return tables->num_elements * (tables->num_elements + 1) / 2;
}

static inline int mat_eam_num_densities(const MatEamTables *tables) {
    return tables->num_elements * (mat_eam_density_depends_on_host(tables) ? tables->num_elements : 1);
}

/* The LAMMPS pair style that reads this format. */
const char *mat_eam_format_name(MatEamFormat format);

/* Checks the format, the counts and the grids, and touches no array. Call it before allocating for them. */
bool mat_eam_check_shape(const MatEamTables *tables, MatError *error);

/* Allocates zeroed arrays for tables whose shape is set. Free them even if this fails. */
bool mat_eam_tables_allocate(MatEamTables *tables, MatError *error);
void mat_eam_tables_free(MatEamTables *tables);

double mat_eam_total_samples(const MatEamTables *tables);

/* Some programs write the largest double for infinity, and a spline through that would overflow. */
static inline bool mat_eam_is_finite_sample(double sample) {
    return sample > -1e100 && sample < 1e100;
}

/* How many samples at the start of a table, where formulas diverge, need not be finite. They are extrapolated. */
static inline int mat_eam_max_diverging(int count) {
    return 1 + count / 100;
}

void mat_eam_extrapolate_start(double *samples, int count);

/* Checks and copies the tables, and builds their splines. A rho_max of 0 stands for the end of the table. */
MatEamPotential *mat_eam_create(const MatEamTables *tables, MatError *error);
void mat_eam_destroy(MatEamPotential *potential);

/* Reads one file of any format, or mixes several funcfl files. `names` replaces the files' own unless it is NULL. */
MatEamPotential *mat_eam_read(const char *const *paths, int num_paths, const char *const *names, int num_names,
                              MatError *error);
/* Writes the potential's own format, and setfl for funcfl. A setfl potential becomes eam/fs if the path ends in ".fs".
 * A failure leaves what was at the path untouched. */
bool mat_eam_write(const MatEamPotential *potential, const char *path, MatError *error);
MatEamPotential *mat_eam_zhou2004(const char *const *names, int num_names, MatError *error);

/* A copy in which two atoms repel by ZBL alone below `inner`, and nothing changes from `outer` on. If `atomic_numbers`
 * is NULL, the elements' names give them. */
MatEamPotential *mat_eam_with_zbl(const MatEamPotential *potential, double inner, double outer,
                                  const int *atomic_numbers, MatError *error);

/* eam/cd's h(x), which scales the pairs between the first two elements. */
MatSample mat_eam_mixing(const MatEamPotential *potential, double concentration);

/* The element's index, or -1 with an error that lists the known ones. */
int mat_eam_find_element(const MatEamPotential *potential, const char *name, MatError *error);

/* F(rho), continued beyond the table at both ends. */
MatSample mat_eam_embedding(const MatEamPotential *potential, int element, double rho);
bool mat_eam_is_past_table(const MatEamPotential *potential, double rho);

/* These two ignore the cutoff, and need r > 0. */
MatSample mat_eam_density(const MatEamPotential *potential, int source, int host, double r);
MatSample mat_eam_pair(const MatEamPotential *potential, int a, int b, double r);

MAT_END_C
#endif
