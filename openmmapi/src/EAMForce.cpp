#include "openmm/materials/EAMForce.h"
#include "Checks.h"
#include "Snapshot.h"
#include "core/eam/eam_model.h"

using std::string;
using std::vector;

namespace OpenMMMaterials {

EAMForce::EAMForce(const EAMPotential &potential) : MaterialsForce("EAMForce"), potential(potential) {
    typeNames = potential.getElements();
}

void EAMForce::setPotential(const EAMPotential &replacement) {
    vector<int> indices(typeNames.size(), MAT_NO_TYPE), renumbered = types;
    for (int &type : renumbered) {
        if (type == MAT_NO_TYPE)
            continue;
        if (indices[type] == MAT_NO_TYPE)
            indices[type] = replacement.getElementIndex(typeNames[type]);
        type = indices[type];
    }
    typeNames = replacement.getElements();
    types = std::move(renumbered);
    potential = replacement;
}

int EAMForce::addParticle(const TypeName &element) {
    const int code = element ? 0 : MAT_NO_TYPE;
    return addParticles(element ? vector{*element} : vector<string>(), &code, 1);
}

int EAMForce::addParticles(const vector<TypeName> &elements) {
    vector<string> names;
    const vector<int> codes = encode(elements, names);
    return addParticles(names, codes.data(), countOf(codes));
}

int EAMForce::addParticles(const vector<string> &names, const int *codes, int count) {
    return appendTypes(names, codes, nullptr, count);
}

void EAMForce::completeSnapshot(Snapshot &snapshot, const Snapshot * /*previous*/) const {
    snapshot.potential = potential.core;
    snapshot.model = mat_eam_model(potential.core.get());
}

} // namespace OpenMMMaterials
