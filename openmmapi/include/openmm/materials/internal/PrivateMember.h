#ifndef OPENMM_MATERIALS_PRIVATE_MEMBER_H
#define OPENMM_MATERIALS_PRIVATE_MEMBER_H

/**
 * Defines function(), which returns a pointer to a member that OpenMM keeps private. C++ lets an explicit instantiation
 * name such a member. The plugin is built for one version of OpenMM, so a change there stops the build.
 */
// NOLINTBEGIN(bugprone-macro-parentheses): they are names.
#define PRIVATE_MEMBER(function, Class, member, ...)                                                                   \
    __VA_ARGS__ Class::*function();                                                                                    \
    template <__VA_ARGS__ Class::*pointer> struct function##Lender {                                                   \
        friend __VA_ARGS__ Class::*function() { return pointer; }                                                      \
    };                                                                                                                 \
    template struct function##Lender<&Class::member>
// NOLINTEND(bugprone-macro-parentheses)

#endif
