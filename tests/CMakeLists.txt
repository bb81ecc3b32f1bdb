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

# The GPU engine's C on a stand-in device. NVRTC compiles each kernel that it asks for, for the oldest GPU that the
# plugin supports and for a recent one. That takes NVRTC 12, from NVIDIA's wheel.
add_test_program("${CMAKE_CURRENT_SOURCE_DIR}/gpu/test_gpu_engine.c" "materials_gpu_engine;materials_core" uploads)
add_test_program("${CMAKE_CURRENT_SOURCE_DIR}/gpu/test_gpu_planner.c" "materials_gpu_engine;materials_core")
add_test(NAME test_gpu_kernels_compile COMMAND test_gpu_engine compiles)
set_tests_properties(test_gpu_kernels_compile PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
find_library(MATERIALS_NVRTC libnvrtc.so.12 HINTS ${nvidia_folders} PATH_SUFFIXES cuda_nvrtc/lib)
find_path(MATERIALS_NVRTC_INCLUDE_DIR nvrtc.h HINTS ${nvidia_folders} PATH_SUFFIXES cuda_nvrtc/include)
if(MATERIALS_NVRTC AND MATERIALS_NVRTC_INCLUDE_DIR AND NOT MATERIALS_SANITIZE)
  target_include_directories(test_gpu_engine SYSTEM PRIVATE "${MATERIALS_NVRTC_INCLUDE_DIR}")
  target_link_libraries(test_gpu_engine PRIVATE "${MATERIALS_NVRTC}")
  target_compile_definitions(test_gpu_engine PRIVATE HAS_NVRTC)
endif()
