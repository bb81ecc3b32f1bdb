#ifndef OPENMM_MATERIALS_MEAM_POTENTIAL_H
#define OPENMM_MATERIALS_MEAM_POTENTIAL_H

#include "core/meam/meam_potential.h"
#include <memory>
#include <string>
#include <vector>

namespace OpenMMMaterials {

/** A modified embedded-atom potential. It never changes, and its copies share their tables. */
class MEAMPotential {
public:
    /** Takes the contents of the two files that read() does. */
    MEAMPotential(const std::string &libraryText, const std::string &parameterText,
                  const std::vector<std::string> &elements = {});

    /**
     * The arguments are those of LAMMPS's pair_coeff, and an empty path is its NULL. `elements` are the entries to take
     * from the library, in the order of the parameter file's indices. They may be left out if it has no others.
     */
    static MEAMPotential read(const std::string &library, const std::string &parameters = "",
                              const std::vector<std::string> &elements = {});

    std::vector<std::string> getElements() const { return {core->names, core->names + core->parameters.num_elements}; }
    std::vector<double> getMasses() const;
    double getCutoff() const { return core->settings.cutoff; }

    /** In Å and eV, with the defaults filled in. Valid for as long as any copy of this potential. */
    const MatMeamParameters &getParameters() const { return core->parameters; }
    const MatRemarks &getRemarks() const { return core->remarks; }
    const std::string &getLibraryText() const { return core->libraryText; }
    const std::string &getParameterText() const { return core->parameterText; }

private:
    friend class MEAMForce;
    struct Core : MatMeamPotential {
        std::string libraryText, parameterText;
    };
    MEAMPotential(MatMeamText library, MatMeamText parameters, const std::vector<std::string> &elements);
    std::shared_ptr<const Core> core;
};

} // namespace OpenMMMaterials
#endif
