#include "core/radial_judge.h"

#include <math.h>

enum { SHELLS = 8, TRIALS = 200 };

/* What a pair at NEAREST may be off by. Farther shells hold more pairs, so the allowance falls as 1 / r. */
static const double NEAREST = 2.5 * MAT_ANGSTROM;
static const double FORCE_ALLOWANCE = 1.2e-5 * MAT_EV / MAT_ANGSTROM, ENERGY_ALLOWANCE = 3e-6 * MAT_EV;
static const double RELATIVE_ALLOWANCE = 2e-6;

/* adp's moments in a disordered metal, as the root of an energy. */
static const double MOMENT = 2.0;

/* Ions come about this close, unless a force of this size keeps them away. */
static const double ION_SPACING = 1.8 * MAT_ANGSTROM, FORBIDDING_FORCE = 30 * MAT_EV / MAT_ANGSTROM;

/* How far the rounding of floats can move a pair across a cutoff, as a fraction of the distance. */
static const double ROUNDING = 1e-6;

_Static_assert(MAT_EAM_MAX_ELEMENTS <= MAT_MAX_PAIR_TYPES, "there must be a spacing for every element");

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
    double step = (0.9 * potential->cutoff - ION_SPACING) / TRIALS, best = NEAREST, lowest = 0, energies[3] = {0};
    for (int trial = 0; trial <= TRIALS && step > 0; trial++) {
        Site site = fcc_site(potential, element, element, ION_SPACING + trial * step);
        energies[0] = energies[1], energies[1] = energies[2];
        energies[2] = site.pair_energy + mat_eam_embedding(potential, element, site.density).value;
        bool is_well = trial >= 2 && energies[1] < fmin(energies[0], energies[2]);
        if (is_well && site.density > 0 && energies[1] < lowest && energies[1] > -10 * MAT_EV)
            lowest = energies[1], best = ION_SPACING + (trial - 1) * step;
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
    judge->steepest = fmax(2 * bulk, fmin(2 * sparse, MAT_EV / MAT_ANGSTROM / density_slope));
}

void mat_radial_judge_init(MatRadialJudge *judge, const MatModel *model, const int *types, int num_types,
                           double largest_charge) {
    *judge = (MatRadialJudge){.strictness = 1, .largest_charge = largest_charge};
    if (model->eam)
        study_elements(judge, model->eam, types, num_types);
}

/* What turns the function into an energy. */
static double weight_of(const MatRadialJudge *judge, const MatRadial *function, double r) {
    switch (function->kind) {
    case MAT_RADIAL_PAIR:
        return 1;
    case MAT_RADIAL_DENSITY:
        return judge->steepest;
    case MAT_RADIAL_DIPOLE:
        return MOMENT * r;
    case MAT_RADIAL_QUADRUPOLE:
        return MOMENT * r * r;
    default:
        return judge->largest_charge * judge->largest_charge;
    }
}

/* Probing a fit could miss a jump near one end of the row. */
static bool holds_jump(const MatRadial *function, double low, double high, double allowed) {
    const MatPairField *field = function->model->pair;
    const double *breaks = NULL;
    int count = function->kind == MAT_RADIAL_PAIR ? mat_pair_breaks(field, function->a, function->b, &breaks) : 0;
    for (int k = 0; k <= count; k++) {
        double r = k < count ? breaks[k] : mat_pair_field_settings(field)->cutoff;
        if (r >= mat_pair_field_range(field) || r < low * (1 - ROUNDING) || r > high * (1 + ROUNDING))
            continue;
        double jump = mat_radial_at(function, r * (1 + 1e-12)) - mat_radial_at(function, r * (1 - 1e-12));
        if (fabs(jump) * (function->gradient ? r : 1) > allowed)
            return true;
    }
    return false;
}

bool mat_radial_fit_row(MatRadialJudge *judge, const MatRadial *function, double r2_low, double r2_high, double c[4]) {
    const MatPairField *field = function->model->pair;
    double low = sqrt(r2_low), high = sqrt(r2_high), weight = weight_of(judge, function, high);
    double share = fmin(NEAREST / high, 1.4) / judge->strictness;
    double allowed = share * (function->gradient ? FORCE_ALLOWANCE : ENERGY_ALLOWANCE);
    bool can_collapse = field && function->kind == MAT_RADIAL_PAIR;
    if (low <= (can_collapse ? mat_pair_collapse_radius(field, function->a, function->b) * (1 + ROUNDING) : 0) ||
        (field && holds_jump(function, low, high, allowed / weight)))
        return false;
    mat_radial_fit(function, r2_low, r2_high, c);
    MatFitError error = mat_radial_fit_error(function, r2_low, r2_high, c);
    allowed += RELATIVE_ALLOWANCE * error.size * weight / judge->strictness;
    if (!(error.rms * weight <= allowed && error.worst * weight <= 4 * allowed && error.size < MAT_MAX_FORCE))
        return false;
    if (function->gradient && error.size * weight < FORBIDDING_FORCE)
        judge->worst_force_error = fmax(judge->worst_force_error, error.worst * weight);
    return true;
}

double mat_radial_likely_neighbors(const MatRadialJudge *judge, const MatRadial *function, double low, double high) {
    bool metal = function->model->eam != NULL;
    double x = high / (metal ? (judge->spacings[function->a] + judge->spacings[function->b]) / 2 : ION_SPACING);
    double crowding = x > 1.15 ? 1 : 3 * exp(-pow((x - 1) / 0.08, 2));
    if (crowding < 1e-3 || (!metal && -mat_radial_sample(function, high).slope > FORBIDDING_FORCE))
        return 0;
    return crowding * MAT_TYPICAL_DENSITY * 4 * MAT_PI * high * high * (high - low);
}
