#include "core/text/text_scanner.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_FILE_BYTES = 1 << 30, MAX_DIGITS = 100, MAX_QUOTED = 60 };

static char *cannot_read(const char *path, const char *reason, MatError *error) {
    mat_fail(error, "Cannot read %s: %s.", path, reason);
    return NULL;
}

char *mat_load_file(const char *path, size_t *size, MatError *error) {
    struct stat status;
    if (stat(path, &status) != 0)
        return cannot_read(path, strerror(errno), error);
    if (!S_ISREG(status.st_mode))
        return cannot_read(path, S_ISDIR(status.st_mode) ? "it is a directory" : "it is not a regular file", error);
    if (status.st_size > MAX_FILE_BYTES)
        return cannot_read(path, "it is larger than the limit of 1 GiB", error);
    FILE *file = fopen(path, "rb");
    if (!file)
        return cannot_read(path, strerror(errno), error);
    *size = (size_t)status.st_size;
    char *text = mat_allocate(*size, 1, error);
    if (text && fread(text, 1, *size, file) != *size) {
        free(text);
        text = cannot_read(path, ferror(file) ? strerror(errno) : "it changed while being read", error);
    }
    fclose(file);
    return text;
}

MatScanner mat_scanner_start(const char *path, const char *text, size_t size) {
    size_t mark = size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    /* Beside LF a CR is only a space, because published files end lines with CR CR LF. */
    bool has_line_feeds = size > 1 && memchr(text, '\n', size - 1);
    return (MatScanner){.path = path,
                        .rest = {text + mark, text + size},
                        .line = {text, text},
                        .line_end = has_line_feeds ? '\n' : '\r'};
}

static inline bool is_space(char c) {
    return (unsigned char)c <= ' ';
}

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool skip_spaces(MatSpan *span) {
    const char *p = span->start;
    while (p < span->end && is_space(*p))
        p++;
    span->start = p;
    return p < span->end;
}

bool mat_scanner_raw_line(MatScanner *scanner) {
    MatSpan *rest = &scanner->rest;
    scanner->line = *rest;
    if (rest->start == rest->end)
        return false;
    const char *end = memchr(rest->start, scanner->line_end, (size_t)mat_span_length(*rest));
    scanner->line.end = end ? end : rest->end;
    rest->start = end ? end + 1 : rest->end;
    scanner->line_number++;
    return true;
}

bool mat_scanner_line(MatScanner *scanner) {
    while (mat_scanner_raw_line(scanner)) {
        const char *comment = memchr(scanner->line.start, '#', (size_t)mat_span_length(scanner->line));
        if (comment)
            scanner->line.end = comment;
        if (skip_spaces(&scanner->line))
            return true;
    }
    return false;
}

bool mat_scanner_has_word(MatScanner *scanner) {
    return skip_spaces(&scanner->line);
}

bool mat_scanner_word(MatScanner *scanner, MatSpan *word) {
    bool found = skip_spaces(&scanner->line);
    const char *p = scanner->line.start;
    while (p < scanner->line.end && !is_space(*p))
        p++;
    *word = (MatSpan){scanner->line.start, p};
    scanner->line.start = p;
    return found;
}

bool mat_span_is(MatSpan span, const char *word) {
    if ((size_t)mat_span_length(span) != strlen(word))
        return false;
    for (const char *p = span.start; p < span.end; p++)
        if ((*p >= 'A' && *p <= 'Z' ? *p - 'A' + 'a' : *p) != *word++)
            return false;
    return true;
}

/* The spellings of glibc, Fortran and Microsoft's runtime. */
static bool parse_non_finite(MatSpan word, double *value) {
    bool infinite = mat_span_is(word, "inf") || mat_span_is(word, "infinity");
    *value = infinite ? INFINITY : NAN;
    return infinite || mat_span_is(word, "nan") || mat_span_is(word, "nan(ind)");
}

