#ifndef OPENMM_MATERIALS_CHECKS_H
#define OPENMM_MATERIALS_CHECKS_H

#include "core/model/model_check.h"
#include "openmm/materials/internal/MaterialsKernel.h"
#include <string>
#include <vector>

namespace OpenMMMaterials {

/** Calls a function of core that takes a MatError last, and throws if it returns false or NULL. */
template <class Function, class... Arguments> auto require(Function function, Arguments... arguments) {
    MatError error;
    auto result = function(arguments..., &error);
    check(static_cast<bool>(result), error);
    return result;
}

inline std::vector<const char *> toCStrings(const std::vector<std::string> &strings) {
    std::vector<const char *> pointers;
    pointers.reserve(strings.size());
    for (const std::string &string : strings)
        pointers.push_back(string.c_str());
    return pointers;
}

template <class Container> int countOf(const Container &container) {
    return static_cast<int>(container.size());
}

} // namespace OpenMMMaterials
#endif
