# Each test is a program that exits with 0 when it passes, or 77 when it has to skip.
function(add_test_program source library)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE ${library})
  if(MATERIALS_SANITIZE MATCHES address)
    target_sources(${name} PRIVATE "${PROJECT_SOURCE_DIR}/tests/api/early_leak_check.c")
  endif()
  add_test(NAME ${name} COMMAND ${name} ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()

file(GLOB core_tests CONFIGURE_DEPENDS core/test_*.c)
foreach(source IN LISTS core_tests)
  add_test_program("${source}" materials_core)
endforeach()

file(GLOB api_tests CONFIGURE_DEPENDS api/test_*.c api/test_*.cpp)
foreach(source IN LISTS api_tests)
  add_test_program("${source}" OpenMMMaterials)
endforeach()

add_test_program("${PROJECT_SOURCE_DIR}/examples/c/copper_dynamics.c" OpenMMMaterials Reference)
