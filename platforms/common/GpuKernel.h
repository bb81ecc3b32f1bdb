#ifndef OPENMM_MATERIALS_GPU_KERNEL_H
#define OPENMM_MATERIALS_GPU_KERNEL_H

#include "openmm/KernelFactory.h"
#include "openmm/common/ComputeArray.h"
#include "openmm/common/ComputeContext.h"
#include "openmm/materials/internal/MaterialsKernel.h"
#include "platforms/common/engine.h"
#include <array>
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
    void sumKineticTensor(OpenMM::ContextImpl &context, double tensor[3][3]) override;
    MatStatistics getStatistics() override;
    void setTiming(bool enabled) override;

protected:
    virtual OpenMM::ComputeContext &getComputeContext(OpenMM::ContextImpl &context) = 0;
    virtual MatDeviceLimits getLimits() = 0;
    /** Passes this array, or a null pointer, to every kernel from now on. */
    virtual void bind(MatArray id, OpenMM::ArrayInterface *array) = 0;
    virtual void *compile(const char *source) = 0;
    virtual void *findKernel(void *program, const char *name) = 0;
    virtual void launch(void *kernel, const MatSettings &settings, const MatLaunch &launch) = 0;
    virtual void stamp(int index) = 0;
    virtual double readStamp(int index) = 0;
    virtual const MatMirror *readMirror(int serial) = 0;
    virtual void record(MatQueueStep) {}
    /** Submits what the current queue holds, which another queue is about to wait for. */
    virtual void flush() {}

private:
    MatDevice describeDevice();
    void signal(const OpenMM::ComputeEvent &event);
    void bindContextArrays();
    void allocate(MatArray id, size_t bytes);
    void steer(MatQueueStep step);
    void transform(const int mesh[3], bool forward);

    OpenMM::ComputeContext &compute;
    std::array<std::unique_ptr<OpenMM::ComputeArray>, MAT_NUM_ARRAYS> arrays;
    OpenMM::ComputeQueue mainQueue, sideQueue;
    OpenMM::ComputeEvent forked, marked, joined;
    OpenMM::FFT3D fft;
    std::array<int, 3> fftMesh{};
    std::shared_ptr<MatGpuEngine> engine;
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
