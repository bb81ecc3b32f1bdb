/* A libFuzzer target for the potential reader. A form feed splits the input into several files, to reach the mixing of
 * funcfl files. Whatever loads must evaluate to numbers, and whatever fails must say where. */
#include "core/eam/eam_parser.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FILES = 3 };

static void require(bool condition) {
    if (!condition)
        abort();
}

static void require_finite(MatSample sample) {
    require(isfinite(sample.value) && isfinite(sample.slope));
}

static void evaluate(const MatEamPotential *potential) {
    const MatEamTables *t = &potential->tables;
    for (int a = 0; a < t->num_elements; a++) {
        MatError error;
        require(mat_eam_find_element(potential, t->names[a], &error) == a);
        for (int step = 0; step <= 8; step++) {
            double r = potential->cutoff * (step + 1) / 8;
            require_finite(mat_eam_embedding(potential, a, t->rho_min + (step - 1) * (t->rho_max - t->rho_min) / 6));
            for (int b = 0; b < t->num_elements; b++) {
                require_finite(mat_eam_density(potential, a, b, r));
                require_finite(mat_eam_pair(potential, a, b, r));
            }
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) { // NOLINT(readability-identifier-naming)
    MatEamFile files[MAX_FILES];
    MatError error;
    const char *text = (const char *)data, *end = text + size;
    int count = 0;
    bool parsed = true;
    while (parsed && text) {
        const char *split = count < MAX_FILES - 1 ? memchr(text, '\f', (size_t)(end - text)) : NULL;
        parsed = mat_eam_parse(&files[count++], "input", text, (size_t)((split ? split : end) - text), &error);
        text = split ? split + 1 : NULL;
    }
    require(parsed || strstr(error.message, "input, line ") == error.message);
    MatEamPotential *potential = parsed ? mat_eam_from_files(files, count, NULL, 0, &error) : NULL;
    if (potential)
        evaluate(potential);
    mat_eam_destroy(potential);
    for (int i = 0; i < count; i++)
        mat_eam_tables_free(&files[i].tables);
    return 0;
}
