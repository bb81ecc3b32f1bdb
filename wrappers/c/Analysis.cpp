#include "Guard.h"
#include "core/text/row_formatter.h"

using namespace OpenMMMaterials;

namespace {

template <class T> void copyParticles(const std::vector<T> &values, T *result, int numParticles) {
    if (static_cast<size_t>(numParticles) != values.size())
        throw OpenMM::OpenMMException("There is room for " + std::to_string(numParticles) +
                                      " particles, but the Context has " + std::to_string(values.size()) + ".");
    std::copy(values.begin(), values.end(), NEED(result));
}

} // namespace

OpenMMMaterials_Status OpenMMMaterials_getStructureTypes(OpenMM_Context *context, int *result, int numParticles) {
    return guard([&] { copyParticles(getStructureTypes(toContext(context)), result, numParticles); });
}

OpenMMMaterials_Status OpenMMMaterials_getCentrosymmetry(OpenMM_Context *context, int neighbors, double *result,
                                                         int numParticles) {
    return guard([&] { copyParticles(getCentrosymmetry(toContext(context), neighbors), result, numParticles); });
}

OpenMMMaterials_Status OpenMMMaterials_getHeatFlux(OpenMM_Context *context, double result[3]) {
    return guard([&] {
        const OpenMM::Vec3 flux = getHeatFlux(toContext(context));
        for (int a = 0; a < 3; a++)
            NEED(result)[a] = flux[a];
    });
}

long long OpenMMMaterials_formatRows(const double *table, int rows, int columns, const int *styles,
                                     const char *const *words, char *text, int rowRoom) {
    return mat_format_rows(table, rows, columns, styles, words, text, rowRoom) - text;
}
