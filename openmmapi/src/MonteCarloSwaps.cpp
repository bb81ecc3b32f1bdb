#include "openmm/materials/MonteCarloSwaps.h"
#include "Checks.h"
#include "Swapper.h"
#include "openmm/CustomIntegrator.h"
#include "openmm/internal/ForceImpl.h"
#include "openmm/internal/OSRngSeed.h"
#include "openmm/materials/ElementForce.h"
#include <cmath>
#include <utility>

using namespace OpenMM;

namespace OpenMMMaterials {
namespace {

/** Keeps its counts as Context parameters, so that a checkpoint holds them. */
class MonteCarloSwapsImpl : public ForceImpl {
public:
    explicit MonteCarloSwapsImpl(const MonteCarloSwaps &owner) : owner(owner) {}

    const Force &getOwner() const override { return owner; }
    double calcForcesAndEnergy(ContextImpl &, bool, bool, int) override { return 0; }
    std::vector<std::string> getKernelNames() override { return {MaterialsKernel::Name()}; }

    std::map<std::string, double> getDefaultParameters() override {
        return {{prefix + "Seed", osrngseed()},
                {prefix + NAMES[0], 0},
                {prefix + NAMES[1], 0},
                {prefix + NAMES[2], 0},
                {prefix + NAMES[3], 0}};
    }

    /** Our other forces may not be in the Context yet, so this checks those in the System. */
    void initialize(ContextImpl &context) override {
        std::vector<NamedParticles> named;
        for (int i = 0, others = 0; i < context.getSystem().getNumForces(); i++) {
            const Force *force = &context.getSystem().getForce(i);
            if (const auto *ours = dynamic_cast<const MaterialsForce *>(force))
                named.push_back({&ours->getTypeNames(), &ours->getParticleTypeIndices(),
                                 dynamic_cast<const ElementForce *>(ours) != nullptr});
            if (force == &owner)
                index = i, prefix += others ? std::to_string(others + 1) : "";
            others += dynamic_cast<const MonteCarloSwaps *>(force) != nullptr;
        }
        const SwapCandidates candidates(context, named, owner.getElements());
    }

    void updateContextState(ContextImpl &context, bool &forcesInvalid) override {
        const long long step = context.getStepCount(), frequency = owner.getFrequency();
        // An integrator may call this more than once a step. If the counts have gone back, a checkpoint was loaded.
        const bool isRepeat =
            std::exchange(lastStep, step) == step &&
            (stored(context) == written || dynamic_cast<CustomIntegrator *>(&context.getIntegrator()));
        if (frequency == 0 || (step + 1) % frequency != 0 || isRepeat)
            return;
        const uint64_t stream = mat_random_bits(streamOf(context), step + 1);
        const double trials = owner.getTrialsPerAtom() * ready(context).countCandidates();
        run(context, std::floor(trials + mat_random_fraction(mat_random_bits(stream, 0))), stream);
        stepWritten = step;
        forcesInvalid = true;
    }

    long long attempt(ContextImpl &context, long long trials) {
        const uint64_t stream = mat_random_bits(~streamOf(context), static_cast<uint64_t>(counts(context)[ROUNDS]) + 1);
        ready(context);
        const double accepted = run(context, static_cast<double>(trials), stream);
        stepWritten = -1;
        return std::llround(accepted);
    }

    SwapStatistics getStatistics(ContextImpl &context) {
        const Counts now = counts(context);
        return {std::llround(now[TRIALS]), std::llround(now[ACCEPTED]), now[ENERGY], ready(context).isLocal()};
    }

private:
    enum { TRIALS, ACCEPTED, ENERGY, ROUNDS };
    static constexpr const char *NAMES[] = {"Trials", "Accepted", "Energy", "Rounds"};
    using Counts = std::array<double, std::size(NAMES)>;

    Swapper &ready(ContextImpl &context) {
        if (!swapper)
            swapper.emplace(context, owner.getElements());
        swapper->refresh();
        return *swapper;
    }

    uint64_t streamOf(ContextImpl &context) const {
        const int given = owner.getRandomNumberSeed();
        return mat_random_bits(mat_random_bits(given ? given : std::llround(context.getParameter(prefix + "Seed")), 1),
                               index + 1);
    }

    Counts stored(ContextImpl &context) const {
        Counts numbers;
        for (size_t k = 0; k < numbers.size(); k++)
            numbers[k] = context.getParameter(prefix + NAMES[k]);
        return numbers;
    }

    /** On the host, a CustomIntegrator puts the parameters back as they were. */
    Counts counts(ContextImpl &context) const {
        const Counts numbers = stored(context);
        return stepWritten >= 0 && context.getStepCount() > stepWritten && numbers == replaced ? written : numbers;
    }

    /** Returns the number accepted. */
    double run(ContextImpl &context, double trials, uint64_t stream) {
        MatSwapRun made{trials, owner.getTemperature(), stream, {}};
        if (trials > 0)
            swapper->run(made);
        const Counts before = counts(context);
        replaced = stored(context);
        written = {before[TRIALS] + made.counts.trials, before[ACCEPTED] + made.counts.accepted,
                   before[ENERGY] + made.counts.energy, before[ROUNDS] + 1};
        for (size_t k = 0; k < written.size(); k++)
            context.setParameter(prefix + NAMES[k], written[k]);
        return made.counts.accepted;
    }

    const MonteCarloSwaps &owner;
    std::string prefix = "MonteCarloSwaps"; // with a number if the System has an earlier one
    int index = 0;
    std::optional<Swapper> swapper;
    Counts written{}, replaced{};
    long long stepWritten = -1, lastStep = -1;
};

} // namespace

MonteCarloSwaps::MonteCarloSwaps(double temperature, int frequency, double trialsPerAtom,
                                 const std::vector<std::string> &elements)
    : PluginForce("MonteCarloSwaps"), elements(elements) {
    setName(getClassName());
    useSettings(mat_swap_options, &settings);
    setTemperature(temperature);
    setFrequency(frequency);
    setTrialsPerAtom(trialsPerAtom);
}

long long MonteCarloSwaps::attempt(Context &context, long long trials) {
    require(mat_check_not_negative, "number of trials", static_cast<double>(trials));
    return dynamic_cast<MonteCarloSwapsImpl &>(getImplInContext(context)).attempt(getContextImpl(context), trials);
}

SwapStatistics MonteCarloSwaps::getStatistics(Context &context) {
    return dynamic_cast<MonteCarloSwapsImpl &>(getImplInContext(context)).getStatistics(getContextImpl(context));
}

ForceImpl *MonteCarloSwaps::createImpl() const {
    return new MonteCarloSwapsImpl(*this);
}

} // namespace OpenMMMaterials
