#include "platforms/host/HostKernel.h"

#include "openmm/KernelFactory.h"
#include "openmm/System.h"
#include "openmm/internal/ContextImpl.h"
#include "openmm/materials/internal/MaterialsKernel.h"
#include "openmm/materials/internal/Registration.h"
#include "openmm/reference/ReferencePlatform.h"
#include "platforms/host/host_motion.h"
#include "platforms/host/host_swaps.h"
#include <algorithm>
#include <memory>

using namespace OpenMM;

namespace OpenMMMaterials {
namespace {

using Triple = double[3];
static_assert(sizeof(Vec3) == sizeof(Triple), "the engines read OpenMM's vectors in place");

/** Connects an engine written in C to a Context on the Reference or the CPU platform, which hold the same data. */
class HostKernel : public MaterialsKernel {
public:
    HostKernel(const Platform &platform, ContextImpl &context, const MatHostEngine &functions)
        : MaterialsKernel(platform), data(*static_cast<ReferencePlatform::PlatformData *>(context.getPlatformData())),
          system(context.getSystem()), isDouble(platform.getName() == "Reference"),
          functions(functions), services{this, data.threads.getNumThreads(), runOnThreads},
          engine(nullptr, functions.destroy) {
        MatError error;
        engine.reset(functions.create(&services, &error));
        check(engine != nullptr, error);
    }

    ~HostKernel() override { mat_host_trial_destroy(&trial); }

    void setModel(ContextImpl &, const MatModel &newModel) override {
        MatError error;
        if (newModel.family->id != MAT_FAMILY_SWAPS)
            check(functions.set_model(engine.get(), &newModel, &error), error);
        model = &newModel;
    }

    MatTotals evaluate(ContextImpl &, const MatRequest &asked) override {
        MatError error;
        if (asked.swaps) {
            check(mat_host_swap(&services, model, reinterpret_cast<const Triple *>(data.periodicBoxVectors),
                                reinterpret_cast<Triple *>(data.positions->data()), asked.swaps, &error),
                  error);
            return {};
        }
        MatRequest request = asked;
        if (request.heat_flux) {
            energies.resize(data.numParticles), virials.resize(9 * energies.size());
            request.particle_energies = energies.data(), request.particle_virials = virials.data();
        }
        MatFrame frame;
        check(mat_box_init(&frame.box, reinterpret_cast<const Triple *>(data.periodicBoxVectors), model->periodic,
                           &error),
              error);
        frame.positions = reinterpret_cast<const Triple *>(data.positions->data());
        frame.forces = request.forces ? reinterpret_cast<Triple *>(data.forces->data()) : nullptr;
        MatTotals totals;
        const MatEvaluation evaluation{model, &frame, &request, &totals, &error};
        check(mat_host_evaluate(&functions, engine.get(), &trial, &evaluation), error);
        return totals;
    }

    void fillArray(MatMotionArray array, const void *values, size_t bytes) override {
        std::vector<char> &storage = motionArrays[array];
        if (bytes != storage.size())
            storage = std::vector<char>(bytes);
        if (values)
            std::copy_n(static_cast<const char *>(values), bytes, storage.data());
    }

    void runTask(int task, const MatMotionSettings &settings, double *sums) override {
        for (int i = static_cast<int>(masses.size()); i < data.numParticles; i++)
            masses.push_back(system.getParticleMass(i));
        MatHostParticles particles{reinterpret_cast<Triple *>(data.positions->data()),
                                   reinterpret_cast<Triple *>(data.velocities->data()),
                                   reinterpret_cast<const Triple *>(data.forces->data()),
                                   masses.data(),
                                   energies.data(),
                                   virials.data(),
                                   {}};
        for (int array = 0; array < MAT_NUM_MOTION_ARRAYS; array++)
            particles.arrays[array] = motionArrays[array].data();
        mat_host_run_task(&services, &particles, task, &settings, sums);
    }

    void setBox(const Vec3 box[3]) override {
        std::copy_n(box, 3, data.periodicBoxVectors);
        *data.periodicBoxSize = Vec3(box[0][0], box[1][1], box[2][2]);
    }

    bool isDoublePrecision() const override { return isDouble; }

    MatStatistics getStatistics() override { return functions.statistics(engine.get()); }

    void setTiming(bool enabled) override { functions.set_timing(engine.get(), enabled); }

private:
    static void runOnThreads(void *host, void (*task)(void *, int), void *taskData) {
        ThreadPool &threads = static_cast<HostKernel *>(host)->data.threads;
        if (threads.getNumThreads() == 1) {
            task(taskData, 0);
            return;
        }
        threads.execute([=](ThreadPool &, int thread) { task(taskData, thread); });
        threads.waitForThreads();
    }

    ReferencePlatform::PlatformData &data;
    const System &system;
    const bool isDouble;
    const MatHostEngine functions;
    const MatHostServices services;
    MatHostTrial trial{};
    std::unique_ptr<void, void (*)(void *)> engine;
    const MatModel *model = nullptr;
    std::vector<double> masses, energies, virials;
    std::vector<char> motionArrays[MAT_NUM_MOTION_ARRAYS];
};

class HostKernelFactory : public KernelFactory {
public:
    explicit HostKernelFactory(const MatHostEngine &engine) : engine(engine) {}

    KernelImpl *createKernelImpl(std::string, const Platform &platform, ContextImpl &context) const override {
        return new HostKernel(platform, context, engine);
    }

private:
    MatHostEngine engine;
};

} // namespace

void registerHostEngine(const char *platformName, const MatHostEngine &engine) {
    registerKernel(platformName, std::make_unique<HostKernelFactory>(engine));
}

} // namespace OpenMMMaterials
