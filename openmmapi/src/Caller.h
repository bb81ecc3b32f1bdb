#ifndef OPENMM_MATERIALS_CALLER_H
#define OPENMM_MATERIALS_CALLER_H

namespace OpenMMMaterials {

/** Who wants an evaluation. A minimizer and a barostat may try absurd positions without harm, and a step may not. */
enum class Caller { Integrator, Minimizer, Barostat, User };

/** OpenMM does not tell a force who its caller is, so this reads the names of the functions on the call stack. */
Caller findCaller();

/** Likewise, whether the Context being made is the inner one of a CustomCVForce or an ATMForce. */
bool isMakingInnerContext();

} // namespace OpenMMMaterials
#endif
