#ifndef OPENMM_MATERIALS_STRESS_BAROSTAT_H
#define OPENMM_MATERIALS_STRESS_BAROSTAT_H

#include "core/motion/barostat.h"
#include "openmm/materials/Pressure.h"

namespace OpenMMMaterials {

/**
 * Holds each component of the box at a pressure, strains it at a rate, or leaves it fixed, under any integrator. It
 * works from the virial, so it needs far fewer steps than a Monte Carlo barostat does in a large System. It measures
 * the stiffness that it needs. It is no thermostat: the temperature sets only the size of the box's fluctuations.
 *
 * Unlike most forces' settings, its own reach every Context at that Context's next step.
 */
class StressBarostat : public PluginForce {
public:
    StressBarostat(const PressureTargets &pressure, double temperature, int frequency = 20);

    /** Setting them replaces them all. A component that has neither a target nor a rate stays fixed. */
    PressureTargets getPressure() const;
    void setPressure(const PressureTargets &pressure);

    /** Engineering strain a ps, from the size that the box has when the component is first given a rate. */
    double getStrainRate(const std::string &component) const;
    void setStrainRate(const std::string &component, double rate);

    double getTemperature() const { return settings.temperature; }
    void setTemperature(double temperature) { setSetting("Temperature", {temperature}); }

    /** The steps between updates of the box, or 0 for none. It takes about 2.5 updates to answer a change. */
    int getFrequency() const { return static_cast<int>(settings.frequency); }
    void setFrequency(int frequency) { setSetting("Frequency", {static_cast<double>(frequency)}); }

    /** With 0, each Context has a seed of its own. */
    int getRandomNumberSeed() const { return static_cast<int>(settings.seed); }
    void setRandomNumberSeed(int seed) { setSetting("RandomNumberSeed", {static_cast<double>(seed)}); }

    /** Checks the settings and gives them to a Context now, without waiting for its next step. */
    void updateParametersInContext(OpenMM::Context &context);

    bool usesPeriodicBoundaryConditions() const override { return false; }

protected:
    OpenMM::ForceImpl *createImpl() const override;

private:
    friend class StressBarostatImpl;
    MatBarostatSettings settings{};
    MatLoading loading{};
};

} // namespace OpenMMMaterials
#endif
