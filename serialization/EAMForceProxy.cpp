#include "ForceProxy.h"
#include "openmm/materials/EAMForce.h"
#include "openmm/materials/internal/MaterialsKernel.h"
#include <climits>

using std::string;
using std::vector;

namespace OpenMMMaterials {
namespace {

const char *const FORMATS[] = {"eam", "eam/alloy", "eam/fs", "eam/he", "adp", "eam/cd", nullptr};

struct Array {
    const char *name;
    double *MatEamTables::*samples;
    size_t rows, length;
};

/** The arrays that tables of this format and size have. */
vector<Array> arraysOf(const MatEamTables &tables) {
    const size_t elements = tables.num_elements, length = tables.r_count;
    const size_t pairs = mat_eam_num_pairs(&tables), densities = mat_eam_num_densities(&tables);
    vector<Array> arrays{{"Embedding", &MatEamTables::embedding, elements, static_cast<size_t>(tables.rho_count)},
                         {"Density", &MatEamTables::density, densities, length},
                         {"RPhi", &MatEamTables::r_phi, pairs, length}};
    if (tables.format == MAT_EAM_ADP) {
        arrays.push_back({"Dipole", &MatEamTables::dipole, pairs, length});
        arrays.push_back({"Quadrupole", &MatEamTables::quadrupole, pairs, length});
    }
    if (tables.format == MAT_EAM_CD)
        arrays.push_back({"Mixing", &MatEamTables::mixing, 1, static_cast<size_t>(tables.num_mixing)});
    return arrays;
}

const std::pair<const char *, int MatEamTables::*> COUNTS[] = {{"rhoCount", &MatEamTables::rho_count},
                                                               {"rCount", &MatEamTables::r_count},
                                                               {"mixingCount", &MatEamTables::num_mixing}};
const std::pair<const char *, double MatEamTables::*> GRID[] = {{"rhoSpacing", &MatEamTables::rho_spacing},
                                                                {"rSpacing", &MatEamTables::r_spacing},
                                                                {"cutoff", &MatEamTables::cutoff},
                                                                {"rhoMin", &MatEamTables::rho_min},
                                                                {"rhoMax", &MatEamTables::rho_max}};

void writePotential(const EAMPotential &potential, Node &node) {
    const MatEamTables &tables = potential.getTables();
    writeText(node, "comment", potential.getRemarks().comment);
    node.setStringProperty("format", FORMATS[tables.format]);
    for (auto [name, member] : COUNTS)
        write(node, name, tables.*member);
    for (auto [name, member] : GRID)
        write(node, name, tables.*member);
    Node &elements = writeGroup(node, "Elements", tables.num_elements);
    for (int i = 0; i < tables.num_elements; i++) {
        Node &element = elements.createChildNode("Element");
        writeText(element, "name", tables.names[i]);
        write(element, "atomicNumber", tables.atomic_numbers[i]);
        write(element, "mass", tables.masses[i]);
    }
    for (const Array &array : arraysOf(tables)) {
        Node &group = writeGroup(node, array.name, array.rows);
        for (size_t row = 0; row < array.rows; row++)
            writeList(group.createChildNode("Table"), "values", tables.*array.samples + row * array.length,
                      array.length);
    }
}

EAMPotential readPotential(const Node &node) {
    MatEamTables tables{};
    tables.format = static_cast<MatEamFormat>(readChoice(node, "format", FORMATS));
    for (auto [name, member] : COUNTS)
        tables.*member = readAtMost(node, name, INT_MAX);
    for (auto [name, member] : GRID)
        tables.*member = read<double>(node, name);

    vector<string> names;
    vector<int> atomicNumbers;
    vector<double> masses;
    for (const Node &element : readGroup(node, "Elements")) {
        names.push_back(readText(element, "name"));
        atomicNumbers.push_back(read<int>(element, "atomicNumber"));
        masses.push_back(read<double>(element, "mass"));
    }
    vector<char *> namePointers(names.size());
    std::transform(names.begin(), names.end(), namePointers.begin(), [](string &name) { return name.data(); });
    tables.num_elements = static_cast<int>(names.size());
    tables.names = namePointers.data();
    tables.atomic_numbers = atomicNumbers.data();
    tables.masses = masses.data();
    MatError error;
    check(mat_eam_check_shape(&tables, &error), error);

    std::map<string, vector<double>> storage;
    for (const Array &array : arraysOf(tables)) {
        const vector<Node> &rows = readGroup(node, array.name);
        checkCount(node.getChildNode(array.name), "count", rows.size(), array.rows);
        vector<double> &samples = storage[array.name];
        for (const Node &row : rows) {
            const vector<double> values = readList<double>(row, "values", array.length);
            samples.insert(samples.end(), values.begin(), values.end());
        }
        tables.*array.samples = samples.data();
    }
    if (tables.format != MAT_EAM_CD)
        checkCount(node, "mixingCount", tables.num_mixing, 0);
    return EAMPotential(tables, readText(node, "comment"));
}

class EAMForceProxy : public ForceProxy {
public:
    EAMForceProxy() : ForceProxy("EAMForce", typeid(EAMForce)) {}

private:
    void writeForce(const PluginForce &base, Node &node) const override {
        const auto &force = static_cast<const EAMForce &>(base);
        writePotential(force.getPotential(), node.createChildNode("Potential"));
        writeParticles(force, node);
    }

    std::unique_ptr<PluginForce> readForce(const Node &node) const override {
        auto force = std::make_unique<EAMForce>(readPotential(node.getChildNode("Potential")));
        readElements(node, *force);
        return force;
    }
};

const EAMForceProxy proxy;

} // namespace
} // namespace OpenMMMaterials
