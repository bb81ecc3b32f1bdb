#include "core/motion/loading.h"

#include <math.h>
#include <string.h>

const char *const mat_component_names[MAT_COMPONENTS] = {"xx", "yy", "zz", "xy", "xz", "yz"};
const int mat_component_axes[MAT_COMPONENTS][2] = {{0, 0}, {1, 1}, {2, 2}, {0, 1}, {0, 2}, {1, 2}};

void mat_strain_map(const double strain[MAT_COMPONENTS], double map[3][3]) {
    memset(map, 0, sizeof(double[3][3]));
    for (int c = 0; c < MAT_COMPONENTS; c++)
        map[mat_component_axes[c][0]][mat_component_axes[c][1]] = c < 3 ? exp(strain[c]) : strain[c];
}

/* The component that two letters name, in either order, or -1. */
static int component_at(const char *text) {
    for (int c = 0; c < MAT_COMPONENTS; c++) {
        const char *name = mat_component_names[c];
        if ((text[0] == name[0] && text[1] == name[1]) || (text[0] == name[1] && text[1] == name[0]))
            return c;
    }
    return -1;
}

int mat_find_component(const char *name, MatError *error) {
    int component = strlen(name) == 2 ? component_at(name) : -1;
    if (component < 0)
        mat_fail(error, "'%.40s' is not a component of the box. They are xx, yy, zz, xy, xz and yz.", name);
    return component;
}

static bool refuse_both(int component, MatError *error) {
    return mat_fail(error,
                    "%s cannot have both a target pressure and a strain rate. Give a pressure for each of the other "
                    "components that should have one, or set this one's rate to 0.",
                    mat_component_names[component]);
}

static bool set_target(MatLoading *loading, int component, MatLoadMode mode, double pressure, MatError *error) {
    if (loading->modes[component] == MAT_LOAD_RATE)
        return refuse_both(component, error);
    if (loading->modes[component] != MAT_LOAD_FIXED)
        return mat_fail(error, "%s is given a target pressure twice.", mat_component_names[component]);
    if (mode == MAT_LOAD_COUPLED && component >= 3)
        return mat_fail(error, "Only xx, yy and zz can be coupled, and not %s.", mat_component_names[component]);
    loading->modes[component] = mode, loading->values[component] = pressure;
    return true;
}

bool mat_add_target(MatLoading *loading, const char *components, double pressure, MatError *error) {
    if (!isfinite(pressure))
        return mat_fail(error, "The target pressure must be finite, and is %g.", pressure);
    bool is_all = strcmp(components, "all") == 0;
    MatLoadMode mode = is_all ? MAT_LOAD_ISOTROPIC : strchr(components, '=') ? MAT_LOAD_COUPLED : MAT_LOAD_TARGET;
    MatLoading next = *loading;
    for (const char *text = is_all ? "xx=yy=zz" : components;; text += 3) {
        int component = component_at(text);
        if (component < 0 || (text[2] && text[2] != '='))
            return mat_fail(error,
                            "'%.40s' is not a component of the box. They are xx, yy, zz, xy, xz and yz, and = couples "
                            "them, as in xx=yy.",
                            components);
        if (!set_target(&next, component, mode, pressure, error))
            return false;
        if (!text[2])
            break;
    }
    *loading = next;
    return true;
}

void mat_clear_targets(MatLoading *loading) {
    for (int c = 0; c < MAT_COMPONENTS; c++)
        if (loading->modes[c] != MAT_LOAD_RATE)
            loading->modes[c] = MAT_LOAD_FIXED, loading->values[c] = 0;
}

const char *mat_target_name(const MatLoading *loading, int component) {
    static const char *const without[] = {"yy=zz", "xx=zz", "xx=yy", "xx=yy=zz"};
    MatLoadMode mode = loading->modes[component];
    if (mode != MAT_LOAD_COUPLED)
        return mode == MAT_LOAD_ISOTROPIC ? "all" : mode == MAT_LOAD_TARGET ? mat_component_names[component] : "";
    int left_out = 0;
    while (left_out < 3 && loading->modes[left_out] == mode)
        left_out++;
    return without[left_out];
}

bool mat_set_strain_rate(MatLoading *loading, const char *name, double rate, MatError *error) {
    int component = mat_find_component(name, error);
    if (component < 0)
        return false;
    if (!isfinite(rate))
        return mat_fail(error, "The strain rate must be finite, and is %g.", rate);
    if (loading->modes[component] >= MAT_LOAD_TARGET)
        return rate == 0 || refuse_both(component, error);
    loading->modes[component] = rate == 0 ? MAT_LOAD_FIXED : MAT_LOAD_RATE, loading->values[component] = rate;
    return true;
}

static bool is_periodic(int component, const bool periodic[3]) {
    return periodic[mat_component_axes[component][0]] && periodic[mat_component_axes[component][1]];
}

bool mat_check_loading(const MatLoading *loading, const bool periodic[3], MatError *error) {
    for (int c = 0; c < MAT_COMPONENTS; c++) {
        MatLoadMode mode = loading->modes[c];
        if (mode != MAT_LOAD_FIXED && !periodic[0] && !periodic[1] && !periodic[2])
            return mat_fail(error, "The System has no periodic axis, so its box can have no pressure or strain rate.");
        if (mode != MAT_LOAD_FIXED && mode != MAT_LOAD_ISOTROPIC && !is_periodic(c, periodic))
            return mat_fail(error, "%s cannot have a %s, since the %c axis is open.", mat_component_names[c],
                            mode == MAT_LOAD_RATE ? "strain rate" : "target pressure",
                            mat_component_names[c][periodic[mat_component_axes[c][0]]]);
    }
    return true;
}

bool mat_loading_shears(const MatLoading *loading) {
    return loading->modes[3] || loading->modes[4] || loading->modes[5];
}

MatFreedoms mat_find_freedoms(const MatLoading *loading, const bool periodic[3]) {
    MatFreedoms freedoms = {0};
    for (int c = 0, coupled = -1; c < MAT_COMPONENTS; c++) {
        if (loading->modes[c] < MAT_LOAD_TARGET || !is_periodic(c, periodic))
            continue;
        if (loading->modes[c] != MAT_LOAD_TARGET && coupled < 0)
            coupled = freedoms.count++;
        freedoms.strains[loading->modes[c] == MAT_LOAD_TARGET ? freedoms.count++ : coupled][c] = 1;
        freedoms.targets[c] = loading->values[c] * MAT_BAR;
    }
    return freedoms;
}

double mat_excess_pressure(const MatFreedoms *freedoms, int freedom, const double pressure[MAT_COMPONENTS]) {
    double excess = 0;
    for (int c = 0; c < MAT_COMPONENTS; c++)
        excess += freedoms->strains[freedom][c] * (pressure[c] - freedoms->targets[c]);
    return excess;
}
