#include "platforms/host/HostKernel.h"

#include "openmm/KernelFactory.h"
#include "openmm/System.h"
#include "openmm/internal/ContextImpl.h"
#include "openmm/materials/internal/MaterialsKernel.h"
#include "openmm/materials/internal/Registration.h"
#include "openmm/reference/ReferencePlatform.h"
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
          functions(functions), services{this, data.threads.getNumThreads(), runOnThreads},
          engine(nullptr, functions.destroy) {
        MatError error;
        engine.reset(functions.create(&services, &error));
        check(engine != nullptr, error);
    }

    ~HostKernel() override { mat_host_trial_destroy(&trial); }

    void setModel(ContextImpl &, const MatModel &newModel) override {
        MatError error;
        check(functions.set_model(engine.get(), &newModel, &error), error);
        model = &newModel;
    }

    MatTotals evaluate(ContextImpl &, const MatRequest &request) override {
        MatError error;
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

    void sumKineticTensor(ContextImpl &context, double tensor[3][3]) override {
        for (int a = 0; a < 3; a++)
            std::fill_n(tensor[a], 3, 0);
        for (int i = 0; i < data.numParticles; i++) {
            const double mass = context.getSystem().getParticleMass(i);
            const Vec3 &velocity = (*data.velocities)[i];
            for (int a = 0; a < 3; a++)
                for (int b = 0; b < 3; b++)
                    tensor[a][b] += mass * velocity[a] * velocity[b];
        }
    }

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
    const MatHostEngine functions;
    const MatHostServices services;
    MatHostTrial trial{};
    std::unique_ptr<void, void (*)(void *)> engine;
    const MatModel *model = nullptr;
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
