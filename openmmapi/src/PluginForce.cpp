#include "openmm/materials/PluginForce.h"
#include "Checks.h"
#include "openmm/materials/Plugins.h"
#include <mutex>
#include <unordered_map>

using OpenMM::OpenMMException;

namespace OpenMMMaterials {
namespace {

const MatSetting NO_SETTINGS{};

struct LiveForces {
    std::mutex mutex;
    std::unordered_map<const OpenMM::Force *, long long> serialNumbers;
    long long lastSerialNumber = 0;
};

LiveForces &liveForces() {
    static auto *forces = new LiveForces(); // never deleted, since a static System can outlive it
    return *forces;
}

} // namespace

PluginForce::PluginForce(const char *className) : className(className), table(&NO_SETTINGS) {
    checkOpenMMVersion(OpenMM::Platform::getOpenMMVersion());
    LiveForces &live = liveForces();
    std::lock_guard lock(live.mutex);
    live.serialNumbers[this] = ++live.lastSerialNumber;
}

PluginForce::~PluginForce() {
    LiveForces &live = liveForces();
    std::lock_guard lock(live.mutex);
    live.serialNumbers.erase(this);
}

long long PluginForce::getSerialNumber(const OpenMM::Force *force) {
    LiveForces &live = liveForces();
    std::lock_guard lock(live.mutex);
    auto found = live.serialNumbers.find(force);
    return found == live.serialNumbers.end() ? 0 : found->second;
}

void PluginForce::useSettings(const MatSetting *newTable, void *newValues) {
    table = newTable;
    values = newValues;
    mat_settings_start(table, values);
    while (table[given.size()].name)
        given.push_back(false);
}

size_t PluginForce::findSetting(const std::string &name) const {
    for (size_t row = 0; row < given.size(); row++)
        if (name == table[row].name)
            return row;
    throw OpenMMException(std::string("A ") + className + " has no setting called " + name + ".");
}

std::vector<double> PluginForce::getSetting(const std::string &name) const {
    const MatSetting *setting = table + findSetting(name);
    std::vector<double> value(mat_setting_size(setting));
    mat_setting_get(setting, values, value.data());
    return value;
}

void PluginForce::setSetting(const std::string &name, const std::vector<double> &value) {
    const size_t row = findSetting(name);
    const std::vector<double> before = getSetting(name);
    if (value.size() != before.size())
        throw OpenMMException(std::string("The ") + table[row].words + " takes " + std::to_string(before.size()) +
                              " numbers, not " + std::to_string(value.size()) + ".");
    require(mat_setting_set, table + row, values, value.data());
    revision += value != before && !table[row].keeps_tables;
    given[row] = true;
}

} // namespace OpenMMMaterials
