#include "platforms/reference/HostKernel.h"

#include "core/pme_mesh.h"
#include "openmm/KernelFactory.h"
#include "openmm/System.h"
#include "openmm/internal/ContextImpl.h"
#include "openmm/materials/internal/MaterialsKernel.h"
#include "openmm/materials/internal/Registration.h"
#include "openmm/reference/ReferenceKernelFactory.h"
#include "openmm/reference/ReferencePME.h"
#include "openmm/reference/ReferencePlatform.h"
#include <algorithm>
#include <memory>
#include <numeric>

using namespace OpenMM;

namespace OpenMMMaterials {
namespace {

using Triple = double[3];
static_assert(sizeof(Vec3) == sizeof(Triple), "the engines read OpenMM's vectors in place");

Vec3 toVec3(const Triple &x) {
    return {x[0], x[1], x[2]};
}

/** OpenMM's reciprocal sum, kept for as long as its mesh and alpha stay the same. */
class ReciprocalSum {
public:
    explicit ReciprocalSum(const MatReciprocalSum &sum)
        : pme(sum.alpha, sum.num_particles, sum.grid, MAT_PME_ORDER, 1), shape(sum) {}

    bool fits(const MatReciprocalSum &sum) const {
        return sum.alpha == shape.alpha && sum.num_particles == shape.num_particles &&
               std::equal(sum.grid, sum.grid + 3, shape.grid);
    }

    void run(const MatReciprocalSum &sum) {
        const size_t count = sum.num_particles;
        const Vec3 box[3] = {toVec3(sum.box[0]), toVec3(sum.box[1]), toVec3(sum.box[2])};
        const std::vector<double> charges(sum.charges, sum.charges + count);
        std::vector<Vec3> positions(count);
        std::transform(sum.positions, sum.positions + count, positions.begin(), toVec3);
        if (sum.forces || sum.energy) {
            std::vector<Vec3> forces(count);
            double energy = 0;
            pme.exec(positions, forces, charges, box, sum.energy ? *sum.energy : energy);
            for (size_t i = 0; sum.forces && i < count; i++)
                for (int a = 0; a < 3; a++)
                    sum.forces[i][a] += forces[i][a];
        }
        if (sum.potentials) {
            std::vector<double> potentials(count);
            std::vector<int> everyParticle(count);
            std::iota(everyParticle.begin(), everyParticle.end(), 0);
            pme.exec_charge_derivatives(positions, potentials, everyParticle, charges, box);
            std::copy(potentials.begin(), potentials.end(), sum.potentials);
        }
    }

private:
    ReferencePME pme;
    MatReciprocalSum shape;
};

/** Connects an engine written in C to a Context on the Reference or the CPU platform, which hold the same data. */
class HostKernel : public MaterialsKernel {
public:
    HostKernel(const Platform &platform, ContextImpl &context, const MatHostEngine &functions)
        : MaterialsKernel(platform), data(*static_cast<ReferencePlatform::PlatformData *>(context.getPlatformData())),
          functions(functions), services{this, data.threads.getNumThreads(), runOnThreads, runReciprocalSum},
          engine(nullptr, functions.destroy) {
        MatError error;
        engine.reset(functions.create(&services, &error));
        check(engine != nullptr, error);
    }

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
        const size_t count = model->num_particles;
        if (request.particle_energies)
            std::fill_n(request.particle_energies, count, 0);
        if (request.particle_virials)
            std::fill_n(request.particle_virials, 9 * count, 0);
        MatTotals totals{};
        check(functions.evaluate(engine.get(), &frame, &request, &totals, &error), error);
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

    static bool runReciprocalSum(void *host, const MatReciprocalSum *sum, MatError *error) {
        std::unique_ptr<ReciprocalSum> &kept = static_cast<HostKernel *>(host)->reciprocalSum;
        try {
            if (!kept || !kept->fits(*sum))
                kept = std::make_unique<ReciprocalSum>(*sum);
            kept->run(*sum);
            return true;
        } catch (const std::exception &exception) {
            return mat_fail(error, "PME failed on a mesh of %d x %d x %d points: %s", sum->grid[0], sum->grid[1],
                            sum->grid[2], exception.what());
        }
    }

    ReferencePlatform::PlatformData &data;
    const MatHostEngine functions;
    const MatHostServices services;
    std::unique_ptr<ReciprocalSum> reciprocalSum;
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
    registerKernel<ReferenceKernelFactory>(platformName, std::make_unique<HostKernelFactory>(engine));
}

} // namespace OpenMMMaterials
