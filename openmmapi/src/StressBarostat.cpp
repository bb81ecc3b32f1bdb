#include "openmm/materials/StressBarostat.h"
#include "BarostatMemory.h"
#include "Checks.h"
#include "ForceRoles.h"
#include "WholeSystem.h"
#include "openmm/Integrator.h"
#include "openmm/internal/ForceImpl.h"
#include "openmm/internal/OSRngSeed.h"
#include "openmm/materials/Contexts.h"

using namespace OpenMM;

namespace OpenMMMaterials {

class StressBarostatImpl : public ForceImpl {
public:
    explicit StressBarostatImpl(const StressBarostat &owner)
        : owner(owner), revision(owner.revision), givenSeed(owner.settings.seed) {
        initial.seed = givenSeed != 0 ? givenSeed : osrngseed();
        takeSettings(initial);
    }

    const Force &getOwner() const override { return owner; }
    double calcForcesAndEnergy(ContextImpl &, bool, bool, int) override { return 0; }
    std::vector<std::string> getKernelNames() override { return {MaterialsKernel::Name()}; }

    std::map<std::string, double> getDefaultParameters() override { return BarostatMemory::toParameters(initial); }

    void initialize(ContextImpl &context) override {
        auto made = std::make_unique<WholeSystem>(context);
        check(context, *made, owner.loading);
        whole = std::move(made);
    }

    void updateParameters(ContextImpl &context) {
        check(context, *whole, owner.loading);
        MatBarostat barostat = memory.read(context);
        takeSettings(barostat);
        memory.write(context, barostat);
        revision = owner.revision;
    }

    void updateContextState(ContextImpl &context, bool &forcesInvalid) override {
        if (revision != owner.revision)
            updateParameters(context);
        const long long step = context.getStepCount(), frequency = owner.getFrequency();
        if (frequency == 0 || (step + 1) % frequency != 0)
            return;
        const double stepSize = context.getIntegrator().getStepSize(), time = context.getTime() + stepSize;
        MatBarostat barostat = memory.read(context);
        if (time == barostat.last_time && step == lastStep) // an integrator may call this more than once a step
            return;
        check(context, *whole, mat_barostat_loading(&barostat));
        whole->use(Bodies::Molecules, [&](MatSystem *system) {
            mat_barostat_update(&barostat, system, step, time, static_cast<double>(frequency) * stepSize);
        });
        memory.write(context, barostat);
        lastStep = step;
        forcesInvalid = true;
    }

private:
    void takeSettings(MatBarostat &barostat) {
        mat_barostat_load(&barostat, &owner.loading);
        barostat.temperature = owner.settings.temperature;
        if (owner.settings.seed != givenSeed)
            barostat.seed = givenSeed = owner.settings.seed;
    }

    /** While the Context is being made, our forces may not be in it yet. */
    void check(ContextImpl &context, WholeSystem &target, const MatLoading &loading) const {
        std::array<bool, 3> periodic = getPeriodicAxes(context.getOwner());
        bool usesBox = false;
        for (const ForceImpl *impl : context.getForceImpls()) {
            const Force &force = impl->getOwner();
            if (monteCarloFrequency(force) > 0 || (&force != &owner && dynamic_cast<const StressBarostat *>(&force)))
                throw OpenMMException("The System has a second barostat (" + force.getName() +
                                      ") besides its StressBarostat. Remove one.");
            usesBox |= force.usesPeriodicBoundaryConditions();
            const auto *ours = whole ? nullptr : dynamic_cast<const MaterialsForce *>(&force);
            for (int axis = 0; ours && axis < 3; axis++)
                periodic[axis] &= ours->getPeriodicAxes()[axis];
        }
        for (bool &axis : periodic)
            axis &= usesBox;
        target.checkLoading(loading, periodic.data());
    }

    const StressBarostat &owner;
    long long revision, lastStep = -1;
    double givenSeed;
    MatBarostat initial{};
    BarostatMemory memory;
    std::unique_ptr<WholeSystem> whole;
};

StressBarostat::StressBarostat(const PressureTargets &pressure, double temperature, int frequency)
    : PluginForce("StressBarostat") {
    setName(getClassName());
    useSettings(mat_barostat_settings, &settings);
    setPressure(pressure);
    setTemperature(temperature);
    setFrequency(frequency);
}

PressureTargets StressBarostat::getPressure() const {
    PressureTargets targets;
    for (int c = 0; c < MAT_COMPONENTS; c++)
        if (loading.modes[c] >= MAT_LOAD_TARGET)
            targets[mat_target_name(&loading, c)] = loading.values[c];
    return targets;
}

void StressBarostat::setPressure(const PressureTargets &pressure) {
    loading = pressure.applyTo(loading);
    revision++;
}

double StressBarostat::getStrainRate(const std::string &component) const {
    MatError error;
    const int c = mat_find_component(component.c_str(), &error);
    check(c >= 0, error);
    return loading.modes[c] == MAT_LOAD_RATE ? loading.values[c] : 0;
}

void StressBarostat::setStrainRate(const std::string &component, double rate) {
    require(mat_set_strain_rate, &loading, component.c_str(), rate);
    revision++;
}

void StressBarostat::updateParametersInContext(Context &context) {
    dynamic_cast<StressBarostatImpl &>(getImplInContext(context)).updateParameters(getContextImpl(context));
}

ForceImpl *StressBarostat::createImpl() const {
    return new StressBarostatImpl(*this);
}

} // namespace OpenMMMaterials
