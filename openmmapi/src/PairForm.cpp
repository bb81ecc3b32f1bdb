#include "openmm/materials/PairForm.h"
#include "Checks.h"
#include "core/charged/table_file.h"
#include <cstdlib>
#include <memory>

namespace OpenMMMaterials {

PairForm readTabulated(const std::string &path, const std::string &keyword, const std::string &units) {
    int count = 0;
    const std::unique_ptr<double[], void (*)(void *)> parameters(
        require(mat_read_pair_table, path.c_str(), keyword.c_str(), units.empty() ? nullptr : units.c_str(), &count),
        std::free);
    return {MAT_FORM_TABULATED, {parameters.get(), parameters.get() + count}, {}, {}};
}

} // namespace OpenMMMaterials
