#ifndef OPENMM_MATERIALS_REGISTRATION_H
#define OPENMM_MATERIALS_REGISTRATION_H

#include "openmm/KernelFactory.h"
#include "openmm/materials/internal/MaterialsKernel.h"
#include <memory>

namespace OpenMMMaterials {

/** Null if OpenMM has not loaded it. */
inline OpenMM::Platform *findPlatform(const std::string &name) {
    for (int i = 0; i < OpenMM::Platform::getNumPlatforms(); i++)
        if (OpenMM::Platform::getPlatform(i).getName() == name)
            return &OpenMM::Platform::getPlatform(i);
    return nullptr;
}

/** Lets a platform run our forces, if OpenMM has loaded it. */
inline void registerKernel(const std::string &platformName, std::unique_ptr<OpenMM::KernelFactory> factory) {
    if (OpenMM::Platform *platform = findPlatform(platformName))
        platform->registerKernelFactory(MaterialsKernel::Name(), factory.release());
}

} // namespace OpenMMMaterials
#endif
