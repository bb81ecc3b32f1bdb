/* Matches a parameter file's indices with a library's entries, and fills in what the files leave out. */
#include "core/meam/meam_files.h"

#include "core/model/elements.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    MatScanner library_text, file_text;
    MatMeamLibrary library;
    MatMeamParameters *parameters;
    MatRemarks *remarks;
    MatError *error;
} Reader;

/* A copy with spaces for its punctuation, and for all that is not ASCII: published files have typographic spaces. */
static char *unpunctuated(MatMeamText file, const char *marks, MatError *error) {
    char *copy = mat_allocate(file.size, 1, error);
    for (size_t k = 0; copy && k < file.size; k++)
        copy[k] = (char)(strchr(marks, file.text[k]) || file.text[k] & 0x80 ? ' ' : file.text[k]);
    return copy;
}

/* The comment at a file's head credits its authors, and may have LAMMPS's tag for the units. */
static bool read_heading(MatMeamText file, MatRemarks *remarks, MatError *error) {
    MatScanner text = mat_scanner_start(file.path, file.text, file.size);
    while (mat_scanner_raw_line(&text) && mat_scanner_has_word(&text) && *text.line.start == '#') {
        mat_add_comment(remarks, text.line.start + 1, text.line.end);
        for (MatSpan word; text.line_number == 1 && mat_scanner_word(&text, &word);) {
            MatScanner at = text;
            if (mat_span_is(word, "units:") && mat_scanner_word(&text, &word) && !mat_span_is(word, "metal"))
                return mat_scanner_expected(&at, error, "'metal' after UNITS:");
        }
    }
    return true;
}

static bool choose_element(Reader *reader, const char *const *known, const char *name) {
    MatMeamParameters *parameters = reader->parameters;
    int found = mat_find_element(known, reader->library.count, name, reader->error);
    if (found < 0)
        return false;
    for (int i = 0; i < parameters->num_elements; i++)
        if (strcmp(parameters->elements[i].name, name) == 0)
            return mat_fail(reader->error, "The element %s is named twice.", name);
    const MatMeamEntry *entry = &reader->library.entries[found];
    parameters->elements[parameters->num_elements++] = *entry;
    reader->library_text.line_number = entry->line;
    return mat_meam_check_entry(entry, reader->error) || mat_scanner_locate(&reader->library_text, reader->error);
}

static bool choose_elements(Reader *reader, const char *const *names, int count, int highest_index) {
    const MatMeamLibrary *library = &reader->library;
    if (count == 0 && (library->count > MAT_MEAM_MAX_ELEMENTS || (highest_index && highest_index != library->count)))
        return mat_fail(reader->error,
                        "%.500s has %d entries, and the parameters have indices up to %d. Name the elements to take, "
                        "in the order of those indices, as LAMMPS's pair_coeff does between the two files.",
                        reader->library_text.path, library->count, highest_index);
    const char **known = mat_allocate(library->count, sizeof *known, reader->error);
    bool succeeded = known != NULL;
    for (int k = 0; succeeded && k < library->count; k++)
        known[k] = library->entries[k].name;
    reader->parameters->num_elements = 0;
    for (int i = 0; succeeded && i < (count ? count : library->count); i++)
        succeeded = choose_element(reader, known, count ? names[i] : known[i]);
    free(known);
    return succeeded;
}

/* The largest relative difference between an entry and what the parameter file says again of an element. */
static double misfit(const MatMeamPair *own, const MatMeamEntry *entry) {
    double energy = fabs(own->ec / entry->cohesive_energy - 1), bond = fabs(own->re / mat_meam_bond_of(entry) - 1);
    return fmax(fmax(energy, bond), fabs(own->alpha / entry->alpha - 1));
}

/* A file may change an element's values, but it does not change them to just those of another entry. */
static bool check_order(const Reader *reader) {
    const MatMeamParameters *parameters = reader->parameters;
    for (int i = 0; i < parameters->num_elements; i++) {
        const MatMeamPair *own = &parameters->pairs[i][i];
        bool is_telling = !isnan(own->ec) + !isnan(own->re) + !isnan(own->alpha) > 1; /* one value may fit by chance */
        const MatMeamEntry *others = is_telling ? reader->library.entries : parameters->elements;
        for (int k = 0; k < (is_telling ? reader->library.count : parameters->num_elements); k++)
            if (misfit(own, &others[k]) < 5e-4 && misfit(own, &parameters->elements[i]) > (is_telling ? 2e-3 : 2e-2))
                return mat_fail(reader->error,
                                "%.500s contradicts the order of the elements: its element %d has the cohesive energy "
                                "or the spacing of %s, and not of %s.",
                                reader->file_text.path, i + 1, others[k].name, parameters->elements[i].name);
    }
    return true;
}

static void by_default(double *value, double standard) {
    *value = isnan(*value) ? standard : *value;
}

