/* One short-range term, ready to evaluate: its form, with its cutoff and its shift or switch. */
#ifndef MAT_PAIR_TERM_H
#define MAT_PAIR_TERM_H

#include "core/charged/pair_field.h"
#include "core/tables/spline.h"

MAT_BEGIN_C

typedef struct {
    MatPairTerm source; /* its parameters must outlive this */
    double cutoff;
    double nearest;                /* closer than this, the form is frozen */
    double offset, cubic, quartic; /* the shift or switch adds offset + cubic t^3 + quartic t^4 */
    MatSpline table;               /* Tabulated only */
} MatTerm;

/* `source` has passed mat_pair_term_check. Destroy the term even if this fails. */
bool mat_term_create(MatTerm *term, const MatPairTerm *source, double force_cutoff, MatError *error);
void mat_term_destroy(MatTerm *term);

MatSample mat_term_at(const MatTerm *term, double r);
MatSample mat_sum_terms(const MatTerm *terms, int count, double r);

/* What the cutoff and the shift or switch take from the form, summed over a uniform fluid of unit density: the energy
 * of one particle, and each diagonal component of its virial. Fails if that sum does not converge. */
bool mat_term_tail(const MatTerm *term, double *energy, double *virial, MatError *error);

MAT_END_C
#endif
