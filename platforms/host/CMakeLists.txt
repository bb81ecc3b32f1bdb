# What the Reference and CPU plugins share.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(materials_host_engine STATIC ${sources})
target_include_directories(materials_host_engine PUBLIC "${PROJECT_SOURCE_DIR}")
target_compile_options(materials_host_engine PRIVATE -fno-math-errno -fno-trapping-math)
set_target_properties(materials_host_engine PROPERTIES C_VISIBILITY_PRESET hidden)

add_library(materials_host OBJECT HostKernel.cpp)
target_link_libraries(materials_host PUBLIC materials_host_engine OpenMMMaterials)
