/* What every platform is given, is asked for, and answers. */
#ifndef MAT_MODEL_H
#define MAT_MODEL_H

#include "core/common.h"

MAT_BEGIN_C

/* The type of a particle that takes no part. */
#define MAT_NO_TYPE (-1)

#define MAT_MAX_TYPES 256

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

/* A family is a kind of potential, with a Force class of its own. Each platform has a table with a row for each. */
typedef enum {
    MAT_FAMILY_EAM,
    MAT_FAMILY_CHARGED,
    MAT_FAMILY_MEAM,
    MAT_FAMILY_STRUCTURE,
    MAT_FAMILY_SWAPS,
    MAT_NUM_FAMILIES
} MatFamilyId;

typedef struct MatModel MatModel;

/* What the code that all families share needs to know of one. */
typedef struct {
    MatFamilyId id;
    const char *force_name, *type_word; /* for messages */
    bool types_are_elements;
    /* Whatever else can be judged only when the force meets its System. May be NULL. */
    bool (*check)(const MatModel *model, MatError *error);
    /* Closer than this, two types have collapsed onto each other. NULL if none can. */
    double (*collapse_radius)(const MatModel *model, int a, int b);
    /* Whether the energy jumps where a pair crosses a cutoff. */
    bool (*has_jumps)(const MatModel *model);
} MatFamily;

/* One force's parameters, already checked.
 *
 * A model stays valid until the update that replaces it has returned, so an engine can compare the two. `potential`
 * keeps its address for as long as its contents are the same. */
struct MatModel {
    /* The family's own function fills these from its potential. */
    const MatFamily *family;
    const void *potential;
    double range;         /* at and past which nothing acts */
    double table_spacing; /* of the samples that define its functions of distance, or 0 if they are formulas */
    int num_types;
    const char *const *type_names;

    bool periodic[3];
    int num_particles;
    const int *types;
    const double *charges;    /* NULL if the family has none; 0 for a particle that takes no part */
    double electric_field[3]; /* the force on a unit charge */
    int num_exceptions;
    const MatException *exceptions;
    double default_box[3][3]; /* the System's, when the Context was made */
};

/* The strain that took the box of the last trial to this one's: x goes to map x. See volume_trial.h. */
typedef struct {
    double map[3][3], inverse[3][3];
} MatStrain;

typedef struct {
    bool forces; /* add them to the Context's; if false, leave the Context's untouched */
    bool energy, virial;
    /* Hazards are errors, as they are in a step. A GPU then does not wait for them, but fails in its next evaluation or
     * task with sums. */
    bool dynamics;
    bool moving;               /* the atoms seem to be following their velocities: a hint for the lists */
    double *particle_energies; /* [N] to fill, in the user's order, or NULL */
    double *particle_virials;  /* [N][3][3], likewise; [a][b] is d_a f_b */
    /* Keep each particle's energy and virial for MAT_TASK_SUM_HEAT_FLUX. That virial has d ⊗ f in full, but only for
     * the part of the force that comes from the neighbor's energy. For a pair potential it is the usual one. */
    bool heat_flux;
    bool omit_field;          /* leave out the electric field */
    bool omit_field_energy;   /* or only its energy */
    const MatStrain *trial;   /* if not NULL, give the work since the last such evaluation; needs `virial` */
    struct MatSwapRun *swaps; /* all that a model of MAT_FAMILY_SWAPS is asked for: see swap_model.h */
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
    double work; /* of the forces, on all that the particles moved besides the strain */
    MatHazards hazards;
} MatTotals;

typedef enum {
    MAT_PHASE_CHECK,
    MAT_PHASE_SORT,
    MAT_PHASE_LIST_BUILD,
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

/* The place of an unordered pair of types in the order (0,0), (1,0), (1,1), (2,0)... */
static inline int mat_pair_index(int a, int b) {
    return a > b ? a * (a + 1) / 2 + b : b * (b + 1) / 2 + a;
}

static inline bool mat_has_electric_field(const MatModel *model) {
    return model->electric_field[0] != 0 || model->electric_field[1] != 0 || model->electric_field[2] != 0;
}

static inline double mat_collapse_radius(const MatModel *model, int a, int b) {
    return model->family->collapse_radius ? model->family->collapse_radius(model, a, b) : 0;
}

MAT_END_C
#endif
