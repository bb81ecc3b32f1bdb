// The C++ API against a kernel that records what it is given, which is the contract that every platform relies on.
#include "OpenMM.h"
#include "OpenMMMaterials.h"
#include "core/charged/charged_model.h"
#include "openmm/KernelFactory.h"
#include "openmm/kernels.h"
#include "openmm/materials/internal/MaterialsKernel.h"
#include "openmm/reference/ReferenceKernelFactory.h"
#include "openmm/reference/ReferencePlatform.h"
#include "tests/api/leaks.h"
#include "tests/core/checks.h"
#include <functional>
#include <locale>
#include <sstream>
#include <utility>

using namespace OpenMM;
using namespace OpenMMMaterials;
using std::string;

#define REFUSED(statement, part) refused([&] { statement; }, part, __LINE__)

namespace {

void refused(const std::function<void()> &action, const char *part, int line) {
    string message;
    try {
        action();
    } catch (const OpenMMException &exception) {
        message = exception.what();
    }
    ::check(message.find(part) != string::npos, part, message.c_str(), __FILE__, line);
}

struct Record {
    const MatModel *model = nullptr;
    int evaluations = 0, dynamics = 0;
    bool fails = false;
} record;

class RecordingKernel : public MaterialsKernel {
public:
    using MaterialsKernel::MaterialsKernel;
    void setModel(ContextImpl & /*context*/, const MatModel &model) override {
        failIfAsked();
        record.model = &model;
    }
    MatTotals evaluate(ContextImpl & /*context*/, const MatRequest &request) override {
        record.evaluations++;
        record.dynamics += request.dynamics;
        failIfAsked();
        return {};
    }
    void fillArray(MatMotionArray /*array*/, const void * /*values*/, size_t /*bytes*/) override {}
    void runTask(int /*task*/, const MatMotionSettings & /*settings*/, double * /*sums*/) override {}
    void setBox(const Vec3 /*box*/[3]) override {}
    bool isDoublePrecision() const override { return true; }
    MatStatistics getStatistics() override { return {}; }
    void setTiming(bool /*enabled*/) override {}

private:
    static void failIfAsked() {
        if (std::exchange(record.fails, false))
            throw OpenMMException("asked to fail");
    }
};

class RecordingFactory : public KernelFactory {
    KernelImpl *createKernelImpl(string /*name*/, const Platform &platform, ContextImpl & /*context*/) const override {
        return new RecordingKernel(platform);
    }
};

struct Salt {
    System system;
    ChargedPairForce *force = new ChargedPairForce(0.9);
    std::unique_ptr<Context> context;

    Salt() {
        for (int i = 0; i < 3; i++)
            system.addParticle(30);
        force->setCoulombMethod(ChargedPairForce::PME);
        force->addParticles({"Na", "Cl", std::nullopt}, {1, -1, 5});
        force->addPairTerm("Na", "Cl", Buckingham(1e5, 0.03, 1e-3));
        system.addForce(force);
    }

    void start(Integrator &integrator) {
        context = std::make_unique<Context>(system, integrator, Platform::getPlatform("Reference"));
        context->setPositions({Vec3(), Vec3(0.3, 0, 0), Vec3(0, 0.3, 0)});
    }

    /** How many evaluations of dynamics the action makes. */
    static int countDynamics(const std::function<void()> &action) {
        record.evaluations = record.dynamics = 0;
        action();
        CHECK(record.evaluations > 0);
        return record.dynamics;
    }

