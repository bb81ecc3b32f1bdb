#include "core/charged/pair_term.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PARAMETERS = 5, FEWEST_TABULATED_VALUES = 5, TABLE_MARGIN = 2, TAIL_PANELS = 256 };

/* An energy and its first two derivatives. */
typedef struct {
    double value, slope, curvature;
} Curve;

static Curve plus(Curve a, Curve b) {
    return (Curve){a.value + b.value, a.slope + b.slope, a.curvature + b.curvature};
}

/* c / r^n, given its value. */
static Curve inverse_power(double value, int n, double r) {
    return (Curve){value, -n * value / r, n * (n + 1) * value / (r * r)};
}

/* c exp(-k r), given its value. */
static Curve exponential(double value, double k) {
    return (Curve){value, -k * value, k * k * value};
}

static double sixth_power(double x) {
    return (x * x) * (x * x) * (x * x);
}

/* 4 epsilon [(sigma/r)^12 - (sigma/r)^6] */
static Curve lennard_jones(const MatTerm *term, double r) {
    const double *p = term->source.parameters, epsilon = p[0], ratio6 = sixth_power(p[1] / r);
    return plus(inverse_power(4 * epsilon * ratio6 * ratio6, 12, r), inverse_power(-4 * epsilon * ratio6, 6, r));
}

/* A exp(-r/rho) - C/r^6 */
static Curve buckingham(const MatTerm *term, double r) {
    const double *p = term->source.parameters, a = p[0], rho = p[1], c = p[2];
    return plus(exponential(a * exp(-r / rho), 1 / rho), inverse_power(-c / sixth_power(r), 6, r));
}

/* A exp((sigma - r)/rho) - C/r^6 + D/r^8 */
static Curve born_mayer_huggins(const MatTerm *term, double r) {
    const double *p = term->source.parameters, a = p[0], rho = p[1], sigma = p[2], c = p[3], d = p[4];
    double r6 = sixth_power(r);
    return plus(exponential(a * exp((sigma - r) / rho), 1 / rho),
                plus(inverse_power(-c / r6, 6, r), inverse_power(d / (r6 * r * r), 8, r)));
}

/* D [exp(-2a(r - r0)) - 2 exp(-a(r - r0))] */
static Curve morse(const MatTerm *term, double r) {
    const double *p = term->source.parameters, depth = p[0], a = p[1], decay = exp(-a * (r - p[2]));
    return plus(exponential(depth * decay * decay, 2 * a), exponential(-2 * depth * decay, a));
}

/* (C Z1 Z2 / r) sum of c_k exp(-d_k r/a), with a = 0.46850 Å / (Z1^0.23 + Z2^0.23) */
static Curve zbl(const MatTerm *term, double r) {
    static const double c[4] = {0.18175, 0.50986, 0.28022, 0.02817}, d[4] = {3.19980, 0.94229, 0.40290, 0.20162};
    const double *z = term->source.parameters, a = 0.46850 * MAT_ANGSTROM / (pow(z[0], 0.23) + pow(z[1], 0.23));
    Curve bare = inverse_power(MAT_COULOMB * z[0] * z[1] / r, 1, r), screen = {0, 0, 0};
    for (int k = 0; k < 4; k++)
        screen = plus(screen, exponential(c[k] * exp(-d[k] * r / a), d[k] / a));
    return (Curve){bare.value * screen.value, bare.slope * screen.value + bare.value * screen.slope,
                   bare.curvature * screen.value + 2 * bare.slope * screen.slope + bare.value * screen.curvature};
}

static Curve table_at(const MatTerm *term, double r) {
    double h = term->table.spacing, x = (r - term->source.parameters[0]) / h + TABLE_MARGIN;
    int k = (int)fmin(x, term->table.intervals - TABLE_MARGIN - 1);
    const double *c = term->table.rows[k], t = x - k;
    return (Curve){c[0] + t * (c[1] + t * (c[2] + t * c[3])), (c[1] + t * (2 * c[2] + 3 * t * c[3])) / h,
                   (2 * c[2] + 6 * t * c[3]) / (h * h)};
}

/* A cubic spline. Below the first point it goes on with the same value and slope: as 1/r^2 if it is repulsive there,
 * which outgrows any Coulomb attraction, and otherwise as a parabola that is flat at r = 0. */
static Curve tabulated(const MatTerm *term, double r) {
    double first = term->source.parameters[0];
    if (r >= first)
        return table_at(term, r);
    Curve edge = table_at(term, first);
    double height = -edge.slope * first / 2, ratio = r / first;
    Curve rest = height > 0 ? inverse_power(height / (ratio * ratio), 2, r)
                            : (Curve){height * (2 - ratio * ratio), edge.slope * ratio, edge.slope / first};
    rest.value += edge.value - height;
    return rest;
}

static Curve expression(const MatTerm *term, double r) {
    double derivatives[3];
    term->source.expression(term->source.expression_data, r, derivatives);
    return (Curve){derivatives[0], derivatives[1], derivatives[2]};
}

typedef enum { ANY, NOT_NEGATIVE, POSITIVE } Sign;

