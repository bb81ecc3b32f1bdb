/* The local cubic Hermite spline that EAM files are fitted against. */
#ifndef MAT_SPLINE_H
#define MAT_SPLINE_H

#include "core/common.h"

MAT_BEGIN_C

/* On interval k, y = rows[k][0] + rows[k][1] t + rows[k][2] t^2 + rows[k][3] t^3 with t = x / spacing - k. */
typedef struct {
    int intervals; /* one fewer than the samples */
    double spacing;
    double (*rows)[4];
} MatSpline;

/* Builds the spline through scale * samples[0 .. count). */
bool mat_spline_create(MatSpline *spline, const double *samples, int count, double spacing, double scale,
                       MatError *error);
void mat_spline_destroy(MatSpline *spline);

/* Below 0 the first cubic is extrapolated. Past the end, the value and the slope both keep their last values. */
MatSample mat_spline_at(const MatSpline *spline, double x);

MAT_END_C
#endif
