#include "core/pme/ewald_split.h"

#include <math.h>

/* Past this the series loses more to rounding than the split gains. */
static const double WIDEST_BAND = 30;

/* At each tolerance the RMS force error is below NonbondedForce's, even for charges placed at random. The default
 * also keeps an oxide's pressure within 0.05 GPa. The rows are interpolated, and the last two extrapolated. */
static const struct {
    double tolerance, bandwidth, points_per_cutoff;
} CHOICES[] = {{0.5, 7, 3}, {1e-2, 9, 4}, {5e-4, 14, 8}, {1e-5, 14.75, 10.5}, {1e-6, 17.5, 20}};

static double bessel_i(int order, double x) {
    double term = pow(x / 2, order) / tgamma(order + 1), sum = 0;
    for (int k = 1; term > 1e-18 * sum; k++) {
        sum += term;
        term *= x * x / (4.0 * k * (k + order));
    }
    return sum;
}

MatEwaldSplit mat_ewald_split(double tolerance, double cutoff) {
    size_t row = 0;
    while (row + 2 < sizeof CHOICES / sizeof *CHOICES && tolerance < CHOICES[row + 1].tolerance)
        row++;
    double t = log(tolerance / CHOICES[row].tolerance) / log(CHOICES[row + 1].tolerance / CHOICES[row].tolerance);
    double c = fmin((1 - t) * CHOICES[row].bandwidth + t * CHOICES[row + 1].bandwidth, WIDEST_BAND);
    double points = pow(CHOICES[row].points_per_cutoff, 1 - t) * pow(CHOICES[row + 1].points_per_cutoff, t);

    /* The window is the sum of I_n(c) (-c x^2 / 2)^n / n!, and its integral from 0 to 1 is sinh(c) / c. */
    MatEwaldSplit split = {.cutoff = cutoff, .bandwidth = c, .spacing = cutoff / points};
    double factor = c / sinh(c) / cutoff;
    for (int n = 0; n < MAT_EWALD_MOST_TERMS; n++) {
        split.series[split.num_terms++] = factor * bessel_i(n, c) / (2 * n + 1);
        if (fabs(split.series[n]) < 1e-17 * split.series[0])
            break;
        factor *= -c / (2 * (n + 1));
    }
    return split;
}

MatSample mat_ewald_long_part(const MatEwaldSplit *split, double r) {
    double x2 = r * r / (split->cutoff * split->cutoff), value = 0, by_x2 = 0;
    for (int n = split->num_terms - 1; n >= 0; n--) {
        by_x2 = by_x2 * x2 + value;
        value = value * x2 + split->series[n];
    }
    return (MatSample){value, by_x2 * 2 * r / (split->cutoff * split->cutoff)};
}

double mat_ewald_short_integral(const MatEwaldSplit *split) {
    double c = split->bandwidth;
    return 2 * MAT_PI * split->cutoff * split->cutoff * (1 / tanh(c) - 1 / c) / c;
}
