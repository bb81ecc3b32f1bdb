/* Resamples a function of distance as cubics in r^2, which a kernel can look up without a square root. */
#ifndef MAT_RADIAL_TABLE_H
#define MAT_RADIAL_TABLE_H

#include "core/model/model.h"

MAT_BEGIN_C

typedef struct MatRadial MatRadial;
typedef struct MatRadialJudge MatRadialJudge;

/* A kind of function, such as a density or a pair energy. Each family defines its own. */
typedef struct {
    MatSample (*sample)(const MatRadial *function, double r);
    /* What turns the function into an energy. NULL if it is one. */
    double (*weight)(const MatRadialJudge *judge, double r);
    /* The k-th distance at which it may jump, or 0 after the last. NULL if it is smooth up to the range. */
    double (*jump)(const MatRadial *function, int k);
    bool can_collapse;
    bool same_for_all_types;
} MatRadialKind;

/* Names one of a model's functions of distance. */
struct MatRadial {
    const MatModel *model;
    const MatRadialKind *kind;
    int a, b;       /* types */
    double charges; /* their product, for a kind that holds Coulomb's law too */
    bool gradient;  /* slope / r, which multiplies a displacement to give a force, in place of the value */
    bool even_in_r; /* a fit's t is even in r rather than in r^2, for a kernel that can afford the root */
};

/* The value, or slope / r for a gradient. */
double mat_radial_at(const MatRadial *function, double r);

/* Fits c[0] + c[1] t + c[2] t^2 + c[3] t^3, for t from 0 to 1 as r^2 goes from r2_low to r2_high. It is exact at both
 * ends, so neighboring rows join. */
void mat_radial_fit(const MatRadial *function, double r2_low, double r2_high, double c[4]);

typedef struct {
    double worst, rms; /* of the fit's error: in the value, or in the slope for a gradient */
    double size;       /* the largest magnitude of the same quantity */
} MatFitError;

/* Measures a fit against the function, at enough points to see every row of a file's own table. */
MatFitError mat_radial_fit_error(const MatRadial *function, double r2_low, double r2_high, const double c[4]);

MAT_END_C
#endif