    void checkThatReadingIsNotDynamics() const {
        CHECK(countDynamics([&] {
                  context->getState(State::Forces);
                  context->getState(State::Energy);
                  force->getVirial(*context);
                  LocalEnergyMinimizer::minimize(*context);
              }) == 0);
    }
};

void testTheModelIsASnapshot() {
    VerletIntegrator integrator(0.001);
    Salt salt;
    salt.start(integrator);
    const MatPairField *field = mat_field_of(record.model);
    CHECK(record.model->types[2] == MAT_NO_TYPE && record.model->charges[2] == 0);

    salt.force->setParticleParameters(0, "Cl", -0.9);
    salt.force->setParticleParameters(1, "Na", 0.9);
    salt.force->setCutoffDistance(0.9);
    CHECK(record.model->charges[0] == 1);
    salt.force->updateParametersInContext(*salt.context);
    CHECK(record.model->charges[0] == -0.9 && mat_field_of(record.model) == field);

    salt.force->setParticleParameters(1, "Na", 2); // enough to move the collapse barrier
    salt.force->updateParametersInContext(*salt.context);
    CHECK(mat_field_of(record.model) != field);

    salt.force->setDielectric(2);
    record.fails = true;
    REFUSED(salt.force->updateParametersInContext(*salt.context), "asked to fail");
    CHECK(mat_settings_of(record.model)->dielectric == 1);
    salt.force->updateParametersInContext(*salt.context);
    CHECK(mat_settings_of(record.model)->dielectric == 2);
}

void testOnlyStepsAreDynamics(Integrator &integrator, int evaluationsPerStep) {
    Salt salt;
    salt.system.addForce(new MonteCarloBarostat(1, 300, 1));
    salt.start(integrator);
    salt.checkThatReadingIsNotDynamics();
    CHECK(Salt::countDynamics([&] { integrator.step(5); }) == 5 * evaluationsPerStep);
    salt.checkThatReadingIsNotDynamics();
    record.fails = true;
    REFUSED(integrator.step(1), "asked to fail");
    salt.checkThatReadingIsNotDynamics();
}

void testOnlyStepsAreDynamics() {
    VerletIntegrator verlet(0.001);
    testOnlyStepsAreDynamics(verlet, 1);
    LangevinMiddleIntegrator langevin(300, 1, 0.001);
    testOnlyStepsAreDynamics(langevin, 1);

    CustomIntegrator custom(0.001); // it asks for energy and forces together
    custom.addGlobalVariable("e", 0);
    custom.addUpdateContextState();
    custom.addComputePerDof("x", "x + dt*v");
    custom.addComputePerDof("v", "v + dt*f/m");
    custom.addComputeGlobal("e", "energy");
    testOnlyStepsAreDynamics(custom, 1);

    VerletIntegrator rewound(0.001);
    Salt salt;
    salt.start(rewound);
    rewound.step(1);
    salt.context->setStepCount(0);
    salt.checkThatReadingIsNotDynamics();
}

void testBadInput() {
    EAMForce eam(EAMPotential::zhou2004({"Cu", "Ni"}));
    REFUSED(eam.addParticles({"Cu", "Fe"}), "Cu, Ni");
    CHECK(eam.getNumParticles() == 0);
    REFUSED(eam.getParticleElement(0), "out of range");
    REFUSED(checkOpenMMVersion("8.60.1"), "was built for OpenMM");

    VerletIntegrator integrator(0.001);
    Salt salt;
    REFUSED(salt.force->addParticles({"Na"}, {1, 2}), "1 types but 2 charges");
    REFUSED(salt.force->setDampingParameter(NAN), "finite");
    REFUSED(salt.force->addPairTerm("Na", "Na", Expression("A/r")), "variable A");
    salt.force->addException(0, 1, 0, 0);
    REFUSED(salt.force->createExceptionsFromBonds({{1, 2}, {0, 1}}), "Duplicate");
    CHECK(salt.force->getNumExceptions() == 1);
    salt.force->setPeriodicAxes(true, false, false);
    IGNORING_LEAKS(REFUSED(salt.start(integrator), "two periodic axes"));
    salt.force->setPeriodicAxes(true, true, true);
    salt.start(integrator);
    REFUSED(eam.getVirial(*salt.context), "not present");
    salt.force->addParticle("Na", 1);
    REFUSED(salt.force->updateParametersInContext(*salt.context), "has 4 particles, but the System has 3");
}

string toXml(const Force &force) {
    std::ostringstream xml;
    XmlSerializer::serialize(&force, "Force", xml);
    return xml.str();
}

std::unique_ptr<Force> fromXml(const string &xml) {
    std::istringstream stream(xml);
    return std::unique_ptr<Force>(XmlSerializer::deserialize<Force>(stream));
}

void testXmlIgnoresTheLocale() {
    struct DecimalComma : std::numpunct<char> {
        char do_decimal_point() const override { return ','; }
        char do_thousands_sep() const override { return '.'; }
        string do_grouping() const override { return "\3"; }
    };
    EAMForce eam(EAMPotential::zhou2004({"Cu"}));
    eam.addParticles(std::vector<TypeName>(2000, "Cu"));
    ChargedPairForce pair(0.9);
    pair.addPairTerm("Na", "Cl", Expression("1.5*A/r", {{"A", 0.1}}));
    const string eamXml = toXml(eam), pairXml = toXml(pair);
    const std::locale previous = std::locale::global(std::locale(std::locale(), new DecimalComma));
    CHECK(toXml(*fromXml(eamXml)) == eamXml && toXml(*fromXml(pairXml)) == pairXml);
    std::locale::global(previous);
}

void testAnotherPluginsFactoryIsKept() {
    static int calls = 0;
    struct CountingFactory : ReferenceKernelFactory {
        KernelImpl *createKernelImpl(string name, const Platform &platform, ContextImpl &context) const override {
            calls++;
            return ReferenceKernelFactory::createKernelImpl(name, platform, context);
        }
    };
    Platform &platform = Platform::getPlatform("Reference");
    platform.registerKernelFactory(CalcCustomCVForceKernel::Name(), new CountingFactory());
    for (const bool ours : {false, true, false}) {
        const Salt salt;
        System system;
        for (int i = 0; i < salt.system.getNumParticles(); i++)
            system.addParticle(1);
        auto *outer = new CustomCVForce("u");
        outer->addCollectiveVariable("u", ours ? XmlSerializer::clone<Force>(*salt.force) : new HarmonicBondForce());
        system.addForce(outer);
        VerletIntegrator integrator(0.001);
        const Context context(system, integrator, platform);
        CHECK(std::exchange(calls, 0) == 1);
    }
}

void testACudaPluginThatFailsIsNotPassedOver() {
    struct WorkingCuda : ReferencePlatform {
        const string name = "CUDA";
        const string &getName() const override { return name; }
        double getSpeed() const override { return 1000; }
    };
    static WorkingCuda cuda;
    Platform::registerPlatform(&cuda);
    CHECK(loadPlugins("no such folder").at("CUDA").find("no such folder") != string::npos);
    VerletIntegrator integrator(0.001);
    Salt salt;
    IGNORING_LEAKS(REFUSED(Context(salt.system, integrator), "no such folder/libOpenMMMaterialsCUDA.so"));
    salt.start(integrator);
}

} // namespace

int main() try {
    Platform::getPlatform("Reference").registerKernelFactory(MaterialsKernel::Name(), new RecordingFactory());
    testTheModelIsASnapshot();
    testOnlyStepsAreDynamics();
    testBadInput();
    testXmlIgnoresTheLocale();
    testAnotherPluginsFactoryIsKept();
    testACudaPluginThatFailsIsNotPassedOver();
    return 0;
} catch (const std::exception &exception) {
    std::fprintf(stderr, "%s\n", exception.what());
    return 1;
}
