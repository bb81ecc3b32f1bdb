#include "core/meam/meam_lattice.h"

#include <math.h>
#include <string.h>

// clang-format off
#define ALIKE(neighbors, shell) neighbors, {{1, neighbors, MAT_SHELL_##shell}, {1, neighbors, MAT_SHELL_##shell}}

const MatMeamLattice mat_meam_lattices[MAT_MEAM_NUM_LATTICES] = {
    [MAT_MEAM_FCC]  = {"fcc",  1 / 2.0,  ALIKE(12, CUBIC),      6,  2,        4},
    [MAT_MEAM_BCC]  = {"bcc",  3 / 4.0,  ALIKE(8, CUBIC),       6,  4 / 3.0,  4},
    [MAT_MEAM_HCP]  = {"hcp",  1,        ALIKE(12, HEXAGONAL),  6,  2,        4},
    [MAT_MEAM_SC]   = {"sc",   1,        ALIKE(6, CUBIC),       12, 2,        2},
    [MAT_MEAM_DIA]  = {"dia",  3 / 16.0, ALIKE(4, TETRAHEDRAL), 12, 8 / 3.0,  1},
    [MAT_MEAM_DIA3] = {"dia3", 3 / 16.0, ALIKE(4, TETRAHEDRAL), 12, 11 / 3.0, 4},
    [MAT_MEAM_DIM]  = {"dim",  1,        ALIKE(1, SINGLE),      0,  1,        0},
    [MAT_MEAM_LIN]  = {"lin",  1,        ALIKE(2, LINEAR),      0,  1,        0},
    [MAT_MEAM_ZIG]  = {"zig",  1,        ALIKE(2, BENT),        2,  0,        1},
    [MAT_MEAM_B1]   = {"b1",   0,        ALIKE(6, CUBIC),       12, 2,        2},
    [MAT_MEAM_B2]   = {"b2",   0,        ALIKE(8, CUBIC),       6,  4 / 3.0,  4},
    [MAT_MEAM_TRI]  = {"tri",  1, 2,  {{2, 1, MAT_SHELL_SINGLE}, {1, 2, MAT_SHELL_BENT}},        1, 0, 2},
    [MAT_MEAM_L12]  = {"l12",  0, 12, {{3, 4, MAT_SHELL_CUBIC}, {1, 12, MAT_SHELL_CUBIC}},       6, 2, 4},
    [MAT_MEAM_C11]  = {"c11",  0, 10, {{2, 5, MAT_SHELL_CUBIC}, {1, 10, MAT_SHELL_CUBIC}},       0, 1, 0},
    [MAT_MEAM_CH4]  = {"ch4",  0, 4,  {{1, 4, MAT_SHELL_TETRAHEDRAL}, {4, 1, MAT_SHELL_SINGLE}}, 0, 1, 0},
};
// clang-format on

void mat_meam_shape(MatMeamShell shell, double angle, double shape[3]) {
    /* Each is the sum, over every two neighbors, of c, c^2 - 1/3 or c^3 - 3c/5, where c is the cosine between them. */
    double c = shell == MAT_SHELL_BENT ? cos(angle * MAT_PI / 180) : -1;
    const double shapes[][3] = {
        [MAT_SHELL_CUBIC] = {0, 0, 0},
        [MAT_SHELL_HEXAGONAL] = {0, 0, 1 / 3.0},
        [MAT_SHELL_TETRAHEDRAL] = {0, 0, 32 / 9.0},
        [MAT_SHELL_SINGLE] = {1, 2 / 3.0, 0.4},
        [MAT_SHELL_LINEAR] = {0, 8 / 3.0, 0},
        [MAT_SHELL_BENT] = {2 + 2 * c, 2 / 3.0 + 2 * c * c, 0.8 + 2 * c * (c * c - 0.6)},
    };
    memcpy(shape, shapes[shell], sizeof *shapes);
}

double mat_meam_second_distance(MatMeamLatticeId id, double angle) {
    double squared = mat_meam_lattices[id].second_squared;
    return squared > 0 ? sqrt(squared) : 2 * sin(angle * MAT_PI / 360);
}
