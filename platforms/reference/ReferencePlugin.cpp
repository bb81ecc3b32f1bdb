#include "platforms/host/HostKernel.h"
#include "platforms/reference/reference_engine.h"

extern "C" void registerPlatforms() {}

extern "C" void registerKernelFactories() {
    OpenMMMaterials::registerHostEngine("Reference", mat_reference_engine);
}
