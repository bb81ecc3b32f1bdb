file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
file(GLOB_RECURSE simd_sources CONFIGURE_DEPENDS *.simd.c)
list(REMOVE_ITEM sources ${simd_sources})
add_library(materials_cpu STATIC ${sources})
target_link_libraries(materials_cpu PUBLIC materials_host_engine)
target_compile_options(materials_cpu PRIVATE -fno-math-errno)
set_target_properties(materials_cpu PROPERTIES C_VISIBILITY_PRESET hidden)

# Builds the kernels for one instruction set. simd/builds.c checks at run time for the features named here.
function(add_cpu_variant name)
  add_library(materials_cpu_${name} OBJECT ${simd_sources})
  target_include_directories(materials_cpu_${name} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_compile_definitions(materials_cpu_${name} PRIVATE MAT_CPU_VARIANT=${name})
  # The kernels rely on NaN and on exact rounding, whatever flags the environment brings.
  target_compile_options(materials_cpu_${name} PRIVATE
    ${ARGN} -fno-fast-math -fno-math-errno -ffp-contract=fast $<$<CONFIG:Release>:-O3>)
  set_target_properties(materials_cpu_${name} PROPERTIES C_VISIBILITY_PRESET hidden)
  target_sources(materials_cpu PRIVATE $<TARGET_OBJECTS:materials_cpu_${name}>)
endfunction()

add_cpu_variant(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_cpu_variant(avx2 -mavx2 -mfma -mtune=haswell)
  add_cpu_variant(avx512 -mavx512f -mavx512dq -mavx512vl -mfma -mprefer-vector-width=512)
endif()

add_materials_plugin(CPU CpuPlugin.cpp)
target_link_libraries(OpenMMMaterialsCPU PRIVATE materials_cpu materials_host)

if(MATERIALS_BUILD_TESTS)
  add_executable(test_cpu_engine "${PROJECT_SOURCE_DIR}/tests/cpu/test_cpu_engine.c")
  target_link_libraries(test_cpu_engine PRIVATE materials_cpu materials_reference materials_core Threads::Threads)
  add_test(NAME test_cpu_engine COMMAND test_cpu_engine)
endif()
