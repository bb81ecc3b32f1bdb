#include "Guard.h"
#include <cstring>

using namespace OpenMMMaterials;

namespace {

ChargedPairForce &pair(const OpenMM_Force *force) {
    return toForce<ChargedPairForce>(force, "a ChargedPairForce");
}

PairTerm toPairTerm(const OpenMMMaterials_PairTerm &term) {
    unsigned kind; // C may store any int in an enum, but C++ may not read it as one
    std::memcpy(&kind, &term.form, sizeof kind);
    if (kind > MAT_FORM_EXPRESSION)
        throw OpenMM::OpenMMException("There is no pair form " + std::to_string(static_cast<int>(kind)) + ".");
    const double *parameters = needArray(term.parameters, term.numParameters, "term.parameters");
    PairForm form{term.form, {}, {}, {}};
    if (term.form == MAT_FORM_EXPRESSION) {
        form.expression = NEED(term.expression);
        for (const std::string &name : toStrings(term.parameterNames, term.numParameters, "term.parameterNames"))
            form.constants[name] = *parameters++;
    } else {
        form.parameters.assign(parameters, parameters + term.numParameters);
    }
    PairTerm result{NEED(term.type1), NEED(term.type2), form};
    result.shift = term.shift;
    if (term.hasCutoff)
        result.cutoff = term.cutoff;
    if (term.hasSwitch)
        result.switchStart = term.switchStart;
    return result;
}

OpenMMMaterials_PairTerm borrowPairTerm(const PairTerm &term) {
    thread_local std::vector<const char *> names;
    thread_local std::vector<double> values;
    names.clear();
    values.clear();
    for (const auto &[name, value] : term.form.constants) {
        names.push_back(name.c_str());
        values.push_back(value);
    }
    const bool isExpression = term.form.kind == MAT_FORM_EXPRESSION;
    const std::vector<double> &parameters = isExpression ? values : term.form.parameters;
    OpenMMMaterials_PairTerm result{};
    result.type1 = term.type1.c_str();
    result.type2 = term.type2.c_str();
    result.form = term.form.kind;
    result.parameters = parameters.data();
    result.numParameters = static_cast<int>(parameters.size());
    result.hasCutoff = term.cutoff.has_value();
    result.shift = term.shift;
    result.hasSwitch = term.switchStart.has_value();
    result.cutoff = term.cutoff.value_or(0);
    result.switchStart = term.switchStart.value_or(0);
    result.expression = isExpression ? term.form.expression.c_str() : nullptr;
    result.parameterNames = isExpression ? names.data() : nullptr;
    return result;
}

std::array<double, 3> toScales(const double *scales) {
    return {scales[0], scales[1], scales[2]};
}

} // namespace

OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_create(double cutoff, OpenMM_Force **result) {
    return guard([&] {
        NEED(result);
        *result = toHandle(new ChargedPairForce(cutoff));
    });
}

SETTING(ChargedPairForce, CutoffDistance, double)
SETTING(ChargedPairForce, CoulombMethod, int)
SETTING(ChargedPairForce, DampingParameter, double)
SETTING(ChargedPairForce, EwaldErrorTolerance, double)
SETTING(ChargedPairForce, Dielectric, double)
SETTING(ChargedPairForce, MixingRule, int)
SETTING(ChargedPairForce, UseTailCorrection, bool)

OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_getElectricField(const OpenMM_Force *force, double result[3]) {
    return OpenMMMaterials_Force_getSetting(force, "ElectricField", result, 3);
}

OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_setElectricField(OpenMM_Force *force, const double field[3]) {
    return OpenMMMaterials_Force_setSetting(force, "ElectricField", field, 3);
}

OpenMMMaterials_Status OpenMMMaterials_readTabulated(const char *path, const char *keyword, const char *units,
                                                     const double **parameters, int *numParameters) {
    thread_local std::vector<double> values;
    return guard([&] {
        values = readTabulated(NEED(path), NEED(keyword), units ? units : "").parameters;
        *NEED(parameters) = values.data();
        *NEED(numParameters) = static_cast<int>(values.size());
    });
}

OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_addParticle(OpenMM_Force *force, const char *type,
                                                                    double charge) {
    return guard([&] { pair(force).addParticle(toTypeName(type), charge); });
}

OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_addParticles(OpenMM_Force *force, const char *const *names,
                                                                     int numNames, const int *codes,
                                                                     const double *charges, int count) {
    return guard([&] {
        pair(force).addParticles(toStrings(names, numNames, "names"), needArray(codes, count, "codes"),
                                 needArray(charges, count, "charges"), count);
    });
}

OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_getParticleParameters(const OpenMM_Force *force, int index,
                                                                              const char **type, double *charge) {
    return guard([&] {
        *NEED(type) = borrowTypeName(pair(force), index);
        *NEED(charge) = pair(force).getCharges()[index];
    });
}

OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_setParticleParameters(OpenMM_Force *force, int index,
                                                                              const char *type, double charge) {
    return guard([&] { pair(force).setParticleParameters(index, toTypeName(type), charge); });
}

OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_getNumPairTerms(const OpenMM_Force *force, int *result) {
    return guard([&] { *NEED(result) = pair(force).getNumPairTerms(); });
}

OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_addPairTerm(OpenMM_Force *force,
                                                                    const OpenMMMaterials_PairTerm *term) {
    return guard([&] { pair(force).addPairTerm(toPairTerm(*NEED(term))); });
}

OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_getPairTerm(const OpenMM_Force *force, int index,
                                                                    OpenMMMaterials_PairTerm *result) {
    return guard([&] { *NEED(result) = borrowPairTerm(pair(force).getPairTerm(index)); });
}

OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_setPairTerm(OpenMM_Force *force, int index,
                                                                    const OpenMMMaterials_PairTerm *term) {
    return guard([&] { pair(force).setPairTerm(index, toPairTerm(*NEED(term))); });
}

OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_getNumExceptions(const OpenMM_Force *force, int *result) {
    return guard([&] { *NEED(result) = pair(force).getNumExceptions(); });
}

OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_addException(OpenMM_Force *force, int particle1, int particle2,
                                                                     double coulombScale, double pairScale) {
    return guard([&] { pair(force).addException(particle1, particle2, coulombScale, pairScale); });
}

OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_getExceptionParameters(const OpenMM_Force *force, int index,
                                                                               int *particle1, int *particle2,
                                                                               double *coulombScale,
                                                                               double *pairScale) {
    return guard([&] {
        pair(force).getExceptionParameters(index, *NEED(particle1), *NEED(particle2), *NEED(coulombScale),
                                           *NEED(pairScale));
    });
}

OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_setExceptionParameters(OpenMM_Force *force, int index,
                                                                               int particle1, int particle2,
                                                                               double coulombScale, double pairScale) {
    return guard([&] { pair(force).setExceptionParameters(index, particle1, particle2, coulombScale, pairScale); });
}

OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_createExceptionsFromBonds(OpenMM_Force *force, const int *bonds,
                                                                                  int numBonds,
                                                                                  const double coulombScales[3],
                                                                                  const double pairScales[3]) {
    return guard([&] {
        needArray(bonds, numBonds, "bonds");
        std::vector<std::pair<int, int>> ends(numBonds);
        for (size_t i = 0; i < ends.size(); i++)
            ends[i] = {bonds[2 * i], bonds[2 * i + 1]};
        pair(force).createExceptionsFromBonds(ends, toScales(NEED(coulombScales)), toScales(NEED(pairScales)));
    });
}
