#ifndef OPENMM_MATERIALS_MONTE_CARLO_SWAPS_H
#define OPENMM_MATERIALS_MONTE_CARLO_SWAPS_H

#include "core/swaps/whole_swaps.h"
#include "openmm/Context.h"
#include "openmm/materials/PluginForce.h"

namespace OpenMMMaterials {

struct SwapStatistics {
    long long trials, accepted;
    double energyChange; // summed over the accepted swaps
    bool isLocal;        // a trial costs only its neighborhood, and not a whole energy
};

/**
 * Exchanges the positions of unlike atoms by the Metropolis rule. Each atom keeps its element, mass and velocity. Atoms
 * that are fixed, bonded or in none of our forces are left alone. It is no thermostat.
 *
 * Its settings reach every Context at once.
 */
class MonteCarloSwaps : public PluginForce {
public:
    /** If there are `elements`, only atoms of those are swapped. */
    explicit MonteCarloSwaps(double temperature, int frequency = 100, double trialsPerAtom = 0.1,
                             const std::vector<std::string> &elements = {});

    const std::vector<std::string> &getElements() const { return elements; }

    double getTemperature() const { return settings.temperature; }
    void setTemperature(double temperature) { setSetting("Temperature", {temperature}); }

    /** The steps between rounds of trials, or 0 for none. */
    int getFrequency() const { return static_cast<int>(settings.frequency); }
    void setFrequency(int frequency) { setSetting("Frequency", {static_cast<double>(frequency)}); }

    /** In each round, for each atom that may be swapped. */
    double getTrialsPerAtom() const { return settings.trials_per_atom; }
    void setTrialsPerAtom(double trials) { setSetting("TrialsPerAtom", {trials}); }

    /** With 0, each Context has a seed of its own. */
    int getRandomNumberSeed() const { return static_cast<int>(settings.seed); }
    void setRandomNumberSeed(int seed) { setSetting("RandomNumberSeed", {static_cast<double>(seed)}); }

    /** Makes trials now, without dynamics, and returns the number accepted. */
    long long attempt(OpenMM::Context &context, long long trials);

    /** Since the Context was made. A checkpoint holds them. */
    SwapStatistics getStatistics(OpenMM::Context &context);

    bool usesPeriodicBoundaryConditions() const override { return false; }

protected:
    OpenMM::ForceImpl *createImpl() const override;

private:
    MatSwapOptions settings{};
    const std::vector<std::string> elements;
};

} // namespace OpenMMMaterials
#endif
