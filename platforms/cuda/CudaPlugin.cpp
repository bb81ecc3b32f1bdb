#include "CudaContext.h"
#include "openmm/common/ContextSelector.h"
#include "openmm/materials/internal/PrivateMember.h"
#include "openmm/materials/internal/Registration.h"
#include "platforms/gpu/GpuKernel.h"
#include <atomic>
#include <list>

using namespace OpenMM;

namespace OpenMMMaterials {
namespace {

void check(CUresult result, const char *action) {
    if (result != CUDA_SUCCESS)
        throw OpenMMException(std::string("CUDA failed to ") + action + ": " + CudaContext::getErrorString(result));
}

PRIVATE_MEMBER(boxIsTriclinic, CudaContext, boxIsTriclinic, bool);

class CudaMaterialsKernel : public GpuKernel {
public:
    CudaMaterialsKernel(const Platform &platform, CudaContext &cuda) : GpuKernel(platform, cuda), cuda(cuda) {
        if (attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) < 6)
            throw OpenMMException(
                "OpenMM-Materials needs an NVIDIA GPU of compute capability 6.0 (Pascal) or later for "
                "CUDA, and this one is older. Choose the OpenCL or the CPU platform.");
        const ContextSelector selector(cuda);
        check(cuMemHostAlloc(reinterpret_cast<void **>(&mirror), sizeof *mirror, CU_MEMHOSTALLOC_DEVICEMAP),
              "allocate pinned memory");
        mirror->signal = 0;
        check(cuMemHostGetDevicePointer(&mirrorAddress, mirror, 0), "map pinned memory");
    }

    ~CudaMaterialsKernel() override {
        const ContextSelector selector(cuda);
        cuStreamSynchronize(cuda.getCurrentStream());
        for (CUmodule module : modules)
            cuModuleUnload(module);
        for (CUevent event : stamps)
            if (event)
                cuEventDestroy(event);
        dropGraph();
        cuMemFreeHost(mirror);
    }

    void allowTilt() override { cuda.*boxIsTriclinic() = true; }

    static CudaContext &firstDevice(ContextImpl &context) {
        return *static_cast<CudaPlatform::PlatformData *>(context.getPlatformData())->contexts[0];
    }

private:
    struct Function {
        CUfunction handle;
        int carveout;
    };

    int attribute(CUdevice_attribute name) {
        int value;
        check(cuDeviceGetAttribute(&value, name, cuda.getDevice()), "describe the device");
        return value;
    }

    ComputeContext &getComputeContext(ContextImpl &context) override { return firstDevice(context); }

