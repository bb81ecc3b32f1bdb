/* Finds where a potential's atoms sit, and how much an error in a density matters there. */
#include "core/eam/eam_model.h"

#include <math.h>

enum { SHELLS = 8, TRIALS = 200 };

static const double USUAL_SPACING = 2.5 * MAT_ANGSTROM;

typedef struct {
    double density, pair_energy;
} Site;

/* An atom of `host` in an fcc crystal of `source`. */
static Site fcc_site(const MatEamPotential *potential, int source, int host, double spacing) {
    static const int neighbors[SHELLS] = {12, 6, 24, 12, 24, 8, 48, 6};
    Site site = {0, 0};
    for (int shell = 0; shell < SHELLS && spacing * sqrt(shell + 1.0) < potential->cutoff; shell++) {
        double r = spacing * sqrt(shell + 1.0);
        site.density += neighbors[shell] * mat_eam_density(potential, source, host, r).value;
        site.pair_energy += neighbors[shell] * mat_eam_pair(potential, source, host, r).value / 2;
    }
    return site;
}

/* The deepest well of an element's crystal. Many potentials have false ones, at a negative density or far deeper than
 * any metal's. */
static double find_spacing(const MatEamPotential *potential, int element) {
    double step = (0.9 * potential->cutoff - MAT_CLOSEST_SPACING) / TRIALS, best = USUAL_SPACING, lowest = 0,
           energies[3] = {0};
    for (int trial = 0; trial <= TRIALS && step > 0; trial++) {
        Site site = fcc_site(potential, element, element, MAT_CLOSEST_SPACING + trial * step);
        energies[0] = energies[1], energies[1] = energies[2];
        energies[2] = site.pair_energy + mat_eam_embedding(potential, element, site.density).value;
        bool is_well = trial >= 2 && energies[1] < fmin(energies[0], energies[2]);
        if (is_well && site.density > 0 && energies[1] < lowest && energies[1] > -10 * MAT_EV)
            lowest = energies[1], best = MAT_CLOSEST_SPACING + (trial - 1) * step;
    }
    return best;
}

/* The largest F' between two densities, times the root of the share of `full` neighbors that an atom there has. */
static double steepest_embedding(const MatEamPotential *potential, int element, double first, double last,
                                 double full) {
    double steepest = 0;
    for (int trial = 0; trial <= TRIALS; trial++) {
        double rho = first + (last - first) * trial / TRIALS, share = full == 0 ? 1 : fmin(fabs(rho / full), 1);
        steepest = fmax(steepest, fabs(mat_eam_embedding(potential, element, rho).slope) * sqrt(share));
    }
    return steepest;
}

static void study_elements(MatRadialJudge *judge, const MatEamPotential *potential, const int *types, int num_types) {
    double density_slope = INFINITY, bulk = 0, sparse = 0;
    for (const int *type = types; type < types + num_types; type++) {
        judge->spacings[*type] = find_spacing(potential, *type);
        double slope = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            double r = judge->spacings[*type] + (potential->cutoff - judge->spacings[*type]) * trial / TRIALS;
            slope = fmax(slope, fabs(mat_eam_density(potential, *type, *type, r).slope));
        }
        density_slope = fmin(density_slope, slope);
    }
    for (const int *host = types; host < types + num_types; host++) {
        double lowest = INFINITY, highest = -INFINITY;
        for (const int *source = types; source < types + num_types; source++) {
            double spacing = (judge->spacings[*source] + judge->spacings[*host]) / 2;
            double density = fcc_site(potential, *source, *host, spacing).density;
            lowest = fmin(lowest, density), highest = fmax(highest, density);
        }
        bulk = fmax(bulk, steepest_embedding(potential, *host, 0.7 * lowest, 1.15 * highest, lowest));
        sparse = fmax(sparse, steepest_embedding(potential, *host, 0, 0.7 * lowest, lowest));
    }
    /* Both atoms of a pair bring an F'. Where a sparse atom's forces pass 1 eV/Å, the promise is relative to them. */
    judge->weight = fmax(2 * bulk, fmin(2 * sparse, MAT_EV / MAT_ANGSTROM / density_slope));
}

MatRadialJudge mat_eam_judge(const MatModel *model, const MatTypesInUse *elements) {
    MatRadialJudge judge = {.strictness = 1};
    study_elements(&judge, mat_eam_of(model), elements->types, elements->count);
    return judge;
}
