#include "Checks.h"
#include "ContextAccess.h"
#include "MaterialsForceImpl.h"
#include "core/structure/structure_model.h"
#include "openmm/materials/Analysis.h"
#include "openmm/materials/Contexts.h"
#include <algorithm>

using namespace OpenMM;

namespace OpenMMMaterials {
namespace {

/** In nm. It holds the first three shells of most metals. */
constexpr double FIRST_RANGE = 0.45;

/** Has a kernel, and so neighbor lists, of its own. */
class StructureAnalysis {
public:
    explicit StructureAnalysis(ContextImpl &context)
        : context(context), kernel(context.getPlatform().createKernel(MaterialsKernel::Name(), context)) {
        for (int i = 0; i < context.getSystem().getNumParticles(); i++)
            types.push_back(context.getSystem().isVirtualSite(i) ? MAT_NO_TYPE : 0);
        context.calcForcesAndEnergy(false, false, 0); // computes nothing, but throws if positions were never set
    }

    std::vector<double> analyze(int centrosymmetryNeighbors) {
        double range = FIRST_RANGE;
        for (const MaterialsForceImpl *force : Nesting::findForces(context))
            range = std::min(range, force->getSnapshot().model.range);
        std::vector<double> values(types.size());
        if (!mat_analyze_structure(search, this, centrosymmetryNeighbors, range, countOf(values), values.data()))
            std::rethrow_exception(failure);
        return values;
    }

private:
    struct Model : MatModel {
        MatStructureSettings settings;
    };

    static bool search(void *data, const MatStructureSettings *settings, double *values) {
        auto &self = *static_cast<StructureAnalysis *>(data);
        try {
            MatRequest request{};
            request.particle_energies = values;
            self.prepare(*settings).evaluate(self.context, request);
            return true;
        } catch (...) {
            self.failure = std::current_exception();
            return false;
        }
    }

    MaterialsKernel &prepare(const MatStructureSettings &settings) {
        auto next = std::make_unique<Model>();
        next->settings = settings;
        static_cast<MatModel &>(*next) = mat_structure_model(&next->settings);
        next->num_particles = countOf(types), next->types = types.data();
        const bool usesBox = context.getSystem().usesPeriodicBoundaryConditions();
        const std::array<bool, 3> periodic = getPeriodicAxes(context.getOwner());
        std::transform(periodic.begin(), periodic.end(), next->periodic, [&](bool axis) { return axis && usesBox; });
        kernel.getAs<MaterialsKernel>().setModel(context, *next);
        model = std::move(next);
        return kernel.getAs<MaterialsKernel>();
    }

    ContextImpl &context;
    std::vector<int> types;
    std::unique_ptr<Model> model; // declared before the kernel, which points to it
    Kernel kernel;
    std::exception_ptr failure;
};

} // namespace

std::vector<int> getStructureTypes(Context &context) {
    const std::vector<double> types = MaterialsForceImpl::helperFor<StructureAnalysis>(implOf(context))->analyze(0);
    return {types.begin(), types.end()};
}

std::vector<double> getCentrosymmetry(Context &context, int neighbors) {
    require(mat_check_centrosymmetry_neighbors, neighbors);
    return MaterialsForceImpl::helperFor<StructureAnalysis>(implOf(context))->analyze(neighbors);
}

} // namespace OpenMMMaterials
