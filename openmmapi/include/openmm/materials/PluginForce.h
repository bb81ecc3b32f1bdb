#ifndef OPENMM_MATERIALS_PLUGIN_FORCE_H
#define OPENMM_MATERIALS_PLUGIN_FORCE_H

#include "core/model/settings.h"
#include "openmm/Force.h"
#include <string>
#include <vector>

namespace OpenMMMaterials {

/**
 * The base of every Force in this library. It has an identity that a language binding can check, and a table of
 * settings that C, Python and XML reach by name. A subclass's own get and set methods are the same settings.
 */
class PluginForce : public OpenMM::Force {
public:
    ~PluginForce() override;
    PluginForce(const PluginForce &) = delete;
    PluginForce &operator=(const PluginForce &) = delete;

    /** The name of the subclass. */
    const char *getClassName() const { return className; }

    /** The last row has no name. */
    const MatSetting *getSettingsTable() const { return table; }
    std::vector<double> getSetting(const std::string &name) const;
    void setSetting(const std::string &name, const std::vector<double> &value);
    bool hasBeenSet(const std::string &name) const { return given[findSetting(name)]; }

    /**
     * A number that no other force has had, or 0 if no PluginForce lives at this address. It never follows the
     * pointer, so a binding can tell that a System has deleted its force.
     */
    static long long getSerialNumber(const OpenMM::Force *force);

protected:
    explicit PluginForce(const char *className);

    /** `values` is the struct that the table's offsets are in. This gives each its initial value. */
    void useSettings(const MatSetting *table, void *values);

    long long revision = 0; /* counts the changes after which a Context must make its tables again */

private:
    size_t findSetting(const std::string &name) const;

    const char *const className;
    const MatSetting *table;
    void *values = nullptr;
    std::vector<bool> given;
};

} // namespace OpenMMMaterials
#endif
