#include "platforms/cpu/meam/tally.h"

#include <string.h>

bool mat_cpu_tally_begin(MatCpuTally *tally, size_t points, size_t width, MatError *error) {
    tally->width = width, tally->num_touched = 0;
    if (points * width * sizeof(float) > tally->sums.bytes) {
        if (!mat_cpu_reserve(&tally->sums, points * width * sizeof(float), 0, error))
            return false;
        memset(tally->sums.data, 0, tally->sums.bytes);
    }
    return mat_cpu_reserve(&tally->touched, (points + 1) * sizeof(uint32_t), 0, error);
}

/* A record is a point's sums, with its particle in place of the mark. */
bool mat_cpu_tally_end(MatCpuTally *tally, const MatCells *cells, MatCpuGifts *gifts, MatError *error) {
    size_t width = tally->width;
    bool has_room = mat_cpu_reserve(&gifts->records, tally->num_touched * width * sizeof(float), 0, error);
    gifts->count = has_room ? tally->num_touched : 0;
    for (size_t k = 0; k < tally->num_touched; k++) {
        uint32_t point = ((const uint32_t *)tally->touched.data)[k];
        float *sums = (float *)tally->sums.data + point * width;
        for (size_t first = 0; first < width; first += 4) {
            if (has_room)
                memcpy((float *)gifts->records.data + k * width + first, sums + first, sizeof(float[4]));
            memset(sums + first, 0, sizeof(float[4]));
        }
        if (has_room)
            memcpy((float *)gifts->records.data + k * width + MAT_TALLY_MARK, &cells->particle[point], sizeof(int));
    }
    return has_room;
}

void mat_cpu_deliver_gifts(const MatCpuGifts *gifts, size_t width, const MatEvaluation *evaluation) {
    double(*forces)[3] = evaluation->frame->forces;
    mat_cpu_add_totals(evaluation->totals, &gifts->totals);
    for (size_t k = 0; k < gifts->count; k++) {
        const float *record = (const float *)gifts->records.data + k * width;
        int particle;
        memcpy(&particle, record + MAT_TALLY_MARK, sizeof particle);
        for (int a = 0; forces && a < 3; a++) {
            forces[particle][a] += record[a];
            if (!(fabsf(record[a]) <= MAT_MAX_FORCE))
                mat_note_overflow(&evaluation->totals->hazards, particle);
        }
        for (int c = 0; width == MAT_TALLY_VIRIALS && c < 9; c++)
            mat_add_virial(evaluation, particle, c / 3, c % 3, record[4 * (1 + c / 3) + c % 3]);
    }
}
