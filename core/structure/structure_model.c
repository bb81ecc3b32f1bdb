#include "core/structure/structure_model.h"

#include <math.h>

enum { MOST_SEARCHES = 6 };
static const double GROWTH = 1.5;

MatModel mat_structure_model(const MatStructureSettings *settings) {
    static const MatFamily family = {
        .id = MAT_FAMILY_STRUCTURE, .force_name = "structure analysis", .type_word = "type"};
    static const char *const names[] = {"atom"};
    return (MatModel){&family, settings, sqrt(settings->range_squared), .num_types = 1, .type_names = names};
}

bool mat_check_centrosymmetry_neighbors(int neighbors, MatError *error) {
    return (neighbors >= 2 && neighbors <= MAT_MOST_NEAREST && neighbors % 2 == 0) ||
           mat_fail(error,
                    "Centrosymmetry needs an even number of neighbors from 2 to %d, such as 12 for fcc or 8 for bcc, "
                    "and not %d.",
                    MAT_MOST_NEAREST, neighbors);
}

bool mat_analyze_structure(MatStructureSearch *search, void *data, int centrosymmetry_neighbors, double range,
                           int count, double *values) {
    for (int searches = 1, short_before = count;; searches++, range *= GROWTH) {
        if (!search(data, &(MatStructureSettings){range * range, centrosymmetry_neighbors, 0}, values))
            return false;
        int short_now = 0;
        for (int i = 0; i < count; i++)
            if (values[i] == MAT_TOO_FEW_NEIGHBORS)
                short_now++, values[i] = 0;
        if (short_now == 0 || short_before <= count / 10 || searches == MOST_SEARCHES)
            return true;
        short_before = short_now;
    }
}
