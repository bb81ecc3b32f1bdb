#ifndef OPENMM_MATERIALS_KERNEL_H
#define OPENMM_MATERIALS_KERNEL_H

#include "core/model/model.h"
#include "core/motion/system.h"
#include "openmm/KernelImpl.h"
#include "openmm/OpenMMException.h"
#include "openmm/Platform.h"
#include "openmm/Vec3.h"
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

    /** Called once before the first evaluation, and again for each update. If it throws, the last model stays in use.
     */
    virtual void setModel(OpenMM::ContextImpl &context, const MatModel &model) = 0;

    /** Without `request.forces`, this may be called outside OpenMM's own force evaluation. `outermost` is the
     * Context that the user made, from which an inner one takes its positions. */
    virtual MatTotals evaluate(OpenMM::ContextImpl &outermost, const MatRequest &request) = 0;

    virtual MatStatistics getStatistics() = 0;

    /** Turning timing on also zeroes the times. */
    virtual void setTiming(bool enabled) = 0;

    /** The rest needs no model. These three are as in MatSystem; the first may keep the contents if the size stays. */
    virtual void fillArray(MatMotionArray array, const void *values, size_t bytes) = 0;
    virtual void runTask(int task, const MatMotionSettings &settings, double *sums) = 0;
    virtual void setBox(const OpenMM::Vec3 box[3]) = 0;

    virtual bool isDoublePrecision() const = 0;

    /** A GPU Context that was made with a rectangular box refuses any other, since OpenMM compiles its periodic forces
     * for that. If it has none, that can be lifted. */
    virtual bool canTilt() const { return true; }
    virtual void allowTilt() {}
};

} // namespace OpenMMMaterials
#endif
