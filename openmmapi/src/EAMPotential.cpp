#include "openmm/materials/EAMPotential.h"
#include "Checks.h"

using std::string;
using std::vector;

namespace OpenMMMaterials {

EAMPotential::EAMPotential(const MatEamTables &tables, const string &comment) {
    MatEamPotential *created = require(mat_eam_create, &tables);
    created->remarks.comment[comment.copy(created->remarks.comment, sizeof created->remarks.comment - 1)] = 0;
    core.reset(created, mat_eam_destroy);
}

EAMPotential EAMPotential::read(const string &path, const vector<string> &elements) {
    return readFiles({path}, elements);
}

EAMPotential EAMPotential::readFiles(const vector<string> &paths, const vector<string> &elements) {
    if (paths.empty())
        throw OpenMM::OpenMMException("No potential file was given.");
    const auto files = toCStrings(paths), names = toCStrings(elements);
    return EAMPotential(
        require(mat_eam_read, files.data(), countOf(files), names.empty() ? nullptr : names.data(), countOf(names)));
}

EAMPotential EAMPotential::zhou2004(const vector<string> &elements) {
    return EAMPotential(require(mat_eam_zhou2004, toCStrings(elements).data(), countOf(elements)));
}

EAMPotential EAMPotential::withZBL(double inner, double outer, const vector<int> &atomicNumbers) const {
    if (!atomicNumbers.empty() && countOf(atomicNumbers) != core->tables.num_elements)
        throw OpenMM::OpenMMException("There are " + std::to_string(atomicNumbers.size()) + " atomic numbers for " +
                                      std::to_string(core->tables.num_elements) + " elements.");
    const int *given = atomicNumbers.empty() ? nullptr : atomicNumbers.data();
    return EAMPotential(require(mat_eam_with_zbl, core.get(), inner, outer, given));
}

void EAMPotential::write(const string &path) const {
    require(mat_eam_write, core.get(), path.c_str());
}

vector<string> EAMPotential::getElements() const {
    return {core->tables.names, core->tables.names + core->tables.num_elements};
}

vector<double> EAMPotential::getMasses() const {
    return {core->tables.masses, core->tables.masses + core->tables.num_elements};
}

int EAMPotential::getElementIndex(const string &element) const {
    MatError error;
    int index = mat_eam_find_element(core.get(), element.c_str(), &error);
    check(index >= 0, error);
    return index;
}

MatSample EAMPotential::getEmbedding(const string &element, double rho) const {
    require(mat_check_finite, "density", rho);
    return mat_eam_embedding(core.get(), getElementIndex(element), rho);
}

MatSample EAMPotential::getDensity(const string &source, const string &host, double r) const {
    require(mat_check_not_negative, "distance", r);
    int from = getElementIndex(source), to = getElementIndex(host);
    return r < core->cutoff ? mat_eam_density(core.get(), from, to, r) : MatSample{};
}

MatSample EAMPotential::getPair(const string &element1, const string &element2, double r) const {
    require(mat_check_positive, "distance", r);
    int a = getElementIndex(element1), b = getElementIndex(element2);
    return r < core->cutoff ? mat_eam_pair(core.get(), a, b, r) : MatSample{};
}

} // namespace OpenMMMaterials
