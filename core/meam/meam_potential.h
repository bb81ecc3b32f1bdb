/* A modified embedded-atom potential: its parameters, and the tables that the platforms evaluate. */
#ifndef MAT_MEAM_POTENTIAL_H
#define MAT_MEAM_POTENTIAL_H

#include "core/meam/meam_files.h"
#include "core/model/model.h"

MAT_BEGIN_C

typedef struct {
    MatMeamParameters parameters;
    MatRemarks remarks;
    const char *names[MAT_MEAM_MAX_ELEMENTS];

    /* In nm and kJ/mol. */
    MatMeamSettings settings;
    double *constants;      /* an Element of meam_terms.h for each */
    double (*limits)[2];    /* [pair's first][its second][screener]: Cmax, and 1 / (Cmax - Cmin) */
    double (*pair_rows)[4]; /* [mat_pair_index][MAT_MEAM_ROWS]: phi, as in MatSpline */
    bool has_steps;         /* some screening goes from all to nothing at once */
} MatMeamPotential;

/* Fills a potential that is all zeros, and must then stay where it is. The rest is as for mat_meam_read. Destroy it
 * whether or not this succeeds. */
bool mat_meam_create(MatMeamPotential *potential, MatMeamText library, MatMeamText file, const char *const *names,
                     int num_names, MatError *error);
void mat_meam_destroy(MatMeamPotential *potential);

/* The pair potential of elements a <= b, before it is tabulated. The constants must be there. */
double mat_meam_pair_energy(const MatMeamPotential *potential, int a, int b, double r);

/* The density of order 0 in an element's own reference structure at rest. It needs all its constants but this one. */
double mat_meam_reference_density(const MatMeamPotential *potential, int element);

/* A model with no particles yet. */
MatModel mat_meam_model(const MatMeamPotential *potential);

static inline const MatMeamPotential *mat_meam_of(const MatModel *model) {
    return (const MatMeamPotential *)model->potential;
}

/* One of the kinds of virial in meam_job.h. */
static inline int mat_meam_virial_for(const MatRequest *request) {
    return request->heat_flux          ? MAT_MEAM_VIRIAL_TO_MOVER
           : request->particle_virials ? MAT_MEAM_VIRIAL_SHARED
           : request->virial           ? MAT_MEAM_VIRIAL_TO_OWNER
                                       : MAT_MEAM_NO_VIRIAL;
}

MAT_END_C
#endif
