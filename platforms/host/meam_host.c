#include "platforms/host/meam_host.h"

#include "core/meam/meam_double.h"

#define TEAM 1
#define WORK
#define SYNC_TEAM
#define sum_over_team(sink, values, count) (void)0
#define work_add(counter, step) ((*(counter) += (step)) - (step))
#define work_or(word, bit) (*(word) |= (bit))
#define exact_square(sink, from, to, way) dot3(way, way)
#define clz __builtin_clz
#define shift_in_sign(bits, x) ((bits) << 1 | ((x) < 0))
#define int_in(x) ((int)(x))
#define real_holding(i) ((real)(i))

typedef MatMeamAtom *Sink;

static void give_force(Sink atoms, unsigned int tag, const double force[3]) {
    for (int a = 0; a < 3; a++)
        atoms[tag / MAT_MEAM_MAX_ELEMENTS].force[a] += force[a];
}

static void give_virial(Sink atoms, unsigned int tag, const double virial[9]) {
    for (int c = 0; c < 9; c++)
        atoms[tag / MAT_MEAM_MAX_ELEMENTS].virial[c] += virial[c];
}

#include "core/meam/meam_site.h"

static int capacity_for(int neighbors) {
    return (neighbors + 3) / 4 * 4;
}

size_t mat_meam_scratch_bytes(int neighbors) {
    return MAT_MEAM_ROOM(capacity_for(neighbors), sizeof(double));
}

double mat_meam_evaluate_site(const MatMeamPotential *potential, const MatRequest *request, MatMeamAtom *atoms,
                              int neighbors, void *scratch) {
    MatMeamSettings settings = potential->settings;
    settings.capacity = capacity_for(neighbors);
    Team team = {&settings,
                 (const Element *)potential->constants,
                 (const Limits *)potential->limits,
                 (const Quad *)potential->pair_rows,
                 atoms,
                 atoms[0].element,
                 .virial = mat_meam_virial_for(request)};
    start_team(&team, scratch);
    for (int m = 1; m <= neighbors; m++)
        offer_to_team(&team, atoms[m].d, m * MAT_MEAM_MAX_ELEMENTS + atoms[m].element, m);
    sort_neighbors(&team);
    double sums[MOMENTS + 1], energy = find_energy(&team, sums);
    if (request->forces || team.virial)
        give_forces(&team, sums);
    return energy;
}
