#include "platforms/gpu/GpuKernel.h"

#include "openmm/common/ContextSelector.h"
#include <algorithm>
#include <cstdlib>
#include <utility>

using namespace OpenMM;

namespace OpenMMMaterials {
namespace {

/** The ComputeContext owns this, and may outlive the engine. */
class ReorderListener : public ComputeContext::ReorderListener {
public:
    explicit ReorderListener(std::weak_ptr<MatGpuEngine> engine) : engine(std::move(engine)) {}

    void execute() override {
        if (auto alive = engine.lock())
            mat_gpu_engine_reordered(alive.get());
    }

private:
    std::weak_ptr<MatGpuEngine> engine;
};

/** No exception may pass through the engine's C. */
template <class Action> bool guarded(void *owner, MatError *error, Action action) {
    try {
        action(*static_cast<GpuKernel *>(owner));
        return true;
    } catch (const std::exception &exception) {
        return mat_fail(error, "%s", exception.what());
    }
}

} // namespace

GpuKernel::GpuKernel(const Platform &platform, ComputeContext &compute) : MaterialsKernel(platform), compute(compute) {
    if (!compute.getSupportsDoublePrecision() || !compute.getSupports64BitGlobalAtomics())
        throw OpenMMException("OpenMM-Materials needs double precision and 64-bit atomics on a GPU, and this device "
                              "lacks them. Choose another device, or the CPU platform.");
}

GpuKernel::~GpuKernel() {
    const ContextSelector selector(compute);
    ffts = {};
    forked.reset();
    marked.reset();
    joined.reset();
    sideQueue.reset();
}

size_t GpuKernel::limitSharedBytes(size_t bytes) {
    const char *text = std::getenv("OPENMM_MATERIALS_SHARED_KB");
    if (!text || !*text)
        return bytes;
    char *end;
    const long kilobytes = std::strtol(text, &end, 10);
    if (*end || kilobytes < 32)
        throw OpenMMException(std::string("OPENMM_MATERIALS_SHARED_KB must be a whole number, 32 or more, and is '") +
                              text + "'.");
    return std::min<size_t>(bytes >> 10, kilobytes) << 10;
}

MatDevice GpuKernel::describeDevice() {
    MatDevice device{};
    device.owner = this;
    device.limits = getLimits();
    device.limits.double_precision = compute.getUseDoublePrecision();
    device.limits.doubtful_fft = compute.getIsCPU();
    device.mirror_address = getMirrorAddress();
    device.allocate = [](void *owner, MatArray *array, size_t bytes, MatError *error) {
        return guarded(owner, error, [&](GpuKernel &self) { self.allocate(*array, bytes); });
    };
    device.upload = [](void *owner, MatArray array, const void *data, size_t bytes, MatError *error) {
        const int words = static_cast<int>(bytes / sizeof(int));
        return guarded(owner, error,
                       [&](GpuKernel &self) { self.arrays.at(array.address)->uploadSubArray(data, 0, words); });
    };
    device.download = [](void *owner, MatArray array, void *data, MatError *error) {
        return guarded(owner, error, [&](GpuKernel &self) { self.arrays.at(array.address)->download(data); });
    };
    device.compile = [](void *owner, const char *source, int threads, void **program, MatError *error) {
        return guarded(owner, error, [&](GpuKernel &self) { *program = self.compile(source, threads); });
    };
    device.find_kernel = [](void *owner, void *program, const char *name, void **kernel, MatError *error) {
        return guarded(owner, error, [&](GpuKernel &self) { *kernel = self.findKernel(program, name); });
    };
    device.launch = [](void *owner, void *kernel, const MatArguments *arguments, const MatLaunch *size,
                       MatError *error) {
        return guarded(owner, error, [&](GpuKernel &self) { self.launch(kernel, *arguments, *size); });
    };
    device.plan_fft = [](void *owner, int plan, const int size[3], MatError *error) {
        return guarded(owner, error, [&](GpuKernel &self) {
            self.ffts[plan] = self.compute.createFFT(size[0], size[1], size[2], true);
        });
    };
    device.run_fft = [](void *owner, int plan, MatArray from, MatArray to, bool forward, MatError *error) {
        return guarded(owner, error, [&](GpuKernel &self) {
            self.ffts[plan]->execFFT(*self.arrays.at(from.address), *self.arrays.at(to.address), forward);
        });
    };
    device.stream = [](void *owner, MatStreamCommand command, MatError *error) {
        return guarded(owner, error, [&](GpuKernel &self) { self.stream(command); });
    };
    device.stamp = [](void *owner, int index, MatError *error) {
        return guarded(owner, error, [&](GpuKernel &self) { self.stamp(index); });
    };
    device.read_stamp = [](void *owner, int index, double *seconds, MatError *error) {
        return guarded(owner, error, [&](GpuKernel &self) { *seconds = self.readStamp(index); });
    };
    if (!mapsMirror())
        device.note_published = [](void *owner, MatError *error) {
            return guarded(owner, error, [&](GpuKernel &self) { self.notePublished(); });
        };
    device.read_mirror = [](void *owner, int serial, const MatMirror **mirror, MatError *error) {
        return guarded(owner, error, [&](GpuKernel &self) { *mirror = self.readMirror(serial); });
    };
    return device;
}

void GpuKernel::allocate(MatArray &handle, size_t bytes) {
    arrays.erase(handle.address);
    handle = {};
    if (bytes == 0)
        return;
    auto array = std::make_unique<ComputeArray>();
    try {
        array->initialize<int>(compute, (bytes + sizeof(int) - 1) / sizeof(int), "materials");
    } catch (const std::exception &exception) {
        throw OpenMMException("Out of GPU memory while allocating " + std::to_string(bytes / 1000000) +
                              " MB. Use fewer atoms, a shorter cutoff or single precision. " + exception.what());
    }
    handle = {getAddress(*array), bytes};
    arrays[handle.address] = std::move(array);
}

void GpuKernel::signal(const ComputeEvent &event) {
    event->enqueue();
    flush();
}

void GpuKernel::stream(MatStreamCommand command) {
    if (!sideQueue) {
        forked = compute.createEvent();
        marked = compute.createEvent();
        joined = compute.createEvent();
        sideQueue = compute.createQueue();
    }
    if (command == MAT_STREAM_FORK) {
        mainQueue = compute.getCurrentQueue();
        signal(forked);
    } else if (command == MAT_STREAM_SIDE) {
        forked->queueWait(sideQueue);
        compute.setCurrentQueue(sideQueue);
    } else if (command == MAT_STREAM_MARK) {
        signal(marked);
    } else if (command == MAT_STREAM_AWAIT) {
        marked->queueWait(sideQueue);
    } else if (command == MAT_STREAM_JOIN) {
        signal(joined);
        compute.setCurrentQueue(mainQueue);
        joined->queueWait(mainQueue);
    } else {
        record(command);
    }
}

/** Not in the constructor, since it calls the subclass. */
MatGpuEngine *GpuKernel::getEngine() {
    if (!engine) {
        const ContextSelector selector(compute);
        const MatDevice device = describeDevice();
        MatError error;
        MatGpuEngine *made = mat_gpu_engine_create(&device, compute.getNumAtoms(), compute.getPaddedNumAtoms(), &error);
        check(made != nullptr, error);
        engine.reset(made, mat_gpu_engine_destroy);
    }
    return engine.get();
}

void GpuKernel::setModel(ContextImpl &, const MatModel &model) {
    mat_gpu_engine_set_model(getEngine(), &model);
    if (!std::exchange(hasModel, true))
        compute.addReorderListener(new ReorderListener(engine));
}

/** Some of these arrays do not exist yet when the model is first set. */
MatGpuContext GpuKernel::describeContext() {
    MatGpuContext context{};
    context.posq = getAddress(compute.getPosq());
    context.posq_correction = compute.getUseMixedPrecision() ? getAddress(compute.getPosqCorrection()) : 0;
    context.velm = getAddress(compute.getVelm());
    context.atom_index = getAddress(compute.getAtomIndexArray());
    context.forces = getAddress(compute.getLongForceBuffer());
    Vec3 box[3];
    compute.getPeriodicBoxVectors(box[0], box[1], box[2]);
    for (int k = 0; k < 9; k++)
        context.box[k / 3][k % 3] = box[k / 3][k % 3];
    return context;
}

MatTotals GpuKernel::evaluate(ContextImpl &outermost, const MatRequest &request) {
    // With several devices, a thread of OpenMM's clears the forces and runs its own kernels, and it switches queues.
    if (compute.getNumContexts() > 1)
        compute.getWorkThread().flush();
    const ContextSelector selector(compute);
    MatGpuContext context = describeContext();
    ComputeContext &source = getComputeContext(outermost);
    if (source.getNonbondedUtilities().getUsePeriodic()) {
        context.cell_offsets = reinterpret_cast<const int(*)[4]>(source.getPosCellOffsets().data());
        context.particle_of = source.getAtomIndex().data();
        context.offsets_are_ahead = source.getTime() != compute.getTime();
    }
    MatTotals totals;
    MatError error;
    check(mat_gpu_engine_evaluate(engine.get(), &context, &request, &totals, &error), error);
    return totals;
}

void GpuKernel::fillArray(MatMotionArray array, const void *values, size_t bytes) {
    const ContextSelector selector(compute);
    MatError error;
    check(mat_gpu_engine_fill(getEngine(), array, values, bytes, &error), error);
}

void GpuKernel::runTask(int task, const MatMotionSettings &settings, double *sums) {
    const ContextSelector selector(compute);
    const MatGpuContext context = describeContext();
    MatError error;
    check(mat_gpu_engine_run_task(getEngine(), &context, task, &settings, sums, &error), error);
}

/** OpenMM's own way to set the box goes through all the particles on the host. */
void GpuKernel::setBox(const Vec3 box[3]) {
    for (ComputeContext *device : compute.getAllContexts())
        device->setPeriodicBoxVectors(box[0], box[1], box[2]);
}

MatStatistics GpuKernel::getStatistics() {
    const ContextSelector selector(compute);
    MatStatistics statistics;
    MatError error;
    check(mat_gpu_engine_statistics(engine.get(), &statistics, &error), error);
    return statistics;
}

void GpuKernel::setTiming(bool enabled) {
    mat_gpu_engine_set_timing(engine.get(), enabled);
}

} // namespace OpenMMMaterials
