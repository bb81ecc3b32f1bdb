#ifndef OPENMM_MATERIALS_GPU_KERNEL_H
#define OPENMM_MATERIALS_GPU_KERNEL_H

#include "openmm/KernelFactory.h"
#include "openmm/common/ComputeArray.h"
#include "openmm/common/ComputeContext.h"
#include "openmm/materials/internal/MaterialsKernel.h"
#include "platforms/gpu/engine.h"
#include "platforms/gpu/frame/frame_job.h"
#include <array>
#include <map>
#include <memory>

namespace OpenMMMaterials {

/** Connects the GPU engine, which is written in C, to a ComputeContext. CUDA and OpenCL add what that class lacks:
 * launches of any size with dynamic shared memory, and a quick way to read the mirror. */
class GpuKernel : public MaterialsKernel {
public:
    GpuKernel(const OpenMM::Platform &platform, OpenMM::ComputeContext &compute);
    ~GpuKernel() override;

    void setModel(OpenMM::ContextImpl &context, const MatModel &model) override;
    MatTotals evaluate(OpenMM::ContextImpl &outermost, const MatRequest &request) override;
    MatStatistics getStatistics() override;
    void setTiming(bool enabled) override;
    void fillArray(MatMotionArray array, const void *values, size_t bytes) override;
    void runTask(int task, const MatMotionSettings &settings, double *sums) override;
    void setBox(const OpenMM::Vec3 box[3]) override;
    bool isDoublePrecision() const override { return compute.getUseDoublePrecision(); }
    bool canTilt() const override { return compute.getBoxIsTriclinic(); }

protected:
    virtual OpenMM::ComputeContext &getComputeContext(OpenMM::ContextImpl &context) = 0;
    virtual MatDeviceLimits getLimits() = 0;
    virtual uint64_t getAddress(OpenMM::ArrayInterface &array) = 0;
    virtual uint64_t getMirrorAddress() = 0;
    virtual void *compile(const char *source, int residentThreads) = 0;
    virtual void *findKernel(void *program, const char *name) = 0;
    virtual void launch(void *kernel, const MatArguments &arguments, const MatLaunch &launch) = 0;
    virtual void stamp(int index) = 0;
    virtual double readStamp(int index) = 0;
    /** Whether kernels write the mirror straight to the host. If not, notePublished() is called after they have. */
    virtual bool mapsMirror() const = 0;
    virtual void notePublished() {}
    virtual const MatMirror *readMirror(int serial) = 0;
    virtual void record(MatStreamCommand) {}
    /** Submits what the current queue holds, which another queue is about to wait for. */
    virtual void flush() {}

    /** The shared memory to use on a multiprocessor that has this much: OPENMM_MATERIALS_SHARED_KB can lower it. */
    static size_t limitSharedBytes(size_t bytes);

private:
    MatGpuEngine *getEngine();
    MatDevice describeDevice();
    void signal(const OpenMM::ComputeEvent &event);
    MatGpuContext describeContext();
    void allocate(MatArray &array, size_t bytes);
    void stream(MatStreamCommand command);

    OpenMM::ComputeContext &compute;
    std::map<uint64_t, std::unique_ptr<OpenMM::ComputeArray>> arrays; // by address
    OpenMM::ComputeQueue mainQueue, sideQueue;
    OpenMM::ComputeEvent forked, marked, joined;
    std::array<OpenMM::FFT3D, MAT_FFT_PLANS> ffts;
    std::shared_ptr<MatGpuEngine> engine;
    bool hasModel = false;
};

template <class Kernel> class GpuKernelFactory : public OpenMM::KernelFactory {
public:
    OpenMM::KernelImpl *createKernelImpl(std::string, const OpenMM::Platform &platform,
                                         OpenMM::ContextImpl &context) const override {
        return new Kernel(platform, Kernel::firstDevice(context));
    }
};

} // namespace OpenMMMaterials
#endif
