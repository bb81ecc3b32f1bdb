#include "Guard.h"

using namespace OpenMMMaterials;

namespace {

EAMForce &eam(const OpenMM_Force *force) {
    return toForce<EAMForce>(force, "an EAMForce");
}

template <class Function>
OpenMMMaterials_Status sample(const double *points, int count, MatSample *result, Function function) {
    return guard([&] {
        needArray(points, count, "points");
        needArray(result, count, "result");
        for (int i = 0; i < count; i++)
            result[i] = function(points[i]);
    });
}

} // namespace

OpenMMMaterials_Status OpenMMMaterials_EAMPotential_read(const char *const *paths, int numPaths,
                                                         const char *const *elements, int numElements,
                                                         OpenMMMaterials_EAMPotential **result) {
    return createPotential(result, [&] {
        return EAMPotential::readFiles(toStrings(paths, numPaths, "paths"),
                                       toStrings(elements, numElements, "elements"));
    });
}

OpenMMMaterials_Status OpenMMMaterials_EAMPotential_zhou2004(const char *const *elements, int numElements,
                                                             OpenMMMaterials_EAMPotential **result) {
    return createPotential(result,
                           [&] { return EAMPotential::zhou2004(toStrings(elements, numElements, "elements")); });
}

OpenMMMaterials_Status OpenMMMaterials_EAMPotential_create(const MatEamTables *tables, const char *comment,
                                                           OpenMMMaterials_EAMPotential **result) {
    return createPotential(result, [&] { return EAMPotential(*NEED(tables), comment ? comment : ""); });
}

OpenMMMaterials_Status OpenMMMaterials_EAMPotential_withZBL(const OpenMMMaterials_EAMPotential *potential, double inner,
                                                            double outer, const int *atomicNumbers,
                                                            int numAtomicNumbers,
                                                            OpenMMMaterials_EAMPotential **result) {
    return createPotential(result, [&] {
        needArray(atomicNumbers, numAtomicNumbers, "atomicNumbers");
        return NEED(potential)->withZBL(inner, outer, {atomicNumbers, atomicNumbers + numAtomicNumbers});
    });
}

void OpenMMMaterials_EAMPotential_destroy(OpenMMMaterials_EAMPotential *potential) {
    delete potential;
}

OpenMMMaterials_Status OpenMMMaterials_EAMPotential_checkShape(const MatEamTables *tables) {
    return guard([&] {
        MatError error;
        if (!mat_eam_check_shape(NEED(tables), &error))
            throw OpenMM::OpenMMException(error.message);
    });
}

OpenMMMaterials_Status OpenMMMaterials_EAMPotential_write(const OpenMMMaterials_EAMPotential *potential,
                                                          const char *path) {
    return guard([&] { NEED(potential)->write(NEED(path)); });
}

OpenMMMaterials_Status OpenMMMaterials_EAMPotential_getTables(const OpenMMMaterials_EAMPotential *potential,
                                                              const MatEamTables **result) {
    return guard([&] { *NEED(result) = &NEED(potential)->getTables(); });
}

OpenMMMaterials_Status OpenMMMaterials_EAMPotential_getRemarks(const OpenMMMaterials_EAMPotential *potential,
                                                               const char **comment, const char **notes) {
    return guard([&] {
        *NEED(comment) = NEED(potential)->getRemarks().comment;
        *NEED(notes) = potential->getRemarks().notes;
    });
}

OpenMMMaterials_Status OpenMMMaterials_EAMPotential_getEmbedding(const OpenMMMaterials_EAMPotential *potential,
                                                                 const char *element, const double *rho, int count,
                                                                 MatSample *result) {
    return sample(rho, count, result, [&](double x) { return NEED(potential)->getEmbedding(NEED(element), x); });
}

OpenMMMaterials_Status OpenMMMaterials_EAMPotential_getDensity(const OpenMMMaterials_EAMPotential *potential,
                                                               const char *source, const char *host, const double *r,
                                                               int count, MatSample *result) {
    return sample(r, count, result, [&](double x) { return NEED(potential)->getDensity(NEED(source), NEED(host), x); });
}

OpenMMMaterials_Status OpenMMMaterials_EAMPotential_getPair(const OpenMMMaterials_EAMPotential *potential,
                                                            const char *element1, const char *element2, const double *r,
                                                            int count, MatSample *result) {
    return sample(r, count, result,
                  [&](double x) { return NEED(potential)->getPair(NEED(element1), NEED(element2), x); });
}

OpenMMMaterials_Status OpenMMMaterials_EAMForce_create(const OpenMMMaterials_EAMPotential *potential,
                                                       OpenMM_Force **result) {
    return guard([&] {
        NEED(result);
        *result = toHandle(new EAMForce(*NEED(potential)));
    });
}

OpenMMMaterials_Status OpenMMMaterials_EAMForce_getPotential(const OpenMM_Force *force,
                                                             OpenMMMaterials_EAMPotential **result) {
    return createPotential(result, [&] { return eam(force).getPotential(); });
}

OpenMMMaterials_Status OpenMMMaterials_EAMForce_setPotential(OpenMM_Force *force,
                                                             const OpenMMMaterials_EAMPotential *potential) {
    return guard([&] { eam(force).setPotential(*NEED(potential)); });
}

ELEMENT_FUNCTIONS(EAMForce, eam)
