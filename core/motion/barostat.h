/* A barostat by stochastic cell rescaling (Bernetti and Bussi, J. Chem. Phys. 153, 114107, 2020).
 *
 * Each update strains the box part of the way to its targets, and adds the random strain that keeps the fluctuations of
 * the isothermal-isobaric ensemble. Both follow from the stiffness of the System against a sudden strain, which is
 * measured now and then. With that stiffness the update is exact for a harmonic response, so it can be large and rare.
 */
#ifndef MAT_BAROSTAT_H
#define MAT_BAROSTAT_H

#include "core/model/settings.h"
#include "core/motion/pressure.h"

MAT_BEGIN_C

typedef struct {
    double temperature, frequency, seed;
} MatBarostatSettings;

extern const MatSetting mat_barostat_settings[];

/* All that a barostat remembers. It is doubles alone, so that it can be kept as a Context's parameters. */
typedef struct {
    double temperature, seed;
    double modes, values[MAT_COMPONENTS]; /* a MatLoading, with a decimal digit for each mode */
    double lengths[MAT_COMPONENTS];       /* that each strain rate refers to, or 0 until it has been used */
    double stiffness[9];                  /* 11, 22, 33, 12, 13, 23, and against each shear */
    double updates;                       /* since the stiffness was found to be out of date */
    double last_time;                     /* up to which the rates have been applied */
} MatBarostat;

/* The name of each of those doubles, in order. */
enum { MAT_BAROSTAT_NUMBERS = sizeof(MatBarostat) / sizeof(double) };
extern const char *const mat_barostat_names[MAT_BAROSTAT_NUMBERS];

void mat_barostat_load(MatBarostat *barostat, const MatLoading *loading);
MatLoading mat_barostat_loading(const MatBarostat *barostat);

/* `time` is at the end of the step that is starting, and `interval` is the usual time between updates. */
void mat_barostat_update(MatBarostat *barostat, MatSystem *system, long long step, double time, double interval);

MAT_END_C
#endif
