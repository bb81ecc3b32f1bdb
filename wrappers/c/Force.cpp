#include "Guard.h"
#include "core/model/model_check.h"
#include "openmm/materials/internal/MaterialsKernel.h"
#include "openmm/serialization/SerializationProxy.h"
#include <algorithm>
#include <utility>

using namespace OpenMMMaterials;

namespace {

PluginForce &any(const OpenMM_Force *force) {
    return toForce<PluginForce>(force, "a force of OpenMM-Materials");
}

MaterialsForce &either(const OpenMM_Force *force) {
    return toForce<MaterialsForce>(force, "an EAMForce, a MEAMForce or a ChargedPairForce");
}

void checkIndex(const char *what, int index, size_t count) {
    MatError error;
    check(mat_check_index(what, index, static_cast<int>(count), &error), error);
}

thread_local OpenMM::Force *handedOver = nullptr;

class HandOverProxy : public OpenMM::SerializationProxy {
public:
    HandOverProxy() : SerializationProxy("OpenMMMaterialsHandOver") { registerProxy(typeid(HandOverProxy), this); }
    void serialize(const void * /*object*/, OpenMM::SerializationNode & /*node*/) const override {}
    void *deserialize(const OpenMM::SerializationNode & /*node*/) const override {
        if (!handedOver)
            throw OpenMM::OpenMMException("No force has been handed over.");
        return std::exchange(handedOver, nullptr);
    }
};

const HandOverProxy handOverProxy;

} // namespace

const char *OpenMMMaterials::borrowTypeName(const MaterialsForce &force, int particle) {
    checkIndex("particle", particle, force.getNumParticles());
    const int type = force.getParticleTypeIndices()[particle];
    return type == MAT_NO_TYPE ? nullptr : force.getTypeNames()[type].c_str();
}

const char *OpenMMMaterials_Force_getClassName(const OpenMM_Force *force) {
    const auto *found = findForce<PluginForce>(force);
    return found ? found->getClassName() : nullptr;
}

OpenMMMaterials_ForceKind OpenMMMaterials_Force_getKind(const OpenMM_Force *force) {
    if (findForce<EAMForce>(force))
        return OpenMMMaterials_EAMForce;
    if (findForce<MEAMForce>(force))
        return OpenMMMaterials_MEAMForce;
    return findForce<ChargedPairForce>(force) ? OpenMMMaterials_ChargedPairForce : OpenMMMaterials_OtherForce;
}

long long OpenMMMaterials_Force_getSerialNumber(const OpenMM_Force *force) {
    return PluginForce::getSerialNumber(reinterpret_cast<const OpenMM::Force *>(force));
}

void OpenMMMaterials_Force_destroy(OpenMM_Force *force) {
    delete findForce<PluginForce>(force);
}

OpenMMMaterials_Status OpenMMMaterials_Force_handOver(OpenMM_Force *force) {
    return guard([&] { handedOver = &any(force); });
}

OpenMMMaterials_Status OpenMMMaterials_Force_getSetting(const OpenMM_Force *force, const char *name, double *result,
                                                        int count) {
    return guard([&] {
        const std::vector<double> value = any(force).getSetting(NEED(name));
        if (count != static_cast<int>(value.size()))
            throw OpenMM::OpenMMException(std::string(name) + " has " + std::to_string(value.size()) + " numbers.");
        std::copy(value.begin(), value.end(), NEED(result));
    });
}

OpenMMMaterials_Status OpenMMMaterials_Force_setSetting(OpenMM_Force *force, const char *name, const double *value,
                                                        int count) {
    return guard([&] {
        needArray(value, count, "value");
        any(force).setSetting(NEED(name), {value, value + count});
    });
}

OpenMMMaterials_Status OpenMMMaterials_Force_getNumParticles(const OpenMM_Force *force, int *result) {
    return guard([&] { *NEED(result) = either(force).getNumParticles(); });
}

OpenMMMaterials_Status OpenMMMaterials_Force_getParticleTypeIndices(const OpenMM_Force *force, const int **result) {
    return guard([&] { *NEED(result) = either(force).getParticleTypeIndices().data(); });
}

OpenMMMaterials_Status OpenMMMaterials_Force_getTypeName(const OpenMM_Force *force, int index, const char **result) {
    return guard([&] {
        const std::vector<std::string> &names = either(force).getTypeNames();
        checkIndex("type", index, names.size());
        *NEED(result) = names[index].c_str();
    });
}

OpenMMMaterials_Status OpenMMMaterials_Force_setPeriodicAxes(OpenMM_Force *force, bool x, bool y, bool z) {
    return guard([&] { either(force).setPeriodicAxes(x, y, z); });
}

OpenMMMaterials_Status OpenMMMaterials_Force_getPeriodicAxes(const OpenMM_Force *force, bool result[3]) {
    return guard([&] { std::copy_n(either(force).getPeriodicAxes().begin(), 3, NEED(result)); });
}

OpenMMMaterials_Status OpenMMMaterials_Force_updateParametersInContext(OpenMM_Force *force, OpenMM_Context *context) {
    return guard([&] { either(force).updateParametersInContext(toContext(context)); });
}

OpenMMMaterials_Status OpenMMMaterials_Force_getVirial(const OpenMM_Force *force, OpenMM_Context *context,
                                                       double result[9]) {
    return guard([&] { copyTensor(either(force).getVirial(toContext(context)), NEED(result)); });
}

OpenMMMaterials_Status OpenMMMaterials_Force_getPressureTensor(const OpenMM_Force *force, OpenMM_Context *context,
                                                               double result[9]) {
    return guard([&] { copyTensor(either(force).getPressureTensor(toContext(context)), NEED(result)); });
}

OpenMMMaterials_Status OpenMMMaterials_Force_getParticleEnergies(const OpenMM_Force *force, OpenMM_Context *context,
                                                                 double *result, int numParticles) {
    return guard([&] { either(force).getParticleEnergies(toContext(context), NEED(result), numParticles); });
}

OpenMMMaterials_Status OpenMMMaterials_Force_getParticleVirials(const OpenMM_Force *force, OpenMM_Context *context,
                                                                double *result, int numParticles) {
    return guard([&] { either(force).getParticleVirials(toContext(context), NEED(result), numParticles); });
}

OpenMMMaterials_Status OpenMMMaterials_Force_getParticleValues(const OpenMM_Force *force, OpenMM_Context *context,
                                                               double *energies, double *virials, int numParticles) {
    return guard([&] { either(force).getParticleValues(toContext(context), energies, virials, numParticles); });
}

OpenMMMaterials_Status OpenMMMaterials_Force_getStatistics(const OpenMM_Force *force, OpenMM_Context *context,
                                                           MatStatistics *result) {
    return guard([&] { *NEED(result) = either(force).getStatistics(toContext(context)); });
}

OpenMMMaterials_Status OpenMMMaterials_Force_setTimingEnabled(const OpenMM_Force *force, OpenMM_Context *context,
                                                              bool enabled) {
    return guard([&] { either(force).setTimingEnabled(toContext(context), enabled); });
}
