#ifndef OPENMM_MATERIALS_HOST_KERNEL_H
#define OPENMM_MATERIALS_HOST_KERNEL_H

#include "platforms/host/host_engine.h"

namespace OpenMMMaterials {

/** Makes an engine serve our forces on "Reference" or "CPU". Does nothing if OpenMM has not loaded that platform. */
void registerHostEngine(const char *platformName, const MatHostEngine &engine);

} // namespace OpenMMMaterials
#endif
