#include "ForceProxy.h"
#include "openmm/materials/ChargedPairForce.h"
#include <climits>

using std::string;
using std::vector;

namespace OpenMMMaterials {
namespace {

// These are the file format, so they are kept apart from the names that messages use.
const char *const FORMS[] = {"LennardJones", "Buckingham", "BornMayerHuggins", "Morse",
                             "ZBL",          "Tabulated",  "Expression",       nullptr};

void writeOptional(Node &node, const string &attribute, std::optional<double> value) {
    if (value)
        write(node, attribute, *value);
    else
        node.setStringProperty(attribute, "none");
}

std::optional<double> readOptional(const Node &node, const string &attribute) {
    if (node.getStringProperty(attribute) == "none")
        return std::nullopt;
    return read<double>(node, attribute);
}

void writeTerm(const PairTerm &term, Node &node) {
    writeText(node, "type1", term.type1);
    writeText(node, "type2", term.type2);
    node.setStringProperty("form", FORMS[term.form.kind]);
    writeOptional(node, "cutoff", term.cutoff);
    write<int>(node, "shift", term.shift);
    writeOptional(node, "switch", term.switchStart);
    if (term.form.kind != MAT_FORM_EXPRESSION) {
        write(node, "count", term.form.parameters.size());
        writeList(node, "parameters", term.form.parameters.data(), term.form.parameters.size());
        return;
    }
    writeText(node, "expression", term.form.expression);
    Node &constants = writeGroup(node, "Constants", term.form.constants.size());
    for (const auto &[name, value] : term.form.constants) {
        Node &constant = constants.createChildNode("Constant");
        writeText(constant, "name", name);
        write(constant, "value", value);
    }
}

PairTerm readTerm(const Node &node) {
    PairForm form{static_cast<MatPairForm>(readChoice(node, "form", FORMS)), {}, {}, {}};
    if (form.kind == MAT_FORM_EXPRESSION) {
        form.expression = readText(node, "expression");
        for (const Node &constant : readGroup(node, "Constants"))
            form.constants[readText(constant, "name")] = read<double>(constant, "value");
    } else {
        form.parameters = readList<double>(node, "parameters", read<size_t>(node, "count"));
    }
    return {readText(node, "type1"),      readText(node, "type2"), form,
            readOptional(node, "cutoff"), readFlag(node, "shift"), readOptional(node, "switch")};
}

void writeExceptions(const ChargedPairForce &force, Node &node) {
    const size_t count = force.getNumExceptions();
    vector<int> first(count), second(count);
    vector<double> coulombScales(count), pairScales(count);
    for (int i = 0; i < force.getNumExceptions(); i++)
        force.getExceptionParameters(i, first[i], second[i], coulombScales[i], pairScales[i]);
    write(node, "count", count);
    writeList(node, "particle1", first.data(), count);
    writeList(node, "particle2", second.data(), count);
    writeRuns(node, "coulombScales", coulombScales);
    writeRuns(node, "pairScales", pairScales);
}

void readExceptions(const Node &node, ChargedPairForce &force) {
    const int count = readAtMost(node, "count", INT_MAX);
    const auto first = readList<int>(node, "particle1", count), second = readList<int>(node, "particle2", count);
    const auto coulombScales = readRuns<double>(node, "coulombScales", count);
    const auto pairScales = readRuns<double>(node, "pairScales", count);
    for (int i = 0; i < count; i++)
        force.addException(first[i], second[i], coulombScales[i], pairScales[i]);
}

class ChargedPairForceProxy : public ForceProxy {
public:
    ChargedPairForceProxy() : ForceProxy("ChargedPairForce", typeid(ChargedPairForce)) {}

private:
    void writeForce(const PluginForce &base, Node &node) const override {
        const auto &force = static_cast<const ChargedPairForce &>(base);
        Node &types = writeGroup(node, "Types", force.getTypeNames().size());
        for (const string &name : force.getTypeNames())
            writeText(types.createChildNode("Type"), "name", name);
        Node &terms = writeGroup(node, "Terms", force.getNumPairTerms());
        for (int i = 0; i < force.getNumPairTerms(); i++)
            writeTerm(force.getPairTerm(i), terms.createChildNode("Term"));
        writeRuns(writeParticles(force, node), "charges", force.getCharges());
        writeExceptions(force, node.createChildNode("Exceptions"));
    }

    std::unique_ptr<PluginForce> readForce(const Node &node) const override {
        auto force = std::make_unique<ChargedPairForce>(read<double>(node, "cutoff"));
        readPeriodicAxes(node, *force);
        vector<string> names;
        for (const Node &type : readGroup(node, "Types"))
            names.push_back(readText(type, "name"));
        const Node &particles = node.getChildNode("Particles");
        const vector<int> types = readParticleTypes(particles);
        const vector<double> charges = readRuns<double>(particles, "charges", types.size());
        force->addParticles(names, types.data(), charges.data(), static_cast<int>(types.size()));
        for (const Node &term : readGroup(node, "Terms"))
            force->addPairTerm(readTerm(term));
        if (force->getTypeNames() != names)
            throw OpenMM::OpenMMException("<Types> must list each type of the particles and terms, once.");
        readExceptions(node.getChildNode("Exceptions"), *force);
        return force;
    }
};

const ChargedPairForceProxy proxy;

} // namespace
} // namespace OpenMMMaterials
