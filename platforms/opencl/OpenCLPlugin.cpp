#include "OpenCLContext.h"
#include "OpenCLKernelFactory.h"
#include "openmm/materials/internal/Registration.h"
#include "platforms/common/GpuKernel.h"
#include <chrono>
#include <list>

using namespace OpenMM;

namespace OpenMMMaterials {
namespace {

void check(cl_int result, const char *action) {
    if (result == CL_MEM_OBJECT_ALLOCATION_FAILURE)
        throw OpenMMException("Out of GPU memory. Use fewer atoms, a shorter cutoff or single precision.");
    if (result != CL_SUCCESS)
        throw OpenMMException(std::string("OpenCL failed to ") + action + ": error " + std::to_string(result));
}

static_assert(sizeof(MatSettings) + (MAT_NUM_ARRAYS + 1) * sizeof(cl_mem) <= 1024,
              "OpenCL promises only this much for a kernel's arguments");

class OpenCLMaterialsKernel : public GpuKernel {
public:
    OpenCLMaterialsKernel(const Platform &platform, OpenCLContext &opencl)
        : GpuKernel(platform, opencl), opencl(opencl) {
        deviceMirror.initialize<MatMirror>(opencl, 1, "mirror");
        buffers[MAT_ARRAY_mirror] = deviceMirror.getDeviceBuffer()();
    }

    static OpenCLContext &firstDevice(ContextImpl &context) {
        return *static_cast<OpenCLPlatform::PlatformData *>(context.getPlatformData())->contexts[0];
    }

private:
    ComputeContext &getComputeContext(ContextImpl &context) override { return firstDevice(context); }

    MatDeviceLimits getLimits() override {
        // A CPU device reports its cache as local memory. Held to a large GPU's, it takes the same paths as one.
        const size_t largest = 227 << 10, local = opencl.getDevice().getInfo<CL_DEVICE_LOCAL_MEM_SIZE>();
        MatDeviceLimits limits{};
        limits.multiprocessors = static_cast<int>(opencl.getDevice().getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>());
        limits.most_threads = std::min(opencl.getIsCPU() ? 64 : 256, opencl.getMaxThreadBlockSize());
        limits.reserved_shared_bytes = 64;
        limits.processor_shared_bytes = std::min(local, largest);
        limits.block_shared_bytes = limits.processor_shared_bytes - limits.reserved_shared_bytes;
        // Some drivers report their L1 caches here. A CPU device gets so little that small tests overflow it.
        const size_t cache = opencl.getDevice().getInfo<CL_DEVICE_GLOBAL_MEM_CACHE_SIZE>();
        limits.cache_bytes = opencl.getIsCPU() ? 64 << 10 : std::max<size_t>(cache, 32 << 20);
        return limits;
    }

    void bind(MatArray id, ArrayInterface *array) override {
        buffers[id] = array ? opencl.unwrap(*array).getDeviceBuffer()() : nullptr;
    }

    void *compile(const char *source) override {
        const std::string preamble = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n";
        return &programs.emplace_back(opencl.createProgram(preamble + source, "-cl-std=CL1.2 -cl-mad-enable -w"));
    }

    void *findKernel(void *program, const char *name) override {
        return &kernels.emplace_back(*static_cast<cl::Program *>(program), name);
    }

    void launch(void *kernel, const MatSettings &settings, const MatLaunch &size) override {
        cl_kernel handle = (*static_cast<cl::Kernel *>(kernel))();
        cl_uint index = 0;
        check(clSetKernelArg(handle, index++, sizeof settings, &settings), "pass the settings");
        for (const cl_mem &buffer : buffers)
            check(clSetKernelArg(handle, index++, sizeof(cl_mem), &buffer), "pass an array");
        check(clSetKernelArg(handle, index, std::max<size_t>(size.shared_bytes, 16), nullptr), "reserve local memory");
        const size_t group = size.threads, total = group * size.blocks;
        check(clEnqueueNDRangeKernel(opencl.getQueue()(), handle, 1, nullptr, &total, &group, 0, nullptr, nullptr),
              "launch a kernel");
    }

    void flush() override { check(clFlush(opencl.getQueue()()), "submit a kernel"); }

    // OpenMM's queue does not keep times, so this waits for it and reads the host's clock.
    void stamp(int index) override {
        check(clFinish(opencl.getQueue()()), "run a kernel");
        stamps[index] = std::chrono::steady_clock::now();
    }

    double readStamp(int index) override { return std::chrono::duration<double>(stamps[index] - stamps[0]).count(); }

    const MatMirror *readMirror(int serial) override {
        const size_t bytes = serial < 0 ? sizeof mirror : offsetof(MatMirror, atom_sums);
        check(clEnqueueReadBuffer(opencl.getQueue()(), buffers[MAT_ARRAY_mirror], CL_TRUE, 0, bytes, &mirror, 0,
                                  nullptr, nullptr),
              "run a kernel");
        return &mirror;
    }

    OpenCLContext &opencl;
    std::array<cl_mem, MAT_NUM_ARRAYS> buffers{};
    std::array<std::chrono::steady_clock::time_point, MAT_STAMPS> stamps;
    OpenCLArray deviceMirror;
    MatMirror mirror{};
    std::list<cl::Program> programs;
    std::list<cl::Kernel> kernels;
};

} // namespace
} // namespace OpenMMMaterials

extern "C" void registerPlatforms() {}

extern "C" void registerKernelFactories() {
    using namespace OpenMMMaterials;
    registerKernel<OpenCLKernelFactory>("OpenCL", std::make_unique<GpuKernelFactory<OpenCLMaterialsKernel>>());
}
