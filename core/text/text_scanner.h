/* Walks the lines, words and numbers of a table file. Nothing here depends on the locale. */
#ifndef MAT_TEXT_SCANNER_H
#define MAT_TEXT_SCANNER_H

#include "core/common.h"

MAT_BEGIN_C

typedef struct {
    const char *start, *end;
} MatSpan;

/* Copy one to look ahead. */
typedef struct {
    const char *path; /* for messages */
    MatSpan rest;     /* what follows the current line */
    MatSpan line;     /* what is still unread of the current line */
    int line_number;
    char line_end;
} MatScanner;

/* The whole of a file, to be freed by the caller. */
char *mat_load_file(const char *path, size_t *size, MatError *error);

MatScanner mat_scanner_start(const char *path, const char *text, size_t size);

/* Moves to the next line, whatever it holds. False at the end of the text. */
bool mat_scanner_raw_line(MatScanner *scanner);

/* Moves to the next line that has a word before any '#', and drops its comment. */
bool mat_scanner_line(MatScanner *scanner);

/* Moves to the start of the next word of the current line, if there is one. */
bool mat_scanner_has_word(MatScanner *scanner);

/* Takes the next word of the current line. */
bool mat_scanner_word(MatScanner *scanner, MatSpan *word);

/* Takes the next word of the current line if it is a number, as C or Fortran would write one, INF and NaN included. */
bool mat_scanner_number(MatScanner *scanner, double *value);

/* Takes the next word if it is a number with a whole value from 0 to INT_MAX. */
bool mat_scanner_count(MatScanner *scanner, int *count);

/* Fails with the path, the line, what was expected, and the next word. */
bool mat_scanner_expected(const MatScanner *scanner, MatError *error, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Puts the path and the line in front of the error's message, and returns false. */
bool mat_scanner_locate(const MatScanner *scanner, MatError *error);

static inline int mat_span_length(MatSpan span) {
    return (int)(span.end - span.start);
}

/* Compares with a lower-case ASCII word, ignoring case. */
bool mat_span_is(MatSpan span, const char *word);

MAT_END_C
#endif
