/* What the C API's functions share: catching exceptions, and checking and converting arguments. */
#ifndef OPENMM_MATERIALS_GUARD_H
#define OPENMM_MATERIALS_GUARD_H

#include "OpenMMMaterials.h"
#include "OpenMMMaterialsCWrapper.h"
#include "openmm/OpenMMException.h"
#include <algorithm>

struct OpenMMMaterials_EAMPotential_struct : OpenMMMaterials::EAMPotential {};
struct OpenMMMaterials_MEAMPotential_struct : OpenMMMaterials::MEAMPotential {};

/** The pointer itself, once it is known not to be NULL. */
#define NEED(pointer) OpenMMMaterials::need(pointer, #pointer)

/** Defines a class's named functions for a setting that is one value. */
#define SETTING(Class, Name, Type)                                                                                     \
    OpenMMMaterials_Status OpenMMMaterials_##Class##_get##Name(                                                        \
        const OpenMM_Force *force, Type *result) { /* NOLINT(bugprone-macro-parentheses) */                            \
        return guard(                                                                                                  \
            [&] { *NEED(result) = static_cast<Type>(toForce<Class>(force, "a " #Class).getSetting(#Name)[0]); });      \
    }                                                                                                                  \
    OpenMMMaterials_Status OpenMMMaterials_##Class##_set##Name(OpenMM_Force *force, Type value) {                      \
        return guard([&] { toForce<Class>(force, "a " #Class).setSetting(#Name, {static_cast<double>(value)}); });     \
    }

/** Defines the functions for the particles of an ElementForce. `cast` checks a handle. */
#define ELEMENT_FUNCTIONS(Class, cast)                                                                                 \
    OpenMMMaterials_Status OpenMMMaterials_##Class##_addParticle(OpenMM_Force *force, const char *element) {           \
        return guard([&] { cast(force).addParticle(toTypeName(element)); });                                           \
    }                                                                                                                  \
    OpenMMMaterials_Status OpenMMMaterials_##Class##_addParticles(OpenMM_Force *force, const char *const *names,       \
                                                                  int numNames, const int *codes, int count) {         \
        return guard([&] {                                                                                             \
            cast(force).addParticles(toStrings(names, numNames, "names"), needArray(codes, count, "codes"), count);    \
        });                                                                                                            \
    }                                                                                                                  \
    OpenMMMaterials_Status OpenMMMaterials_##Class##_getParticleElement(const OpenMM_Force *force, int index,          \
                                                                        const char **result) {                         \
        return guard([&] { *NEED(result) = borrowTypeName(cast(force), index); });                                     \
    }                                                                                                                  \
    OpenMMMaterials_Status OpenMMMaterials_##Class##_setParticleElement(OpenMM_Force *force, int index,                \
                                                                        const char *element) {                         \
        return guard([&] { cast(force).setParticleElement(index, toTypeName(element)); });                             \
    }

namespace OpenMMMaterials {

OpenMMMaterials_Status fail(const char *message) noexcept;

template <class Action> OpenMMMaterials_Status guard(Action action) noexcept {
    try {
        action();
        return OpenMMMaterials_Success;
    } catch (const std::bad_alloc &) {
        return fail("Out of memory.");
    } catch (const std::exception &exception) {
        return fail(exception.what());
    } catch (...) {
        return fail("An exception of an unknown kind was thrown.");
    }
}

template <class T> T *need(T *pointer, const char *name) {
    if (!pointer)
        throw OpenMM::OpenMMException(std::string("The argument '") + name + "' is NULL.");
    return pointer;
}

/** Gives the caller a potential to destroy. */
template <class Handle, class Make> OpenMMMaterials_Status createPotential(Handle **result, Make make) {
    return guard([&] {
        NEED(result);
        *result = new Handle{make()};
    });
}

/** An empty array may be NULL. */
template <class T> T *needArray(T *values, int count, const char *name) {
    if (count < 0)
        throw OpenMM::OpenMMException(std::string("The length of '") + name + "' is negative.");
    return count ? need(values, name) : values;
}

inline std::vector<std::string> toStrings(const char *const *strings, int count, const char *name) {
    needArray(strings, count, name);
    std::vector<std::string> result(count);
    for (int i = 0; i < count; i++)
        result[i] = need(strings[i], name);
    return result;
}

inline TypeName toTypeName(const char *name) {
    return name ? TypeName(name) : std::nullopt;
}

/** Null unless the handle is a living force of this class. */
template <class Force> Force *findForce(const OpenMM_Force *handle) {
    auto *force = reinterpret_cast<OpenMM::Force *>(const_cast<OpenMM_Force *>(handle));
    return PluginForce::getSerialNumber(force) ? dynamic_cast<Force *>(force) : nullptr;
}

template <class Force> Force &toForce(const OpenMM_Force *handle, const char *kind) {
    auto *force = findForce<Force>(handle);
    if (!force)
        throw OpenMM::OpenMMException(std::string("The argument 'force' is not ") + kind + ", or has been destroyed.");
    return *force;
}

inline OpenMM_Force *toHandle(OpenMM::Force *force) {
    return reinterpret_cast<OpenMM_Force *>(force);
}

inline OpenMM::Context &toContext(const OpenMM_Context *context) {
    return *reinterpret_cast<OpenMM::Context *>(const_cast<OpenMM_Context *>(NEED(context)));
}

inline void copyTensor(const Tensor &tensor, double *result) {
    for (const auto &row : tensor)
        result = std::copy(row.begin(), row.end(), result);
}

/** A particle's element or type as a string that the force owns, or null. */
const char *borrowTypeName(const MaterialsForce &force, int particle);

} // namespace OpenMMMaterials
#endif
