# Defines Materials::CudaHeaders and Materials::OpenCLHeaders where their headers are found.
#
# A GPU plugin names one library, OpenMM's own for that platform, and finds the driver's functions through it when it is
# loaded. So the build needs no driver, and one build serves every CUDA version from that of its headers on. The linker
# records the name from an empty stand-in, since the real library may be installed later, or never.
function(add_gpu_headers target openmm_library)
  set(folder "${PROJECT_BINARY_DIR}/stand-ins")
  file(CONFIGURE OUTPUT "${folder}/empty.c" CONTENT "typedef int empty;\n")
  add_library(${openmm_library} SHARED "${folder}/empty.c")
  set_target_properties(${openmm_library} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${folder}")

  add_library(${target} INTERFACE IMPORTED GLOBAL)
  target_include_directories(${target} INTERFACE ${ARGN})
  target_link_libraries(${target} INTERFACE OpenMM::OpenMM)
  # As a link option it stays off the run path, where it would be loaded in place of the real one.
  target_link_options(${target} INTERFACE
    "LINKER:--push-state,--no-as-needed" "$<TARGET_FILE:${openmm_library}>" "LINKER:--pop-state")
  add_dependencies(${target} ${openmm_library})
endfunction()

execute_process(COMMAND "${Python_EXECUTABLE}" -c "import nvidia; print(*nvidia.__path__, sep=';')"
  OUTPUT_VARIABLE nvidia_folders OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)

if(MATERIALS_BUILD_CUDA)
  # NVIDIA's wheels come first. Those of CUDA 12 have a folder a component; those of CUDA 13 share one.
  set(cuda_search
    HINTS ${nvidia_folders} ${CUDAToolkit_ROOT} ENV CUDA_HOME ENV CUDA_PATH ENV CONDA_PREFIX
    PATHS /usr/local/cuda /opt/cuda
    PATH_SUFFIXES cuda_runtime/include cuda_nvcc/include cu13/include include
                  targets/${CMAKE_SYSTEM_PROCESSOR}-linux/include)
  find_path(MATERIALS_CUDA_INCLUDE_DIR builtin_types.h ${cuda_search})
  find_path(MATERIALS_CUDA_CRT_INCLUDE_DIR crt/host_defines.h HINTS "${MATERIALS_CUDA_INCLUDE_DIR}" ${cuda_search})
  if(MATERIALS_CUDA_INCLUDE_DIR AND MATERIALS_CUDA_CRT_INCLUDE_DIR)
    add_gpu_headers(Materials::CudaHeaders OpenMMCUDA "${MATERIALS_CUDA_INCLUDE_DIR}"
      "${MATERIALS_CUDA_CRT_INCLUDE_DIR}" "${OpenMM_INCLUDE_DIR}/openmm/cuda")
  else()
    message(STATUS "OpenMM-Materials: no CUDA plugin, since CUDA's headers were not found. "
      "To get them: pip install nvidia-cuda-runtime-cu12 nvidia-cuda-nvcc-cu12")
  endif()
endif()

if(MATERIALS_BUILD_OPENCL)
  find_path(MATERIALS_OPENCL_INCLUDE_DIR CL/opencl.h HINTS ENV CONDA_PREFIX PATH_SUFFIXES include)
  if(MATERIALS_OPENCL_INCLUDE_DIR)
    add_gpu_headers(Materials::OpenCLHeaders OpenMMOpenCL "${MATERIALS_OPENCL_INCLUDE_DIR}"
      "${OpenMM_INCLUDE_DIR}/openmm/opencl")
    target_compile_definitions(Materials::OpenCLHeaders INTERFACE CL_TARGET_OPENCL_VERSION=120)
    target_compile_options(Materials::OpenCLHeaders INTERFACE
      "$<$<COMPILE_LANGUAGE:CXX>:-include${CMAKE_CURRENT_LIST_DIR}/opencl_prelude.h>")
  else()
    message(STATUS "OpenMM-Materials: no OpenCL plugin, since CL/opencl.h was not found. "
      "It is in the package opencl-headers, on Debian and on conda-forge.")
  endif()
endif()
