#include "Guard.h"

using namespace OpenMMMaterials;

namespace {

MonteCarloSwaps &swaps(const OpenMM_Force *force) {
    return toForce<MonteCarloSwaps>(force, "a MonteCarloSwaps");
}

} // namespace

OpenMMMaterials_Status OpenMMMaterials_MonteCarloSwaps_create(double temperature, const char *const *elements,
                                                              int numElements, OpenMM_Force **result) {
    return guard([&] {
        NEED(result);
        *result = toHandle(new MonteCarloSwaps(temperature, 100, 0.1, toStrings(elements, numElements, "elements")));
    });
}

OpenMMMaterials_Status OpenMMMaterials_MonteCarloSwaps_getElement(const OpenMM_Force *force, int index,
                                                                  const char **result) {
    return guard([&] {
        const std::vector<std::string> &elements = swaps(force).getElements();
        *NEED(result) = static_cast<size_t>(index) < elements.size() ? elements[index].c_str() : nullptr;
    });
}

OpenMMMaterials_Status OpenMMMaterials_MonteCarloSwaps_attempt(OpenMM_Force *force, OpenMM_Context *context,
                                                               long long trials, long long *accepted) {
    return guard([&] {
        NEED(accepted);
        *accepted = swaps(force).attempt(toContext(context), trials);
    });
}

OpenMMMaterials_Status OpenMMMaterials_MonteCarloSwaps_getStatistics(OpenMM_Force *force, OpenMM_Context *context,
                                                                     OpenMMMaterials_SwapStatistics *result) {
    return guard([&] {
        const SwapStatistics made = swaps(force).getStatistics(toContext(context));
        *NEED(result) = {made.trials, made.accepted, made.energyChange, made.isLocal};
    });
}

SETTING(MonteCarloSwaps, Temperature, double)
SETTING(MonteCarloSwaps, Frequency, int)
SETTING(MonteCarloSwaps, TrialsPerAtom, double)
SETTING(MonteCarloSwaps, RandomNumberSeed, int)
