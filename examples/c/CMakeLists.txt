# Builds against an installed OpenMM-Materials: cmake -B build -DCMAKE_PREFIX_PATH=<its prefix>
cmake_minimum_required(VERSION 3.22)
project(CopperDynamics LANGUAGES C)

find_package(OpenMMMaterials REQUIRED)
add_executable(copper_dynamics copper_dynamics.c)
target_link_libraries(copper_dynamics PRIVATE OpenMMMaterials::OpenMMMaterials)
