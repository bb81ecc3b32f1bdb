#include "platforms/common/GpuKernel.h"

#include "openmm/common/ContextSelector.h"
#include <algorithm>

using namespace OpenMM;

namespace OpenMMMaterials {
namespace {

#define AS_NAME(type, name) #name,
const char *const arrayNames[] = {MAT_ARRAYS(AS_NAME)};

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
    fft.reset();
    forked.reset();
    marked.reset();
    joined.reset();
    sideQueue.reset();
}

MatDevice GpuKernel::describeDevice() {
    MatDevice device{};
    device.owner = this;
    device.limits = getLimits();
    device.limits.double_precision = compute.getUseDoublePrecision();
    device.limits.doubtful_fft = compute.getIsCPU();
    device.allocate = [](void *owner, MatArray id, size_t bytes, MatError *error) {
        return guarded(owner, error, [&](GpuKernel &self) { self.allocate(id, bytes); });
    };
    device.compile = [](void *owner, const char *source, void **program, MatError *error) {
        return guarded(owner, error, [&](GpuKernel &self) { *program = self.compile(source); });
    };
    device.find_kernel = [](void *owner, void *program, const char *name, void **kernel, MatError *error) {
        return guarded(owner, error, [&](GpuKernel &self) { *kernel = self.findKernel(program, name); });
    };
    device.launch = [](void *owner, void *kernel, const MatSettings *settings, const MatLaunch *size, MatError *error) {
        return guarded(owner, error, [&](GpuKernel &self) { self.launch(kernel, *settings, *size); });
    };
    device.transform = [](void *owner, const int mesh[3], bool forward, MatError *error) {
        return guarded(owner, error, [&](GpuKernel &self) { self.transform(mesh, forward); });
    };
    device.steer = [](void *owner, MatQueueStep step, MatError *error) {
        return guarded(owner, error, [&](GpuKernel &self) { self.steer(step); });
    };
    device.upload = [](void *owner, MatArray id, const void *data, size_t bytes, MatError *error) {
        const int words = static_cast<int>(bytes / sizeof(int));
        return guarded(owner, error, [&](GpuKernel &self) { self.arrays[id]->uploadSubArray(data, 0, words); });
    };
    device.download = [](void *owner, MatArray id, void *data, MatError *error) {
        return guarded(owner, error, [&](GpuKernel &self) { self.arrays[id]->download(data); });
    };
    device.stamp = [](void *owner, int index, MatError *error) {
        return guarded(owner, error, [&](GpuKernel &self) { self.stamp(index); });
    };
    device.read_stamp = [](void *owner, int index, double *seconds, MatError *error) {
        return guarded(owner, error, [&](GpuKernel &self) { *seconds = self.readStamp(index); });
    };
    device.read_mirror = [](void *owner, int serial, const MatMirror **mirror, MatError *error) {
        return guarded(owner, error, [&](GpuKernel &self) { *mirror = self.readMirror(serial); });
    };
    return device;
}

void GpuKernel::allocate(MatArray id, size_t bytes) {
    bind(id, nullptr);
    arrays[id].reset();
    if (bytes == 0)
        return;
    auto array = std::make_unique<ComputeArray>();
    try {
        array->initialize<int>(compute, (bytes + sizeof(int) - 1) / sizeof(int), arrayNames[id]);
    } catch (const std::exception &exception) {
        throw OpenMMException("Out of GPU memory while allocating " + std::to_string(bytes / 1000000) +
                              " MB. Use fewer atoms, a shorter cutoff or single precision. " + exception.what());
    }
    bind(id, array.get());
    arrays[id] = std::move(array);
}

void GpuKernel::signal(const ComputeEvent &event) {
    event->enqueue();
    flush();
}

void GpuKernel::steer(MatQueueStep step) {
    if (!sideQueue) {
        forked = compute.createEvent();
        marked = compute.createEvent();
        joined = compute.createEvent();
        sideQueue = compute.createQueue();
    }
    if (step == MAT_QUEUE_FORK) {
        mainQueue = compute.getCurrentQueue();
        signal(forked);
    } else if (step == MAT_QUEUE_ASIDE) {
        forked->queueWait(sideQueue);
        compute.setCurrentQueue(sideQueue);
    } else if (step == MAT_QUEUE_MARK) {
        signal(marked);
    } else if (step == MAT_QUEUE_AWAIT) {
        marked->queueWait(sideQueue);
    } else if (step == MAT_QUEUE_JOIN) {
        signal(joined);
        compute.setCurrentQueue(mainQueue);
        joined->queueWait(mainQueue);
    } else {
        record(step);
    }
}

void GpuKernel::transform(const int mesh[3], bool forward) {
    if (!fft || !std::equal(fftMesh.begin(), fftMesh.end(), mesh)) {
        fft = compute.createFFT(mesh[0], mesh[1], mesh[2], true);
        std::copy_n(mesh, 3, fftMesh.begin());
    }
    ComputeArray &values = *arrays[forward ? MAT_ARRAY_charge_mesh : MAT_ARRAY_mesh],
                 &spectrum = *arrays[MAT_ARRAY_spectrum];
    fft->execFFT(forward ? values : spectrum, forward ? spectrum : values, forward);
}

void GpuKernel::setModel(ContextImpl &, const MatModel &model) {
    if (!engine) {
        const ContextSelector selector(compute);
        const MatDevice device = describeDevice();
        MatError error;
        MatGpuEngine *made = mat_gpu_engine_create(&device, compute.getNumAtoms(), compute.getPaddedNumAtoms(), &error);
        check(made != nullptr, error);
        engine.reset(made, mat_gpu_engine_destroy);
        compute.addReorderListener(new ReorderListener(engine));
    }
    mat_gpu_engine_set_model(engine.get(), &model);
}

/** Some of these do not exist yet when the model is first set. */
void GpuKernel::bindContextArrays() {
    bind(MAT_ARRAY_posq, &compute.getPosq());
    bind(MAT_ARRAY_posq_correction, compute.getUseMixedPrecision() ? &compute.getPosqCorrection() : nullptr);
    bind(MAT_ARRAY_velm, &compute.getVelm());
    bind(MAT_ARRAY_particle_of, &compute.getAtomIndexArray());
    bind(MAT_ARRAY_forces, &compute.getLongForceBuffer());
}

MatTotals GpuKernel::evaluate(ContextImpl &outermost, const MatRequest &request) {
    // With several devices, a thread of OpenMM's clears the forces and runs its own kernels, and it switches queues.
    if (compute.getNumContexts() > 1)
        compute.getWorkThread().flush();
    const ContextSelector selector(compute);
    bindContextArrays();
    Vec3 box[3];
    compute.getPeriodicBoxVectors(box[0], box[1], box[2]);
    MatGpuFrame frame{};
    for (int k = 0; k < 9; k++)
        frame.box[k / 3][k % 3] = box[k / 3][k % 3];
    ComputeContext &source = getComputeContext(outermost);
    if (source.getNonbondedUtilities().getUsePeriodic()) {
        frame.cell_offsets = reinterpret_cast<const int(*)[4]>(source.getPosCellOffsets().data());
        frame.particle_of = source.getAtomIndex().data();
        frame.offsets_are_ahead = source.getTime() != compute.getTime();
    }
    MatTotals totals;
    MatError error;
    check(mat_gpu_engine_evaluate(engine.get(), &frame, &request, &totals, &error), error);
    return totals;
}

void GpuKernel::sumKineticTensor(ContextImpl &, double tensor[3][3]) {
    const ContextSelector selector(compute);
    bindContextArrays();
    MatError error;
    check(mat_gpu_engine_kinetic_tensor(engine.get(), tensor, &error), error);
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
