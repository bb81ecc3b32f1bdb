#include "openmm/materials/ChargedPairForce.h"
#include "Checks.h"
#include "CompiledTerm.h"
#include "Snapshot.h"
#include "core/charged/bond_graph.h"
#include "core/charged/charged_check.h"
#include "core/charged/charged_model.h"
#include "core/charged/collapse_wall.h"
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

ChargedPairForce::ChargedPairForce(double cutoff) : MaterialsForce("ChargedPairForce") {
    useSettings(mat_charged_settings, &settings);
    setCutoffDistance(cutoff);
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
    revision += !(terms[index] == term);
    terms[index] = term;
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
    snapshot.charges = charges;
    snapshot.exceptions = exceptions;
    MatModel particles{};
    snapshot.describeParticles(particles);
    particles.num_types = countOf(typeNames);
    vector<MatChargeRange> ranges(typeNames.size());
    require(mat_prepare_charges, &particles, snapshot.charges.data(), ranges.data());
    if (!hasCoulombMethod())
        require(mat_check_uncharged, snapshot.charges.data(), getNumParticles());
    if (getCoulombMethod() == Debye && !hasDampingParameter())
        throw OpenMMException("Debye screening has no default length. Call setDampingParameter() with its inverse.");

    snapshot.revision = revision;
    if (previous && previous->revision == revision &&
        mat_walls_suit_charges(mat_field_of(&previous->model), ranges.data())) {
        snapshot.potential = previous->potential;
    } else {
        const auto names = toCStrings(typeNames);
        MatPairSettings pairs = settings.pairs;
        pairs.num_types = countOf(names);
        pairs.type_names = names.data();
        pairs.charges = ranges.data();
        pairs.has_other_forces = snapshot.hasOtherPairForces;
        snapshot.potential = createField(pairs, terms, typeIndices);
    }
    snapshot.model = mat_charged_model(static_cast<const MatPairField *>(snapshot.potential.get()));
    for (int a = 0; a < 3; a++)
        snapshot.model.electric_field[a] = settings.electric_field[a] * MAT_EV;
}

} // namespace OpenMMMaterials
