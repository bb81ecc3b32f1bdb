#include "openmm/materials/Plugins.h"
#include "openmm/KernelFactory.h"
#include "openmm/materials/internal/Registration.h"
#include <cstdlib>
#include <dlfcn.h>
#include <filesystem>

using namespace OpenMM;
using std::string;
using std::filesystem::path;

namespace OpenMMMaterials {
namespace {

/** Stands in for kernels that did not load. Without it, OpenMM would pass over the platform and say nothing. */
class RefusingFactory : public KernelFactory {
public:
    explicit RefusingFactory(string reason) : reason(std::move(reason)) {}
    KernelImpl *createKernelImpl(string /*name*/, const Platform &platform, ContextImpl & /*context*/) const override {
        throw OpenMMException("OpenMM's " + platform.getName() +
                              " platform works, but the OpenMM-Materials plugin for it did not load. " + reason +
                              " To run on a slower platform, name it when you create the Context.");
    }

private:
    string reason;
};

string minorVersion(const string &version) {
    return version.substr(0, version.find('.', version.find('.') + 1));
}

template <class Function> path pluginsBeside(Function *function) {
    Dl_info library{};
    dladdr(reinterpret_cast<void *>(function), &library);
    return path(library.dli_fname).parent_path() / "plugins";
}

string whyOpenMMLacks(const string &platform) {
    const string prefix = "OpenMM's own " + platform + " platform did not load. ";
    for (const string &failure : Platform::getPluginLoadFailures())
        if (failure.find("/libOpenMM" + platform + ".so: ") < failure.find(": "))
            return prefix + failure;
    return "This OpenMM has no " + platform + " platform." +
           (platform == "CUDA" ? " With pip, install openmm[cuda12] or openmm[cuda13]." : "");
}

/** Returns why the platform cannot run our forces, or nothing if it can. */
string loadPlugin(const Platform &platform, const path &directory) {
    const path file = directory / ("libOpenMMMaterials" + platform.getName() + ".so");
    if (!exists(file))
        return "It was not built: " + file.string() + " does not exist. The build's output (pip install -v) says why.";
    try {
        Platform::loadPluginLibrary(file.string());
    } catch (const std::exception &exception) {
        return exception.what() + string(".");
    }
    return platform.supportsKernels({MaterialsKernel::Name()}) ? "" : file.string() + " registered no kernel.";
}

} // namespace

const char *getVersion() {
    return MATERIALS_VERSION;
}

void checkOpenMMVersion(const string &version) {
    if (minorVersion(version) != minorVersion(MATERIALS_OPENMM_VERSION))
        throw OpenMMException("OpenMM-Materials was built for OpenMM " MATERIALS_OPENMM_VERSION
                              ", but this is OpenMM " +
                              version + ". Build it again against this OpenMM.");
}

std::map<string, string> loadPlugins(const string &directory) {
    checkOpenMMVersion(Platform::getOpenMMVersion());
    if (Platform::getNumPlatforms() == 1) {
        const char *chosen = std::getenv("OPENMM_PLUGIN_DIR");
        Platform::loadPluginsFromDirectory(chosen ? chosen : pluginsBeside(Platform::getOpenMMVersion).string());
    }
    const path ours = directory.empty() ? pluginsBeside(getVersion) : path(directory);
    std::map<string, string> failures;
    for (const string name : {"Reference", "CPU", "OpenCL", "CUDA"}) {
        Platform *platform = findPlatform(name);
        const string reason = platform ? loadPlugin(*platform, ours) : whyOpenMMLacks(name);
        if (reason.empty())
            continue;
        failures[name] = reason;
        if (platform && name == "CUDA" && !platform->supportsKernels({MaterialsKernel::Name()}))
            platform->registerKernelFactory(MaterialsKernel::Name(), new RefusingFactory(reason));
    }
    return failures;
}

} // namespace OpenMMMaterials
