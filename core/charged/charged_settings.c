#include "core/charged/charged_settings.h"

#include "core/charged/charged_check.h"
#include "core/model/model_check.h"

#define AT(member) offsetof(MatChargedSettings, member)

static const char *const METHODS[] = {"NoCoulomb", "Cutoff", "Debye", "Wolf", "DSF", "PME", NULL};
static const char *const MIXING_RULES[] = {"NoMixing", "LorentzBerthelot", "Geometric", NULL};

const MatSetting mat_charged_settings[] = {
    {"CutoffDistance", "cutoff", "cutoff", MAT_SETTING_NUMBER, AT(pairs.cutoff), .check = mat_check_positive},
    {"CoulombMethod", "method", "Coulomb method", MAT_SETTING_CHOICE, AT(pairs.method), .choices = METHODS,
     .unset = "NotChosen"},
    {"DampingParameter", "damping", "damping parameter", MAT_SETTING_NUMBER, AT(pairs.damping),
     .check = mat_check_not_negative, .initial = 2, .unset = "none"},
    {"EwaldErrorTolerance", "ewaldTolerance", "Ewald error tolerance", MAT_SETTING_NUMBER, AT(pairs.ewald_tolerance),
     .check = mat_check_ewald_tolerance, .initial = 5e-4},
    {"Dielectric", "dielectric", "dielectric constant", MAT_SETTING_NUMBER, AT(pairs.dielectric),
     .check = mat_check_positive, .initial = 1},
    {"MixingRule", "mixing", "mixing rule", MAT_SETTING_CHOICE, AT(pairs.mixing), .choices = MIXING_RULES},
    {"UseTailCorrection", "tailCorrection", "tail correction", MAT_SETTING_FLAG, .offset = AT(pairs.tail_correction)},
    {"ElectricField", "electricField", "electric field", MAT_SETTING_VECTOR, AT(electric_field), .format_version = 2,
     .keeps_tables = true},
    {0},
};