typedef struct {
    const char *name;
    Curve (*at)(const MatTerm *term, double r);
    bool has_tail; /* a core or a table is not meant to go on past its cutoff */
    int num_parameters;
    struct {
        const char *name;
        Sign sign;
    } parameters[MOST_PARAMETERS];
} Form;

static const Form forms[] = {
    [MAT_FORM_LENNARD_JONES] = {"LennardJones", lennard_jones, true, 2, {{"epsilon", ANY}, {"sigma", NOT_NEGATIVE}}},
    [MAT_FORM_BUCKINGHAM] = {"Buckingham", buckingham, true, 3, {{"A", ANY}, {"rho", POSITIVE}, {"C", ANY}}},
    [MAT_FORM_BORN_MAYER_HUGGINS] = {"BornMayerHuggins",
                                     born_mayer_huggins,
                                     true,
                                     5,
                                     {{"A", ANY}, {"rho", POSITIVE}, {"sigma", ANY}, {"C", ANY}, {"D", ANY}}},
    [MAT_FORM_MORSE] = {"Morse", morse, true, 3, {{"D", ANY}, {"a", NOT_NEGATIVE}, {"r0", ANY}}},
    [MAT_FORM_ZBL] = {"ZBL", zbl, false, 2, {{"Z1", POSITIVE}, {"Z2", POSITIVE}}},
    [MAT_FORM_TABULATED] =
        {"Tabulated", tabulated, false, 2, {{"first distance", NOT_NEGATIVE}, {"last distance", ANY}}},
    [MAT_FORM_EXPRESSION] = {"Expression", expression, true, 0, {{NULL, ANY}}},
};

const char *mat_pair_form_name(MatPairForm form) {
    return (size_t)form < sizeof forms / sizeof *forms ? forms[form].name : NULL;
}

static bool check_table(const MatPairTerm *term, MatError *error) {
    int count = term->num_parameters - 2;
    if (count < FEWEST_TABULATED_VALUES || count > MAT_MAX_TABULATED_VALUES)
        return mat_fail(error, "A Tabulated term needs from %d to %d energies, and has %d.", FEWEST_TABULATED_VALUES,
                        MAT_MAX_TABULATED_VALUES, count < 0 ? 0 : count);
    for (int k = 0; k < count; k++)
        if (!isfinite(term->parameters[2 + k]))
            return mat_fail(error, "Energy %d of a Tabulated term is not finite.", k);
    double first = term->parameters[0], last = term->parameters[1];
    if (last <= first)
        return mat_fail(error, "A Tabulated term's last distance (%g nm) must be above its first (%g nm).", last,
                        first);
    if (term->cutoff > last * (1 + 1e-12))
        return mat_fail(error, "A Tabulated term's cutoff (%g nm) is past the end of its table (%g nm).", term->cutoff,
                        last);
    return true;
}

static bool check_switch(const MatPairTerm *term, double cutoff, MatError *error) {
    return term->switch_start < cutoff ||
           mat_fail(error, "A %s term's switch must start below its cutoff of %g nm, and starts at %g nm.",
                    forms[term->form].name, cutoff, term->switch_start);
}

bool mat_pair_term_check(const MatPairTerm *term, MatError *error) {
    if (!mat_pair_form_name(term->form))
        return mat_fail(error, "There is no pair form number %d.", (int)term->form);
    const Form *form = &forms[term->form];
    if (term->form == MAT_FORM_TABULATED) {
        if (!check_table(term, error))
            return false;
    } else if (term->num_parameters != form->num_parameters)
        return mat_fail(error, "A %s term takes %d parameters, and was given %d.", form->name, form->num_parameters,
                        term->num_parameters);
    for (int k = 0; k < form->num_parameters; k++) {
        static const char *const demands[] = {"finite", "finite and not negative", "finite and positive"};
        double value = term->parameters[k];
        Sign sign = form->parameters[k].sign;
        if (!isfinite(value) || (sign != ANY && value < 0) || (sign == POSITIVE && value == 0))
            return mat_fail(error, "A %s term's %s must be %s, and is %g.", form->name, form->parameters[k].name,
                            demands[sign], value);
    }
    if (!isfinite(term->cutoff) || term->cutoff < 0)
        return mat_fail(error, "A %s term's cutoff must be finite and positive, and is %g.", form->name, term->cutoff);
    if (!isfinite(term->switch_start))
        return mat_fail(error, "The start of a %s term's switch is not finite.", form->name);
    return term->cutoff == 0 || check_switch(term, term->cutoff, error);
}

/* The spline's own slopes are crude at its ends, so it is given extra samples on the quartic through the last five. */
static bool create_table(MatTerm *term, MatError *error) {
    const double *p = term->source.parameters;
    int count = term->source.num_parameters - 2, padded = count + 2 * TABLE_MARGIN;
    double *samples = mat_allocate(padded, sizeof *samples, error);
    if (!samples)
        return false;
    memcpy(samples + TABLE_MARGIN, p + 2, count * sizeof *samples);
    for (int k = TABLE_MARGIN - 1; k >= 0; k--)
        for (ptrdiff_t inward = -1; inward <= 1; inward += 2) {
            double *y = samples + (inward > 0 ? k : padded - 1 - k);
            *y = 5 * (y[inward] - y[4 * inward]) - 10 * (y[2 * inward] - y[3 * inward]) + y[5 * inward];
        }
    bool created = mat_spline_create(&term->table, samples, padded, (p[1] - p[0]) / (count - 1), 1, error);
    free(samples);
    return created;
}

