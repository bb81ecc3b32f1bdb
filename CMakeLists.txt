cmake_minimum_required(VERSION 3.22)
project(OpenMMMaterials VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
add_compile_options(-Wall -Wextra)
list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
find_package(OpenMM REQUIRED)

file(GLOB core_sources CONFIGURE_DEPENDS core/*.c)
add_library(materials_core OBJECT ${core_sources})
target_include_directories(materials_core PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(materials_core PUBLIC m)

file(GLOB api_sources CONFIGURE_DEPENDS openmmapi/src/*.cpp serialization/*.cpp wrappers/c/*.cpp)
add_library(OpenMMMaterials SHARED ${api_sources})
target_include_directories(OpenMMMaterials PUBLIC "${PROJECT_SOURCE_DIR}" openmmapi/include wrappers/c)
target_link_libraries(OpenMMMaterials PUBLIC OpenMM::OpenMM PRIVATE materials_core)
set_target_properties(OpenMMMaterials PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

# Builds libOpenMMMaterials<platform>.so from the given sources.
function(add_materials_plugin platform)
  add_library(OpenMMMaterials${platform} MODULE ${ARGN})
  target_link_libraries(OpenMMMaterials${platform} PRIVATE OpenMMMaterials)
  set_target_properties(OpenMMMaterials${platform} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/plugins")
endfunction()

foreach(folder platforms/reference platforms/cpu platforms/common platforms/cuda platforms/opencl)
  if(EXISTS "${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt")
    add_subdirectory(${folder})
  endif()
endforeach()
