/* A libFuzzer target for the reader of pair tables. Whatever loads must be a valid term. */
#include "core/charged/pair_field.h"
#include "core/charged/table_file.h"

#include <stdint.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) { // NOLINT(readability-identifier-naming)
    MatError error;
    MatPairTerm term = {.form = MAT_FORM_TABULATED, .switch_start = -1};
    double *parameters =
        mat_parse_pair_table("input", (const char *)data, size, "AB", NULL, &term.num_parameters, &error);
    term.parameters = parameters;
    if (parameters && !mat_pair_term_check(&term, &error))
        abort();
    free(parameters);
    return 0;
}