    MatDeviceLimits getLimits() override {
        limits.multiprocessors = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
        limits.most_threads = limits.most_undeclared_threads = attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
        sharedBytes = attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR);
        limits.processor_shared_bytes = limitSharedBytes(sharedBytes);
        limits.reserved_shared_bytes = attribute(CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK);
        const size_t block = std::max(attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK),
                                      attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN));
        limits.block_shared_bytes = std::min(block, limits.processor_shared_bytes - limits.reserved_shared_bytes);
        limits.cache_bytes = attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE);
        limits.has_warps = limits.can_record = limits.overlaps_streams = true;
        return limits;
    }

    uint64_t getAddress(ArrayInterface &array) override { return cuda.unwrap(array).getDevicePointer(); }

    uint64_t getMirrorAddress() override { return mirrorAddress; }

    void *compile(const char *source, int) override { return modules.emplace_back(cuda.createModule(source)); }

    void *findKernel(void *program, const char *name) override {
        auto module = static_cast<CUmodule>(program);
        CUfunction handle = cuda.getKernel(module, name);
        check(cuFuncSetAttribute(handle, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                 static_cast<int>(limits.block_shared_bytes)),
              "allow a kernel its shared memory");
        return &functions.emplace_back(Function{handle, CU_SHAREDMEM_CARVEOUT_DEFAULT});
    }

    void launch(void *kernel, const MatArguments &arguments, const MatLaunch &size) override {
        Function &function = *static_cast<Function *>(kernel);
        const size_t needed = size.cached_blocks * (size.shared_bytes + limits.reserved_shared_bytes);
        const size_t most = 100 * limits.processor_shared_bytes / sharedBytes; // percent
        const int carveout =
            static_cast<int>(size.cached_blocks ? std::min(100 * needed / sharedBytes + 1, most) : most);
        if (carveout != function.carveout)
            check(cuFuncSetAttribute(function.handle, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, carveout),
                  "divide the cache");
        function.carveout = carveout;
        void *job[] = {const_cast<uint64_t *>(arguments.data)};
        check(cuLaunchKernel(function.handle, size.blocks, 1, 1, size.threads, 1, 1, size.shared_bytes,
                             cuda.getCurrentStream(), job, nullptr),
              "launch a kernel");
    }

    void dropGraph() {
        if (graph)
            cuGraphExecDestroy(graph);
        graph = nullptr;
    }

    void record(MatStreamCommand command) override {
        CUstream stream = cuda.getCurrentStream();
        if (command == MAT_STREAM_RECORD) {
            check(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_RELAXED), "record kernels");
        } else if (command == MAT_STREAM_KEEP) {
            CUgraph captured;
            dropGraph();
            check(cuStreamEndCapture(stream, &captured), "record kernels");
            const CUresult result = cuGraphInstantiateWithFlags(&graph, captured, 0);
            cuGraphDestroy(captured);
            check(result, "prepare recorded kernels");
        } else {
            check(cuGraphLaunch(graph, stream), "launch recorded kernels");
        }
    }

    void stamp(int index) override {
        if (!stamps[index])
            check(cuEventCreate(&stamps[index], CU_EVENT_DEFAULT), "make a timer");
        check(cuEventRecord(stamps[index], cuda.getCurrentStream()), "start a timer");
    }

    double readStamp(int index) override {
        float milliseconds;
        check(cuEventSynchronize(stamps[index]), "run a kernel");
        check(cuEventElapsedTime(&milliseconds, stamps[0], stamps[index]), "read a timer");
        return milliseconds / 1e3;
    }

    bool mapsMirror() const override { return true; }

    const MatMirror *readMirror(int serial) override {
        // Watching the mirror lets the host go on while the kernel that wrote it is still running. Asking the stream
        // now and then notices a kernel that failed. With UseBlockingSync, the user has asked that no core spin.
        const volatile int &signal = mirror->signal;
        const bool sleeps = serial < 0 || cuda.getEventFlags() & CU_EVENT_BLOCKING_SYNC;
        CUresult state = sleeps ? cuStreamSynchronize(cuda.getCurrentStream()) : CUDA_ERROR_NOT_READY;
        for (unsigned spins = 1; state == CUDA_ERROR_NOT_READY && signal / MAT_SIGNAL_SERIAL != serial; spins++)
            if (spins % (1 << 18) == 0)
                state = cuStreamQuery(cuda.getCurrentStream());
        check(state == CUDA_ERROR_NOT_READY ? CUDA_SUCCESS : state, "run a kernel");
        std::atomic_thread_fence(std::memory_order_acquire);
        return mirror;
    }

    CudaContext &cuda;
    MatDeviceLimits limits{};
    size_t sharedBytes = 0; // that a multiprocessor really has
    MatMirror *mirror = nullptr;
    CUdeviceptr mirrorAddress = 0;
    std::array<CUevent, MAT_STAMPS> stamps{};
    CUgraphExec graph = nullptr;
    std::vector<CUmodule> modules;
    std::list<Function> functions;
};

} // namespace
} // namespace OpenMMMaterials

extern "C" void registerPlatforms() {}

extern "C" void registerKernelFactories() {
    using namespace OpenMMMaterials;
    registerKernel("CUDA", std::make_unique<GpuKernelFactory<CudaMaterialsKernel>>());
}
