#include "core/eam/eam_parser.h"

#include "core/text/text_scanner.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double KCAL_PER_EV = 23.060549;

/* Writers that miscount leave a few numbers after the last table. More than this is a table that was cut short. */
enum { MAX_STRAY_NUMBERS = 16 };

typedef struct {
    MatScanner text;
    MatEamTables *tables;
    MatRemarks *remarks;
    MatError *error;
    double energy_unit; /* in eV */
    MatSpan names[MAT_EAM_MAX_ELEMENTS];
} Parser;

/* LAMMPS's tag on the first line: "UNITS: metal" or "UNITS: real". */
static bool read_units(Parser *p) {
    static const char *const unsupported[] = {"lj", "si", "cgs", "electron", "micro", "nano"};
    MatScanner line = p->text;
    MatSpan word;
    while (mat_scanner_word(&line, &word)) {
        const char *colon = memchr(word.start, ':', (size_t)mat_span_length(word));
        if (!colon || !mat_span_is((MatSpan){word.start, colon}, "units"))
            continue;
        line.line.start = colon + 1;
        MatScanner at_value = line;
        mat_scanner_word(&line, &word);
        if (mat_span_is(word, "real")) {
            p->energy_unit = 1 / KCAL_PER_EV;
            mat_add_note(p->remarks, "The file is in LAMMPS's real units; its energies were converted from kcal/mol.");
        }
        for (size_t i = 0; i < sizeof unsupported / sizeof *unsupported; i++)
            if (mat_span_is(word, unsupported[i]))
                return mat_scanner_expected(&at_value, p->error, "'metal' or 'real' after UNITS:");
        break;
    }
    return true;
}

static bool read_comments(Parser *p, int count) {
    for (int i = 0; i < count; i++) {
        if (!mat_scanner_raw_line(&p->text))
            return mat_scanner_expected(&p->text, p->error, "the header of an EAM potential file");
        mat_add_comment(p->remarks, p->text.line.start, p->text.line.end);
        if (i == 0 && !read_units(p))
            return false;
    }
    return true;
}

static bool scan_grid(MatScanner *text, MatEamTables *t) {
    return mat_scanner_line(text) && mat_scanner_count(text, &t->rho_count) &&
           mat_scanner_number(text, &t->rho_spacing) && mat_scanner_count(text, &t->r_count) &&
           mat_scanner_number(text, &t->r_spacing) && mat_scanner_number(text, &t->cutoff);
}

static bool read_grid(Parser *p) {
    MatEamTables *t = p->tables;
    if (!scan_grid(&p->text, t))
        return mat_scanner_expected(&p->text, p->error, "the grid line 'Nrho drho Nr dr cutoff'");
    t->rho_max = (t->rho_count - 1) * t->rho_spacing;
    return mat_eam_check_shape(t, p->error) || mat_scanner_locate(&p->text, p->error);
}

/* Reads the line 'Z mass [a0 lattice]'. The result says how unlike a line of table values it is: 0 if it is no element
 * line, 1 if it holds only numbers, and 2 if it has a word as well. */
static int scan_element(MatScanner *text, int *atomic_number, double *mass) {
    if (!mat_scanner_line(text))
        return 0;
    MatScanner start = *text;
    if (!mat_scanner_count(text, atomic_number))
        return 0;
    bool written_as_integer = !memchr(start.line.start, '.', (size_t)(text->line.start - start.line.start));
    if (!mat_scanner_number(text, mass))
        return 0;
    double ignored;
    while (mat_scanner_number(text, &ignored))
        continue;
    MatSpan word;
    bool has_word = mat_scanner_word(text, &word);
    if (isfinite(*mass) && (has_word ? *mass >= 0 : *mass > 0 && written_as_integer))
        return has_word ? 2 : 1;
    *text = start;
    return 0;
}

/* Passes over one table without parsing it. */
static bool skip_table(MatScanner *text, int count) {
    MatSpan word;
    while (count > 0 && mat_scanner_line(text))
        while (mat_scanner_word(text, &word))
            count--;
    return count <= 0;
}

/* How well the second element line falls into place if each element has this many density tables. */
static int score_layout(MatScanner text, const MatEamTables *t, int densities) {
    int atomic_number;
    double mass;
    if (!scan_element(&text, &atomic_number, &mass) || !skip_table(&text, t->rho_count))
        return 0;
    for (int i = 0; i < densities; i++)
        if (!skip_table(&text, t->r_count))
            return 0;
    return scan_element(&text, &atomic_number, &mass);
}

/* A setfl file has its element count and then a grid line after three comments, and a funcfl file has its element line
 * and a grid line after one. A damaged header goes to the format that it resembles, for the sake of the message. */
