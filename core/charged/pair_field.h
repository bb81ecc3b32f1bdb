/* The interactions of a ChargedPairForce, as functions of distance. A field never changes once made. */
#ifndef MAT_PAIR_FIELD_H
#define MAT_PAIR_FIELD_H

#include "core/model/model.h"
#include "core/pme/ewald_split.h"

MAT_BEGIN_C

#define MAT_MAX_TABULATED_VALUES 1000000

/* Closer than this, every function keeps the value and the slope that it has here, so that all stay finite. */
#define MAT_PAIR_MIN_DISTANCE 1e-6

typedef enum {
    MAT_COULOMB_NONE,
    MAT_COULOMB_CUTOFF,
    MAT_COULOMB_DEBYE,
    MAT_COULOMB_WOLF,
    MAT_COULOMB_DSF,
    MAT_COULOMB_PME
} MatCoulombMethod;

/* Serialized XML stores these by name. Parameters are in the order given. */
typedef enum {
    MAT_FORM_LENNARD_JONES,      /* epsilon, sigma */
    MAT_FORM_BUCKINGHAM,         /* A, rho, C */
    MAT_FORM_BORN_MAYER_HUGGINS, /* A, rho, sigma, C, D */
    MAT_FORM_MORSE,              /* D, a, r0 */
    MAT_FORM_ZBL,                /* Z1, Z2 */
    MAT_FORM_TABULATED,          /* r_first, r_last, then the evenly spaced energies */
    MAT_FORM_EXPRESSION          /* none: see MatPairTerm.expression */
} MatPairForm;

typedef enum { MAT_MIXING_NONE, MAT_MIXING_LORENTZ_BERTHELOT, MAT_MIXING_GEOMETRIC } MatMixingRule;

typedef struct {
    int type1, type2;
    MatPairForm form;
    int num_parameters;
    const double *parameters;
    double cutoff;       /* 0 means the force's */
    bool shift;          /* subtract the energy at the cutoff */
    double switch_start; /* negative means no switch */
    /* Gives the energy and its first two derivatives. It must be thread-safe, and its data must outlive the field. */
    void (*expression)(const void *data, double r, double derivatives[3]);
    const void *expression_data;
} MatPairTerm;

/* The extremes of the charges that one type carries. From afar a particle acts with the net charge of itself and the
 * partners that its exceptions screen, as a shell does with its core's. */
typedef struct {
    double own[2];
    double own_or_net[2];
} MatChargeRange;

typedef struct {
    int num_types;
    const char *const *type_names;
    double cutoff;
    MatCoulombMethod method;
    double damping; /* alpha for Wolf and DSF, kappa for Debye */
    double dielectric, ewald_tolerance;
    MatMixingRule mixing;
    bool tail_correction;
    int num_terms;
    const MatPairTerm *terms;
    /* These place the collapse walls, and nothing else. */
    const MatChargeRange *charges; /* by type */
    bool has_other_forces;         /* that may keep a pair apart */
} MatPairSettings;

typedef struct MatPairField MatPairField;

/* Checks one term on its own, so that a caller can refuse it when it is added. */
bool mat_pair_term_check(const MatPairTerm *term, MatError *error);
const char *mat_pair_form_name(MatPairForm form);

/* Checks the types and the terms, and copies the settings. charged_settings.c has the checks on the rest. */
MatPairField *mat_pair_field_create(const MatPairSettings *settings, MatError *error);
void mat_pair_field_destroy(MatPairField *field);
const MatPairSettings *mat_pair_field_settings(const MatPairField *field);

/* The distance at and past which nothing acts: the largest cutoff in use. */
double mat_pair_field_range(const MatPairField *field);

/* The sum of the terms between two types, each within its own cutoff. Inside the collapse radius it is a wall. */
MatSample mat_pair_short_range(const MatPairField *field, int a, int b, double r);

/* Closer than this, the pair has crossed a barrier and is collapsing. 0 if the pair has none. */
double mat_pair_collapse_radius(const MatPairField *field, int a, int b);

/* The ascending distances at which mat_pair_short_range is not smooth. The last is where it ends; a pair without
 * terms has none. Returns their number. */
int mat_pair_breaks(const MatPairField *field, int a, int b, const double **breaks);

/* The direct-space Coulomb energy of two unit charges, with the dielectric. 0 at and past the force's cutoff. */
MatSample mat_pair_coulomb(const MatPairField *field, double r);

/* The same for an exception with this Coulomb scale, which replaces mat_pair_coulomb for that pair. */
MatSample mat_pair_scaled_coulomb(const MatPairField *field, double scale, double r);

/* NULL unless the method is PME. */
const MatEwaldSplit *mat_pair_ewald_split(const MatPairField *field);

/* A particle's self energy is this times its charge squared. */
double mat_pair_self_energy(const MatPairField *field);

/* Terms that depend on the volume alone: the tail correction and PME's neutralizing background. A particle of type a
 * and charge q has the energy (by_type[a] + q * by_charge) / V, and likewise each diagonal component of its virial. */
typedef struct {
    double *energy_by_type, *virial_by_type; /* the caller supplies num_types values for each */
    double energy_by_charge, virial_by_charge;
} MatVolumeTerms;
void mat_pair_volume_terms(const MatPairField *field, const int *type_counts, double net_charge, MatVolumeTerms *terms);

MAT_END_C
#endif
