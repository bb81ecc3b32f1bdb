#include "core/model/settings.h"

#include "core/model/model_check.h"
#include <string.h>

void mat_setting_get(const MatSetting *setting, const void *values, double *value) {
    const void *place = (const char *)values + setting->offset;
    if (setting->kind == MAT_SETTING_FLAG)
        *value = *(const bool *)place;
    else if (setting->kind == MAT_SETTING_CHOICE)
        *value = *(const int *)place;
    else
        memcpy(value, place, mat_setting_size(setting) * sizeof *value);
}

static void store(const MatSetting *setting, void *values, const double *value) {
    void *place = (char *)values + setting->offset;
    if (setting->kind == MAT_SETTING_FLAG)
        *(bool *)place = *value != 0;
    else if (setting->kind == MAT_SETTING_CHOICE)
        *(int *)place = (int)*value;
    else
        memcpy(place, value, mat_setting_size(setting) * sizeof *value);
}

static bool check_choice(const MatSetting *setting, double value, MatError *error) {
    int count = 0;
    while (setting->choices[count])
        count++;
    return (value >= 0 && value < count && value == (int)value) ||
           mat_fail(error, "The %s index %g is out of range: there are %d.", setting->words, value, count);
}

bool mat_setting_set(const MatSetting *setting, void *values, const double *value, MatError *error) {
    for (int k = 0; k < mat_setting_size(setting); k++)
        if (!(setting->check ? setting->check : mat_check_finite)(setting->words, value[k], error))
            return false;
    if (setting->kind == MAT_SETTING_CHOICE && !check_choice(setting, *value, error))
        return false;
    store(setting, values, value);
    return true;
}

void mat_settings_start(const MatSetting *table, void *values) {
    for (const MatSetting *setting = table; setting->name; setting++)
        store(setting, values, (const double[]){setting->initial, setting->initial, setting->initial});
}
