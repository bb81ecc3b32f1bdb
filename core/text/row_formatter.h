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

/* Writes a line for each row of a table, on a few threads, and returns the end of the text. That needs `row_room` bytes
 * for each row: 32, and for each column 20 or one more than its longest word. */
char *mat_format_rows(const double *table, int rows, int columns, const int *styles, const char *const *words,
                      char *text, size_t row_room);

MAT_END_C
#endif
