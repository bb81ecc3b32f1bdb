/* The settings of a ChargedPairForce. */
#ifndef MAT_CHARGED_SETTINGS_H
#define MAT_CHARGED_SETTINGS_H

#include "core/charged/pair_field.h"
#include "core/model/settings.h"

MAT_BEGIN_C

typedef struct {
    MatPairSettings pairs;    /* but for its types, terms and charges */
    double electric_field[3]; /* V/nm */
} MatChargedSettings;

extern const MatSetting mat_charged_settings[];

MAT_END_C
#endif
