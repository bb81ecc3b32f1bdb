# Finds OpenMM under OPENMM_DIR, or else through the Python that has it installed, from pip or conda-forge.
# Defines OpenMM::OpenMM, OpenMM_VERSION, OpenMM_INCLUDE_DIR and OpenMM_LIBRARY_DIR.
if(NOT OPENMM_DIR)
  set(OPENMM_DIR "$ENV{OPENMM_DIR}")
endif()
if(NOT OPENMM_DIR)
  find_package(Python COMPONENTS Interpreter QUIET)
  execute_process(
    COMMAND "${Python_EXECUTABLE}" -c "import openmm.version as v, os; print(os.path.dirname(v.openmm_library_path))"
    OUTPUT_VARIABLE OPENMM_DIR OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
find_path(OpenMM_INCLUDE_DIR OpenMM.h PATHS "${OPENMM_DIR}/include" NO_DEFAULT_PATH)
find_library(OpenMM_LIBRARY OpenMM PATHS "${OPENMM_DIR}/lib" NO_DEFAULT_PATH)
find_path(OpenMM_INCLUDE_DIR OpenMM.h PATHS /usr/local/openmm/include)
find_library(OpenMM_LIBRARY OpenMM PATHS /usr/local/openmm/lib)

if(OpenMM_LIBRARY AND OpenMM_INCLUDE_DIR)
  get_filename_component(OpenMM_LIBRARY_DIR "${OpenMM_LIBRARY}" DIRECTORY)
  # No header states the version, so ask the library.
  set(_openmm_probe "${CMAKE_BINARY_DIR}/CMakeFiles/openmm_version.c")
  file(WRITE "${_openmm_probe}" [[
#include <dlfcn.h>
#include <stdio.h>
int main(int argc, char **argv) {
    void *library = dlopen(argv[argc - 1], RTLD_LAZY);
    const char *(*version)(void) = library ? (const char *(*)(void))dlsym(library, "OpenMM_Platform_getOpenMMVersion") : 0;
    printf("%s", version ? version() : dlerror());
    return !version;
}
]])
  enable_language(C)
  try_run(_openmm_status _openmm_compiled "${CMAKE_BINARY_DIR}" "${_openmm_probe}" LINK_LIBRARIES ${CMAKE_DL_LIBS}
    RUN_OUTPUT_VARIABLE OpenMM_VERSION ARGS "\"${OpenMM_LIBRARY}\"")
  if(NOT _openmm_status EQUAL 0)
    message(WARNING "${OpenMM_LIBRARY} does not load: ${OpenMM_VERSION}")
    unset(OpenMM_VERSION)
  endif()
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(OpenMM
  REQUIRED_VARS OpenMM_LIBRARY OpenMM_INCLUDE_DIR OpenMM_VERSION
  VERSION_VAR OpenMM_VERSION
  REASON_FAILURE_MESSAGE "Install it with `pip install openmm` or from conda-forge, or set OPENMM_DIR.")
if(OpenMM_FOUND AND NOT TARGET OpenMM::OpenMM)
  add_library(OpenMM::OpenMM SHARED IMPORTED)
  set_target_properties(OpenMM::OpenMM PROPERTIES
    IMPORTED_LOCATION "${OpenMM_LIBRARY}" INTERFACE_INCLUDE_DIRECTORIES "${OpenMM_INCLUDE_DIR}")
endif()
