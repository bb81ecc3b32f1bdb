#include "OpenCLContext.h"
#include "openmm/materials/internal/PrivateMember.h"
#include "openmm/materials/internal/Registration.h"
#include "platforms/gpu/GpuKernel.h"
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

bool hasExtension(const cl::Device &device, const char *name) {
    return device.getInfo<CL_DEVICE_EXTENSIONS>().find(name) != std::string::npos;
}

/** OpenCL tells only what one block may have. On NVIDIA's GPUs that is 48 KB, and several such blocks can be resident.
 */
size_t localMemoryOfComputeUnit(const cl::Device &device) {
    if (!hasExtension(device, "cl_nv_device_attribute_query"))
        return device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>();
    const cl_uint capability = 10 * device.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV>() +
                               device.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV>();
    static const std::map<cl_uint, size_t> kilobytesFrom = {{0, 48},  {50, 64},  {61, 96},  {62, 64},  {70, 96},
                                                            {75, 64}, {80, 164}, {86, 100}, {90, 228}, {120, 100}};
    return std::prev(kilobytesFrom.upper_bound(capability))->second << 10;
}

PRIVATE_MEMBER(boxIsTriclinic, OpenCLContext, boxIsTriclinic, bool);

class OpenCLMaterialsKernel : public GpuKernel {
public:
    OpenCLMaterialsKernel(const Platform &platform, OpenCLContext &opencl)
        : GpuKernel(platform, opencl), opencl(opencl), statusQueue(opencl.getContext(), opencl.getDevice()) {
        deviceMirror.initialize<MatMirror>(opencl, 1, "mirror");
    }

    void allowTilt() override { opencl.*boxIsTriclinic() = true; }

    static OpenCLContext &firstDevice(ContextImpl &context) {
        return *static_cast<OpenCLPlatform::PlatformData *>(context.getPlatformData())->contexts[0];
    }

private:
    ComputeContext &getComputeContext(ContextImpl &context) override { return firstDevice(context); }

    MatDeviceLimits getLimits() override {
        // A CPU device reports its cache as local memory. Held to a large GPU's, it takes the same paths as one.
        const cl::Device &device = opencl.getDevice();
        const size_t largest = 228 << 10, local = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>();
        MatDeviceLimits limits{};
        limits.multiprocessors = static_cast<int>(device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>());
        limits.most_threads = std::min(opencl.getIsCPU() ? 64 : 1024, opencl.getMaxThreadBlockSize());
        limits.most_undeclared_threads = 256;
        limits.processor_shared_bytes = limitSharedBytes(std::min(localMemoryOfComputeUnit(device), largest));
        // A driver takes a little of each block's memory, and NVIDIA's takes 1 KB of the compute unit's besides.
        limits.reserved_shared_bytes = local < limits.processor_shared_bytes ? 1024 + 64 : 64;
        limits.block_shared_bytes = std::min(local, limits.processor_shared_bytes) - 64;
        // Some drivers report their L1 caches here. A CPU device gets so little that small tests overflow it.
        const size_t cache = device.getInfo<CL_DEVICE_GLOBAL_MEM_CACHE_SIZE>();
        limits.cache_bytes = opencl.getIsCPU() ? 64 << 10 : std::max<size_t>(cache, 32 << 20);
        return limits;
    }

    uint64_t getAddress(ArrayInterface &array) override {
        return reinterpret_cast<uintptr_t>(opencl.unwrap(array).getDeviceBuffer()());
    }

    uint64_t getMirrorAddress() override { return getAddress(deviceMirror); }

    void *compile(const char *source, int residentThreads) override {
        const std::string preamble = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n";
        std::string options = "-cl-std=CL1.2 -cl-mad-enable -w";
        if (hasExtension(opencl.getDevice(), "cl_nv_compiler_options"))
            options += " -cl-nv-maxrregcount=" + std::to_string(std::min(65536 / residentThreads / 8 * 8, 255));
        return &programs.emplace_back(opencl.createProgram(preamble + source, options.c_str()));
    }

    void *findKernel(void *program, const char *name) override {
        return &kernels.emplace_back(*static_cast<cl::Program *>(program), name);
    }

    void launch(void *kernel, const MatArguments &arguments, const MatLaunch &size) override {
        cl_kernel handle = (*static_cast<cl::Kernel *>(kernel))();
        const auto *next = reinterpret_cast<const char *>(arguments.data);
        for (int k = 0; k < arguments.count; next += arguments.sizes[k++])
            check(clSetKernelArg(handle, k, arguments.sizes[k], next), "pass an argument");
        check(clSetKernelArg(handle, arguments.count, std::max<size_t>(size.shared_bytes, 16), nullptr),
              "reserve local memory");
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

    bool mapsMirror() const override { return false; }

    void notePublished() override {
        published = cl::Event();
        check(clEnqueueMarkerWithWaitList(opencl.getQueue()(), 0, nullptr, &published()), "mark the queue");
        flush();
    }

    /** A status is read on a queue of its own, so that the host need not wait for the kernels that followed it. */
    const MatMirror *readMirror(int serial) override {
        const bool all = serial < 0;
        flush();
        check(clEnqueueReadBuffer(all ? opencl.getQueue()() : statusQueue(), deviceMirror.getDeviceBuffer()(), CL_TRUE,
                                  0, all ? sizeof mirror : offsetof(MatMirror, hazards), &mirror, all ? 0 : 1,
                                  all ? nullptr : &published(), nullptr),
              "run a kernel");
        return &mirror;
    }

    OpenCLContext &opencl;
    cl::CommandQueue statusQueue;
    cl::Event published;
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
    registerKernel("OpenCL", std::make_unique<GpuKernelFactory<OpenCLMaterialsKernel>>());
}
