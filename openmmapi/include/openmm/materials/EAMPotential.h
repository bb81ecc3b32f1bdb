#ifndef OPENMM_MATERIALS_EAM_POTENTIAL_H
#define OPENMM_MATERIALS_EAM_POTENTIAL_H

#include "core/eam/eam_potential.h"
#include <memory>
#include <string>
#include <vector>

namespace OpenMMMaterials {

/** An embedded-atom potential of any family. It never changes, and its copies share their tables. */
class EAMPotential {
public:
    /** Copies the samples, which are in a potential file's units: Å and eV. The comment credits their source. */
    explicit EAMPotential(const MatEamTables &tables, const std::string &comment = "");

    /** Reads a file, whose content tells its format. `elements` replaces the file's own names unless it is empty. */
    static EAMPotential read(const std::string &path, const std::vector<std::string> &elements = {});

    /** The same for one file or more. Several must all be funcfl, and are mixed. */
    static EAMPotential readFiles(const std::vector<std::string> &paths, const std::vector<std::string> &elements = {});

    /** The built-in metals of Zhou, Johnson and Wadley (2004). Their cross terms were not fitted to alloys. */
    static EAMPotential zhou2004(const std::vector<std::string> &elements);

    /**
     * A copy for collision cascades: below `inner` two atoms repel by ZBL alone, and from `outer` on nothing changes.
     * The elements' names give the atomic numbers, unless there is one here for each.
     */
    EAMPotential withZBL(double inner, double outer, const std::vector<int> &atomicNumbers = {}) const;

    void write(const std::string &path) const;

    std::vector<std::string> getElements() const;
    std::vector<double> getMasses() const;
    double getCutoff() const { return core->cutoff; }

    /** Throws, listing the known elements, if there is none of that name. */
    int getElementIndex(const std::string &element) const;

    /** Valid for as long as any copy of this potential. */
    const MatEamTables &getTables() const { return core->tables; }

    /** The file's comment lines, and what the reader mended or ignored. */
    const MatRemarks &getRemarks() const { return core->remarks; }

    MatSample getEmbedding(const std::string &element, double rho) const;

    /** What an atom of `source` gives an atom of `host`. This and getPair are 0 at and past the cutoff. */
    MatSample getDensity(const std::string &source, const std::string &host, double r) const;
    MatSample getPair(const std::string &element1, const std::string &element2, double r) const;

private:
    friend class EAMForce;
    explicit EAMPotential(MatEamPotential *adopted) : core(adopted, mat_eam_destroy) {}
    std::shared_ptr<const MatEamPotential> core;
};

} // namespace OpenMMMaterials
#endif