static void complete_pair(MatMeamPair *pair, const MatMeamEntry *element) {
    by_default(&pair->ec, element ? element->cohesive_energy : 0);
    by_default(&pair->alpha, element ? element->alpha : 0);
    by_default(&pair->re, element ? mat_meam_bond_of(element) : 0);
    by_default(&pair->lattce, element ? element->lattice : MAT_MEAM_FCC);
    by_default(&pair->delta, 0), by_default(&pair->attrac, 0), by_default(&pair->repuls, 0);
    by_default(&pair->nn2, 0), by_default(&pair->zbl, 1), by_default(&pair->theta, 180);
    for (int k = 0; k < MAT_MEAM_MAX_ELEMENTS; k++)
        by_default(&pair->cmin[k], 2), by_default(&pair->cmax[k], 2.8);
}

/* A zero stands for the two elements' mean. */
static void mix(MatMeamPair *pair, const MatMeamPair *first, const MatMeamPair *second) {
    double share = pair->lattce == MAT_MEAM_L12    ? 0.75
                   : pair->lattce != MAT_MEAM_C11  ? 0.5
                   : first->lattce == MAT_MEAM_DIA ? 2 / 3.0
                                                   : 1 / 3.0;
    pair->ec = pair->ec != 0 ? pair->ec : share * first->ec + (1 - share) * second->ec - pair->delta;
    pair->alpha = pair->alpha != 0 ? pair->alpha : (first->alpha + second->alpha) / 2;
    pair->re = pair->re != 0 ? pair->re : (first->re + second->re) / 2;
}

static bool says_otherwise(const MatMeamPair *given, const MatMeamPair *used) {
    enum { COUNT = sizeof *given / sizeof(double) };
    double values[2][COUNT];
    memcpy(values[0], given, sizeof *given), memcpy(values[1], used, sizeof *used);
    for (int k = 0; k < COUNT; k++)
        if (!isnan(values[0][k]) && values[0][k] != values[1][k])
            return true;
    return false;
}

static void complete_alloy(MatMeamParameters *parameters, int a, int b, MatRemarks *remarks) {
    MatMeamPair *pair = &parameters->pairs[a][b], *reverse = &parameters->pairs[b][a];
    if (isnan(pair->ec) && isnan(pair->delta) && isnan(pair->re))
        mat_add_note(remarks, "%s-%s has no parameters of its own, and takes the mean of its elements'.",
                     parameters->elements[a].name, parameters->elements[b].name);
    complete_pair(pair, NULL);
    mix(pair, &parameters->pairs[a][a], &parameters->pairs[b][b]);
    if (says_otherwise(reverse, pair))
        mat_add_note(remarks, "Values for (%d,%d) differ from those for (%d,%d), and are ignored, as in LAMMPS.", b + 1,
                     a + 1, a + 1, b + 1);
    *reverse = *pair;
}

static bool complete(MatMeamParameters *p, MatRemarks *remarks, MatError *error) {
    by_default(&p->rc, 4), by_default(&p->delr, 0.1), by_default(&p->gsmooth_factor, 99), by_default(&p->augt1, 1);
    by_default(&p->ialloy, 0), by_default(&p->mixture_ref_t, 0), by_default(&p->erose_form, 0);
    by_default(&p->emb_lin_neg, 0), by_default(&p->bkgd_dyn, 0);
    for (int b = 0; b < p->num_elements; b++) {
        const MatMeamEntry *entry = &p->elements[b];
        by_default(&p->rho0[b], entry->density_scale);
        complete_pair(&p->pairs[b][b], entry);
        if (!(p->pairs[b][b].re > 0 && p->rho0[b] > 0))
            return mat_fail(error, "The spacing and the rozero of %s must be positive.", entry->name);
        if (p->pairs[b][b].lattce >= MAT_MEAM_L12)
            return mat_fail(error, "lattce(%d,%d) is a structure that needs two elements.", b + 1, b + 1);
        int named = mat_element_in_name(entry->name);
        if (p->pairs[b][b].zbl == 1 && named && named != entry->atomic_number)
            mat_add_note(remarks, "The ZBL core of %s uses the library's atomic number, %g, as in LAMMPS.", entry->name,
                         entry->atomic_number);
        for (int a = 0; a < b; a++)
            complete_alloy(p, a, b, remarks);
    }
    return true;
}

bool mat_meam_read(MatMeamText library, MatMeamText file, const char *const *names, int num_names,
                   MatMeamParameters *parameters, MatRemarks *remarks, MatError *error) {
    if (num_names > MAT_MEAM_MAX_ELEMENTS)
        return mat_fail(error, "A MEAM potential has at most %d elements.", MAT_MEAM_MAX_ELEMENTS);
    char *entries = unpunctuated(library, "'\",", error), *settings = unpunctuated(file, "'\",()", error);
    bool succeeded = entries && settings && read_heading(library, remarks, error) && read_heading(file, remarks, error);
    if (succeeded) {
        Reader reader = {mat_scanner_start(library.path, entries, library.size),
                         mat_scanner_start(file.path, settings, file.size),
                         {0},
                         parameters,
                         remarks,
                         error};
        int highest_index, most_elements = num_names ? num_names : MAT_MEAM_MAX_ELEMENTS;
        succeeded = mat_meam_parse_library(reader.library_text, &reader.library, error) &&
                    mat_meam_parse_parameters(reader.file_text, most_elements, parameters, &highest_index, error) &&
                    choose_elements(&reader, names, num_names, highest_index) && check_order(&reader) &&
                    complete(parameters, remarks, error);
        free(reader.library.entries);
    }
    free(entries);
    free(settings);
    return succeeded;
}
