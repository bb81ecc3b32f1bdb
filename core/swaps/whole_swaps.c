#include "core/swaps/whole_swaps.h"

#include "core/model/model_check.h"
#include <math.h>

#define AT(member) MAT_SETTING_NUMBER, offsetof(MatSwapOptions, member)

const MatSetting mat_swap_options[] = {
    {"Temperature", "temperature", "temperature", AT(temperature), .check = mat_check_not_negative},
    {"Frequency", "frequency", "frequency", AT(frequency), .check = mat_check_count},
    {"TrialsPerAtom", "trialsPerAtom", "number of trials an atom", AT(trials_per_atom),
     .check = mat_check_not_negative},
    {"RandomNumberSeed", "randomSeed", "random number seed", AT(seed), .check = mat_check_integer},
    {0},
};

static void exchange(double first[3], double second[3]) {
    for (int a = 0; a < 3; a++) {
        double kept = first[a];
        first[a] = second[a], second[a] = kept;
    }
}

bool mat_swap_by_whole_energies(const int *particles, const int (*groups)[2], int count, double (*positions)[3],
                                MatEnergyAt *energy_at, void *data, MatSwapRun *run) {
    double energy, trial_energy;
    if (!energy_at(data, (const double(*)[3])positions, &energy))
        return false;
    for (uint64_t trial = 1; (double)trial <= run->trials; trial++) {
        uint64_t bits = mat_random_bits(run->stream, trial);
        int first = mat_random_index(bits, count);
        int second =
            (groups[first][1] + mat_random_index(bits >> 32, count - groups[first][1] + groups[first][0])) % count;
        exchange(positions[particles[first]], positions[particles[second]]);
        bool succeeded = energy_at(data, (const double(*)[3])positions, &trial_energy);
        double allowed = -MAT_BOLTZMANN * run->temperature * log(mat_random_fraction(mat_random_bits(bits, 1)));
        if (succeeded && trial_energy - energy <= allowed)
            run->counts.accepted++, run->counts.energy += trial_energy - energy, energy = trial_energy;
        else
            exchange(positions[particles[first]], positions[particles[second]]);
        if (!succeeded)
            return false;
        run->counts.trials++;
    }
    return true;
}