static bool is_funcfl(MatScanner text) {
    MatEamTables grid = {0};
    mat_scanner_raw_line(&text);
    MatScanner setfl = text;
    mat_scanner_raw_line(&setfl);
    mat_scanner_raw_line(&setfl);
    int count = 0;
    bool has_count = mat_scanner_line(&setfl) && mat_scanner_count(&setfl, &count) && count > 0;
    if (has_count && scan_grid(&setfl, &grid) && grid.rho_count > 0 && grid.r_count > 0)
        return false;
    MatScanner element = text;
    double mass;
    return (mat_scanner_line(&text) && scan_grid(&text, &grid)) ||
           (!has_count && scan_element(&element, &count, &mass));
}

static void name_element(const Parser *p, int element, char *name, size_t size) {
    MatSpan given = p->names[element];
    if (given.start)
        snprintf(name, size, "%.*s", mat_span_length(given), given.start);
    else
        snprintf(name, size, "element %d", element + 1);
}

typedef struct {
    char text[2 * MAT_EAM_MAX_NAME + 40];
} Label;

/* Names the table of one element, or of two if b >= 0. */
static Label label_table(const Parser *p, const char *function, int a, int b) {
    char first[MAT_EAM_MAX_NAME + 1], second[MAT_EAM_MAX_NAME + 1] = "";
    name_element(p, a, first, sizeof first);
    if (b >= 0)
        name_element(p, b, second, sizeof second);
    Label label;
    snprintf(label.text, sizeof label.text, "%s of %s%s%s", function, first, b >= 0 ? " and " : "", second);
    return label;
}

typedef struct {
    MatSpan word;
    double value;
} Number;

/* Takes the next number, from this line or a later one. */
static bool next_number(MatScanner *text, Number *number) {
    if (!mat_scanner_has_word(text) && !mat_scanner_line(text))
        return false;
    number->word.start = text->line.start;
    bool found = mat_scanner_number(text, &number->value);
    number->word.end = text->line.start;
    return found;
}

/* A file that stops within its last number can leave a valid one, far too large for the loss of its exponent. */
static bool lost_exponent(const MatScanner *text, Number last, Number previous) {
    return last.word.end == text->rest.end && mat_span_length(last.word) < mat_span_length(previous.word) &&
           previous.value != 0 && fabs(last.value) > 100 * fabs(previous.value);
}

/* Reads table `index` of `tables`. Each starts on a new line, and values left on its last line are dropped. */
static bool read_table(Parser *p, double *tables, int index, int count, double unit, Label label) {
    MatScanner *text = &p->text;
    text->line.start = text->line.end;
    int diverging = 0;
    Number number = {0};
    for (int k = 0; k < count; k++) {
        Number previous = number;
        const char *expected = NULL;
        if (!next_number(text, &number))
            return mat_scanner_expected(text, p->error, "a number (value %d of %d in %s)", k + 1, count, label.text);
        if (!mat_eam_is_finite_sample(number.value) && (k != diverging++ || diverging > mat_eam_max_diverging(count)))
            expected = "a finite number";
        else if (k == count - 1 && lost_exponent(text, number, previous))
            expected = "the whole of the last value";
        if (expected) {
            text->line.start = number.word.start;
            return mat_scanner_expected(text, p->error, "%s (value %d of %d in %s)", expected, k + 1, count,
                                        label.text);
        }
        if (tables)
            tables[(size_t)index * (size_t)count + (size_t)k] = number.value * unit;
    }
    if (diverging)
        mat_add_note(p->remarks, "%s starts with INF or NaN, which was replaced by extrapolation.", label.text);
    int surplus = 0;
    for (MatSpan word; mat_scanner_word(text, &word);)
        surplus++;
    if (surplus)
        mat_add_note(p->remarks, "Line %d has %d more than the %d values of %s; as in LAMMPS, the surplus is ignored.",
                     text->line_number, surplus, count, label.text);
    return true;
}

static bool read_element(Parser *p, int element, int *atomic_number, double *mass) {
    if (scan_element(&p->text, atomic_number, mass))
        return true;
    return mat_scanner_expected(&p->text, p->error, "%s, with its atomic number and mass",
                                label_table(p, "the first line", element, -1).text);
}

static void store_element(Parser *p, int element, int atomic_number, double mass) {
    MatEamTables *t = p->tables;
    if (!t->names)
        return;
    t->atomic_numbers[element] = atomic_number;
    t->masses[element] = mass;
    if (p->names[element].start)
        name_element(p, element, t->names[element], MAT_EAM_MAX_NAME + 1);
}

/* A header that promises more values than the text could hold gets no memory. Reading goes on with null tables, and
 * fails where the text ends. */
static bool allocate_tables(Parser *p) {
    if (!mat_eam_check_shape(p->tables, p->error))
        return mat_scanner_locate(&p->text, p->error);
    return 2 * mat_eam_total_samples(p->tables) > mat_span_length(p->text.rest) + 1.0 ||
           mat_eam_tables_allocate(p->tables, p->error);
}

