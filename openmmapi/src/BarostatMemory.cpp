#include "BarostatMemory.h"
#include <cstring>

using namespace OpenMM;

namespace OpenMMMaterials {
namespace {

std::string nameOf(int number) {
    return std::string("StressBarostat") + mat_barostat_names[number];
}

std::array<Vec3, 3> boxOf(ContextImpl &context) {
    std::array<Vec3, 3> box;
    context.getPeriodicBoxVectors(box[0], box[1], box[2]);
    return box;
}

} // namespace

BarostatMemory::Parameters BarostatMemory::toParameters(const MatBarostat &barostat) {
    Parameters parameters;
    for (int k = 0; k < MAT_BAROSTAT_NUMBERS; k++)
        parameters[nameOf(k)] = reinterpret_cast<const double *>(&barostat)[k];
    return parameters;
}

BarostatMemory::Numbers BarostatMemory::numbersIn(ContextImpl &context) {
    Numbers numbers;
    for (int k = 0; k < MAT_BAROSTAT_NUMBERS; k++)
        numbers[k] = context.getParameter(nameOf(k));
    return numbers;
}

MatBarostat BarostatMemory::read(ContextImpl &context) const {
    const Numbers numbers = numbersIn(context);
    const bool wentBack = context.getStepCount() <= stepWritten && boxOf(context) != boxWritten; // to a checkpoint
    MatBarostat barostat = written;
    if (numbers != replaced || wentBack)
        std::memcpy(&barostat, numbers.data(), sizeof barostat);
    return barostat;
}

void BarostatMemory::write(ContextImpl &context, const MatBarostat &barostat) {
    replaced = numbersIn(context), written = barostat;
    stepWritten = context.getStepCount(), boxWritten = boxOf(context);
    for (const auto &[name, value] : toParameters(barostat))
        context.setParameter(name, value);
}

} // namespace OpenMMMaterials
