#include "core/charged/table_file.h"

#include "core/text/text_scanner.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FEWEST_ROWS = 5, STENCIL = 5, MOST_RESAMPLED = 100000 };

static const double KILOCALORIE = 4.184;

typedef enum { AS_LISTED, EVEN_IN_R, EVEN_IN_R2 } Grid;

typedef struct {
    int count;
    Grid grid;
    double first, last; /* unless the grid is as listed */
} Header;

/* In Å and the file's energy. */
typedef struct {
    int count;
    double *r, *energy;
} Rows;

static bool find_energy_unit(MatScanner scanner, const char *units, double *unit, MatError *error) {
    MatSpan named = {units, units ? units + strlen(units) : NULL}, word;
    mat_scanner_raw_line(&scanner);
    while (mat_scanner_word(&scanner, &word))
        if (mat_span_is(word, "units:") && mat_scanner_word(&scanner, &named) && units && !mat_span_is(named, units)) {
            mat_fail(error, "the file says that its units are %.*s, not %s.", mat_span_length(named), named.start,
                     units);
            return mat_scanner_locate(&scanner, error);
        }
    *unit = named.start && mat_span_is(named, "real") ? KILOCALORIE : MAT_EV;
    return !named.start || mat_span_is(named, "real") || mat_span_is(named, "metal") ||
           mat_fail(error, "The units of %s must be metal or real, and are '%.*s'.", scanner.path,
                    mat_span_length(named), named.start);
}

static bool read_range(MatScanner *scanner, Header *header, MatError *error) {
    MatScanner start = *scanner;
    return (mat_scanner_number(scanner, &header->first) && mat_scanner_number(scanner, &header->last) &&
            header->first >= 0 && header->last > header->first && isfinite(header->last)) ||
           mat_scanner_expected(&start, error, "the first distance, and then a larger last one");
}

static bool skip_two_numbers(MatScanner *scanner) {
    double first, second;
    return mat_scanner_number(scanner, &first) && mat_scanner_number(scanner, &second);
}

static bool read_header(MatScanner *scanner, Header *header, MatError *error) {
    *header = (Header){0};
    mat_scanner_line(scanner);
    MatSpan word;
    for (MatScanner before = *scanner; mat_scanner_word(scanner, &word); before = *scanner) {
        if (mat_span_is(word, "n")) {
            before = *scanner;
            if (!mat_scanner_count(scanner, &header->count) || header->count < FEWEST_ROWS ||
                header->count > MAT_MAX_TABULATED_VALUES)
                return mat_scanner_expected(&before, error, "the number of rows, from %d to %d", FEWEST_ROWS,
                                            MAT_MAX_TABULATED_VALUES);
        } else if (mat_span_is(word, "r") || mat_span_is(word, "rsq")) {
            header->grid = mat_span_is(word, "r") ? EVEN_IN_R : EVEN_IN_R2;
            if (!read_range(scanner, header, error))
                return false;
        } else if (mat_span_is(word, "fprime")) {
            if (!skip_two_numbers(scanner))
                return mat_scanner_expected(scanner, error, "two numbers after FPRIME");
        } else {
            return mat_scanner_expected(&before, error, "N, R, RSQ or FPRIME (BITMAP tables are not read)");
        }
    }
    return header->count > 0 || mat_scanner_expected(scanner, error, "N and the number of rows");
}

/* A line that starts with a number is a row, unless it is the keyword alone and a header follows. */
static bool find_section(MatScanner *scanner, const char *keyword, MatError *error) {
    char known[400] = "";
    size_t length = 0;
    while (mat_scanner_line(scanner)) {
        MatScanner ahead = *scanner;
        MatSpan word, next;
        double number;
        mat_scanner_word(scanner, &word);
        bool is_wanted =
            (size_t)mat_span_length(word) == strlen(keyword) && !memcmp(word.start, keyword, strlen(keyword));
        if (is_wanted && !mat_scanner_number(&ahead, &number))
            return true;
        if (!mat_scanner_line(&ahead) || !mat_scanner_word(&ahead, &next) || !mat_span_is(next, "n"))
            continue;
        if (is_wanted)
            return true;
        if (length < sizeof known)
            length += (size_t)snprintf(known + length, sizeof known - length, "%s%.*s", length ? ", " : "",
                                       mat_span_length(word), word.start);
    }
    return mat_fail(error, "%s has no section '%.100s'. Its sections are: %s.", scanner->path, keyword,
                    length ? known : "none");
}

/* As in LAMMPS, R and RSQ overrule the distances in the rows. */
static double distance_of(const Header *header, int row, double listed) {
    double t = (double)row / (header->count - 1), first = header->first, last = header->last;
    if (header->grid == EVEN_IN_R)
        return first + t * (last - first);
    return header->grid == EVEN_IN_R2 ? sqrt(first * first + t * (last * last - first * first)) : listed;
}

