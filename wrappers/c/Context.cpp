#include "Guard.h"
#include "openmmapi/src/Checks.h"
#include <algorithm>

using namespace OpenMMMaterials;

OpenMMMaterials_Status OpenMMMaterials_Context_getPeriodicAxes(OpenMM_Context *context, bool result[3]) {
    return guard([&] { std::copy_n(getPeriodicAxes(toContext(context)).begin(), 3, NEED(result)); });
}

OpenMMMaterials_Status OpenMMMaterials_Context_getAppliedForceGroups(const OpenMM_Context *context, int *result) {
    return guard([&] { *NEED(result) = getAppliedForceGroups(toContext(context)); });
}

OpenMMMaterials_Status OpenMMMaterials_Context_getParticleTypes(OpenMM_Context *context,
                                                                const OpenMMMaterials_ParticleTypes **result,
                                                                int *count) {
    thread_local std::vector<OpenMMMaterials_ParticleTypes> entries;
    thread_local std::vector<std::vector<const char *>> names;
    return guard([&] {
        entries.clear();
        names.clear();
        for (const ParticleTypes &types : getParticleTypes(toContext(context)))
            entries.push_back({types.areElements, countOf(types.names), countOf(types.indices),
                               names.emplace_back(toCStrings(types.names)).data(), types.indices.data(),
                               types.changed.empty() ? nullptr : types.changed.data(),
                               types.charges.empty() ? nullptr : types.charges.data()});
        *NEED(result) = entries.data();
        *NEED(count) = countOf(entries);
    });
}

OpenMMMaterials_Status OpenMMMaterials_Context_fillState(const OpenMM_Context *context, int types,
                                                         bool enforcePeriodicBox, int groups, OpenMM_State *state) {
    return guard([&] {
        *reinterpret_cast<OpenMM::State *>(NEED(state)) =
            getState(toContext(context), types, enforcePeriodicBox, groups);
    });
}
