#include "platforms/cpu/cpu_engine.h"
#include "platforms/host/HostKernel.h"

extern "C" void registerPlatforms() {}

extern "C" void registerKernelFactories() {
    OpenMMMaterials::registerHostEngine("CPU", mat_cpu_engine);
}
