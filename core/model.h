/* What every platform is given, is asked for, and answers. */
#ifndef MAT_MODEL_H
#define MAT_MODEL_H

#include "core/eam_potential.h"
#include "core/pair_field.h"

MAT_BEGIN_C

/* The type of a particle that takes no part. */
#define MAT_NO_TYPE (-1)

/* Past this many neighbors an atom within the cutoff, a platform refuses the system before allocating a list. */
#define MAT_MAX_NEIGHBORS 20000

/* The largest force component, in kJ/mol/nm, that dynamics accepts: 2^62 in OpenMM's fixed point. */
#define MAT_MAX_FORCE 1073741824.0

/* Past this many boxes out along a periodic axis, rounding leaves a particle no place within the box. */
#define MAT_MAX_BOXES_OUT 1e12

/* Scales the nearest image of one pair. Its other images interact in full. */
typedef struct {
    int particle1, particle2;
    double coulomb_scale, pair_scale;
} MatException;

/* One force's parameters, already checked. Exactly one of `eam` and `pair` is set.
 *
 * A model stays valid until the update that replaces it has returned, so an engine can compare the two. `eam` and
 * `pair` keep their addresses for as long as their contents are the same. */
typedef struct {
    const MatEamPotential *eam;
    const MatPairField *pair;
    bool periodic[3];
    int num_particles;
    const int *types;
    const double *charges; /* pair only; 0 for a particle that takes no part */
    int num_exceptions;
    const MatException *exceptions;
    int pme_grid[3]; /* PME only: the smallest mesh that meets the tolerance in the System's default box */
} MatModel;

typedef struct {
    bool forces; /* add them to the Context's; if false, leave the Context's untouched */
    bool energy, virial;
    /* The evaluation is known to drive a step. A GPU then does not wait for its hazards, but fails in its next one. */
    bool dynamics;
    bool moving;               /* the atoms seem to be following their velocities: a hint for the lists */
    double *particle_energies; /* [N] to fill, in the user's order, or NULL */
    double *particle_virials;  /* [N][3][3], likewise; [a][b] is d_a f_b */
} MatRequest;

/* What the minimizer can back away from, but dynamics must not go through. Each names one case, of maybe many. */
typedef struct {
    bool collapsed; /* `pair` is `distance` apart, inside its barrier */
    int pair[2];
    double distance;
    bool overflowed; /* the force on `particle` is past MAT_MAX_FORCE */
    bool clipped;    /* and the platform could not hold it, so the Context has a smaller one */
    int particle;
} MatHazards;

typedef struct {
    double energy;
    double virial[3][3];
    MatHazards hazards;
} MatTotals;

typedef enum {
    MAT_PHASE_CHECK,
    MAT_PHASE_SORT,
    MAT_PHASE_LIST_BUILD,
    MAT_PHASE_PRUNE,
    MAT_PHASE_DENSITY,
    MAT_PHASE_FORCE,
    MAT_PHASE_PME,
    MAT_NUM_PHASES
} MatPhase;

typedef struct {
    long long list_builds;
    double neighbors_per_atom;      /* listed, counting each pair for both of its atoms */
    long long atoms_past_table;     /* at the last evaluation */
    double table_error;             /* the worst force error of a resampled table, or 0 if none is used */
    long long bytes;                /* held on the device, or on the host for a host platform */
    double seconds[MAT_NUM_PHASES]; /* summed while timing is on */
} MatStatistics;

static inline double mat_model_range(const MatModel *model) {
    return model->eam ? model->eam->cutoff : mat_pair_field_range(model->pair);
}

static inline int mat_model_num_types(const MatModel *model) {
    return model->eam ? model->eam->tables.num_elements : mat_pair_field_settings(model->pair)->num_types;
}

MAT_END_C
#endif
