#ifndef OPENMM_MATERIALS_COMPILED_TERM_H
#define OPENMM_MATERIALS_COMPILED_TERM_H

#include "openmm/materials/ChargedPairForce.h"

namespace OpenMMMaterials {

/** A PairTerm in the form that core takes, checked, and with its expression parsed. */
class CompiledTerm {
public:
    explicit CompiledTerm(const PairTerm &term);

    /** The parameters point into the PairTerm, and the expression into this object or any copy of it. */
    MatPairTerm between(int type1, int type2) const;

private:
    struct Programs;
    static void evaluate(const void *programs, double r, double derivatives[3]);

    MatPairTerm core{};
    std::shared_ptr<const Programs> programs;
};

} // namespace OpenMMMaterials
#endif
