#include "openmm/materials/ChargedPairForce.h"
#include "Checks.h"
#include "CompiledTerm.h"
#include "Snapshot.h"
#include "core/bond_graph.h"
#include <algorithm>
#include <cstdlib>

using OpenMM::OpenMMException;
using std::string;
using std::vector;

namespace OpenMMMaterials {
namespace {

static_assert(+ChargedPairForce::PME == +MAT_COULOMB_PME && +ChargedPairForce::Geometric == +MAT_MIXING_GEOMETRIC);

std::uint64_t keyOf(const MatException &exception) {
    const auto [low, high] = std::minmax(exception.particle1, exception.particle2);
    return static_cast<std::uint64_t>(low) << 32 | static_cast<std::uint32_t>(high);
}

std::shared_ptr<const MatPairField> createField(MatPairSettings settings, const vector<PairTerm> &terms,
                                                const std::unordered_map<string, int> &typeIndices) {
    const vector<CompiledTerm> compiled(terms.begin(), terms.end());
    vector<MatPairTerm> coreTerms;
    for (size_t i = 0; i < terms.size(); i++)
        coreTerms.push_back(compiled[i].between(typeIndices.at(terms[i].type1), typeIndices.at(terms[i].type2)));
    settings.num_terms = countOf(coreTerms);
    settings.terms = coreTerms.data();
    // The deleter's copy keeps the parsed expressions alive for as long as the field.
    return {require(mat_pair_field_create, &settings),
            [compiled](MatPairField *field) { mat_pair_field_destroy(field); }};
}

} // namespace

ChargedPairForce::ChargedPairForce(double cutoff) {
    setCutoffDistance(cutoff);
}

void ChargedPairForce::setCutoffDistance(double value) {
    require(mat_check_positive, "cutoff", value);
    assign(cutoff, value);
}

void ChargedPairForce::setCoulombMethod(CoulombMethod value) {
    require(mat_check_index, "Coulomb method", value, PME + 1);
    assign(method, std::optional(value));
}

void ChargedPairForce::setDampingParameter(double value) {
    require(mat_check_not_negative, "damping parameter", value);
    assign(damping, std::optional(value));
}

void ChargedPairForce::setEwaldErrorTolerance(double value) {
    require(mat_check_ewald_tolerance, value);
    assign(ewaldTolerance, value);
}

void ChargedPairForce::setDielectric(double value) {
    require(mat_check_positive, "dielectric constant", value);
    assign(dielectric, value);
}

void ChargedPairForce::setMixingRule(MixingRule value) {
    require(mat_check_index, "mixing rule", value, Geometric + 1);
    assign(mixing, value);
}

int ChargedPairForce::findType(const string &name) {
    if (auto found = typeIndices.find(name); found != typeIndices.end())
        return found->second;
    require(mat_check_type_name, name.c_str());
    typeNames.push_back(name);
    revision++;
    return typeIndices[name] = countOf(typeNames) - 1;
}

int ChargedPairForce::addParticle(const TypeName &type, double charge) {
    const int code = type ? 0 : MAT_NO_TYPE;
    return addParticles(type ? vector{*type} : vector<string>(), &code, &charge, 1);
}

int ChargedPairForce::addParticles(const vector<TypeName> &newTypes, const vector<double> &newCharges) {
    if (newTypes.size() != newCharges.size())
        throw OpenMMException("There are " + std::to_string(newTypes.size()) + " types but " +
                              std::to_string(newCharges.size()) + " charges.");
    vector<string> names;
    const vector<int> codes = encode(newTypes, names);
    return addParticles(names, codes.data(), newCharges.data(), countOf(codes));
}

int ChargedPairForce::addParticles(const vector<string> &names, const int *codes, const double *newCharges, int count) {
    const int first = appendTypes(names, codes, newCharges, count);
    try {
        charges.insert(charges.end(), newCharges, newCharges + count);
    } catch (const std::bad_alloc &) {
        types.resize(first);
        throw;
    }
    return first;
}

void ChargedPairForce::getParticleParameters(int index, TypeName &type, double &charge) const {
    type = getType(index);
    charge = charges[index];
}

void ChargedPairForce::setParticleParameters(int index, const TypeName &type, double charge) {
    require(mat_check_charge, index, charge);
    setType(index, type);
    charges[index] = charge;
}

void ChargedPairForce::admit(const PairTerm &term) {
    const CompiledTerm checked(term);
    findType(term.type1);
    findType(term.type2);
}

int ChargedPairForce::addPairTerm(const PairTerm &term) {
    admit(term);
    terms.push_back(term);
    revision++;
    return getNumPairTerms() - 1;
}

const PairTerm &ChargedPairForce::getPairTerm(int index) const {
    require(mat_check_index, "pair term", index, getNumPairTerms());
    return terms[index];
}

void ChargedPairForce::setPairTerm(int index, const PairTerm &term) {
    require(mat_check_index, "pair term", index, getNumPairTerms());
    admit(term);
    assign(terms[index], term);
}

void ChargedPairForce::checkNewException(const MatException &exception) const {
    require(mat_check_exception, &exception, getNumParticles());
    if (exceptedPairs.count(keyOf(exception)))
        throw OpenMMException("Duplicate exception: particles " + std::to_string(exception.particle1) + " and " +
                              std::to_string(exception.particle2) + " already have one.");
}

int ChargedPairForce::addException(int particle1, int particle2, double coulombScale, double pairScale) {
    const MatException exception{particle1, particle2, coulombScale, pairScale};
    checkNewException(exception);
    exceptions.push_back(exception);
    exceptedPairs.insert(keyOf(exception));
    return getNumExceptions() - 1;
}

void ChargedPairForce::getExceptionParameters(int index, int &particle1, int &particle2, double &coulombScale,
                                              double &pairScale) const {
    require(mat_check_index, "exception", index, getNumExceptions());
    const MatException &exception = exceptions[index];
    particle1 = exception.particle1;
    particle2 = exception.particle2;
    coulombScale = exception.coulomb_scale;
    pairScale = exception.pair_scale;
}

void ChargedPairForce::setExceptionParameters(int index, int particle1, int particle2, double coulombScale,
                                              double pairScale) {
    require(mat_check_index, "exception", index, getNumExceptions());
    const MatException exception{particle1, particle2, coulombScale, pairScale};
    require(mat_check_exception, &exception, getNumParticles());
    if (keyOf(exception) != keyOf(exceptions[index])) {
        checkNewException(exception);
        exceptedPairs.insert(keyOf(exception));
        exceptedPairs.erase(keyOf(exceptions[index]));
    }
    exceptions[index] = exception;
}

void ChargedPairForce::createExceptionsFromBonds(const vector<std::pair<int, int>> &bonds,
                                                 const std::array<double, 3> &coulombScales,
                                                 const std::array<double, 3> &pairScales) {
    vector<int> ends;
    for (auto [first, second] : bonds)
        ends.insert(ends.end(), {first, second});
    int count = 0;
    const std::unique_ptr<MatException[], void (*)(void *)> found(
        require(mat_exceptions_from_bonds, getNumParticles(), ends.data(), countOf(bonds), coulombScales.data(),
                pairScales.data(), &count),
        std::free);
    for (int i = 0; i < count; i++)
        checkNewException(found[i]);
    for (int i = 0; i < count; i++)
        addException(found[i].particle1, found[i].particle2, found[i].coulomb_scale, found[i].pair_scale);
}

void ChargedPairForce::completeSnapshot(Snapshot &snapshot, const Snapshot *previous) const {
    MatModel &model = snapshot.model;
    snapshot.charges = charges;
    model.charges = snapshot.charges.data();
    snapshot.exceptions = exceptions;
    model.exceptions = snapshot.exceptions.data();
    model.num_exceptions = getNumExceptions();

    vector<double> lowest(typeNames.size()), highest(typeNames.size());
    mat_prepare_charges(model.types, snapshot.charges.data(), model.num_particles, countOf(typeNames), lowest.data(),
                        highest.data());
    if (!method)
        require(mat_check_uncharged, &model);
    if (method == Debye && !damping)
        throw OpenMMException("Debye screening has no default length. Call setDampingParameter() with its inverse.");

    snapshot.fieldRevision = revision;
    if (previous && previous->fieldRevision == revision &&
        mat_field_suits_charges(previous->field.get(), lowest.data(), highest.data())) {
        snapshot.field = previous->field;
    } else {
        const auto names = toCStrings(typeNames);
        MatPairSettings settings{};
        settings.num_types = countOf(names);
        settings.type_names = names.data();
        settings.cutoff = cutoff;
        settings.method = static_cast<MatCoulombMethod>(getCoulombMethod());
        settings.damping = getDampingParameter();
        settings.dielectric = dielectric;
        settings.ewald_tolerance = ewaldTolerance;
        settings.mixing = static_cast<MatMixingRule>(mixing);
        settings.tail_correction = tailCorrection;
        settings.lowest_charge = lowest.data();
        settings.highest_charge = highest.data();
        snapshot.field = createField(settings, terms, typeIndices);
    }
    model.pair = snapshot.field.get();
    require(mat_check_term_types, &model);
}

} // namespace OpenMMMaterials
