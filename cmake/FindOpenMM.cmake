# Finds OpenMM through OPENMM_DIR, or else through the Python that has it installed. Defines OpenMM::OpenMM.
if(NOT OPENMM_DIR)
  set(OPENMM_DIR "$ENV{OPENMM_DIR}")
endif()
if(NOT OPENMM_DIR)
  find_package(Python COMPONENTS Interpreter QUIET)
  execute_process(
    COMMAND "${Python_EXECUTABLE}" -c "import openmm.version as v, os; print(os.path.dirname(v.openmm_library_path))"
    OUTPUT_VARIABLE OPENMM_DIR OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
find_path(OpenMM_INCLUDE_DIR OpenMM.h HINTS "${OPENMM_DIR}/include")
find_library(OpenMM_LIBRARY OpenMM HINTS "${OPENMM_DIR}/lib")
include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(OpenMM REQUIRED_VARS OpenMM_LIBRARY OpenMM_INCLUDE_DIR)
if(OpenMM_FOUND AND NOT TARGET OpenMM::OpenMM)
  get_filename_component(OpenMM_LIBRARY_DIR "${OpenMM_LIBRARY}" DIRECTORY)
  add_library(OpenMM::OpenMM SHARED IMPORTED)
  set_target_properties(OpenMM::OpenMM PROPERTIES
    IMPORTED_LOCATION "${OpenMM_LIBRARY}" INTERFACE_INCLUDE_DIRECTORIES "${OpenMM_INCLUDE_DIR}")
endif()
