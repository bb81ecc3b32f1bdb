#include "openmm/materials/ElementForce.h"
#include "Checks.h"
#include "core/model/elements.h"

using std::string;
using std::vector;

namespace OpenMMMaterials {
namespace {

int findElement(const vector<string> &elements, const string &name) {
    MatError error;
    const int index = mat_find_element(toCStrings(elements).data(), countOf(elements), name.c_str(), &error);
    check(index >= 0, error);
    return index;
}

} // namespace

int ElementForce::findType(const string &name) {
    return findElement(typeNames, name);
}

void ElementForce::setElements(const vector<string> &elements) {
    vector<int> indices(typeNames.size(), MAT_NO_TYPE), renumbered = types;
    for (int &type : renumbered) {
        if (type == MAT_NO_TYPE)
            continue;
        if (indices[type] == MAT_NO_TYPE)
            indices[type] = findElement(elements, typeNames[type]);
        type = indices[type];
    }
    typeNames = elements;
    types = std::move(renumbered);
}

int ElementForce::addParticle(const TypeName &element) {
    const int code = element ? 0 : MAT_NO_TYPE;
    return addParticles(element ? vector{*element} : vector<string>(), &code, 1);
}

int ElementForce::addParticles(const vector<TypeName> &elements) {
    vector<string> names;
    const vector<int> codes = encode(elements, names);
    return addParticles(names, codes.data(), countOf(codes));
}

int ElementForce::addParticles(const vector<string> &names, const int *codes, int count) {
    return appendTypes(names, codes, nullptr, count);
}

} // namespace OpenMMMaterials
