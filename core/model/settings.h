/* A force's settings, as a table. Its rows carry each one through C++, C, Python and XML. */
#ifndef MAT_SETTINGS_H
#define MAT_SETTINGS_H

#include "core/common.h"

MAT_BEGIN_C

/* In the force's struct of values they are a double, a bool, an enum and three doubles. Outside it all are doubles. */
typedef enum { MAT_SETTING_NUMBER, MAT_SETTING_FLAG, MAT_SETTING_CHOICE, MAT_SETTING_VECTOR } MatSettingKind;

typedef struct {
    const char *name;      /* after "get" and "set"; NULL ends the table */
    const char *attribute; /* in XML */
    const char *words;     /* in messages */
    MatSettingKind kind;
    size_t offset;
    bool (*check)(const char *words, double value, MatError *error); /* NULL allows any finite value */
    double initial;
    const char *const *choices; /* their names in XML, ending with NULL */
    const char *unset;          /* for one whose initial value is only a stand-in: what XML says until it is set */
    int format_version;         /* of the XML that brought it in, if that was not the first */
    bool keeps_tables;          /* a Context takes a change without making its tables again */
} MatSetting;

static inline int mat_setting_size(const MatSetting *setting) {
    return setting->kind == MAT_SETTING_VECTOR ? 3 : 1;
}

void mat_setting_get(const MatSetting *setting, const void *values, double *value);

/* Changes nothing if the value fails its check. */
bool mat_setting_set(const MatSetting *setting, void *values, const double *value, MatError *error);

/* Gives every setting of a table its initial value. */
void mat_settings_start(const MatSetting *table, void *values);

MAT_END_C
#endif
