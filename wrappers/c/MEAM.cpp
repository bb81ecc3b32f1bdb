#include "Guard.h"

using namespace OpenMMMaterials;

namespace {

MEAMForce &meam(const OpenMM_Force *force) {
    return toForce<MEAMForce>(force, "a MEAMForce");
}

} // namespace

OpenMMMaterials_Status OpenMMMaterials_MEAMPotential_read(const char *library, const char *parameters,
                                                          const char *const *elements, int numElements,
                                                          OpenMMMaterials_MEAMPotential **result) {
    return createPotential(result, [&] {
        return MEAMPotential::read(NEED(library), parameters ? parameters : "",
                                   toStrings(elements, numElements, "elements"));
    });
}

OpenMMMaterials_Status OpenMMMaterials_MEAMPotential_create(const char *libraryText, const char *parameterText,
                                                            const char *const *elements, int numElements,
                                                            OpenMMMaterials_MEAMPotential **result) {
    return createPotential(result, [&] {
        return MEAMPotential(NEED(libraryText), parameterText ? parameterText : "",
                             toStrings(elements, numElements, "elements"));
    });
}

void OpenMMMaterials_MEAMPotential_destroy(OpenMMMaterials_MEAMPotential *potential) {
    delete potential;
}

OpenMMMaterials_Status OpenMMMaterials_MEAMPotential_getSummary(const OpenMMMaterials_MEAMPotential *potential,
                                                                OpenMMMaterials_MEAMSummary *result) {
    return guard([&] {
        const MatRemarks &remarks = NEED(potential)->getRemarks();
        *NEED(result) = {potential->getParameters().num_elements,
                         potential->getCutoff(),
                         remarks.comment,
                         remarks.notes,
                         potential->getLibraryText().c_str(),
                         potential->getParameterText().c_str()};
    });
}

OpenMMMaterials_Status OpenMMMaterials_MEAMPotential_getPair(const OpenMMMaterials_MEAMPotential *potential,
                                                             int element1, int element2,
                                                             OpenMMMaterials_MEAMPair *result) {
    return guard([&] {
        const MatMeamParameters &parameters = NEED(potential)->getParameters();
        for (const int element : {element1, element2})
            if (element < 0 || element >= parameters.num_elements)
                throw OpenMM::OpenMMException("There is no element with the index " + std::to_string(element) + ".");
        const MatMeamEntry &entry = parameters.elements[element1];
        const MatMeamPair &pair = parameters.pairs[element1][element2];
        *NEED(result) = {entry.name,
                         entry.mass,
                         static_cast<int>(entry.atomic_number),
                         mat_meam_lattices[static_cast<int>(pair.lattce)].name,
                         pair.ec * MAT_EV,
                         pair.re * MAT_ANGSTROM,
                         pair.nn2 == 1,
                         pair.zbl == 1};
    });
}

OpenMMMaterials_Status OpenMMMaterials_MEAMForce_create(const OpenMMMaterials_MEAMPotential *potential,
                                                        OpenMM_Force **result) {
    return guard([&] {
        NEED(result);
        *result = toHandle(new MEAMForce(*NEED(potential)));
    });
}

OpenMMMaterials_Status OpenMMMaterials_MEAMForce_getPotential(const OpenMM_Force *force,
                                                              OpenMMMaterials_MEAMPotential **result) {
    return createPotential(result, [&] { return meam(force).getPotential(); });
}

OpenMMMaterials_Status OpenMMMaterials_MEAMForce_setPotential(OpenMM_Force *force,
                                                              const OpenMMMaterials_MEAMPotential *potential) {
    return guard([&] { meam(force).setPotential(*NEED(potential)); });
}

ELEMENT_FUNCTIONS(MEAMForce, meam)
