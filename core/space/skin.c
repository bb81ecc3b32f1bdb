#include "core/space/skin.h"

#include "core/space/box.h"
#include <math.h>

double mat_largest_stretch(const double from[3][3], const double from_duals[3][3], const double to[3][3],
                           double map[3][3]) {
    for (int a = 0; a < 3; a++)
        for (int b = 0; b < 3; b++) {
            map[a][b] = a == b;
            for (int axis = 0; axis < 3; axis++)
                map[a][b] += (to[axis][a] - from[axis][a]) * from_duals[axis][b];
        }
    /* Gershgorin's bound on the largest eigenvalue of the metric. */
    double largest = 0;
    for (int a = 0; a < 3; a++)
        largest = fmax(largest,
                       fabs(mat_dot(map[a], map[0])) + fabs(mat_dot(map[a], map[1])) + fabs(mat_dot(map[a], map[2])));
    return sqrt(largest);
}

double mat_step_cost(double range, double skin, double build_cost, double lifetime) {
    return pow(range + skin, 3) * (1 + build_cost / lifetime);
}

double mat_cheapest_skin(double range, double build_cost, double skin_per_step) {
    double x = build_cost * skin_per_step;
    return (sqrt(x * x + 3 * x * range) - x) / 3;
}