/* Finds how close the form can be evaluated. An overflow at the very center is harmless, and anything else an error. */
static bool find_nearest(MatTerm *term, MatError *error) {
    const double center = 0.01, largest = 1e200, step = term->source.form == MAT_FORM_EXPRESSION ? 0.97 : 0.1;
    for (double r = term->cutoff;; r = fmax(r * step, MAT_PAIR_MIN_DISTANCE)) {
        Curve curve = forms[term->source.form].at(term, r);
        if (!(fabs(curve.value) < largest && fabs(curve.slope) < largest))
            return (r < center && r < term->cutoff) ||
                   mat_fail(error, "Its energy or force is not finite at %g nm.", r);
        term->nearest = r;
        if (r <= MAT_PAIR_MIN_DISTANCE)
            return true;
    }
}

bool mat_term_create(MatTerm *term, const MatPairTerm *source, double force_cutoff, MatError *error) {
    *term = (MatTerm){.source = *source, .cutoff = source->cutoff > 0 ? source->cutoff : force_cutoff};
    if (source->form == MAT_FORM_EXPRESSION && !source->expression)
        return mat_fail(error, "It has no expression.");
    if (source->form == MAT_FORM_TABULATED) {
        term->cutoff = fmin(term->cutoff, source->parameters[1]);
        if (!create_table(term, error))
            return false;
    }
    if (!check_switch(source, term->cutoff, error) || !find_nearest(term, error))
        return false;

    Curve end = forms[source->form].at(term, term->cutoff);
    if (source->switch_start >= 0) {
        double width = term->cutoff - source->switch_start;
        term->offset = -end.value + width * end.slope / 2 - width * width * end.curvature / 12;
        term->cubic = (width * end.curvature - 3 * end.slope) / (3 * width * width);
        term->quartic = (2 * end.slope - width * end.curvature) / (4 * width * width * width);
    } else if (source->shift)
        term->offset = -end.value;
    return isfinite(term->offset) ||
           mat_fail(error, "It cannot be switched: its curvature at the cutoff is not finite.");
}

void mat_term_destroy(MatTerm *term) {
    mat_spline_destroy(&term->table);
}

static MatSample ending_at(const MatTerm *term, double r) {
    double t = r > term->source.switch_start ? r - term->source.switch_start : 0;
    return (MatSample){term->offset + t * t * t * (term->cubic + t * term->quartic),
                       t * t * (3 * term->cubic + 4 * t * term->quartic)};
}

MatSample mat_term_at(const MatTerm *term, double r) {
    if (r >= term->cutoff)
        return (MatSample){0, 0};
    Curve form = forms[term->source.form].at(term, r > term->nearest ? r : term->nearest);
    MatSample ending = ending_at(term, r);
    return (MatSample){form.value + ending.value, form.slope + ending.slope};
}

MatSample mat_sum_terms(const MatTerm *terms, int count, double r) {
    MatSample sum = {0, 0};
    for (int k = 0; k < count; k++) {
        MatSample term = mat_term_at(&terms[k], r);
        sum.value += term.value;
        sum.slope += term.slope;
    }
    return sum;
}

bool mat_term_tail(const MatTerm *term, double *energy, double *virial, MatError *error) {
    const Form *form = &forms[term->source.form];
    *energy = *virial = 0;
    if (!form->has_tail)
        return true;
    /* Two-point Gauss rules in x: r = cutoff / x covers the outside, and r = start + x width the switch. */
    double cutoff = term->cutoff, start = fmax(term->source.switch_start, 0), width = cutoff - start;
    double integral = -term->offset * start * start * start / 3, magnitude = 0;
    for (int k = 0; k < 2 * TAIL_PANELS; k++) {
        int panel = k / 2;
        double x = (panel + 0.5 + (k % 2 - 0.5) / sqrt(3)) / TAIL_PANELS, far = cutoff / x, near = start + x * width;
        double outside = far * far * form->at(term, far).value * far / x / (2 * TAIL_PANELS);
        integral += outside - near * near * ending_at(term, near).value * width / (2 * TAIL_PANELS);
        magnitude += fabs(outside);
    }
    double far = 1e3 * cutoff, remainder = form->at(term, far).value * far * far * far;
    if (!isfinite(integral) || !(fabs(remainder) <= 2e-3 * magnitude))
        return mat_fail(error, "The tail correction needs an energy that falls at least as fast as 1/r^4.");

    /* Integrating r^3 dE/dr by parts leaves the energy's integral, and the jump at the cutoff. */
    double jump = form->at(term, cutoff).value + ending_at(term, cutoff).value;
    *energy = 2 * MAT_PI * integral;
    *virial = *energy + 2 * MAT_PI / 3 * cutoff * cutoff * cutoff * jump;
    return true;
}
