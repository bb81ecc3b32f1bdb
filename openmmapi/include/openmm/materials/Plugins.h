#ifndef OPENMM_MATERIALS_PLUGINS_H
#define OPENMM_MATERIALS_PLUGINS_H

#include <map>
#include <string>

namespace OpenMMMaterials {

const char *getVersion();

/** Throws unless this library was built for that version of OpenMM, whose ABI changes with each minor version. */
void checkOpenMMVersion(const std::string &version);

/**
 * Loads the kernels for each of OpenMM's platforms, after OpenMM's own plugins if the program has not loaded those.
 * The default directory is `plugins` beside this library.
 *
 * If OpenMM's CUDA platform works and our kernels for it do not load, a Context that would have used it throws with the
 * reason, rather than moving to a slower platform.
 *
 * @return for each platform that cannot run the forces, why not
 */
std::map<std::string, std::string> loadPlugins(const std::string &directory = "");

} // namespace OpenMMMaterials
#endif
