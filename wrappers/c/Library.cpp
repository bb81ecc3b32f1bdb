#include "Guard.h"
#include "core/model/elements.h"
#include <cstdio>

using namespace OpenMMMaterials;

namespace {

thread_local char lastError[4096];
std::map<std::string, std::string> pluginLoadFailures;

} // namespace

OpenMMMaterials_Status OpenMMMaterials::fail(const char *message) noexcept {
    std::snprintf(lastError, sizeof lastError, "%s", message);
    return OpenMMMaterials_Failure;
}

const char *OpenMMMaterials_getLastError(void) {
    return lastError;
}

const char *OpenMMMaterials_getVersion(void) {
    return getVersion();
}

int OpenMMMaterials_getAtomicNumber(const char *name) {
    return name ? mat_element_in_name(name) : 0;
}

OpenMMMaterials_Status OpenMMMaterials_loadPlugins(const char *directory) {
    return guard([&] { pluginLoadFailures = loadPlugins(directory ? directory : ""); });
}

const char *OpenMMMaterials_getPluginLoadFailure(const char *platform) {
    for (const auto &[name, reason] : pluginLoadFailures)
        if (platform && name == platform)
            return reason.c_str();
    return nullptr;
}