/* Whether more numbers follow than strays, or an appendix in words, would explain. */
static bool more_tables_follow(MatScanner text, int table_size) {
    int numbers = 0, limit = 0;
    while (numbers <= limit && mat_scanner_line(&text)) {
        for (double value; mat_scanner_number(&text, &value);)
            numbers++;
        if (limit == 0)
            limit = numbers && table_size > MAX_STRAY_NUMBERS ? MAX_STRAY_NUMBERS : table_size - 1;
    }
    return numbers > limit;
}

static bool read_end(Parser *p) {
    MatScanner rest = p->text;
    bool too_much = more_tables_follow(rest, p->tables->r_count);
    if (!mat_scanner_line(&rest))
        return true;
    if (too_much)
        return mat_scanner_expected(&rest, p->error, "the end of the %s file, by the counts in its header",
                                    mat_eam_format_name(p->tables->format));
    mat_add_note(p->remarks, "Line %d and those after it follow the last table; as in LAMMPS, they are ignored.",
                 rest.line_number);
    return true;
}

static bool read_funcfl(Parser *p) {
    MatEamTables *t = p->tables;
    *t = (MatEamTables){.format = MAT_EAM_FUNCFL, .num_elements = 1};
    int atomic_number = 0;
    double mass = 0;
    if (!read_comments(p, 1) || !read_element(p, 0, &atomic_number, &mass) || !read_grid(p) || !allocate_tables(p))
        return false;
    store_element(p, 0, atomic_number, mass);
    return read_table(p, t->embedding, 0, t->rho_count, p->energy_unit, (Label){"F(rho)"}) &&
           read_table(p, t->r_phi, 0, t->r_count, sqrt(p->energy_unit), (Label){"Z(r)"}) &&
           read_table(p, t->density, 0, t->r_count, 1, (Label){"rho(r)"}) && read_end(p);
}

static bool read_names(Parser *p) {
    MatScanner *text = &p->text;
    int count = 0, named = 0;
    if (!mat_scanner_line(text) || !mat_scanner_count(text, &count))
        return mat_scanner_expected(text, p->error, "the number of elements and their names, after 3 comment lines");
    if (count < 1 || count > MAT_EAM_MAX_ELEMENTS) {
        mat_fail(p->error, "expected from 1 to the limit of %d elements, but found %d.", MAT_EAM_MAX_ELEMENTS, count);
        return mat_scanner_locate(text, p->error);
    }
    MatSpan word;
    for (MatScanner at = *text; named < count && mat_scanner_word(text, &word) && *word.start != '!'; at = *text) {
        if (mat_span_length(word) > MAT_EAM_MAX_NAME)
            return mat_scanner_expected(&at, p->error, "an element name of at most %d characters", MAT_EAM_MAX_NAME);
        p->names[named++] = word;
    }
    if (named > 0 && named < count) {
        mat_fail(p->error, "expected %d element names after the element count, but found %d.", count, named);
        return mat_scanner_locate(text, p->error);
    }
    if (named > 0 && mat_scanner_word(text, &word))
        mat_add_note(p->remarks, "The text after the element names on line %d is ignored.", text->line_number);
    p->tables->num_elements = count;
    return true;
}

/* Tells setfl, fs and he apart, just after the five numbers of the grid line. With one element, fs is setfl. */
static void choose_density_layout(Parser *p) {
    MatEamTables *t = p->tables;
    if (t->num_elements > 1) {
        int as_setfl = score_layout(p->text, t, 1);
        if (as_setfl == 2 || as_setfl > score_layout(p->text, t, t->num_elements))
            return;
        t->format = MAT_EAM_FS;
    }
    double span = t->rho_max, rho_max;
    if (mat_scanner_number(&p->text, &rho_max) && rho_max > 0 && rho_max - span <= t->rho_spacing / 2) {
        t->format = MAT_EAM_HE;
        t->rho_max = rho_max;
        t->rho_min = rho_max - span;
    }
}

static bool read_element_block(Parser *p, int element) {
    MatEamTables *t = p->tables;
    int atomic_number = 0;
    double mass = 0;
    if (!read_element(p, element, &atomic_number, &mass) ||
        !read_table(p, t->embedding, element, t->rho_count, p->energy_unit, label_table(p, "F(rho)", element, -1)))
        return false;
    store_element(p, element, atomic_number, mass);
    bool by_host = mat_eam_density_depends_on_host(t);
    for (int host = 0; host < (by_host ? t->num_elements : 1); host++)
        if (!read_table(p, t->density, mat_eam_density_index(t, element, host), t->r_count, 1,
                        label_table(p, "rho(r)", element, host > 0 ? host : -1)))
            return false;
    return true;
}

