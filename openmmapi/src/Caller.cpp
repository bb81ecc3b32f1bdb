#include "Caller.h"
#include <cstring>
#include <dlfcn.h>
#include <unordered_map>
#include <unwind.h>

namespace OpenMMMaterials {
namespace {

enum class Function { Step, Minimize, Barostat, GetState, MakeInnerContext, OtherInOpenMM, OutsideOpenMM };

bool contains(const char *text, const char *part) {
    return text && std::strstr(text, part);
}

/** The names are mangled: "Integrator4step" is part of any integrator's step(). */
Function identify(void *address) {
    Dl_info found{};
    dladdr(address, &found);
    if (contains(found.dli_sname, "Integrator4step"))
        return Function::Step;
    if (contains(found.dli_sname, "Minimize"))
        return Function::Minimize;
    if (contains(found.dli_sname, "Barostat"))
        return Function::Barostat;
    if (contains(found.dli_sname, "Context8getState"))
        return Function::GetState;
    if (contains(found.dli_sname, "createLinkedContext"))
        return Function::MakeInnerContext;
    return contains(found.dli_fname, "libOpenMM") ? Function::OtherInOpenMM : Function::OutsideOpenMM;
}

struct Search {
    Function found = Function::OutsideOpenMM;
    bool withinGetState = false;
};

_Unwind_Reason_Code visitFrame(_Unwind_Context *frame, void *data) {
    thread_local std::unordered_map<_Unwind_Ptr, Function> known; // dladdr takes longer than a whole step
    Search &search = *static_cast<Search *>(data);
    const auto [entry, isNew] = known.try_emplace(_Unwind_GetIP(frame));
    if (isNew)
        entry->second = identify(reinterpret_cast<void *>(entry->first - 1)); // NOLINT(performance-no-int-to-ptr)
    search.found = entry->second;
    search.withinGetState |= search.found == Function::GetState;
    const bool goesOn = search.found == Function::GetState || search.found == Function::OtherInOpenMM;
    return goesOn ? _URC_NO_REASON : _URC_END_OF_STACK;
}

/** Stops at the innermost function that settles who is calling. */
Search searchStack() {
    Search search;
    _Unwind_Backtrace(visitFrame, &search);
    return search;
}

thread_local const OwnEvaluation *ownEvaluation = nullptr;

} // namespace

OwnEvaluation::OwnEvaluation(Caller caller, const OpenMM::ContextImpl &context)
    : caller(caller), context(context), outer(ownEvaluation) {
    ownEvaluation = this;
}

OwnEvaluation::~OwnEvaluation() {
    ownEvaluation = outer;
}

const OwnEvaluation *OwnEvaluation::find(const OpenMM::ContextImpl &context) {
    return ownEvaluation && &ownEvaluation->context == &context ? ownEvaluation : nullptr;
}

Caller findCaller() {
    if (ownEvaluation)
        return ownEvaluation->caller;
    const Search search = searchStack();
    if (search.found == Function::Step && !search.withinGetState)
        return Caller::Integrator;
    if (search.found == Function::Minimize)
        return Caller::Minimizer;
    return search.found == Function::Barostat ? Caller::Barostat : Caller::User;
}

bool isMakingInnerContext() {
    return searchStack().found == Function::MakeInnerContext;
}

} // namespace OpenMMMaterials
