#include "core/motion/lbfgs.h"

#include <string.h>

enum { Y = MAT_HISTORY }; /* what to add to an entry for its y */

int mat_lbfgs_next_entry(const MatLbfgs *lbfgs) {
    if (lbfgs->count == MAT_HISTORY)
        return lbfgs->entries[0];
    unsigned used = 0;
    for (int k = 0; k < lbfgs->count; k++)
        used |= 1U << lbfgs->entries[k];
    return __builtin_ctz(~used);
}

/* The usual two loops, on the weights in place of the vectors. */
void mat_lbfgs_direction(const MatLbfgs *lbfgs, double weights[MAT_VECTORS]) {
    double alphas[MAT_HISTORY];
    memset(weights, 0, sizeof(double[MAT_VECTORS]));
    for (int k = lbfgs->count - 1; k >= 0; k--) {
        int entry = lbfgs->entries[k];
        double along_s = lbfgs->with_forces[entry];
        for (int later = k + 1; later < lbfgs->count; later++)
            along_s -= alphas[later] * lbfgs->with_y[entry][lbfgs->entries[later]];
        alphas[k] = along_s / lbfgs->with_y[entry][entry];
        weights[Y + entry] = -lbfgs->compliance * alphas[k];
    }
    weights[MAT_VECTOR_FORCES] = lbfgs->compliance;
    for (int k = 0; k < lbfgs->count; k++) {
        int entry = lbfgs->entries[k];
        double along_y = lbfgs->compliance * lbfgs->with_forces[Y + entry];
        for (int other = 0; other < lbfgs->count; other++) {
            int j = lbfgs->entries[other];
            along_y +=
                weights[Y + j] * lbfgs->with_y[Y + j][entry] + (other < k ? weights[j] * lbfgs->with_y[j][entry] : 0);
        }
        weights[entry] = alphas[k] - along_y / lbfgs->with_y[entry][entry];
    }
}

void mat_lbfgs_learn(MatLbfgs *lbfgs, int entry, const double sums[MAT_MOTION_SUMS], bool accepted) {
    if (lbfgs->count == MAT_HISTORY)
        memmove(lbfgs->entries, lbfgs->entries + 1, --lbfgs->count * sizeof(int));
    /* The new y is the old forces less the trial's, so its products with the older vectors are known already. */
    for (int k = 0; k < lbfgs->count; k++) {
        int s = lbfgs->entries[k], y = Y + s;
        lbfgs->with_y[s][entry] = lbfgs->with_forces[s] - sums[s];
        lbfgs->with_y[y][entry] = lbfgs->with_y[Y + entry][s] = lbfgs->with_forces[y] - sums[y];
    }
    double sy = lbfgs->with_y[entry][entry] = sums[MAT_SUM_SY], yy = lbfgs->with_y[Y + entry][entry] = sums[MAT_SUM_YY];
    if (accepted)
        memcpy(lbfgs->with_forces, sums, sizeof lbfgs->with_forces);
    else
        lbfgs->with_forces[entry] = sums[entry] + sy, lbfgs->with_forces[Y + entry] = sums[Y + entry] + yy;
    if (sy > 0) {
        lbfgs->entries[lbfgs->count++] = entry;
        lbfgs->compliance = sy / yy;
    } else if (accepted) {
        /* The energy curves downward here, so the history would only hold the steps back. */
        lbfgs->count = 0;
        lbfgs->compliance *= 2;
    }
}
