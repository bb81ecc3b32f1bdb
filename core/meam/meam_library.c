/* A library is a run of entries, each of a name, a structure and 17 numbers, over any number of lines. */
#include "core/meam/meam_files.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { NUMBERS = 17, MOST_ENTRIES = 10000 };

static const char *const NUMBER_NAMES[NUMBERS] = {"z",  "ielement", "atwt", "alpha",  "b0",   "b1",
                                                  "b2", "b3",       "alat", "esub",   "asub", "t0",
                                                  "t1", "t2",       "t3",   "rozero", "ibar"};

_Static_assert(sizeof(MatMeamEntry) - offsetof(MatMeamEntry, coordination) == sizeof(double[NUMBERS]), "as in a file");

int mat_meam_scan_lattice(MatScanner *text) {
    MatScanner ahead = *text;
    MatSpan word;
    mat_scanner_word(&ahead, &word);
    for (int id = 0; id < MAT_MEAM_NUM_LATTICES; id++)
        if (mat_span_is(word, mat_meam_lattices[id].name)) {
            *text = ahead;
            return id;
        }
    return -1;
}

/* Moves to the next word, on whichever line it is. */
static bool advance(MatScanner *text) {
    return mat_scanner_has_word(text) || mat_scanner_line(text);
}

static bool is_at_number(MatScanner text) {
    double unused;
    return mat_scanner_number(&text, &unused);
}

/* After one line of comment, such a file has its style's name or a number of knots. */
static bool is_spline_file(MatScanner text) {
    MatSpan word;
    int knots;
    if (!mat_scanner_raw_line(&text) || !mat_scanner_line(&text))
        return false;
    if (mat_scanner_count(&text, &knots))
        return !mat_scanner_has_word(&text);
    return mat_scanner_word(&text, &word) && mat_span_is(word, "meam/spline");
}

static bool parse_entry(MatScanner *text, MatMeamEntry *entry, MatError *error) {
    MatScanner start = *text;
    MatSpan name, lattice;
    if (is_at_number(*text) || !mat_scanner_word(text, &name) || mat_span_length(name) >= MAT_MEAM_NAME_SIZE)
        return mat_scanner_expected(&start, error, "the name of an element");
    *entry = (MatMeamEntry){.line = text->line_number};
    memcpy(entry->name, name.start, mat_span_length(name));
    if (!advance(text) || *text->line.start < 'A')
        return mat_scanner_expected(text, error, "the structure of %s in a MEAM library, such as 'fcc'", entry->name);
    if ((entry->lattice = mat_meam_scan_lattice(text)) < 0)
        mat_scanner_word(text, &lattice);
    double numbers[NUMBERS];
    for (int k = 0; k < NUMBERS; k++)
        if (!advance(text) || !mat_scanner_number(text, &numbers[k]))
            return mat_scanner_expected(text, error, "the %s of %s", NUMBER_NAMES[k], entry->name);
    memcpy((char *)entry + offsetof(MatMeamEntry, coordination), numbers, sizeof numbers);
    return true;
}

/* Some libraries have the titles of the fields outside any comment, as if they were an entry. */
static void skip_titles(MatScanner *text) {
    MatScanner ahead = *text;
    MatSpan word;
    if (!advance(&ahead) || !mat_scanner_word(&ahead, &word) || !mat_span_is(word, "elt"))
        return;
    for (int k = 0; k <= NUMBERS && advance(&ahead); k++)
        mat_scanner_word(&ahead, &word);
    *text = ahead;
}

/* Multi-state MEAM has six more numbers in an entry. */
static bool is_multi_state(MatScanner text) {
    int surplus = 0;
    for (double unused; advance(&text) && mat_scanner_number(&text, &unused);)
        surplus++;
    return surplus == 6;
}

static bool add_entry(MatMeamLibrary *library, const MatMeamEntry *entry, MatError *error) {
    for (int k = 0; k < library->count; k++)
        if (strcmp(library->entries[k].name, entry->name) == 0)
            return true;
    MatMeamEntry *grown =
        library->count < MOST_ENTRIES ? realloc(library->entries, (library->count + 1) * sizeof *entry) : NULL;
    if (!grown)
        return mat_fail(error, "The library has too many entries.");
    library->entries = grown;
    library->entries[library->count++] = *entry;
    return true;
}

bool mat_meam_parse_library(MatScanner text, MatMeamLibrary *library, MatError *error) {
    *library = (MatMeamLibrary){0};
    if (is_spline_file(text))
        return mat_fail(error, "%.500s is for meam/spline or meam/sw/spline, which are not supported.", text.path);
    skip_titles(&text);
    while (advance(&text)) {
        MatMeamEntry entry;
        if (!parse_entry(&text, &entry, error) || !add_entry(library, &entry, error))
            return false;
        if (is_multi_state(text))
            return mat_fail(error, "%.500s is for multi-state MEAM (meam/ms), which is not supported.", text.path);
    }
    return library->count > 0 || mat_scanner_expected(&text, error, "an entry of a MEAM library");
}

bool mat_meam_check_entry(const MatMeamEntry *entry, MatError *error) {
    double numbers[NUMBERS], form = entry->g_form;
    memcpy(numbers, (const char *)entry + offsetof(MatMeamEntry, coordination), sizeof numbers);
    for (int k = 0; k < NUMBERS; k++)
        if (!isfinite(numbers[k]))
            return mat_fail(error, "the %s of %s is not finite.", NUMBER_NAMES[k], entry->name);
    if (entry->lattice < 0 || mat_meam_lattices[entry->lattice].bond_squared == 0)
        return mat_fail(error, "the structure of %s must be fcc, bcc, hcp, sc, dia, dia3, dim, lin, zig or tri.",
                        entry->name);
    const MatMeamLattice *lattice = &mat_meam_lattices[entry->lattice];
    if (entry->coordination != lattice->coordination)
        return mat_fail(error, "the z of %s is %g, but %s has %d nearest neighbors.", entry->name, entry->coordination,
                        lattice->name, lattice->coordination);
    if (!(entry->atomic_number >= 0 && entry->atomic_number < 1000) || fmod(entry->atomic_number, 1) != 0)
        return mat_fail(error, "the ielement of %s is %g, which is no atomic number.", entry->name,
                        entry->atomic_number);
    if (entry->t[0] != 1)
        return mat_fail(error, "the t0 of %s must be 1, and is %g.", entry->name, entry->t[0]);
    return form == 0 || form == 1 || form == 3 || form == 4 || form == -5 ||
           mat_fail(error, "the ibar of %s must be 0, 1, 3, 4 or -5, and is %g.", entry->name, form);
}

double mat_meam_bond_of(const MatMeamEntry *entry) {
    return entry->lattice < 0 ? 0 : entry->lattice_constant * sqrt(mat_meam_lattices[entry->lattice].bond_squared);
}
