/* Each line of a parameter file is `keyword(indices) = value`. The brackets and commas arrive as spaces. */
#include "core/meam/meam_files.h"

#include <math.h>
#include <string.h>

typedef enum { NUMBER, POSITIVE, NOT_NEGATIVE, WHOLE, FLAG, UP_TO_TWO, LATTICE } Kind;

static const char *const EXPECTED[] = {
    "a number",
    "a positive number",
    "a number that is not negative",
    "a whole number",
    "0 or 1",
    "0, 1 or 2",
    "a structure: fcc, bcc, hcp, sc, dia, dia3, dim, lin, zig, tri, b1, b2, l12, c11 or ch4"};

typedef struct {
    const char *name;
    int indices;
    size_t offset; /* in MatMeamParameters, or with two indices or more, in MatMeamPair */
    Kind kind;
    bool unordered; /* LAMMPS takes (2,1) for (1,2). For the others it ignores that */
} Keyword;

#define OVERALL(name, indices) #name, indices, offsetof(MatMeamParameters, name)
#define OF_PAIR(name, indices) #name, indices, offsetof(MatMeamPair, name)

static const Keyword KEYWORDS[] = {
    {OVERALL(rc, 0), POSITIVE, false},
    {OVERALL(delr, 0), POSITIVE, false},
    {OVERALL(gsmooth_factor, 0), POSITIVE, false},
    {OVERALL(augt1, 0), FLAG, false},
    {OVERALL(ialloy, 0), UP_TO_TWO, false},
    {OVERALL(mixture_ref_t, 0), FLAG, false},
    {OVERALL(erose_form, 0), UP_TO_TWO, false},
    {OVERALL(emb_lin_neg, 0), FLAG, false},
    {OVERALL(bkgd_dyn, 0), FLAG, false},
    {OVERALL(rho0, 1), POSITIVE, false},
    {OF_PAIR(ec, 2), NUMBER, false},
    {OF_PAIR(delta, 2), NUMBER, false},
    {OF_PAIR(alpha, 2), NUMBER, false},
    {OF_PAIR(re, 2), NOT_NEGATIVE, false},
    {OF_PAIR(attrac, 2), NUMBER, false},
    {OF_PAIR(repuls, 2), NUMBER, false},
    {OF_PAIR(lattce, 2), LATTICE, false},
    {OF_PAIR(nn2, 2), WHOLE, true},
    {OF_PAIR(zbl, 2), WHOLE, true},
    {OF_PAIR(theta, 2), NUMBER, true},
    {OF_PAIR(cmin, 3), NUMBER, false},
    {OF_PAIR(cmax, 3), NUMBER, false},
};

static const Keyword *scan_keyword(MatScanner *line) {
    MatScanner ahead = *line;
    MatSpan word;
    mat_scanner_word(&ahead, &word);
    for (const Keyword *keyword = KEYWORDS; keyword < KEYWORDS + sizeof KEYWORDS / sizeof *KEYWORDS; keyword++)
        if (mat_span_is(word, keyword->name)) {
            *line = ahead;
            return keyword;
        }
    return NULL;
}

static bool scan_value(MatScanner *line, Kind kind, double *value) {
    if (kind == LATTICE)
        return (*value = mat_meam_scan_lattice(line)) >= 0;
    MatScanner ahead = *line;
    if (!mat_scanner_number(&ahead, value) || !isfinite(*value) || (kind >= WHOLE && *value != floor(*value)) ||
        (kind != NUMBER && kind != WHOLE && *value < 0) || (kind == POSITIVE && *value == 0) ||
        (kind == FLAG && *value > 1) || (kind == UP_TO_TWO && *value > 2))
        return false;
    *line = ahead;
    return true;
}

static double *place_of(MatMeamParameters *parameters, const Keyword *keyword, const int indices[3]) {
    if (keyword->indices < 2)
        return (double *)((char *)parameters + keyword->offset) + indices[0];
    int first = keyword->unordered && indices[0] > indices[1];
    return (double *)((char *)&parameters->pairs[indices[first]][indices[!first]] + keyword->offset) + indices[2];
}

static bool parse_line(MatScanner line, int most_elements, MatMeamParameters *parameters, int *highest_index,
                       MatError *error) {
    const char *end = line.line.end, *equals = memchr(line.line.start, '=', mat_span_length(line.line));
    line.line.end = equals ? equals : end;
    const Keyword *keyword = scan_keyword(&line);
    if (!keyword)
        return mat_scanner_expected(&line, error, "a keyword of a MEAM parameter file, such as rc, Ec or Cmin");
    int indices[3] = {0};
    for (int k = 0, index; k < keyword->indices; k++) {
        MatScanner at = line;
        if (!mat_scanner_count(&line, &index) || index < 1 || index > most_elements)
            return mat_scanner_expected(&at, error, "index %d of %s, from 1 to %d, the number of elements", k + 1,
                                        keyword->name, most_elements);
        indices[k] = index - 1;
        *highest_index = index > *highest_index ? index : *highest_index;
    }
    if (equals && mat_scanner_has_word(&line))
        return mat_scanner_expected(&line, error, "'=' after the %d indices of %s", keyword->indices, keyword->name);
    line.line = (MatSpan){equals ? equals + 1 : line.line.start, end};
    if (!scan_value(&line, keyword->kind, place_of(parameters, keyword, indices)))
        return mat_scanner_expected(&line, error, "the value of %s, as %s", keyword->name, EXPECTED[keyword->kind]);
    return !mat_scanner_has_word(&line) || mat_scanner_expected(&line, error, "one value for %s", keyword->name);
}

bool mat_meam_parse_parameters(MatScanner text, int most_elements, MatMeamParameters *parameters, int *highest_index,
                               MatError *error) {
    memset(parameters, 0xFF, sizeof *parameters); /* NaN */
    *highest_index = 0;
    while (mat_scanner_line(&text))
        if (!parse_line(text, most_elements, parameters, highest_index, error))
            return false;
    return true;
}
