#ifndef OPENMM_MATERIALS_BAROSTAT_MEMORY_H
#define OPENMM_MATERIALS_BAROSTAT_MEMORY_H

#include "core/motion/barostat.h"
#include "openmm/internal/ContextImpl.h"
#include <array>

namespace OpenMMMaterials {

/**
 * Keeps a MatBarostat as a Context's parameters, so that a checkpoint or a State continues the run. A CustomIntegrator
 * may undo what was written to them during its step, so the last write is kept here too.
 */
class BarostatMemory {
public:
    using Parameters = std::map<std::string, double>;

    static Parameters toParameters(const MatBarostat &barostat);
    MatBarostat read(OpenMM::ContextImpl &context) const;
    void write(OpenMM::ContextImpl &context, const MatBarostat &barostat);

private:
    using Numbers = std::array<double, MAT_BAROSTAT_NUMBERS>;

    static Numbers numbersIn(OpenMM::ContextImpl &context);

    Numbers replaced{};
    MatBarostat written{};
    long long stepWritten = 0;
    std::array<OpenMM::Vec3, 3> boxWritten;
};

} // namespace OpenMMMaterials
#endif
