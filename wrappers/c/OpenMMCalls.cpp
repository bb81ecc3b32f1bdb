#include "Guard.h"
#include "openmm/Integrator.h"
#include "openmm/LocalEnergyMinimizer.h"
#include "openmm/Platform.h"
#include "openmm/System.h"
#include "openmm/serialization/XmlSerializer.h"
#include <cstring>
#include <sstream>

using namespace OpenMM;
using namespace OpenMMMaterials;

namespace {

Vec3 toVec3(const OpenMM_Vec3 &vector) {
    return {vector.x, vector.y, vector.z};
}

Context *createContext(const System &system, Integrator &integrator, const char *platform,
                       const char *const *properties) {
    std::map<std::string, std::string> values;
    for (; properties && properties[0]; properties += 2)
        values[properties[0]] = need(properties[1], "value of a property");
    if (platform)
        return new Context(system, integrator, Platform::getPlatformByName(platform), values);
    if (!values.empty())
        throw OpenMMException("Properties belong to a platform, so name one.");
    return new Context(system, integrator);
}

} // namespace

OpenMMMaterials_Status OpenMMMaterials_System_addParticles(OpenMM_System *system, const double *masses, int count) {
    return guard([&] {
        needArray(masses, count, "masses");
        for (int i = 0; i < count; i++)
            reinterpret_cast<System *>(NEED(system))->addParticle(masses[i]);
    });
}

int OpenMMMaterials_System_findVirtualSite(const OpenMM_System *system, int first) {
    const auto *whole = reinterpret_cast<const System *>(system);
    for (int i = std::max(first, 0); whole && i < whole->getNumParticles(); i++)
        if (whole->isVirtualSite(i))
            return i;
    return -1;
}

OpenMMMaterials_Status OpenMMMaterials_Context_create(const OpenMM_System *system, OpenMM_Integrator *integrator,
                                                      const char *platform, const char *const *properties,
                                                      OpenMM_Context **result) {
    return guard([&] {
        NEED(result);
        *result = reinterpret_cast<OpenMM_Context *>(createContext(*reinterpret_cast<const System *>(NEED(system)),
                                                                   *reinterpret_cast<Integrator *>(NEED(integrator)),
                                                                   platform, properties));
    });
}

OpenMMMaterials_Status OpenMMMaterials_Context_setPositions(OpenMM_Context *context, const OpenMM_Vec3 *positions,
                                                            int numParticles) {
    return guard([&] {
        needArray(positions, numParticles, "positions");
        std::vector<Vec3> converted(numParticles);
        for (int i = 0; i < numParticles; i++)
            converted[i] = toVec3(positions[i]);
        toContext(context).setPositions(converted);
    });
}

OpenMMMaterials_Status OpenMMMaterials_Context_setPeriodicBoxVectors(OpenMM_Context *context,
                                                                     const OpenMM_Vec3 box[3]) {
    return guard([&] {
        NEED(box);
        toContext(context).setPeriodicBoxVectors(toVec3(box[0]), toVec3(box[1]), toVec3(box[2]));
    });
}

OpenMMMaterials_Status OpenMMMaterials_Context_setVelocitiesToTemperature(OpenMM_Context *context, double temperature,
                                                                          int randomSeed) {
    return guard([&] { toContext(context).setVelocitiesToTemperature(temperature, randomSeed); });
}

OpenMMMaterials_Status OpenMMMaterials_Context_getState(const OpenMM_Context *context, int types,
                                                        bool enforcePeriodicBox, int groups, OpenMM_State **result) {
    return guard([&] {
        NEED(result);
        State state = getState(toContext(context), types, enforcePeriodicBox, groups);
        *result = reinterpret_cast<OpenMM_State *>(new State(std::move(state)));
    });
}

OpenMMMaterials_Status OpenMMMaterials_Integrator_step(OpenMM_Integrator *integrator, int steps) {
    return guard([&] { reinterpret_cast<Integrator *>(NEED(integrator))->step(steps); });
}

OpenMMMaterials_Status OpenMMMaterials_LocalEnergyMinimizer_minimize(OpenMM_Context *context, double tolerance,
                                                                     int maxIterations) {
    return guard([&] { LocalEnergyMinimizer::minimize(toContext(context), tolerance, maxIterations); });
}

OpenMMMaterials_Status OpenMMMaterials_XmlSerializer_serializeSystem(const OpenMM_System *system, char **result) {
    return guard([&] {
        NEED(result);
        std::ostringstream xml;
        XmlSerializer::serialize(reinterpret_cast<const System *>(NEED(system)), "System", xml);
        *result = strdup(xml.str().c_str());
        if (!*result)
            throw std::bad_alloc();
    });
}

OpenMMMaterials_Status OpenMMMaterials_XmlSerializer_deserializeSystem(const char *xml, OpenMM_System **result) {
    return guard([&] {
        NEED(result);
        // OpenMM would return any other object as if it were a System.
        const std::string text = NEED(xml);
        const size_t rootType = text.find("type=");
        if (rootType == std::string::npos || text.find("System", rootType) != rootType + std::strlen("type='"))
            throw OpenMMException("This XML does not hold a System.");
        // Its parser reads past the end of a text that stops inside a tag, and accepts one that stops between forces.
        const size_t rootName = text.rfind('<', rootType) + 1;
        const std::string rootEnd =
            "</" + text.substr(rootName, text.find_first_of(" \t\r\n", rootName) - rootName) + ">";
        if (text.rfind(rootEnd) == std::string::npos)
            throw OpenMMException("This XML is damaged: it has been cut short.");
        std::istringstream stream(text);
        *result = reinterpret_cast<OpenMM_System *>(XmlSerializer::deserialize<System>(stream));
    });
}
