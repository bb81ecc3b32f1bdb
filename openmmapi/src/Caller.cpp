#include "Caller.h"
#include <cstring>
#include <dlfcn.h>
#include <unordered_map>
#include <unwind.h>

namespace OpenMMMaterials {
namespace {

enum class Function { Step, Minimize, Barostat, GetState, OtherInOpenMM, OutsideOpenMM };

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
    return contains(found.dli_fname, "libOpenMM") ? Function::OtherInOpenMM : Function::OutsideOpenMM;
}

struct Search {
    Caller caller = Caller::User;
    bool withinGetState = false;
};

_Unwind_Reason_Code visitFrame(_Unwind_Context *frame, void *data) {
    thread_local std::unordered_map<_Unwind_Ptr, Function> known; // dladdr takes longer than a whole step
    Search &search = *static_cast<Search *>(data);
    const auto [entry, isNew] = known.try_emplace(_Unwind_GetIP(frame));
    if (isNew)
        entry->second = identify(reinterpret_cast<void *>(entry->first - 1)); // NOLINT(performance-no-int-to-ptr)
    const Function function = entry->second;
    search.withinGetState |= function == Function::GetState;
    if (function == Function::GetState || function == Function::OtherInOpenMM)
        return _URC_NO_REASON;
    if (function == Function::Step && !search.withinGetState)
        search.caller = Caller::Integrator;
    else if (function == Function::Minimize)
        search.caller = Caller::Minimizer;
    else if (function == Function::Barostat)
        search.caller = Caller::Barostat;
    return _URC_END_OF_STACK;
}

} // namespace

Caller findCaller() {
    Search search;
    _Unwind_Backtrace(visitFrame, &search);
    return search.caller;
}

} // namespace OpenMMMaterials