/* The rows at the start, where a formula diverges, need not be finite. They are dropped. */
static bool read_rows(MatScanner *scanner, const Header *header, Rows *rows, MatError *error) {
    for (int row = 0; row < header->count; row++) {
        static const char *const columns[] = {"index", "distance", "energy", "force"};
        double values[4];
        MatScanner at[4];
        mat_scanner_line(scanner);
        for (int k = 0; k < 4; k++) {
            at[k] = *scanner;
            if (!mat_scanner_number(scanner, &values[k]))
                return mat_scanner_expected(scanner, error, "the %s of row %d of %d", columns[k], row + 1,
                                            header->count);
        }
        double r = distance_of(header, row, values[1]);
        bool diverges = !(fabs(values[2]) < 1e100) || (r == 0 && !(fabs(values[3]) < 1e100));
        if (diverges && rows->count == 0 && header->count - row > FEWEST_ROWS)
            continue;
        if (diverges)
            return mat_scanner_expected(&at[2], error, "a finite energy in row %d", row + 1);
        if (!(r >= 0 && r < 1e100) || (rows->count > 0 && r <= rows->r[rows->count - 1]))
            return mat_scanner_expected(&at[1], error, "a distance above that of the row before");
        rows->r[rows->count] = r, rows->energy[rows->count++] = values[2];
    }
    /* A row beyond the count means that one was repeated, or that N is wrong. */
    MatScanner ahead = *scanner;
    if (!mat_scanner_line(&ahead))
        return true;
    MatScanner extra = ahead;
    return !skip_two_numbers(&ahead) ||
           mat_scanner_expected(&extra, error, "the end of the section after %d rows", header->count);
}

/* That of the polynomial through the nearest rows, which on an even grid is what a Tabulated term uses. */
static double slope_at(const Rows *rows, int row) {
    const int centered = row - STENCIL / 2, first = (int)fmax(fmin(centered, rows->count - STENCIL), 0);
    double slope = 0;
    for (int j = first; j < first + STENCIL; j++) {
        double term = j == row ? 0 : (rows->energy[j] - rows->energy[row]) / (rows->r[j] - rows->r[row]);
        for (int k = first; k < first + STENCIL; k++)
            term *= k == j || k == row ? 1 : (rows->r[row] - rows->r[k]) / (rows->r[j] - rows->r[k]);
        slope += term;
    }
    return slope;
}

static double *resample(const Rows *rows, double unit, int *count, MatError *error) {
    double first = rows->r[0], span = rows->r[rows->count - 1] - first, narrowest = span;
    for (int k = 1; k < rows->count; k++)
        narrowest = fmin(narrowest, rows->r[k] - rows->r[k - 1]);
    bool is_even = narrowest * (rows->count - 1) > (1 - 1e-9) * span;
    int intervals = is_even ? rows->count - 1 : (int)fmax(fmin(2 * span / narrowest, MOST_RESAMPLED), rows->count - 1);
    double *parameters = mat_allocate(*count = intervals + 3, sizeof *parameters, error);
    if (!parameters)
        return NULL;
    parameters[0] = first * MAT_ANGSTROM, parameters[1] = (first + span) * MAT_ANGSTROM;
    for (int k = 0, row = 0; k <= intervals; k++) {
        double r = first + span * k / intervals;
        while (row + 2 < rows->count && rows->r[row + 1] <= r)
            row++;
        double width = rows->r[row + 1] - rows->r[row], t = (r - rows->r[row]) / width, u = 1 - t;
        double energy = u * u * ((1 + 2 * t) * rows->energy[row] + t * width * slope_at(rows, row)) +
                        t * t * ((1 + 2 * u) * rows->energy[row + 1] - u * width * slope_at(rows, row + 1));
        parameters[2 + k] = unit * (is_even ? rows->energy[k] : energy);
    }
    return parameters;
}

double *mat_parse_pair_table(const char *path, const char *text, size_t size, const char *keyword, const char *units,
                             int *count, MatError *error) {
    MatScanner scanner = mat_scanner_start(path, text, size);
    Header header;
    Rows rows = {0};
    double unit = 0, *parameters = NULL;
    if (find_energy_unit(scanner, units, &unit, error) && find_section(&scanner, keyword, error) &&
        read_header(&scanner, &header, error) &&
        (rows.r = mat_allocate(2 * (size_t)header.count, sizeof(double), error))) {
        rows.energy = rows.r + header.count;
        if (read_rows(&scanner, &header, &rows, error))
            parameters = resample(&rows, unit, count, error);
    }
    free(rows.r);
    return parameters;
}

double *mat_read_pair_table(const char *path, const char *keyword, const char *units, int *count, MatError *error) {
    size_t size;
    char *text = mat_load_file(path, &size, error);
    double *parameters = text ? mat_parse_pair_table(path, text, size, keyword, units, count, error) : NULL;
    free(text);
    return parameters;
}
