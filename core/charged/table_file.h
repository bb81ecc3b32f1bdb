/* Reads a section of a file for LAMMPS's pair_style table. */
#ifndef MAT_TABLE_FILE_H
#define MAT_TABLE_FILE_H

#include "core/charged/pair_field.h"

MAT_BEGIN_C

/* Returns the `count` parameters of a Tabulated term, for the caller to free. An uneven grid is resampled. `units` is
 * "metal" or "real", or NULL for those that the file's first line names, and otherwise metal. */
double *mat_read_pair_table(const char *path, const char *keyword, const char *units, int *count, MatError *error);

/* The same for a file's text. The path is for messages. */
double *mat_parse_pair_table(const char *path, const char *text, size_t size, const char *keyword, const char *units,
                             int *count, MatError *error);

MAT_END_C
#endif