/* Parses what follows a mantissa. Fortran drops the letter before an exponent of three digits. */
static bool parse_exponent(const char *p, const char *end, bool has_point, int *exponent) {
    bool has_letter = *p == 'e' || *p == 'E' || *p == 'd' || *p == 'D';
    if (has_letter)
        p++;
    else if (!has_point || end - p != 4 || (*p != '-' && *p != '+'))
        return false;
    bool negative = p < end && *p == '-';
    if (p < end && (*p == '-' || *p == '+'))
        p++;
    if (p == end)
        return false;
    int magnitude = 0;
    for (; p < end; p++) {
        if (!is_digit(*p))
            return false;
        if (magnitude < 100000)
            magnitude = 10 * magnitude + (*p - '0');
    }
    *exponent += negative ? -magnitude : magnitude;
    return true;
}

/* digits * 10^exponent, correctly rounded. With no decimal point in its input, strtod is the same in every locale. */
static double scale_digits(char *digits, int count, int exponent) {
    for (; count > 0 && digits[count - 1] == '0'; count--)
        exponent++;
    if (count == 0)
        return 0;
    digits[count++] = 'e';
    digits[count++] = exponent < 0 ? '-' : '+';
    int magnitude = abs(exponent) < 999 ? abs(exponent) : 999;
    for (int place = 100; place > 0; place /= 10)
        digits[count++] = (char)('0' + magnitude / place % 10);
    digits[count] = '\0';
    return strtod(digits, NULL);
}

static bool parse_magnitude(MatSpan word, double *value) {
    char digits[MAX_DIGITS + sizeof "e-999"];
    int count = 0, exponent = 0;
    bool has_point = false, has_digit = false;
    const char *p = word.start;
    for (; p < word.end; p++) {
        if (is_digit(*p)) {
            has_digit = true;
            exponent -= has_point;
            if (count == MAX_DIGITS)
                exponent++;
            else if (count > 0 || *p != '0')
                digits[count++] = *p;
        } else if (*p == '.' && !has_point) {
            has_point = true;
        } else {
            break;
        }
    }
    if (!has_digit)
        return parse_non_finite(word, value);
    if (p < word.end && !parse_exponent(p, word.end, has_point, &exponent))
        return false;
    *value = scale_digits(digits, count, exponent);
    return true;
}

bool mat_scanner_number(MatScanner *scanner, double *value) {
    MatSpan word;
    if (!mat_scanner_word(scanner, &word))
        return false;
    bool negative = *word.start == '-';
    double magnitude;
    if (!parse_magnitude((MatSpan){word.start + (negative || *word.start == '+'), word.end}, &magnitude)) {
        scanner->line.start = word.start;
        return false;
    }
    *value = negative ? -magnitude : magnitude;
    return true;
}

bool mat_scanner_count(MatScanner *scanner, int *count) {
    MatScanner ahead = *scanner;
    double value;
    if (!mat_scanner_number(&ahead, &value) || !(value >= 0 && value <= INT_MAX) || value != floor(value))
        return false;
    *count = (int)value;
    *scanner = ahead;
    return true;
}

bool mat_scanner_locate(const MatScanner *scanner, MatError *error) {
    MatError cause = *error;
    /* Keep the end of a long path, so that there is room for the cause. */
    size_t length = strlen(scanner->path), skipped = length > 500 ? length - 500 : 0;
    return mat_fail(error, "%s%s, line %d: %s", skipped ? "..." : "", scanner->path + skipped,
                    scanner->line_number ? scanner->line_number : 1, cause.message);
}

bool mat_scanner_expected(const MatScanner *scanner, MatError *error, const char *format, ...) {
    char expected[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(expected, sizeof expected, format, arguments);
    va_end(arguments);

    MatScanner ahead = *scanner;
    MatSpan word;
    if (mat_scanner_word(&ahead, &word)) {
        char quoted[MAX_QUOTED + 1] = "";
        for (int i = 0; i < mat_span_length(word) && i < MAX_QUOTED; i++)
            quoted[i] = (char)((unsigned char)word.start[i] < 0x7F ? word.start[i] : '?');
        mat_fail(error, "expected %s, but found '%s'.", expected, quoted);
    } else {
        mat_fail(error, "expected %s, but the %s ends.", expected, mat_scanner_line(&ahead) ? "line" : "file");
    }
    return mat_scanner_locate(scanner, error);
}
