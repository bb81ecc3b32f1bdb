file(GLOB_RECURSE kernels CONFIGURE_DEPENDS *.cl *_job.h)
foreach(name pme/pme_waves pme/pme_modes pme/pme_window motion/motion_job motion/motion_tasks
    structure/structure_job structure/neighborhood meam/meam_job meam/meam_terms meam/meam_site
    random swaps/swap_job swaps/swap_trials)
  list(APPEND kernels "${PROJECT_SOURCE_DIR}/core/${name}.h")
endforeach()
set(embedded "${CMAKE_CURRENT_BINARY_DIR}/kernel_sources")
add_custom_command(OUTPUT "${embedded}.c" "${embedded}.h" DEPENDS ${kernels} embed_sources.cmake VERBATIM
  COMMAND "${CMAKE_COMMAND}" "-DPATHS=${kernels}" "-DOUTPUT=${embedded}" -P "${CMAKE_CURRENT_SOURCE_DIR}/embed_sources.cmake")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(materials_gpu_engine STATIC EXCLUDE_FROM_ALL ${sources} "${embedded}.c")
target_include_directories(materials_gpu_engine PUBLIC "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_BINARY_DIR}")
set_target_properties(materials_gpu_engine PROPERTIES C_VISIBILITY_PRESET hidden)

# What the CUDA and OpenCL plugins share. Each gets a private copy.
add_library(materials_gpu OBJECT EXCLUDE_FROM_ALL GpuKernel.cpp)
target_link_libraries(materials_gpu PUBLIC materials_gpu_engine OpenMMMaterials)
set_target_properties(materials_gpu PROPERTIES CXX_VISIBILITY_PRESET hidden)
