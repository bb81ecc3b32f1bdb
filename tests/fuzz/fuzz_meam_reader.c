/* A libFuzzer target for the reader of MEAM files. The input is a library, and after any '@' a parameter file. Whatever
 * loads must have finite tables. */
#include "core/meam/meam_potential.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) { // NOLINT(readability-identifier-naming)
    const char *text = (const char *)data, *mark = memchr(text, '@', size);
    const MatMeamText library = {"library", text, mark ? (size_t)(mark - text) : size};
    const MatMeamText parameters = {"parameters", mark ? mark + 1 : text, mark ? size - library.size - 1 : 0};
    MatMeamPotential *potential = calloc(1, sizeof *potential);
    MatError error;
    if (mat_meam_create(potential, library, parameters, (const char *[]){"B", "A"}, size % 2 ? 2 : 0, &error))
        for (int row = 0; row < mat_pair_index(potential->settings.elements, 0) * MAT_MEAM_ROWS; row++)
            if (!isfinite(potential->pair_rows[row][3]))
                abort();
    mat_meam_destroy(potential);
    free(potential);
    return 0;
}
