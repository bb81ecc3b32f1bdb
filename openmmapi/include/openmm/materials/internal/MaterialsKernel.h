#ifndef OPENMM_MATERIALS_KERNEL_H
#define OPENMM_MATERIALS_KERNEL_H

#include "core/model/model.h"
#include "openmm/KernelImpl.h"
#include "openmm/OpenMMException.h"
#include "openmm/Platform.h"
#include <string>

namespace OpenMMMaterials {

/** Turns a failure in C into an exception. */
inline void check(bool succeeded, const MatError &error) {
    if (!succeeded)
        throw OpenMM::OpenMMException(error.message);
}

/** The one kernel that a platform implements. It serves every family, since a MatModel describes any. */
class MaterialsKernel : public OpenMM::KernelImpl {
public:
    static std::string Name() { return "CalcMaterialsForce"; }
    explicit MaterialsKernel(const OpenMM::Platform &platform) : KernelImpl(Name(), platform) {}

    /** Called once before anything else, and again for each update. If it throws, the last model stays in use. */
    virtual void setModel(OpenMM::ContextImpl &context, const MatModel &model) = 0;

    /** Without `request.forces`, this may be called outside OpenMM's own force evaluation. `outermost` is the
     * Context that the user made, from which an inner one takes its positions. */
    virtual MatTotals evaluate(OpenMM::ContextImpl &outermost, const MatRequest &request) = 0;

    /** Sums m v⊗v over all of the System's particles, with the velocities that the Context stores. */
    virtual void sumKineticTensor(OpenMM::ContextImpl &context, double tensor[3][3]) = 0;

    virtual MatStatistics getStatistics() = 0;

    /** Turning timing on also zeroes the times. */
    virtual void setTiming(bool enabled) = 0;
};

} // namespace OpenMMMaterials
#endif
