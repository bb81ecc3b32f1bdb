/* What is done to each component of the box: it is held at a pressure, strained at a rate, or left alone. */
#ifndef MAT_LOADING_H
#define MAT_LOADING_H

#include "core/common.h"

MAT_BEGIN_C

/* A strain or a pressure is six numbers: xx, yy, zz, xy, xz, yz. A strain xy adds that much of y to x, so the box keeps
 * the form that OpenMM needs. */
enum { MAT_COMPONENTS = 6 };
extern const char *const mat_component_names[MAT_COMPONENTS];
extern const int mat_component_axes[MAT_COMPONENTS][2];

/* The map of a strain. Its diagonal is the exponential of the normal components. */
void mat_strain_map(const double strain[MAT_COMPONENTS], double map[3][3]);

static inline double mat_strain_dot(const double a[MAT_COMPONENTS], const double b[MAT_COMPONENTS]) {
    double sum = 0;
    for (int c = 0; c < MAT_COMPONENTS; c++)
        sum += a[c] * b[c];
    return sum;
}

typedef enum {
    MAT_LOAD_FIXED,
    MAT_LOAD_RATE,
    MAT_LOAD_TARGET,
    MAT_LOAD_COUPLED,  /* a target, with the same strain as the other components that have this mode */
    MAT_LOAD_ISOTROPIC /* the same for all three axes, but that an open one is left out */
} MatLoadMode;

/* All zeros leaves the box alone. */
typedef struct {
    MatLoadMode modes[MAT_COMPONENTS];
    double values[MAT_COMPONENTS]; /* a target in bar, or an engineering strain a ps */
} MatLoading;

/* `components` is one, such as "xy"; or coupled ones, such as "xx=yy"; or "all". On failure nothing has changed. */
bool mat_add_target(MatLoading *loading, const char *components, double pressure, MatError *error);
void mat_clear_targets(MatLoading *loading);

/* The `components` that gave a component its target, or "" if it has none. */
const char *mat_target_name(const MatLoading *loading, int component);

/* A rate of 0 leaves the component fixed. */
bool mat_set_strain_rate(MatLoading *loading, const char *component, double rate, MatError *error);

/* Returns -1 on failure. */
int mat_find_component(const char *name, MatError *error);

bool mat_check_loading(const MatLoading *loading, const bool periodic[3], MatError *error);
bool mat_loading_shears(const MatLoading *loading);

/* The independent strains that the targets call for. Each is 1 in some components and 0 in the rest. Shears are last.
 */
typedef struct {
    int count;
    double strains[MAT_COMPONENTS][MAT_COMPONENTS];
    double targets[MAT_COMPONENTS]; /* by component, in kJ/mol/nm^3 */
} MatFreedoms;

MatFreedoms mat_find_freedoms(const MatLoading *loading, const bool periodic[3]);

/* The sum of the pressures, less their targets, over one freedom's components. */
double mat_excess_pressure(const MatFreedoms *freedoms, int freedom, const double pressure[MAT_COMPONENTS]);

MAT_END_C
#endif
