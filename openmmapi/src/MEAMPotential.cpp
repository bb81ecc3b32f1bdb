#include "openmm/materials/MEAMPotential.h"
#include "Checks.h"
#include <cstdlib>

using std::string;
using std::vector;

namespace OpenMMMaterials {
namespace {

string load(const string &path) {
    size_t size;
    const std::unique_ptr<char, void (*)(void *)> text(require(mat_load_file, path.c_str(), &size), std::free);
    return {text.get(), size};
}

MatMeamText named(const char *path, const string &text) {
    return {path, text.data(), text.size()};
}

} // namespace

MEAMPotential::MEAMPotential(MatMeamText library, MatMeamText parameters, const vector<string> &elements) {
    const std::shared_ptr<Core> made(new Core(), [](Core *dropped) {
        mat_meam_destroy(dropped);
        delete dropped;
    });
    require(mat_meam_create, made.get(), library, parameters, toCStrings(elements).data(), countOf(elements));
    made->libraryText.assign(library.text, library.size);
    made->parameterText.assign(parameters.text, parameters.size);
    core = made;
}

MEAMPotential::MEAMPotential(const string &libraryText, const string &parameterText, const vector<string> &elements)
    : MEAMPotential(named("The library", libraryText), named("The parameter file", parameterText), elements) {}

MEAMPotential MEAMPotential::read(const string &library, const string &parameters, const vector<string> &elements) {
    const string libraryText = load(library), parameterText = parameters.empty() ? "" : load(parameters);
    if (!parameters.empty() && parameterText.empty())
        throw OpenMM::OpenMMException(parameters + " is empty. To use the library alone, give no parameter file.");
    return {named(library.c_str(), libraryText), named(parameters.c_str(), parameterText), elements};
}

vector<double> MEAMPotential::getMasses() const {
    vector<double> masses(core->parameters.num_elements);
    for (size_t i = 0; i < masses.size(); i++)
        masses[i] = core->parameters.elements[i].mass;
    return masses;
}

} // namespace OpenMMMaterials
