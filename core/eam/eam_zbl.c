/* Splices the screened repulsion of two nuclei into an embedded-atom potential, for collision cascades.
 *
 * Between the inner and the outer distance the densities level off, adp's angular terms fade, and a dimer's energy
 * turns into ZBL's. The pair term is that energy less the dimer's embedding energy, so the result does not depend on
 * how the file divides the energy between the two. Many files hold nonsense at short range, so each function is
 * continued inward from its value and slope at the outer distance. */
#include "core/eam/eam_potential.h"

#include "core/charged/pair_term.h"
#include "core/model/elements.h"
#include <math.h>
#include <stdio.h>
#include <string.h>

/* The spline on an interval reads this many samples before it, and the splice needs some to be smooth. */
enum { SPLINE_REACH = 2, FEWEST_SAMPLES = 4 };

typedef struct {
    const MatEamPotential *original;
    MatEamTables *tables; /* to alter */
    double spacing, inner, outer;
    int count; /* of the samples below `outer` */
} Splice;

/* From 0 at the inner distance to 1 at the outer. */
static double progress(const Splice *splice, double r) {
    return fmax((r - splice->inner) / (splice->outer - splice->inner), 0);
}

/* The original's share. It has no slope at either end. */
static double share(const Splice *splice, double r) {
    double t = progress(splice, r);
    return t * t * (3 - 2 * t);
}

/* Its slope is the share of that at the outer distance, so it is constant below the inner one. */
static double leveled_density(const Splice *splice, int source, int host, double r) {
    double t = progress(splice, r);
    MatSample end = mat_eam_density(splice->original, source, host, splice->outer);
    return end.value - end.slope * (splice->outer - splice->inner) * (0.5 - t * t * t * (1 - t / 2));
}

static void fade_out(const Splice *splice, double *samples) {
    double end = samples[splice->count], step = samples[splice->count + 1] - end;
    for (int k = 0; k < splice->count; k++)
        samples[k] = share(splice, k * splice->spacing) * (end + step * (k - splice->count));
}

/* What embedding adds to the energy of a dimer, over that of its two atoms apart. */
static double dimer_embedding(const Splice *splice, int a, int b, double r) {
    const MatEamPotential *eam = splice->original;
    return mat_eam_embedding(eam, a, leveled_density(splice, b, a, r)).value - mat_eam_embedding(eam, a, 0).value +
           mat_eam_embedding(eam, b, leveled_density(splice, a, b, r)).value - mat_eam_embedding(eam, b, 0).value;
}

static double dimer_pair_scale(const MatEamPotential *eam, int a, int b) {
    bool scaled = eam->tables.format == MAT_EAM_CD && a + b == 1;
    return scaled ? (mat_eam_mixing(eam, 0).value + mat_eam_mixing(eam, 1).value) / 2 : 1;
}

static bool splice_pair(const Splice *splice, int a, int b, MatError *error) {
    MatEamTables *tables = splice->tables;
    const double charges[2] = {tables->atomic_numbers[a], tables->atomic_numbers[b]};
    const MatPairTerm source = {.form = MAT_FORM_ZBL, .num_parameters = 2, .parameters = charges, .switch_start = -1};
    MatTerm zbl;
    bool created = mat_term_create(&zbl, &source, splice->outer, error);
    size_t first = (size_t)mat_pair_index(a, b) * tables->r_count;
    MatSample end = mat_eam_pair(splice->original, a, b, splice->outer);
    for (int k = 0; created && k < splice->count; k++) {
        double r = fmax(k * splice->spacing, MAT_PAIR_MIN_DISTANCE), kept = share(splice, r);
        double core =
            (mat_term_at(&zbl, r).value - dimer_embedding(splice, a, b, r)) / dimer_pair_scale(splice->original, a, b);
        double phi = kept * (end.value + end.slope * (r - splice->outer)) + (1 - kept) * core;
        tables->r_phi[first + k] = r * phi / (MAT_EV * MAT_ANGSTROM);
    }
    if (tables->format == MAT_EAM_ADP) {
        fade_out(splice, tables->dipole + first);
        fade_out(splice, tables->quadrupole + first);
    }
    mat_term_destroy(&zbl);
    return created;
}

static bool splice_tables(const Splice *splice, MatError *error) {
    MatEamTables *tables = splice->tables;
    for (int a = 0; a < tables->num_elements; a++)
        for (int b = 0; b < tables->num_elements; b++) {
            double *density = tables->density + (size_t)mat_eam_density_index(tables, a, b) * tables->r_count;
            for (int k = 0; k < splice->count; k++)
                density[k] = leveled_density(splice, a, b, k * splice->spacing);
            if (b <= a && !splice_pair(splice, a, b, error))
                return false;
        }
    return true;
}

/* The atomic numbers in files are too often wrong to be used. */
static bool set_atomic_numbers(MatEamTables *tables, const int *given, MatError *error) {
    for (int a = 0; a < tables->num_elements; a++) {
        tables->atomic_numbers[a] = given ? given[a] : mat_element_in_name(tables->names[a]);
        if (tables->atomic_numbers[a] < 1)
            return mat_fail(error,
                            given ? "The atomic number of %s must be at least 1."
                                  : "ZBL needs the atomic number of '%s', which is no element's symbol. Pass "
                                    "atomicNumbers, with one for each of the potential's elements.",
                            tables->names[a]);
    }
    return true;
}

MatEamPotential *mat_eam_with_zbl(const MatEamPotential *potential, double inner, double outer,
                                  const int *atomic_numbers, MatError *error) {
    double spacing = potential->r_phi->spacing;
    double end = fmin(potential->cutoff, spacing * potential->r_phi->intervals);
    double narrowest = (FEWEST_SAMPLES + SPLINE_REACH + 1) * spacing;
    if (!(inner > 0 && outer >= inner + narrowest && outer < end)) {
        mat_fail(error,
                 "ZBL is spliced in from %g to %g nm. The inner distance must be positive, and the outer one at least "
                 "%.2g nm larger and below the cutoff of %g nm.",
                 inner, outer, narrowest, end);
        return NULL;
    }
    MatEamPotential *copy = mat_eam_create(&potential->tables, error), *result = NULL;
    if (!copy)
        return NULL;
    int count = (int)(outer / spacing) - SPLINE_REACH;
    const Splice splice = {potential, &copy->tables, spacing, inner, count * spacing, count};
    if (copy->tables.format == MAT_EAM_FUNCFL)
        copy->tables.format = MAT_EAM_ALLOY;
    if (set_atomic_numbers(&copy->tables, atomic_numbers, error) && splice_tables(&splice, error))
        result = mat_eam_create(&copy->tables, error);
    mat_eam_destroy(copy);
    if (result) {
        result->remarks = potential->remarks;
        snprintf(result->remarks.comment, sizeof result->remarks.comment, "%.700s (ZBL spliced in from %.4g to %.4g A)",
                 potential->remarks.comment, inner / MAT_ANGSTROM, outer / MAT_ANGSTROM);
    }
    return result;
}
