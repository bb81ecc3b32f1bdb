# A wheel gets the libraries alone, and finds OpenMM because Python has loaded it. Any other install also gets the
# headers and a CMake package, and finds the OpenMM that it was built with.
include(CMakePackageConfigHelpers)

if(SKBUILD)
  set(library_destination _openmm_materials_lib)
else()
  set(library_destination lib)
  set(openmm_run_path "${OpenMM_LIBRARY_DIR}")
endif()

function(install_materials_plugin plugin)
  set_target_properties(${plugin} PROPERTIES INSTALL_RPATH "$ORIGIN/..;${openmm_run_path}")
  install(TARGETS ${plugin} DESTINATION ${library_destination}/plugins)
endfunction()

function(install_materials_library)
  set(version_file "${PROJECT_BINARY_DIR}/lib/OpenMMMaterials-openmm-version.txt")
  file(WRITE "${version_file}" "${OpenMM_VERSION}\n")
  install(FILES "${version_file}" DESTINATION ${library_destination})

  # Python reads the functions' argument types from this.
  configure_file(wrappers/c/OpenMMMaterialsCWrapper.h lib/ COPYONLY)
  if(SKBUILD)
    install(FILES wrappers/c/OpenMMMaterialsCWrapper.h DESTINATION ${library_destination})
  endif()

  set(headers include/openmm-materials)
  set_target_properties(OpenMMMaterials PROPERTIES INSTALL_RPATH "${openmm_run_path}")
  install(TARGETS OpenMMMaterials EXPORT OpenMMMaterialsTargets
    DESTINATION ${library_destination} INCLUDES DESTINATION ${headers})
  if(SKBUILD)
    return()
  endif()

  install(DIRECTORY openmmapi/include/ DESTINATION ${headers})
  install(FILES wrappers/c/OpenMMMaterialsCWrapper.h DESTINATION ${headers})
  install(DIRECTORY core DESTINATION ${headers} FILES_MATCHING PATTERN "*.h")

  set(package lib/cmake/OpenMMMaterials)
  set(config "${PROJECT_BINARY_DIR}/OpenMMMaterialsConfig")
  get_filename_component(openmm_prefix "${OpenMM_LIBRARY_DIR}" DIRECTORY)
  configure_file(cmake/OpenMMMaterialsConfig.cmake.in "${config}.cmake" @ONLY)
  write_basic_package_version_file("${config}Version.cmake" COMPATIBILITY SameMinorVersion)
  install(FILES "${config}.cmake" "${config}Version.cmake" cmake/FindOpenMM.cmake DESTINATION ${package})
  install(EXPORT OpenMMMaterialsTargets NAMESPACE OpenMMMaterials:: DESTINATION ${package})
endfunction()
