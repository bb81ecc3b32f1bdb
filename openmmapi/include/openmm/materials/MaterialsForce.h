#ifndef OPENMM_MATERIALS_FORCE_H
#define OPENMM_MATERIALS_FORCE_H

#include "core/model/model.h"
#include "openmm/Context.h"
#include "openmm/materials/PluginForce.h"
#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace OpenMMMaterials {

class MaterialsForceImpl;
struct Snapshot;

using Tensor = std::array<std::array<double, 3>, 3>;

/** An element or a type. A particle with none (std::nullopt) takes no part in the force. */
using TypeName = std::optional<std::string>;

/**
 * What the forces between atoms share, whatever their family of potential. Like any Force, one needs as many particles
 * as its System, and changes reach an existing Context only through updateParametersInContext().
 */
class MaterialsForce : public PluginForce {
public:
    int getNumParticles() const { return static_cast<int>(types.size()); }

    /** For each particle, an index into getTypeNames(), or MAT_NO_TYPE. */
    const std::vector<int> &getParticleTypeIndices() const { return types; }
    const std::vector<std::string> &getTypeNames() const { return typeNames; }

    /** Whether images repeat along each box vector. All three do unless this is called. */
    void setPeriodicAxes(bool x, bool y, bool z) { periodic = {x, y, z}; }
    std::array<bool, 3> getPeriodicAxes() const { return periodic; }
    bool usesPeriodicBoundaryConditions() const override { return periodic[0] || periodic[1] || periodic[2]; }

    /** Copies everything but the force group to the Context. If it throws, the Context is unchanged. */
    void updateParametersInContext(OpenMM::Context &context);

    /** This force's sum of d ⊗ f over pairs, in kJ/mol. It is positive under compression. */
    Tensor getVirial(OpenMM::Context &context) const;

    /** This force's virial plus m v ⊗ v of all particles, over the box's volume, in bar. */
    Tensor getPressureTensor(OpenMM::Context &context) const;

    /** Fills one energy a particle. `numParticles` is the room in the array, and must match the Context. */
    void getParticleEnergies(OpenMM::Context &context, double *energies, int numParticles) const;
    std::vector<double> getParticleEnergies(OpenMM::Context &context) const;

    /** Fills nine values a particle, row by row. */
    void getParticleVirials(OpenMM::Context &context, double *virials, int numParticles) const;
    std::vector<Tensor> getParticleVirials(OpenMM::Context &context) const;

    /** Both from one evaluation. Either may be null. */
    void getParticleValues(OpenMM::Context &context, double *energies, double *virials, int numParticles) const;

    MatStatistics getStatistics(OpenMM::Context &context) const;

    /** Starts or stops summing the time of each phase for getStatistics(). Starting zeroes the times. */
    void setTimingEnabled(OpenMM::Context &context, bool enabled) const;

protected:
    using PluginForce::PluginForce;
    OpenMM::ForceImpl *createImpl() const override;

    /** Gives a snapshot that has its types a potential, and a model of that. `previous` is the Context's last one, or
     * null. */
    virtual void completeSnapshot(Snapshot &snapshot, const Snapshot *previous) const = 0;

    /** The index of a name in typeNames. */
    virtual int findType(const std::string &name) = 0;

    /** Adds all of the particles or none, and returns the index of the first. */
    int appendTypes(const std::vector<std::string> &names, const int *codes, const double *charges, int count);
    static std::vector<int> encode(const std::vector<TypeName> &particles, std::vector<std::string> &names);
    TypeName getType(int particle) const;
    void setType(int particle, const TypeName &name);

    std::vector<std::string> typeNames;
    std::vector<int> types;

private:
    friend class MaterialsForceImpl;
    MaterialsForceImpl &getImpl(OpenMM::Context &context) const;
    std::array<bool, 3> periodic{true, true, true};
    std::vector<char> typeChanged; /* whether a particle's has, since it was added; empty until one does */
};

} // namespace OpenMMMaterials
#endif
