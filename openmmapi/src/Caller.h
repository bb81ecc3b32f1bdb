#ifndef OPENMM_MATERIALS_CALLER_H
#define OPENMM_MATERIALS_CALLER_H

namespace OpenMM {
class ContextImpl;
}

namespace OpenMMMaterials {

/** Who wants an evaluation. A minimizer and a barostat may try absurd positions without harm, and a step may not. */
enum class Caller { Integrator, Minimizer, Barostat, User };

/** While one exists, the evaluations on this thread are the plugin's own, and are as it says. */
struct OwnEvaluation {
    explicit OwnEvaluation(Caller caller, const OpenMM::ContextImpl &context);
    ~OwnEvaluation();
    OwnEvaluation(const OwnEvaluation &) = delete;
    OwnEvaluation &operator=(const OwnEvaluation &) = delete;

    /** The one that exists, if it is for this Context. */
    static const OwnEvaluation *find(const OpenMM::ContextImpl &context);

    const Caller caller;
    const OpenMM::ContextImpl &context;
    const OwnEvaluation *const outer;
    bool skipsOurForces = false, heatFlux = false;
    double (*virial)[3] = nullptr; // for our forces to add theirs to
};

/** OpenMM does not tell a force who its caller is, so this reads the names of the functions on the call stack. */
Caller findCaller();

/** Likewise, whether the Context being made is the inner one of a CustomCVForce or an ATMForce. */
bool isMakingInnerContext();

} // namespace OpenMMMaterials
#endif
