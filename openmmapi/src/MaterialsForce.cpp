#include "openmm/materials/MaterialsForce.h"
#include "Checks.h"
#include "MaterialsForceImpl.h"
#include <algorithm>
#include <unordered_map>

using OpenMM::Context;
using std::string;
using std::vector;

namespace OpenMMMaterials {
OpenMM::ForceImpl *MaterialsForce::createImpl() const {
    return new MaterialsForceImpl(*this);
}

MaterialsForceImpl &MaterialsForce::getImpl(Context &context) const {
    // A deleted force's address can be reused, so the address alone does not identify the owner.
    for (OpenMM::ForceImpl *candidate : getContextImpl(context).getForceImpls()) {
        auto *impl = dynamic_cast<MaterialsForceImpl *>(candidate);
        if (impl && impl->getOwnerSerialNumber() == getSerialNumber(this))
            return *impl;
    }
    throw OpenMM::OpenMMException("This force is not present in the Context. It must be in the System before the "
                                  "Context is created, and a copy of it does not count.");
}

int MaterialsForce::appendTypes(const vector<string> &names, const int *codes, const double *charges, int count) {
    const int first = getNumParticles();
    require(mat_check_new_particles, first, codes, charges, count, countOf(names));
    vector<int> indices{MAT_NO_TYPE};
    for (const string &name : names)
        indices.push_back(findType(name));
    types.resize(types.size() + count);
    std::transform(codes, codes + count, types.begin() + first, [&](int code) { return indices[code + 1]; });
    return first;
}

vector<int> MaterialsForce::encode(const vector<TypeName> &particles, vector<string> &names) {
    std::unordered_map<string, int> known;
    vector<int> codes(particles.size(), MAT_NO_TYPE);
    for (size_t i = 0; i < particles.size(); i++) {
        if (!particles[i])
            continue;
        auto [entry, isNew] = known.try_emplace(*particles[i], countOf(names));
        if (isNew)
            names.push_back(*particles[i]);
        codes[i] = entry->second;
    }
    return codes;
}

TypeName MaterialsForce::getType(int particle) const {
    require(mat_check_index, "particle", particle, getNumParticles());
    return types[particle] == MAT_NO_TYPE ? TypeName() : typeNames[types[particle]];
}

void MaterialsForce::setType(int particle, const TypeName &name) {
    require(mat_check_index, "particle", particle, getNumParticles());
    const int type = name ? findType(*name) : MAT_NO_TYPE;
    if (type == types[particle])
        return;
    typeChanged.resize(types.size());
    typeChanged[particle] = true;
    types[particle] = type;
}

void MaterialsForce::updateParametersInContext(Context &context) {
    getImpl(context).updateParameters(getContextImpl(context));
}

Tensor MaterialsForce::getVirial(Context &context) const {
    MatRequest request{};
    request.virial = true;
    const MatTotals totals = getImpl(context).measure(getContextImpl(context), request);
    Tensor virial;
    for (int a = 0; a < 3; a++)
        std::copy_n(totals.virial[a], 3, virial[a].begin());
    return virial;
}

Tensor MaterialsForce::getPressureTensor(Context &context) const {
    Tensor pressure = getVirial(context);
    OpenMM::ContextImpl &contextImpl = getContextImpl(context);
    MatMotionSettings settings{};
    settings.particles = getImpl(context).getNumParticles();
    double sums[MAT_MOTION_SUMS]{};
    getImpl(context).getKernel().runTask(MAT_TASK_SUM_BODIES, settings, sums);
    OpenMM::Vec3 box[3];
    contextImpl.getPeriodicBoxVectors(box[0], box[1], box[2]);
    const double volume = box[0][0] * box[1][1] * box[2][2];
    require(mat_check_positive, "volume of the box", volume);
    for (int a = 0; a < 3; a++)
        for (int b = 0; b < 3; b++)
            pressure[a][b] = (pressure[a][b] + sums[MAT_SUM_KINETIC + 3 * a + b]) / (volume * MAT_BAR);
    return pressure;
}

void MaterialsForce::getParticleValues(Context &context, double *energies, double *virials, int numParticles) const {
    const int needed = getImpl(context).getNumParticles();
    if (numParticles != needed)
        throw OpenMM::OpenMMException("The values of " + std::to_string(numParticles) +
                                      " particles were asked for, but the Context has " + std::to_string(needed) + ".");
    MatRequest request{};
    request.particle_energies = energies, request.particle_virials = virials;
    getImpl(context).measure(getContextImpl(context), request);
}

void MaterialsForce::getParticleEnergies(Context &context, double *energies, int numParticles) const {
    getParticleValues(context, energies, nullptr, numParticles);
}

vector<double> MaterialsForce::getParticleEnergies(Context &context) const {
    vector<double> energies(types.size());
    getParticleEnergies(context, energies.data(), getNumParticles());
    return energies;
}

void MaterialsForce::getParticleVirials(Context &context, double *virials, int numParticles) const {
    getParticleValues(context, nullptr, virials, numParticles);
}

vector<Tensor> MaterialsForce::getParticleVirials(Context &context) const {
    static_assert(sizeof(Tensor) == 9 * sizeof(double));
    vector<Tensor> virials(types.size());
    getParticleVirials(context, reinterpret_cast<double *>(virials.data()), getNumParticles());
    return virials;
}

MatStatistics MaterialsForce::getStatistics(Context &context) const {
    return getImpl(context).getKernel().getStatistics();
}

void MaterialsForce::setTimingEnabled(Context &context, bool enabled) const {
    getImpl(context).getKernel().setTiming(enabled);
}

} // namespace OpenMMMaterials