static bool read_pair_tables(Parser *p, double *tables, double unit, const char *function) {
    for (int a = 0; a < p->tables->num_elements; a++)
        for (int b = 0; b <= a; b++)
            if (!read_table(p, tables, mat_pair_index(a, b), p->tables->r_count, unit, label_table(p, function, a, b)))
                return false;
    return true;
}

static bool read_angular_tables(Parser *p) {
    MatEamTables *t = p->tables;
    t->format = MAT_EAM_ADP;
    if (!mat_eam_check_shape(t, p->error))
        return mat_scanner_locate(&p->text, p->error);
    size_t count = (size_t)mat_eam_num_pairs(t) * (size_t)t->r_count;
    t->dipole = mat_allocate(count, sizeof *t->dipole, p->error);
    t->quadrupole = mat_allocate(count, sizeof *t->quadrupole, p->error);
    double unit = sqrt(p->energy_unit); /* the energy is quadratic in u and w */
    return t->dipole && t->quadrupole && read_pair_tables(p, t->dipole, unit, "adp's u(r)") &&
           read_pair_tables(p, t->quadrupole, unit, "adp's w(r)") && read_end(p);
}

/* Moves to the coefficients of eam/cd's last line, 'n h_0 ... h_n', if the file has one. */
static bool find_mixing(MatScanner *text, int table_size, int *degree) {
    MatScanner last = {0};
    for (MatScanner ahead = *text; mat_scanner_line(&ahead);)
        last = ahead;
    const char *start = last.line.start;
    if (!start || !mat_scanner_count(&last, degree) || memchr(start, '.', (size_t)(last.line.start - start)))
        return false;
    MatScanner ahead = last;
    double first = 0;
    MatSpan word;
    if (!mat_scanner_number(&ahead, &first) && mat_scanner_word(&ahead, &word) && !strchr("+-.0123456789", *word.start))
        return false; /* a sentence that starts with a number */
    if (*degree >= MAT_EAM_MAX_MIXING || (*degree == 0 && (first == 0 || mat_scanner_word(&ahead, &word))))
        return false; /* a year, or stray zeros */
    MatScanner between = *text;
    between.rest.end = start;
    if (more_tables_follow(between, table_size))
        return false; /* the last line of an adp table */
    *text = last;
    return true;
}

static bool read_mixing(Parser *p, int degree) {
    MatEamTables *t = p->tables;
    t->format = MAT_EAM_CD;
    t->num_mixing = degree + 1;
    t->mixing = mat_allocate((size_t)t->num_mixing, sizeof *t->mixing, p->error);
    if (!t->mixing)
        return false;
    for (int k = 0; k <= degree; k++) {
        MatScanner before = p->text;
        if (!mat_scanner_number(&p->text, &t->mixing[k]) || !mat_eam_is_finite_sample(t->mixing[k]))
            return mat_scanner_expected(&before, p->error, "coefficient %d of %d of eam/cd's h(x)", k + 1, degree + 1);
    }
    MatScanner ahead = p->text;
    double surplus;
    if (mat_scanner_number(&ahead, &surplus))
        return mat_scanner_expected(&p->text, p->error, "only %d coefficients of eam/cd's h(x)", degree + 1);
    return true;
}

static bool read_setfl(Parser *p) {
    MatEamTables *t = p->tables;
    t->format = MAT_EAM_ALLOY;
    if (!read_comments(p, 3) || !read_names(p) || !read_grid(p))
        return false;
    choose_density_layout(p);
    if (!allocate_tables(p))
        return false;
    for (int element = 0; element < t->num_elements; element++)
        if (!read_element_block(p, element))
            return false;
    if (!read_pair_tables(p, t->r_phi, p->energy_unit, "r*phi(r)"))
        return false;
    if (t->format != MAT_EAM_ALLOY)
        return read_end(p);
    int degree;
    if (t->num_elements > 1 && find_mixing(&p->text, t->r_count, &degree))
        return read_mixing(p, degree);
    return more_tables_follow(p->text, t->r_count) ? read_angular_tables(p) : read_end(p);
}

bool mat_eam_parse(MatEamFile *file, const char *path, const char *text, size_t size, MatError *error) {
    *file = (MatEamFile){.path = path};
    Parser parser = {.text = mat_scanner_start(path, text, size),
                     .tables = &file->tables,
                     .remarks = &file->remarks,
                     .error = error,
                     .energy_unit = 1};
    if (is_funcfl(parser.text) ? read_funcfl(&parser) : read_setfl(&parser))
        return true;
    if (memchr(text, '\0', size < 512 ? size : 512)) {
        MatError cause = *error;
        mat_fail(error,
                 "%s The file is not plain text: unpack it if it is compressed, or save it as UTF-8 if it is UTF-16.",
                 cause.message);
    }
    return false;
}
