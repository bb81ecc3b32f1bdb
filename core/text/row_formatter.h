/* Writes a table of numbers as text, in any locale. With printf, a frame would cost as much as a thousand steps. */
#ifndef MAT_ROW_FORMATTER_H
#define MAT_ROW_FORMATTER_H

#include "core/common.h"

MAT_BEGIN_C

typedef enum {
    MAT_COLUMN_WORD, /* the value is an index into the words */
    MAT_COLUMN_INTEGER,
    MAT_COLUMN_FIXED,      /* six decimals */
    MAT_COLUMN_SIGNIFICANT /* eight digits */
} MatColumnStyle;

/* `text` needs 20 bytes a number, for a word one more than its length, and 32 more. Returns the end of what was
 * written. */
char *mat_format_rows(const double *table, int rows, int columns, const int *styles, const char *const *words,
                      char *text);

MAT_END_C
#endif
